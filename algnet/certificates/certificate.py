"""A certificate as an object."""

import json
from dataclasses import dataclass
from typing import Self

from algnet.certificates.explaining import explain
from algnet.checker.designs import describes_design, read_design
from algnet.checker.fields import Record
from algnet.checker.verify import FORMAT, check, module_of, read_document
from algnet.designs.design import HasDesign
from algnet.designs.stated import StatedCircuit
from algnet.errors import InputError, brief
from algnet.support.files import FilePath
from algnet.support.markup import Verbatim, html_table, latex_words
from algnet.support.output_files import write_text


@dataclass(frozen=True, repr=False)
class Certificate:
    """A claim with a proof that :func:`algnet.verify` checks.

    >>> from algnet import Architecture
    >>> certificate = Architecture([4, 5, 3]).certificate("non-filling")
    >>> certificate.claim
    {'kind': 'non-filling', 'widths': [4, 5, 3], 'r': 2, 'bias': False}
    >>> print(certificate.explain())
    Claim. The architecture (4, 5, 3), r = 2 is not filling...
    """

    text: str

    @classmethod
    def from_parts(cls, claim: Record, proof: object, version: int = 1) -> Self:
        """Wrap a claim and its proof, without checking them.

        >>> from algnet import Architecture
        >>> c = Architecture([2, 2, 1]).certificate("filling")
        >>> Certificate.from_parts(c.claim, c.to_json()["proof"]) == c
        True
        """
        document = {"format": FORMAT, "version": version, "claim": claim, "proof": proof}
        # A line for each key, so that the claim is the first thing a reader sees.
        lines = (f'"{k}": {json.dumps(v, separators=(",", ":"))}' for k, v in document.items())
        return cls("{\n" + ",\n".join(lines) + "\n}\n")

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Read a certificate and verify it.

        >>> from algnet import Architecture
        >>> Architecture([2, 2, 1]).certificate("filling").save("proof.json")
        >>> Certificate.load("proof.json")
        Certificate: The architecture (2, 2, 1), r = 2 is filling...
        """
        version, claim, proof = document = read_document(path)
        check(document)
        return cls.from_parts(claim, proof, version)

    @property
    def claim(self) -> Record:
        """What the certificate proves.

        >>> from algnet import Architecture
        >>> Architecture([3, 2, 1]).certificate("dimension").claim["dimension"]
        5
        """
        return read_document(self).claim

    def is_about(self, architecture: HasDesign) -> bool:
        """Whether the claim describes this very architecture, or states its circuit.

        The sentence that ``verify`` prints only summarises a graph, a long formula or a circuit.

        >>> from algnet import Architecture
        >>> A = Architecture([2, 2, 1], activation="z^3 + z")
        >>> certificate = A.certificate(circuit=True)
        >>> certificate.is_about(A), certificate.is_about(Architecture([2, 2, 1], r=3))
        (True, False)
        """
        if not isinstance(architecture, HasDesign):
            raise InputError(f"is_about needs an Architecture, not {brief(architecture)}")
        claim, design = self.claim, architecture.design
        if not describes_design(claim):
            return False
        claimed = read_design(claim)
        if not isinstance(claimed, StatedCircuit):
            return claimed in (design, architecture.origin)
        # A design may know a smaller ambient space than its gates show.
        same_space = claimed.ambient_degrees() == design.ambient_degrees()
        return claimed == StatedCircuit.of(design) and (same_space or claim["kind"] == "dimension")

    def to_json(self) -> Record:
        """The whole certificate as plain lists and numbers.

        >>> from algnet import Architecture
        >>> list(Architecture([2, 2, 1]).certificate("filling").to_json())
        ['format', 'version', 'claim', 'proof']
        """
        return dict(json.loads(self.text))

    def save(self, path: FilePath) -> None:
        """Write the certificate as one JSON file.

        >>> from algnet import Architecture, verify
        >>> Architecture([2, 2, 1]).certificate("filling").save("proof.json")
        >>> verify("proof.json")["kind"]
        'filling'
        """
        write_text(path, self.text)

    def explain(self, format: str = "text") -> Verbatim:
        """The proof in words, as ``"text"`` or as ``"latex"`` for a paper's appendix.

        >>> from algnet import Architecture
        >>> Architecture([3, 2, 1]).certificate("non-filling").explain()
        Claim. The architecture (3, 2, 1), r = 2 is not filling...
        """
        if format not in ("text", "latex"):
            raise InputError(f"format must be 'text' or 'latex', not {format!r}")
        return explain(read_document(self), latex=format == "latex")

    def _statement(self) -> str:
        claim = self.claim
        return str(module_of(claim).state(claim))

    def __repr__(self) -> str:
        return f"Certificate: {self._statement()}"

    def _latex_(self) -> str:
        return latex_words(self._statement())

    def _repr_html_(self) -> str:
        rows = [("certificate", self._statement()), ("size", f"{len(self.text):,} bytes")]
        return html_table((), rows)

"""Finding the witnesses and derivations that a claim needs."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from copy import copy

from algnet.certificates.auditing import audit_bounds
from algnet.certificates.certificate import Certificate
from algnet.checker.claims import bounded_designs
from algnet.checker.fields import Record
from algnet.circuits.circuit import Circuit
from algnet.designs.dense import Dense
from algnet.designs.design import Design
from algnet.designs.stated import StatedCircuit
from algnet.dimension.bounds import Method, describe_gap, dimension_bounds
from algnet.dimension.jacobian.sampling import is_usable, random_witness, sample_count, sampled_rank
from algnet.dimension.prover import Prover
from algnet.errors import InputError, NotProved, brief
from algnet.linalg.modular.primes import NARROW_BITS, WIDE_BITS, random_prime
from algnet.support.progress import Progress
from algnet.support.randomness import Randomness, Seed

CLAIMS = ("dimension", "filling", "non-filling", "minimal")
_MOST_NAMED = 10
_ATTEMPTS = (NARROW_BITS,) * 4 + (WIDE_BITS,) * 2 + (62,) * 2


class Witnesses:
    """A series of random witnesses. Architectures of one rank can share each, by its prefix."""

    def __init__(self, rank: int, seed: Seed) -> None:
        self._rank, self._seed = rank, seed
        self._draws: list[tuple[int, Randomness]] = []
        self._largest: dict[int, Circuit] = {}

    def find(
        self, circuit: Circuit, attempts: int = len(_ATTEMPTS), is_known: bool = False
    ) -> int | None:
        """The index of the first witness at which the circuit has the rank.

        With ``is_known``, the caller has seen that rank at witness 0 of the same seed.
        """
        for index, bits in enumerate(_ATTEMPTS[:attempts]):
            if index == len(self._draws):
                randomness = Randomness(self._seed, f"witness {index}")
                self._draws.append((random_prime(bits, randomness), randomness))
            prime, randomness = self._draws[index]
            if not is_usable(prime, circuit):
                continue
            if is_known or sampled_rank(circuit, self._rank, prime, copy(randomness)) >= self._rank:
                if circuit.parameters >= self._largest.get(index, circuit).parameters:
                    self._largest[index] = circuit
                return index
        return None

    def to_json(self) -> dict[int, Record]:
        """The witnesses that were used, by index."""
        used = {}
        for index, circuit in sorted(self._largest.items()):
            prime, randomness = self._draws[index]
            count = sample_count(circuit, self._rank, prime)
            used[index] = random_witness(circuit, count, prime, copy(randomness))._asdict()
        return used


def certify(design: Design, kind: str, seed: Seed = None) -> Certificate:
    """A certificate for one of ``CLAIMS``."""
    if not isinstance(kind, str) or kind not in CLAIMS:
        raise InputError(f"the claim must be one of {', '.join(CLAIMS)}, not {brief(kind)}")
    prover, method = Prover(), Method(proof=True, seed=seed)
    claim: Record = {"kind": kind, **design.to_json()}
    bounded, ambient = bounded_designs(design, kind), design.ambient_dimension()
    if kind in ("filling", "minimal"):
        _require_room(design, prover)
    if kind != "dimension":
        _require_non_filling(bounded, ambient, prover, seed)
    witness, widths = None, None
    if kind != "non-filling" and prover[design] > 0:
        witness, widths = _find_witness(design, prover, method)
    if kind in ("filling", "minimal"):  # the search for a witness may have lowered the bound
        _require_room(design, prover)
    if kind == "dimension":
        claim["dimension"] = prover[design]
    audit_bounds({each: prover[each] for each in bounded}, seed)
    steps = _derivation_json(prover, bounded, claim.get("bias") is True)
    proof = {"derivation": steps, "witness": witness, "witness_widths": widths}
    return Certificate.from_parts(claim, proof, version=1 if "widths" in claim else 2)


def certify_circuit(design: Design, kind: str, seed: Seed = None) -> Certificate:
    """The same claim about the design's bare circuit, whose check loads no other design."""
    stated = StatedCircuit.of(design)
    if kind in ("filling", "non-filling") and stated.ambient_degrees() != design.ambient_degrees():
        raise NotProved(f"the bare circuit of {design} has another ambient space")
    return certify(stated, kind, seed)


def certify_complete(
    minimal: Sequence[Dense],
    corners: Sequence[Dense],
    seed: Seed,
    known: Container[Dense] = (),
    audit: Callable[[Mapping[Design, int], Seed], None] = audit_bounds,
) -> Certificate:
    """A certificate that the list is that of all minimal filling architectures.

    The ``known`` ones have full rank at the seed's first witness, and are not ranked again.
    ``audit`` tests the bounds of the corners against ranks.
    """
    prover, first = Prover(), minimal[0]
    witnesses = Witnesses(first.ambient_dimension(), seed)
    with Progress("certifying", len(minimal) + len(corners)) as progress:
        _require_non_filling(progress.each(corners), first.ambient_dimension(), prover, seed)
        indices = [
            witnesses.find(shape.circuit(), is_known=shape in known)
            for shape in progress.each(minimal)
        ]
    for shape, index in zip(minimal, indices, strict=True):
        if index is None:
            raise NotProved(f"no witness was found that {shape} fills")
    audit({corner: prover[corner] for corner in corners}, seed)
    used = witnesses.to_json()
    positions: dict[int | None, int] = {index: place for place, index in enumerate(used)}
    claim = {
        "kind": "complete",
        "inputs": first.widths[0],
        "outputs": first.widths[-1],
        "depth": len(first.widths) - 1,
        "r": first.r,
        "bias": first.bias,
        "architectures": [shape.widths for shape in minimal],
    }
    proof = {
        "derivation": _derivation_json(prover, corners, first.bias),
        "witnesses": list(used.values()),
        "witness_indices": [positions[index] for index in indices],
    }
    return Certificate.from_parts(claim, proof)


def _find_witness(design: Design, prover: Prover, method: Method) -> tuple[Record, tuple[int, ...]]:
    """A witness that meets the prover's bound, and the widths of the part that it is for.

    The smallest part gets one try. More are spent once the design is proved to have the rank.
    """
    narrow = design.clamped()
    witnesses, part = Witnesses(prover[design], method.seed), narrow.probe()
    if witnesses.find(part.circuit(), attempts=1) is None:
        rank = dimension_bounds(design, method, prover).lower
        witnesses, part = Witnesses(rank, method.seed), narrow.core()
        if witnesses.find(part.circuit()) is None:
            raise NotProved(f"no witness modulo a prime below 2^62 was found for {design}")
    (witness,) = witnesses.to_json().values()
    return witness, part.widths


def _require_room(design: Design, prover: Prover) -> None:
    if prover[design] < design.ambient_dimension():
        raise NotProved(f"{design} is not filling: its dimension is at most {prover[design]}")


def _require_non_filling(
    designs: Iterable[Design], ambient: int, prover: Prover, seed: Seed
) -> None:
    """Raise :class:`NotProved`, naming the designs that no rule keeps below ``ambient``."""
    left = (design for design in designs if prover[design] >= ambient)
    causes = []
    for design in left:
        bounds = dimension_bounds(design, Method(seed=seed), prover, thorough=True)
        if bounds.upper >= ambient:
            filling = bounds.lower == ambient
            causes.append(f"{design} is filling" if filling else describe_gap(design, bounds))
        if len(causes) == _MOST_NAMED:
            break
    if more := sum(1 for _ in left):
        causes.append(f"and {more:,} more")
    if causes:
        raise NotProved("; ".join(causes))


def _derivation_json(prover: Prover, designs: Sequence[Design], bias: bool) -> list[Record]:
    """The steps, of which the dense ones state their biases only if those are not ``bias``."""
    listed = []
    for step in prover.derivation(*designs):
        described = step.design.to_json()
        if described.get("bias") == bias:
            del described["bias"]
        described |= {"rule": step.rule, "layer": step.layer, "bound": step.bound}
        listed.append(described | ({"evidence": step.evidence} if step.evidence else {}))
    return listed

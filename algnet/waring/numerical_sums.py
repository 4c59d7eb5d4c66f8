"""Sums of powers whose terms are given numerically, as users see them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn, SupportsIndex

from algnet.errors import NotProved
from algnet.exact.number_fields.algebraic import read_digits
from algnet.exact.polynomials.polynomial import Polynomial
from algnet.exact.text.printing import signed_sum
from algnet.exact.text.wrapping import wrapped
from algnet.support.markup import latex_lines, latex_words
from algnet.waring.decomposition import SHOWN_TERMS, NumericalTerm
from algnet.waring.term_writer import TermWriter, basis_text

if TYPE_CHECKING:
    import sympy
    from numpy import ndarray

    from algnet.certificates.certificate import Certificate

Floats = tuple[tuple[complex, ...], ...]


@dataclass(frozen=True, repr=False)
class NumericalSum(ABC):
    """Form j is near the sum over i of ``weights[j][i] * (vectors[i] · basis) ^ power``.

    The other attributes are those of :class:`algnet.waring.Decomposition`.
    """

    weights: Floats
    vectors: Floats
    basis: tuple[Polynomial, ...]
    power: int
    outputs: int | None
    is_minimal: bool
    lower_bound: int
    reason: str

    @property
    @abstractmethod
    def status(self) -> str:
        """How the sum is known."""

    @abstractmethod
    def _facts(self) -> dict[str, object]:
        """The same, for :meth:`to_json`."""

    @abstractmethod
    def certificate(self) -> "Certificate":
        """A proof of the sum, for :func:`algnet.verify`."""

    def __len__(self) -> int:
        return len(self.vectors)

    def __iter__(self) -> Iterator[NumericalTerm]:
        return iter(self.terms)

    @property
    def terms(self) -> tuple[NumericalTerm, ...]:
        """The pairs (coefficient, form) in sympy; for a list of forms the coefficient is a tuple.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("2x^3", tolerance=1e-9).terms
        ((2.00000000000000, 1.0*x),)
        """
        return tuple(self.numerical())

    @property
    def is_real(self) -> bool:
        """Whether every coefficient and every form is real.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 - 3xy^2", tolerance=1e-9).is_real
        False
        """
        return not any(x.imag for row in self.weights + self.vectors for x in row)

    @property
    def field(self) -> str:
        """``"real"`` or ``"complex"``.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 + 3xy^2", tolerance=1e-9).field
        'real'
        """
        return "real" if self.is_real else "complex"

    def numerical(self, digits: SupportsIndex = 15) -> list[NumericalTerm]:
        """The terms in sympy, with each number to that many digits.

        >>> from algnet import waring_decomposition
        >>> sorted(waring_decomposition("x^3 + 6xy^2", tolerance=1e-9).numerical(5), key=str)
        [(0.50000, 1.0*x + 1.4142*y), (0.50000, 1.0*x - 1.4142*y)]
        """
        import sympy

        weights, vectors = self._numbers(read_digits(digits))
        basis = [z.to_sympy() for z in self.basis]
        forms = (sympy.Add(*(x * z for x, z in zip(row, basis, strict=True))) for row in vectors)
        coefficients = zip(*weights, strict=True) if self.outputs else weights[0]
        return list(zip(coefficients, forms, strict=True))

    def _numbers(self, digits: int) -> "list[list[list[sympy.Expr]]]":
        """The weights and the vectors, in sympy."""
        import sympy

        return [
            [[sympy.N(x, digits) for x in row] for row in table]
            for table in (self.weights, self.vectors)
        ]

    def to_numpy(self) -> "tuple[ndarray, ndarray]":
        """The matrices (W1, W2): a row of W1 for each term, and a row of W2 for each form.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("3(x + 2y)^3", tolerance=1e-9).to_numpy()
        (array([[1., 2.]]), array([[3.]]))
        """
        import numpy as np

        return np.array(self.vectors).reshape(-1, len(self.basis)), np.array(self.weights)

    def to_sympy(self) -> "sympy.Expr":
        """The unexpanded sum, to 15 digits; a matrix for a list of forms.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("2x^3", tolerance=1e-9).to_sympy()
        2.0*x**3
        """
        import sympy

        if not self.outputs:
            return sympy.Add(*(c * form**self.power for c, form in self.terms))
        columns = (sympy.Matrix(c) * form**self.power for c, form in self.terms)
        return sum(columns, sympy.zeros(self.outputs, 1))

    def to_json(self) -> dict[str, object]:
        """Plain lists, numbers and text. A complex number is a pair.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("2x^3", tolerance=1e-9).to_json()["terms"]
        [{'coefficient': 2.0, 'form': [1.0]}]
        """

        def plain(numbers: Sequence[complex]) -> list[object]:
            return [[x.real, x.imag] if isinstance(x, complex) else x for x in numbers]

        columns = map(plain, zip(*self.weights, strict=True))
        terms = [
            {"coefficient": column if self.outputs else column[0], "form": plain(vector)}
            for column, vector in zip(columns, self.vectors, strict=True)
        ]
        names = "power", "is_minimal", "lower_bound", "reason", "field", "is_real"
        return {
            "variables": list(self.basis[0].variables),
            "basis": list(map(str, self.basis)),
            "length": len(self),
            **{name: getattr(self, name) for name in names},
            **self._facts(),
            "terms": terms,
        }

    def _lines(self, latex: bool, short: bool) -> list[str]:
        writer = TermWriter("t", latex, short)
        names, powers = [basis_text(z, latex) for z in self.basis], []
        for vector in self.vectors[:SHOWN_TERMS] if short else self.vectors:
            parts = [writer.scaled(x, name) for x, name in zip(vector, names, strict=True) if x]
            powers.append(writer.raised(signed_sum(parts), self.power))
        more = [writer.ellipsis(len(self))] if len(powers) < len(self) else []
        rows = self.weights[:SHOWN_TERMS] if short else self.weights
        pairs = (zip(row, powers, strict=False) for row in rows)
        sums = [
            signed_sum([writer.scaled(w, power) for w, power in own if w] + more) for own in pairs
        ]
        return [*sums, *([writer.ellipsis()] if len(rows) < len(self.weights) else [])]

    def __str__(self) -> str:
        return "\n".join([*self._lines(False, False), f"({self.status})"])

    def __repr__(self) -> str:
        return "\n".join([*self._lines(False, True), f"({self.status})"])

    def latex(self, short: bool = False) -> str:
        r"""The sum to six digits as LaTeX, without dollar signs; ``short`` cuts a long one.

        >>> from algnet import waring_decomposition
        >>> print(waring_decomposition("3(x + 2y)^3", tolerance=1e-9).latex())
        \approx 3 \left(x + 2 y\right)^{3}
        """
        lines = [
            rf"\approx {wrapped(line) if short else line}" for line in self._lines(True, short)
        ]
        return lines[0] if len(lines) == 1 else latex_lines(lines)

    def _repr_latex_(self) -> str:
        return f"${latex_lines([self.latex(short=True), latex_words(self.status)])}$"

    _latex_ = latex
    _sympy_ = to_sympy


@dataclass(frozen=True, repr=False)
class ApproximateDecomposition(NumericalSum):
    """A sum of powers in floating point that is near some forms. It proves nothing about rank.

    ``residual`` is the Frobenius norm of the difference of their symmetric tensors, divided by
    that of the forms. By the singular values of a flattening, no sum of fewer than
    ``lower_bound`` terms comes within the ``tolerance``.

    >>> from algnet import waring_decomposition
    >>> w = waring_decomposition("2x^3 + 6.000001xy^2", tolerance=1e-4)
    >>> len(w), w.residual < 1e-12, w.is_minimal, w.field
    (2, True, True, 'real')
    """

    residual: float
    tolerance: float

    @property
    def status(self) -> str:
        """How the sum is known.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^2 + 0.001y^2", tolerance=0.01).status
        'approximate, with a relative residual of 1.0e-03'
        """
        return f"approximate, with a relative residual of {self.residual:.1e}"

    def certificate(self) -> NoReturn:
        """There is none, as a small residual proves nothing. ``exact=False`` gives one.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^2", tolerance=0.01).certificate()
        Traceback (most recent call last):
        algnet.errors.NotProved: an approximate sum has no certificate; ...
        """
        raise NotProved("an approximate sum has no certificate; use exact=False for a proved one")

    def _facts(self) -> dict[str, object]:
        return {"approximate": True, "residual": self.residual, "tolerance": self.tolerance}

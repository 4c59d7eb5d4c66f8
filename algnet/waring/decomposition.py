"""A sum of powers, as users see it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, SupportsIndex

from flint import fmpq

from algnet.exact.elements import Rational
from algnet.exact.number_fields.algebraic import ALGEBRAICS, AlgebraicNumber, conjugate, read_digits
from algnet.exact.number_fields.expansion import expand_sums
from algnet.exact.number_fields.number_field import FieldElement, NumberField
from algnet.exact.number_fields.orbits import Orbit, combination, count_terms, field_of
from algnet.exact.polynomials.polynomial import Polynomial
from algnet.exact.rings import QQ
from algnet.exact.text.printing import polynomial_text, signed_sum
from algnet.exact.text.wrapping import wrapped
from algnet.support.markup import latex_lines
from algnet.waring.term_writer import TermWriter, basis_text

if TYPE_CHECKING:
    import sympy
    from sage.structure.element import RingElement

    from algnet.certificates.certificate import Certificate

Number = Rational | AlgebraicNumber
Term = tuple[Number | tuple[Number, ...], "Polynomial | AlgebraicForm"]
"""A coefficient, or one for each form of a list, and the form that is raised to the power."""
NumericalTerm = tuple["sympy.Expr | tuple[sympy.Expr, ...]", "sympy.Expr"]

SHOWN_TERMS = 12


@dataclass(frozen=True)
class AlgebraicForm:
    """A form with algebraic ``coefficients``, one for each polynomial of ``basis``.

    >>> from algnet import waring_decomposition
    >>> _, form = waring_decomposition("x^3 - 3xy^2").terms[0]
    >>> form, form.coefficients, form.to_sympy()
    (x + (I)*y, (1, I), x + I*y)
    """

    coefficients: tuple[Number, ...]
    basis: tuple[Polynomial, ...]

    def to_sympy(self) -> "sympy.Expr":
        """The form as an exact sympy expression.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 - 3xy^2").terms[0][1].to_sympy()
        x + I*y
        """
        pairs = zip(self.coefficients, self.basis, strict=True)
        return sum(ALGEBRAICS.to_sympy(ALGEBRAICS.element(c)) * z.to_sympy() for c, z in pairs)

    def to_sage(self) -> "RingElement":
        """The form as a polynomial over Sage's ``QQbar``. It needs Sage.

        >>> from algnet import waring_decomposition
        >>> _, form = waring_decomposition("x^3 - 3xy^2").terms[0]
        >>> form.to_sage().parent()  # doctest: +SKIP
        Multivariate Polynomial Ring in x, y over Algebraic Field
        """
        pairs = zip(self.coefficients, self.basis, strict=True)
        return sum(_in_sage(c) * z.to_sage() for c, z in pairs)

    def _text(self, latex: bool) -> str:
        factors = [
            TermWriter("t", latex, True).scaled(ALGEBRAICS.element(c), basis_text(z, latex))
            for c, z in zip(self.coefficients, self.basis, strict=True)
            if c
        ]
        return signed_sum(factors)

    def __repr__(self) -> str:
        return self._text(False)

    def _latex_(self) -> str:
        return self._text(True)

    def _repr_latex_(self) -> str:
        return f"${self._latex_()}$"

    _sympy_ = to_sympy


@dataclass(frozen=True)
class Decomposition:
    """An exact sum of weighted powers. ``len`` counts its terms, each conjugate as one.

    ``is_minimal`` is true only if it is proved that no sum over C is shorter. ``lower_bound``
    is proved for sums over the field that was asked for, and ``reason`` says why.

    >>> from algnet import waring_decomposition
    >>> w = waring_decomposition("3x^5 - 20x^3y^2 + 10xy^4")
    >>> w
    x^5 + sum((x + t*y)^5 for t^2 + 1 = 0)
    >>> len(w), w.is_minimal, w.field, w.number_fields
    (3, True, 'complex', (Q(i),))
    """

    orbits: tuple[Orbit, ...]
    basis: tuple[Polynomial, ...]
    power: int
    outputs: int | None
    """The number of forms, or ``None`` for one that did not come in a list."""
    is_minimal: bool
    lower_bound: int
    reason: str

    def __len__(self) -> int:
        return count_terms(self.orbits)

    def __iter__(self) -> Iterator[Term]:
        return iter(self.terms)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """The pairs (coefficient, form); for a list of forms the coefficient is a tuple.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("xy").terms
        ((Fraction(1, 4), x + y), (Fraction(-1, 4), x - y))
        """
        found = []
        for orbit in self.orbits:
            for index in range(orbit.size):
                weights, entries = (
                    tuple(ALGEBRAICS.export(conjugate(x, index)) for x in part)
                    for part in orbit[:2]
                )
                form = AlgebraicForm(entries, self.basis) if orbit.field else self._form(orbit)
                found.append((weights if self.outputs else weights[0], form))
        return tuple(found)

    @cached_property
    def field(self) -> str:
        """The smallest of ``"rational"``, ``"real"`` and ``"complex"`` that holds the terms.

        >>> from algnet import waring_decomposition
        >>> [waring_decomposition(f).field for f in ("xy", "x^3 + 6xy^2", "x^3 - 3xy^2")]
        ['rational', 'real', 'complex']
        """
        return field_of(self.orbits)

    @property
    def is_real(self) -> bool:
        """Whether every coefficient and every form is real.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 + 6xy^2").is_real
        True
        """
        return self.field != "complex"

    @property
    def number_fields(self) -> tuple[NumberField, ...]:
        """The field of each sum of conjugate terms.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 - 3xy^2").number_fields
        (Q(i),)
        """
        return tuple(orbit.field for orbit in self.orbits if orbit.field)

    def expand(self) -> Polynomial | list[Polynomial]:
        """The polynomial, or list of polynomials, that the terms add up to.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^2y^2z^2").expand()
        x^2*y^2*z^2
        """
        basis = [z.flint for z in self.basis]
        sums = expand_sums(self.orbits, basis, self.power, self.outputs or 1)
        found = list(map(Polynomial.from_flint, sums))
        return found if self.outputs else found[0]

    def certificate(self) -> "Certificate":
        """A proof that the forms are a sum of this many powers, for :func:`algnet.verify`.

        >>> from algnet import verify, waring_decomposition
        >>> verify(waring_decomposition("x^2y^2z^2").certificate())["terms"]
        9
        """
        from algnet.certificates.ranks import certify_sum

        basis = [z.flint for z in self.basis]
        forms = expand_sums(self.orbits, basis, self.power, self.outputs or 1)
        return certify_sum(forms, self.power, self.field, len(self), basis, self.orbits)

    def numerical(self, digits: SupportsIndex = 15) -> list[NumericalTerm]:
        """The terms in sympy, with each number correct to that many digits.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 + 6xy^2").numerical(20)[1]
        (0.50000000000000000000, 1.0*x + 1.4142135623730950488*y)
        """
        digits = read_digits(digits)

        def value(number: fmpq | FieldElement, index: int) -> "sympy.Expr":
            exact = conjugate(number, index)
            return (exact if hasattr(exact, "n") else QQ.to_sympy(exact)).n(digits)

        found, basis = [], [z.to_sympy() for z in self.basis]
        for orbit in self.orbits:
            for index in range(orbit.size):
                weights = tuple(value(weight, index) for weight in orbit.weights)
                form = sum(value(x, index) * z for x, z in zip(orbit.form, basis, strict=True))
                found.append((weights if self.outputs else weights[0], form))
        return found

    def to_sympy(self) -> "sympy.Expr":
        """The unexpanded sum, with square roots or ``RootSum``; a matrix for a list of forms.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 - 3xy^2").to_sympy()
        (x - I*y)**3/2 + (x + I*y)**3/2
        """
        import sympy

        t, basis = sympy.Symbol(self._root_name), [z.to_sympy() for z in self.basis]

        def term(orbit: Orbit, output: int) -> "sympy.Expr":
            def at(root: "sympy.Expr") -> "sympy.Expr":
                weight, *form = (
                    x.at(root) if orbit.field else QQ.to_sympy(x)
                    for x in (orbit.weights[output], *orbit.form)
                )
                inner = sympy.Add(*(x * z for x, z in zip(form, basis, strict=True)))
                return weight * inner**self.power

            if orbit.field is None:
                return at(None)
            modulus = sympy.PurePoly(list(map(int, orbit.field.whole.coeffs()[::-1])), t)
            if orbit.size == 2 and orbit.field.whole.height_bits() < 500:  # sympy factors it
                return sympy.Add(*map(at, sympy.roots(modulus)))
            # The public constructor would factor the polynomial again, and may expand the sum.
            return sympy.RootSum._new(modulus, sympy.Lambda(t, at(t)), auto=True)

        sums = [
            sympy.Add(*(term(orbit, j) for orbit in self.orbits if orbit.weights[j]))
            for j in range(self.outputs or 1)
        ]
        return sympy.Matrix(sums) if self.outputs else sums[0]

    def to_sage(self) -> "list[tuple[RingElement, RingElement]]":
        """The :attr:`terms` in Sage, over ``QQ`` or ``QQbar``. It needs Sage.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("xy").to_sage()  # doctest: +SKIP
        [(1/4, x + y), (-1/4, x - y)]
        """
        return [(_in_sage(coefficient), form.to_sage()) for coefficient, form in self.terms]

    def to_json(self) -> dict[str, Any]:
        """Plain lists and text. An entry of ``terms`` with ``roots_of`` is a sum over the roots.

        >>> from algnet import waring_decomposition
        >>> waring_decomposition("x^3 - 3xy^2").to_json()["terms"]
        [{'coefficient': '1/2', 'form': 'x + t*y', 'roots_of': 't^2 + 1'}]
        """
        writer, terms = TermWriter(self._root_name, False, False), []
        for orbit in self.orbits:
            weights = list(map(writer.number, orbit.weights))
            terms.append(
                {
                    "coefficient": weights if self.outputs else weights[0],
                    "form": self._form_text(orbit, writer),
                    "roots_of": orbit.field and orbit.field.text(writer.root),
                }
            )
        names = "power", "is_minimal", "lower_bound", "reason", "field", "is_real"
        plain = {name: getattr(self, name) for name in names}
        return {
            "variables": list(self.basis[0].variables),
            "length": len(self),
            **plain,
            "terms": terms,
        }

    @property
    def _root_name(self) -> str:
        names = (f"t{k or ''}" for k in count())
        return next(name for name in names if name not in self.basis[0].variables)

    def _form(self, orbit: Orbit) -> Polynomial:
        return Polynomial.from_flint(combination(orbit.form, [z.flint for z in self.basis]))

    def _form_text(self, orbit: Orbit, writer: TermWriter) -> str:
        if orbit.field is None:
            return polynomial_text(self._form(orbit).flint, writer.latex, writer.short)
        pairs = zip(orbit.form, self.basis, strict=True)
        return signed_sum([writer.scaled(x, basis_text(z, writer.latex)) for x, z in pairs if x])

    def _lines(self, latex: bool, short: bool) -> list[str]:
        writer, lines = TermWriter(self._root_name, latex, short), []
        for output in range(self.outputs or 1):
            used = [orbit for orbit in self.orbits if orbit.weights[output]]
            parts = []
            for orbit in used[:SHOWN_TERMS] if short else used:
                term = writer.scaled(
                    orbit.weights[output], writer.raised(self._form_text(orbit, writer), self.power)
                )
                parts.append(writer.summed(term, orbit.field) if orbit.field else term)
            if len(parts) < len(used):
                parts.append(writer.ellipsis(count_terms(used)))
            lines.append(signed_sum(parts))
        return lines

    def __str__(self) -> str:
        return "\n".join(self._lines(False, False))

    def __repr__(self) -> str:
        lines = self._lines(False, True)
        return "\n".join(lines[:SHOWN_TERMS] + ["..."] * (len(lines) > SHOWN_TERMS))

    def latex(self, short: bool = False) -> str:
        r"""The sum as LaTeX, without dollar signs; ``short`` cuts a long one.

        >>> from algnet import waring_decomposition
        >>> print(waring_decomposition("x^3 - 3xy^2").latex())
        \sum_{t^{2} + 1 = 0} \frac{1}{2} \left(x + t y\right)^{3}
        """
        lines = [wrapped(line) if short else line for line in self._lines(True, short)]
        return lines[0] if len(lines) == 1 else latex_lines(lines)

    def _repr_latex_(self) -> str:
        return f"${self.latex(short=True)}$"

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    _latex_ = latex
    _sympy_ = to_sympy


def _in_sage(number: Number | tuple[Number, ...]) -> "RingElement":
    if isinstance(number, tuple):
        return tuple(map(_in_sage, number))
    return number.to_sage() if hasattr(number, "to_sage") else QQ.to_sage()(number)

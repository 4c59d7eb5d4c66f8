"""The terms of a sum of powers, as text or LaTeX."""

import re
from dataclasses import dataclass

from flint import fmpq

from algnet.exact.number_fields.algebraic import AlgebraicNumber
from algnet.exact.number_fields.number_field import FieldElement, NumberField
from algnet.exact.polynomials.polynomial import Polynomial
from algnet.exact.text.printing import number_text, polynomial_text, signed_sum


@dataclass(frozen=True)
class TermWriter:
    """Writes numbers and terms as text or LaTeX, with ``root`` as the generator of a field."""

    root: str
    latex: bool
    short: bool

    def number(self, number: fmpq | FieldElement | AlgebraicNumber | complex) -> str:
        if isinstance(number, FieldElement):
            return number.text(self.root, self.latex, self.short)
        if isinstance(number, AlgebraicNumber):
            return number.text(self.latex, self.short)
        if isinstance(number, float | complex):
            return self._rounded(number)
        return number_text(number, self.latex, self.short)

    def _rounded(self, number: complex) -> str:
        """Six digits. A real or imaginary part that is far below the other is left out."""
        imaginary = " i" if self.latex else "*I"
        parts = (number.real, ""), (number.imag, imaginary)
        text = signed_sum([f"{x:.6g}{unit}" for x, unit in parts if abs(x) > 1e-9 * abs(number)])
        return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text) if self.latex else text

    def ellipsis(self, terms: int | None = None) -> str:
        """What stands for the rest of a sum of that many terms."""
        if terms is None:
            return r"\cdots" if self.latex else "..."
        total = f"({terms:,} terms)"
        return rf"\cdots \quad \text{{{total}}}" if self.latex else f"... {total}"

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)" if self.latex else f"({text})"

    def scaled(self, number: fmpq | FieldElement | AlgebraicNumber | complex, text: str) -> str:
        factor = self.number(number)
        if factor in ("1", "-1"):
            return factor[:-1] + text
        if " + " in factor or " - " in factor or isinstance(number, AlgebraicNumber):
            factor = self.bracketed(factor)
        return f"{factor}{' ' if self.latex else '*'}{text}"

    def raised(self, text: str, power: int) -> str:
        base = text if re.fullmatch(r"\\?[A-Za-z]\w*(_{[\w,]+})?", text) else self.bracketed(text)
        if power == 1:
            return base
        return f"{base}^{{{power}}}" if self.latex else f"{base}^{power}"

    def summed(self, term: str, field: NumberField) -> str:
        equation = f"{field.text(self.root, self.latex, self.short)} = 0"
        return rf"\sum_{{{equation}}} {term}" if self.latex else f"sum({term} for {equation})"


def basis_text(polynomial: Polynomial, latex: bool) -> str:
    text = polynomial_text(polynomial.flint, latex)
    return text if len(polynomial.flint) == 1 else f"({text})"

"""Polynomial activations."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from algnet.circuits.builder import UNIT, CircuitBuilder, scaled
from algnet.circuits.circuit import ONE, WeightMatrix
from algnet.errors import InputError
from algnet.support.sizes import require

T = TypeVar("T")
D = TypeVar("D")


class Activation(NamedTuple):
    """The powers that occur, highest first, each with its coefficient.

    Trainable coefficients are written as 1. In a graph, ``trainable`` may be a name, and
    the nodes with one name share their coefficients.
    """

    terms: tuple[tuple[int, str], ...]
    trainable: bool | str = False

    @classmethod
    def power(cls, degree: int) -> "Activation":
        return cls(((degree, UNIT),))

    @property
    def degree(self) -> int:
        return self.terms[0][0]

    @property
    def is_monomial(self) -> bool:
        return len(self.terms) == 1

    @property
    def is_power(self) -> bool:
        return len(self.terms) == 1 and self.terms[0][1] == UNIT and not self.trainable

    def num_parameters(self) -> int:
        return len(self.terms) if self.trainable else 0

    def check(self) -> None:
        powers = [power for power, _ in self.terms]
        if not powers or powers[0] < 1:
            raise InputError("an activation must not be constant")
        require("degree", powers[0], "the activation")
        numbers = {number for _, number in self.terms}
        falling = powers == sorted(set(powers), reverse=True)
        if not falling or "0" in numbers or (self.trainable and numbers != {UNIT}):
            raise InputError(
                "an activation lists falling powers with nonzero coefficients, 1 where trainable"
            )

    def new_coefficients(self, builder: CircuitBuilder) -> list[WeightMatrix]:
        """The builder's next trainable weights, one for each term, if the terms are trainable."""
        if not self.trainable:
            return []
        row = builder.matrix(1, len(self.terms))
        return [WeightMatrix(row.first + term) for term in range(row.columns)]

    def apply(self, builder: CircuitBuilder, sums: range, trained: Sequence[WeightMatrix]) -> range:
        """The nodes of its value at each sum. ``trained`` has any trainable coefficients."""
        if self.is_power:
            return builder.power(sums, self.degree)
        builder.reserve(len(sums) * (len(self.terms) + 1))
        weights = trained or [builder.fixed(number) for _, number in self.terms]
        blocks = [
            scaled(builder.power(sums, exponent) if exponent else (ONE,) * len(sums), weight)
            for (exponent, _), weight in zip(self.terms, weights, strict=True)
        ]
        return builder.linear(len(sums), blocks)

    def polynomial(self) -> str:
        """The polynomial in z, as text that reads back."""
        parts = []
        for power, number in self.terms:
            monomial = "" if power == 0 else "z" if power == 1 else f"z^{power}"
            size = number.removeprefix("-")
            term = monomial if size == UNIT else f"{size}*{monomial}"
            parts.append(("+ " if size == number else "- ") + (term if monomial else size))
        text = " ".join(parts)
        return text[2:] if text[0] == "+" else "-" + text[2:]

    def __str__(self) -> str:
        return self.polynomial() + (" (trainable)" if self.trainable else "")

    def to_json(self) -> int | dict[str, object]:
        if self.is_power:
            return self.degree
        return {"terms": [list(term) for term in self.terms], "trainable": self.trainable}


LINEAR = Activation.power(1)


def common(values: Sequence[T], default: D) -> T | tuple[T, ...] | D:
    """The value that all share, or else all of them; the default if there are none."""
    if len(set(values)) > 1:
        return tuple(values)
    return values[0] if values else default


def describe(activations: Sequence[Activation]) -> list[str]:
    """The activations of the hidden layers, as a clause if there are any."""
    if all(activation.is_power for activation in activations):
        return [f"r = {common([a.degree for a in activations], 1)}"] if activations else []
    if len(set(activations)) == 1:
        return [f"activation {activations[0]}"]
    return [f"activations ({', '.join(map(str, activations))})"]


def as_keywords(activations: Sequence[Activation]) -> dict[str, object]:
    """The arguments of ``Architecture`` that give these activations."""
    if all(activation.is_power for activation in activations):
        return {"r": common([a.degree for a in activations], None)}
    return {
        "activation": common([a.polynomial() for a in activations], None),
        "trainable_activation": common([a.trainable for a in activations], False),
    }

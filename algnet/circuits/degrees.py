"""Progressions of degrees, and the number of monomials that have them."""

from collections.abc import Iterable
from itertools import pairwise
from math import comb, gcd
from typing import NamedTuple

from algnet.exact.counting import count_forms, digits_of_count
from algnet.support.sizes import require


class Degrees(NamedTuple):
    """The degrees low, low + step, ..., high. The step of a single degree is 0."""

    low: int
    high: int
    step: int = 0

    def digits(self, variables: int) -> float:
        """An upper estimate of the length of :meth:`dimension`."""
        return digits_of_count(variables, self.high or 1)

    def dimension(self, variables: int) -> int:
        """The number of monomials that have one of the degrees."""
        low, high, step = self
        if not variables:
            return int(low == 0)
        require("digits", self.digits(variables), "the ambient dimension")
        if step == 0:
            return count_forms(variables, high)
        if step == 1:
            return count_forms(variables + 1, high) - count_forms(variables + 1, low - 1)
        count = (high - low) // step + 1
        needed = min(count, variables)
        work = needed * (needed + self.digits(variables)) * (1000 + self.digits(variables))
        require("work", 100 * work, "the ambient dimension")
        values = [count_forms(variables, low + step * index) for index in range(needed)]
        if needed == count:
            return sum(values)
        total = 0  # the counts are a polynomial in the degree, so Newton's formula sums them
        for order in range(needed):
            total += values[0] * comb(count, order + 1)
            values = [after - before for before, after in pairwise(values)]
        return total


def cover(parts: Iterable[Degrees | None]) -> Degrees | None:
    """The least progression that holds them all. ``None`` stands for the zero polynomial."""
    present = [part for part in parts if part]
    if not present:
        return None
    low = min(part.low for part in present)
    step = gcd(*(gcd(part.step, part.low - low) for part in present))
    return Degrees(low, max(part.high for part in present), step)

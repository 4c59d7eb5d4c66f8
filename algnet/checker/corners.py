"""The maximal points of a box that lie above none of a set of points."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import le, or_

from algnet.designs.dense import Dense
from algnet.exact.counting import count_forms

Point = tuple[int, ...]


def box(shape: Dense) -> Point:
    """Hidden widths past which a layer adds nothing: it has a neuron for every monomial."""
    sizes, degree = [], 1
    for power in shape.degrees:
        degree *= power
        sizes.append(count_forms(shape.widths[0] + shape.bias, degree) - shape.bias)
    return tuple(sizes)


class Corners:
    """Starts as the top of the box from (1, ..., 1) to ``top``, which ``cut`` whittles down.

    Each corner has a number. A set of corners is an integer with a bit for each number, so that
    one operation on integers looks at them all.
    """

    def __init__(self, top: Point) -> None:
        self._numbers: dict[Point, int] = {}
        self._by_number: dict[int, Point] = {}
        self._free_numbers: list[int] = []
        self._all = 0
        # For each axis and entry, the set of corners that have this entry there.
        self._having: list[dict[int, int]] = [defaultdict(int) for _ in top]
        self._add(top)

    def __iter__(self) -> Iterator[Point]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)

    def __contains__(self, point: Point) -> bool:
        return point in self._numbers

    def covers(self, point: Point) -> bool:
        """Whether a point of the box lies at or below a corner."""
        return reduce(or_, self._short_of(point), 0) != self._all

    def cut(self, point: Point) -> list[Point]:
        """Remove everything at or above a point of the box, and return the new corners."""
        short_once = short_twice = 0
        for short in self._short_of(point):
            short_twice |= short_once & short
            short_once |= short
        hit = self._listed(self._all ^ short_once)
        for corner in hit:
            self._remove(corner)
        fresh = []
        for axis, entry in enumerate(point):
            if entry == 1:
                continue
            # To cover a lowered corner, one must be short on this axis alone, and sort after it.
            level = self._listed(self._having[axis][entry - 1] & (self._all ^ short_twice))
            lowered = [(*corner[:axis], entry - 1, *corner[axis + 1 :]) for corner in hit]
            for corner in sorted(lowered, reverse=True):
                if not any(all(map(le, corner, other)) for other in level):
                    level.append(corner)
                    fresh.append(corner)
                    self._add(corner)
        return fresh

    def _short_of(self, point: Point) -> Iterator[int]:
        """For each axis, the set of corners whose entry is less than the point's."""
        for having, least in zip(self._having, point, strict=True):
            yield reduce(or_, [corners for entry, corners in having.items() if entry < least], 0)

    def _listed(self, corners: int) -> list[Point]:
        found = []
        while corners:
            number = corners.bit_length() - 1
            found.append(self._by_number[number])
            corners ^= 1 << number
        return found

    def _add(self, corner: Point) -> None:
        number = self._free_numbers.pop() if self._free_numbers else len(self._numbers)
        self._numbers[corner], self._by_number[number] = number, corner
        self._toggle(corner, 1 << number)

    def _remove(self, corner: Point) -> None:
        number = self._numbers.pop(corner)
        self._free_numbers.append(number)
        self._toggle(corner, 1 << number)

    def _toggle(self, corner: Point, bit: int) -> None:
        self._all ^= bit
        for having, entry in zip(self._having, corner, strict=True):
            having[entry] ^= bit

"""The least hidden widths that are not yet known to fail."""

from collections.abc import Sequence
from functools import reduce
from itertools import starmap
from operator import and_, or_

import numpy as np

from algnet.checker.corners import Corners, Point


class PointIndex:
    """Finds points of a fixed list by their entries. An answer has a bit for each point."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._table, self._all = np.array(points).T, (1 << len(points)) - 1
        self._known: dict[tuple[int, int], int] = {}

    def at_or_above(self, point: Point) -> int:
        return reduce(and_, starmap(self._at_least, enumerate(point)), self._all)

    def not_at_or_below(self, point: Point) -> int:
        return reduce(or_, (self._at_least(axis, entry + 1) for axis, entry in enumerate(point)), 0)

    def _at_least(self, axis: int, entry: int) -> int:
        if (axis, entry) not in self._known:
            bits = np.packbits(self._table[axis] >= entry, bitorder="little")
            self._known[axis, entry] = int.from_bytes(bits.tobytes(), "little")
        return self._known[axis, entry]


class Frontier:
    """The minimal points of the box that lie below no excluded point.

    With every axis reversed they are maximal points, which :class:`Corners` keeps track of.
    """

    def __init__(self, top: Point) -> None:
        self._top = top
        self._flipped = Corners(top)

    def __contains__(self, point: Point) -> bool:
        return self._flip(point) in self._flipped

    def points(self) -> list[Point]:
        return [self._flip(point) for point in self._flipped]

    def exclude(self, point: Point) -> list[Point]:
        """Remove everything at or below the point, and return the new minimal points."""
        return [self._flip(fresh) for fresh in self._flipped.cut(self._flip(point))]

    def _flip(self, point: Point) -> Point:
        return tuple([size + 1 - entry for size, entry in zip(self._top, point, strict=True)])

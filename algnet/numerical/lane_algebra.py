"""Linear algebra in every lane at once: the solution of least norm of J·x = b.

Gram–Schmidt on the rows gives J = L·Q with Q orthonormal, and then x = Q*·L⁻¹·b. With independent
rows that needs no pivoting, so all lanes do the same work.
"""

from typing import NamedTuple

import numpy as np

from algnet.numerical.lanes import (
    LANES,
    REAL,
    LaneRows,
    accumulate,
    allocating_step,
    conjugate,
    everywhere,
    kernel_step,
    load,
    multiply_add,
    negative,
    scaled,
    store,
    zero_rows,
)


class Factors(NamedTuple):
    """A matrix in each lane, which :func:`factorise` turns into L and Q in place.

    ``table`` has ``unknowns + rank`` entries for each equation: its row of J, later of Q, and then
    its row of L, with the diagonal inverted. There are ``rank`` equations.
    """

    table: LaneRows
    scratch: LaneRows
    unknowns: int
    rank: int


@allocating_step
def empty_factors(unknowns: int, rank: int) -> Factors:
    return Factors(zero_rows(rank * (unknowns + rank)), zero_rows(rank), unknowns, rank)


@kernel_step
def factorise(factors: Factors) -> None:
    """Orthonormalise the rows."""
    table, scratch, unknowns, rank = factors
    width = unknowns + rank
    for pivot in range(rank):
        first = pivot * width
        total = everywhere(0.0)
        for place in range(first, first + unknowns):
            total = accumulate(load(table, place), conjugate(load(table, place)), total)
        store(scratch, pivot, total)
        for lane in range(LANES):
            # After an overflow this gives NaN, where 1/√∞ would pass for a correction of zero.
            square = scratch[pivot, REAL, lane]
            scratch[pivot, REAL, lane] = np.sqrt(square) / square
        reciprocal = load(scratch, pivot)
        store(table, first + unknowns + pivot, reciprocal)
        for place in range(first, first + unknowns):
            store(table, place, scaled(load(table, place), reciprocal))

        for start in range(first + width, rank * width, width):
            overlap = everywhere(0.0)
            for column in range(unknowns):
                unit = conjugate(load(table, first + column))
                overlap = accumulate(load(table, start + column), unit, overlap)
            store(table, start + unknowns + pivot, overlap)
        for start in range(first + width, rank * width, width):
            multiple = negative(load(table, start + unknowns + pivot))
            for column in range(unknowns):
                unit, entry = load(table, first + column), load(table, start + column)
                store(table, start + column, multiply_add(multiple, unit, entry))


@kernel_step
def solve(factors: Factors, right: LaneRows, solution: LaneRows) -> None:
    """Write the x of least norm that satisfies J·x = ``right``."""
    table, scratch, unknowns, rank = factors
    width = unknowns + rank
    for row in range(rank):
        total = load(right, row)
        lower = row * width + unknowns
        for column in range(row):
            entry = negative(load(table, lower + column))
            total = accumulate(entry, load(scratch, column), total)
        store(scratch, row, scaled(total, load(table, lower + row)))
    for column in range(unknowns):
        total = everywhere(0.0)
        for row in range(rank):
            unit = conjugate(load(table, row * width + column))
            total = accumulate(load(scratch, row), unit, total)
        store(solution, column, total)

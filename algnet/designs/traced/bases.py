"""The changes of basis that a formula undoes, found from the axes of its arrays.

Let an invertible matrix g act on one axis of some arrays, and its inverse transpose on one axis
of others. If every step commutes with that, and neither the input nor the output is touched,
then changing the weights in this way keeps the function. Such a set of axes is a *wire*. The
proof, with the count of the symmetries, is in docs/mathematics/formulas.md.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from algnet.circuits.scaling import Scalings
from algnet.designs.traced.program import Add, Concatenate, Einsum, Program, Reshape, Step, Take

Axis = tuple[int, int]
"""The number of an array, and one of its axes."""


class _Tie(NamedTuple):
    """Two axes on which the same matrix must act, or else matrices that are ``dual``."""

    one: Axis
    other: Axis
    dual: bool = False


def spare_weights(program: Program, scalings: Scalings) -> list[int]:
    """Weights that changes of basis and scalings together can move independently.

    Each wire of size n moves an n x n block of one weight array freely. Its diagonal matrices are
    among the scalings, so it adds the entries off the diagonal of that block.
    """
    off_diagonal: set[int] = set()
    diagonals: list[int] = []
    edges: list[int] = []
    for rows in _anchors(program):
        size = len(rows)
        for i, row in enumerate(rows):
            off_diagonal.update(row[:i], row[i + 1 : size])
            diagonals.append(row[i])
        edges += [*rows[0][size:], *(row[-1] for row in rows if len(row) > size)]
    if not off_diagonal:
        return list(scalings.free)
    # The search ends once it has a weight for each scaling, so the likely ones come first.
    count = sum(prod(shape) for _, shape in program.weights)
    candidates = [*diagonals, *scalings.free, *edges, *range(count)]
    outside = [weight for weight in candidates if weight not in off_diagonal]
    return sorted([*off_diagonal, *scalings.independent(outside)])


def _anchors(program: Program) -> Iterator[list[list[int]]]:
    """For as many wires as possible, the weights of an array with a row for each of its indices.

    The array has at least as many columns as rows, and no later wire acts on it.
    """
    weights = range(1, 1 + len(program.weights))
    wires = [[axis for axis in wire if axis[0] in weights] for wire in _wires(program)]
    unsettled = Counter(array for wire in wires for array, _ in wire)

    def can_anchor(axis: Axis) -> bool:
        shape = program.shapes[axis[0]]
        return unsettled[axis[0]] == 1 and shape[axis[1]] ** 2 <= prod(shape)

    while wires:
        # If no wire can be anchored, the first is given up, which may free the others.
        wire = next((wire for wire in wires if any(map(can_anchor, wire))), wires[0])
        if anchor := next(filter(can_anchor, wire), None):
            yield _rows(program, *anchor)
        wires.remove(wire)
        for array, _ in wire:
            unsettled[array] -= 1


def _rows(program: Program, array: int, axis: int) -> list[list[int]]:
    """The numbers of the weights of an array, by their index along one axis."""
    shape, first = program.shapes[array], program.first_weights[array - 1]
    size, after = shape[axis], prod(shape[axis + 1 :])
    columns = [i * size * after + j for i, j in product(range(prod(shape[:axis])), range(after))]
    return [[first + row * after + column for column in columns] for row in range(size)]


def _wires(program: Program) -> list[list[Axis]]:
    """The sets of tied axes that no step holds fixed, and in which no axis is its own dual."""
    neighbours: defaultdict[Axis, list[tuple[Axis, bool]]] = defaultdict(list)
    fixed = {*_axes(program, 0), *_axes(program, len(program.shapes) - 1)}
    for array, step in program.numbered():
        # Each use of an axis that no tie accounts for holds it fixed.
        uses = Counter(axis for own in (*step.operands, array) for axis in _axes(program, own))
        for one, other, dual in _ties(program, array, step):
            neighbours[one].append((other, dual))
            neighbours[other].append((one, dual))
            uses.subtract([one, other])
        fixed.update(axis for axis, count in uses.items() if count > 0)
    wires, is_dual = [], dict[Axis, bool]()
    for start in neighbours:
        if start in is_dual:
            continue
        wire, is_dual[start], is_consistent = [start], False, True
        for axis in wire:  # breadth first: the list grows while it is read
            for other, dual in neighbours[axis]:
                if other not in is_dual:
                    is_dual[other] = is_dual[axis] ^ dual
                    wire.append(other)
                is_consistent &= is_dual[other] == is_dual[axis] ^ dual
        if is_consistent and fixed.isdisjoint(wire):
            wires.append(sorted(wire))
    return wires


def _ties(program: Program, result: int, step: Step) -> Iterator[_Tie]:
    """The ties under which the step commutes with changes of basis. Its other axes stay fixed."""
    shapes, made = program.shapes, _axes(program, result)
    if isinstance(step, Einsum):
        *given, kept = step.letters
        places = defaultdict(list)
        for array, letters in zip(step.operands, given, strict=True):
            for _, axis in _axes(program, array):
                places[letters[axis]].append((array, axis))
        for letter, axes in places.items():
            if letter in kept and len(axes) == 1:
                yield _Tie(axes[0], (result, kept.index(letter)))
            elif letter not in kept and len(axes) == 2:
                yield _Tie(axes[0], axes[1], dual=True)
    elif isinstance(step, Add):
        for _, axis in made:
            back = len(shapes[result]) - axis  # broadcasting aligns the last axes
            axes = [(array, len(shapes[array]) - back) for array in step.operands]
            if all(own in _axes(program, own[0]) for own in axes):
                yield from (_Tie(own, (result, axis)) for own in axes)
    elif isinstance(step, Take | Concatenate):
        for array, (_, axis) in product(step.operands, made):
            if axis != step.axis:
                yield _Tie((array, axis), (result, axis))
    elif isinstance(step, Reshape):
        old = _axes(program, step.operands[0])
        if [shapes[a][i] for a, i in old] == [shapes[a][i] for a, i in made]:
            yield from map(_Tie, old, made)


def _axes(program: Program, array: int) -> list[Axis]:
    """The axes of an array, but for those of size 1."""
    return [(array, axis) for axis, size in enumerate(program.shapes[array]) if size > 1]

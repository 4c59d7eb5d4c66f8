"""Compiling a program of arrays to a circuit with a few large gates.

Each array of the program becomes an array of *references*. A reference r ≥ 0 is a node of the
circuit. A negative one stands for the number ~r: a trainable weight or, after those, a fixed
number. Transposes, slices and the like only move references about, and add no gate.
"""

from collections import defaultdict
from itertools import pairwise
from math import prod

import numpy as np
from numpy.typing import NDArray

from algnet.circuits.builder import UNIT, CircuitBuilder
from algnet.circuits.circuit import ONE, Block, Circuit, WeightMatrix
from algnet.designs.traced.program import (
    Add,
    Concatenate,
    Constant,
    Einsum,
    Program,
    Raise,
    Reshape,
    Step,
    Take,
    axis_sizes,
)
from algnet.support.sizes import require

References = NDArray[np.int64]

# A product of two nodes takes about 100 bytes in the circuit and its tables.
_MOST_PRODUCTS = 5 * 10**6


def lower(program: Program) -> "Lowering":
    """The circuit of the program, with the references of all its arrays.

    A weight array is best used in place, as the matrices of linear gates. Those must not overlap,
    so an array that the program cuts in two ways is instead loaded into nodes, in a second pass.
    """
    lowering = Lowering(program, set())
    overlapping = lowering.overlapping()
    return Lowering(program, overlapping) if overlapping else lowering


class Lowering:
    """One pass over the steps. The weight arrays in ``loaded`` are never used in place."""

    def __init__(self, program: Program, loaded: set[int]) -> None:
        self.program, self._parameters = program, program.first_weights[-1]
        self._builder = builder = CircuitBuilder(prod(program.inputs), self._parameters)
        self._numbers: dict[str, int] = {}
        self._cuts: defaultdict[int, set[WeightMatrix]] = defaultdict(set)
        self._copies: dict[bytes, References] = {}
        self._products = 0
        self._nodes_of = np.zeros(self._parameters, np.int64)  # 0 until a weight is loaded
        self.arrays = [_references(builder.inputs).reshape(program.inputs)]
        for index, (_, shape) in enumerate(program.weights):
            span = builder.matrix(prod(shape[:-1]), prod(shape[-1:])).span
            weights = ~np.arange(span.start, span.stop).reshape(shape)
            self.arrays.append(self._as_nodes(weights) if index in loaded else weights)
        for step in program.steps:
            operands = [self.arrays[number] for number in step.operands]
            self.arrays.append(np.asarray(self._lower(step, operands)))
        self.circuit: Circuit = builder.circuit(self._outputs().tolist())

    def overlapping(self) -> set[int]:
        """The weight arrays that the circuit reads as matrices that overlap."""
        found = set()
        for index, matrices in self._cuts.items():
            spans = [matrix.span for matrix in sorted(matrices)]
            if any(one.stop > other.start for one, other in pairwise(spans)):
                found.add(index)
        return found

    def _lower(self, step: Step, operands: list[References]) -> References:
        match step:
            case Constant(shape, entries):
                places = [self._numbers.setdefault(text, len(self._numbers)) for text in entries]
                return ~(self._parameters + np.reshape(places, shape))
            case Reshape(_, shape):
                return operands[0].reshape(shape)
            case Take(_, axis, indices):
                return operands[0].take(indices, axis)
            case Concatenate(_, axis):
                return np.concatenate(operands, axis)
            case Add():
                return self._sum(np.stack(np.broadcast_arrays(*map(self._as_nodes, operands)), -1))
            case Raise(_, exponent):
                return self._power(self._as_nodes(operands[0]), exponent)
            case Einsum() if len(operands) == 1:
                return self._reduced(operands[0], *step.letters)
            case Einsum():
                return self._contraction(step, *operands)

    def _outputs(self) -> References:
        """The kernels want distinct outputs that lie in gates."""
        outputs = self._as_nodes(self.arrays[-1]).ravel()
        if outputs.min() < self._builder.inputs.stop or len(set(outputs.tolist())) < len(outputs):
            return self._copy(outputs)
        return outputs

    # Nodes from other references

    def _as_nodes(self, array: References) -> References:
        """The same values, with each weight and each fixed number held by a node."""
        if array.min() >= 0:
            return array
        nodes, numbers = array.ravel().copy(), ~array.ravel()
        is_fixed = numbers >= self._parameters
        is_weight = (numbers >= 0) & ~is_fixed
        for index in self._owners(numbers[is_weight]):
            self._load(index)
        nodes[is_weight] = self._nodes_of[numbers[is_weight]]
        if is_fixed.any():
            distinct, places = np.unique(nodes[is_fixed], return_inverse=True)
            held = self._by_constants(distinct.reshape(1, -1, 1), np.full((1, 1, 1), ONE))
            nodes[is_fixed] = held.ravel()[places]
        return nodes.reshape(array.shape)

    def _owners(self, weights: References) -> list[int]:
        """The weight arrays that these weights belong to, counted from 0."""
        found = np.searchsorted(self.program.first_weights, weights.ravel(), "right") - 1
        return np.flatnonzero(np.bincount(found)).tolist()

    def _load(self, index: int) -> None:
        first, stop = self.program.first_weights[index : index + 2]
        if not self._nodes_of[first]:
            column = WeightMatrix(first, stop - first, 1)
            self._cuts[index].add(column)
            self._nodes_of[first:stop] = self._linear(column.rows, [Block(column, (ONE,))])

    def _copy(self, nodes: References) -> References:
        """Consecutive nodes with the same values."""
        if (key := nodes.tobytes()) not in self._copies:
            self._copies[key] = self._sum(nodes[..., None])
        return self._copies[key].reshape(nodes.shape)

    # Gates

    def _linear(self, size: int, blocks: list[Block]) -> References:
        self._builder.reserve(size)
        return _references(self._builder.linear(size, blocks))

    def _count_products(self, count: int) -> None:
        self._products += count
        require("terms", self._products, "the formula's circuit", _MOST_PRODUCTS)

    def _sum(self, nodes: References) -> References:
        """The sums along the last axis."""
        self._count_products(nodes.size)
        targets = np.arange(nodes.size) // nodes.shape[-1]
        block = Block(self._builder.fixed(UNIT), _listed(nodes), _listed(targets))
        return self._linear(prod(nodes.shape[:-1]), [block]).reshape(nodes.shape[:-1])

    def _power(self, nodes: References, exponent: int) -> References:
        if not np.array_equal(np.sort(nodes, None), nodes.min() + np.arange(nodes.size)):
            nodes = self._copy(nodes)
        first = int(nodes.min())
        self._builder.reserve(nodes.size)
        return nodes - first + self._builder.power(range(first, first + nodes.size), exponent).start

    def _reduced(self, array: References, letters: str, kept: str) -> References:
        """The ``einsum`` of one array."""
        summed = "".join(x for x in dict.fromkeys(letters) if x not in kept)
        view = np.einsum(f"{letters}->{kept}{summed}", array)
        shape = view.shape[: len(kept)]
        if view.size == prod(shape):
            return view.reshape(shape)
        return self._sum(self._as_nodes(view).reshape(*shape, -1))

    def _contraction(self, step: Einsum, left: References, right: References) -> References:
        """The ``einsum`` of two arrays, as a batch of matrix products."""
        first, second, result = step.letters
        if self._freedom(right) < self._freedom(left):
            first, second, left, right = second, first, right, left
        sizes = axis_sizes([first, second], [left.shape, right.shape])
        batch = "".join(x for x in result if x in first and x in second)
        rows = "".join(x for x in result if x not in second)
        columns = "".join(x for x in result if x not in first)
        inner = "".join(x for x in dict.fromkeys(first) if x in second and x not in result)

        def matrices(array: References, letters: str, own: str) -> References:
            """With three axes: the batch, the array's own letters, and those summed over."""
            order = batch + own + inner
            shape = [sizes[x] for x in order]
            require("neurons", prod(shape), "an array of the formula")
            full = np.broadcast_to(self._reduced(array, letters, order), shape)
            return full.reshape([prod(sizes[x] for x in part) for part in (batch, own, inner)])

        product = self._products_of(matrices(left, first, rows), matrices(right, second, columns))
        order = batch + columns + rows
        return np.einsum(f"{order}->{result}", product.reshape([sizes[x] for x in order]))

    def _freedom(self, array: References) -> int:
        """0 for fixed numbers, 1 for weights, 2 for nodes. The lesser factor becomes the matrix."""
        if array.max() >= 0:
            return 2
        return 1 if array.max() >= -self._parameters else 0

    def _products_of(self, left: References, right: References) -> References:
        """Consecutive nodes for the sums over k of left[b, m, k] right[b, n, k], by b, n and m."""
        right = self._as_nodes(right)
        if self._freedom(left) == 0:
            return self._by_constants(left, right)
        if (nodes := self._by_weights(left, right)) is not None:
            return nodes
        self._count_products(left.size * right.shape[1])
        self._builder.reserve(left.size * right.shape[1] // left.shape[2])
        first, second = np.broadcast_arrays(self._as_nodes(left)[:, None], right[:, :, None])
        return _references(self._builder.product(_listed(first), _listed(second), left.shape[2]))

    def _by_constants(self, fixed: References, nodes: References) -> References:
        """One block for each distinct number, and none for zero."""
        (batches, rows, _), columns = fixed.shape, nodes.shape[1]
        texts = list(self._numbers)
        entries = defaultdict(list)
        for entry, number in enumerate((~fixed - self._parameters).ravel().tolist()):
            entries[texts[number]].append(entry)
        entries.pop("0", None)
        blocks = []
        for text, own in entries.items():
            self._count_products(len(own) * columns)
            batch, row, inner = np.unravel_index(own, fixed.shape)
            targets = (batch[:, None] * columns + np.arange(columns)) * rows + row[:, None]
            sources = nodes[batch, :, inner]
            blocks.append(Block(self._builder.fixed(text), _listed(sources), _listed(targets)))
        return self._linear(batches * columns * rows, blocks)

    def _by_weights(self, left: References, nodes: References) -> References | None:
        """Blocks that use the weights in place, if they are runs of one weight array."""
        weights = ~left
        (batches, rows, inner), columns = left.shape, nodes.shape[1]
        if weights.min() < 0 or weights.max() >= self._parameters:
            return None
        owner, *others = self._owners(weights)
        piece = _largest_piece(weights)
        if others or piece is None:
            return None
        height, width = piece
        if np.any(np.diff(nodes) != 1) and width > 1:
            nodes = self._copy(nodes)
        self._count_products(left.size // (height * width) * columns)
        blocks = []
        for batch, row, k in np.ndindex(batches, rows // height, inner // width):
            row, k = row * height, k * width
            matrix = WeightMatrix(int(weights[batch, row, k]), height, width)
            start = batch * columns * rows + row
            targets = range(start, start + columns * rows, rows)
            blocks.append(Block(matrix, _listed(nodes[batch, :, k]), targets))
            self._cuts[owner].add(matrix)
        return self._linear(batches * columns * rows, blocks)


def _largest_piece(weights: References) -> tuple[int, int] | None:
    """The shape of the runs of consecutive weights: a whole matrix, its rows, or its columns."""
    batches, rows, inner = weights.shape
    along_rows = np.all(np.diff(weights, axis=2) == 1)
    steps_down = np.diff(weights, axis=1)
    if along_rows and np.all(steps_down == inner) and (rows * inner > 1 or batches == 1):
        return rows, inner
    if along_rows and inner > 1:
        return 1, inner
    return (rows, 1) if rows > 1 and np.all(steps_down == 1) else None


def _references(nodes: range) -> References:
    return np.arange(nodes.start, nodes.stop)


def _listed(array: References) -> tuple[int, ...]:
    return tuple(array.ravel().tolist())

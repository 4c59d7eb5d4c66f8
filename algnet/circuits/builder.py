"""The builder through which every design makes its circuit."""

from collections.abc import Iterable, Sequence

from flint import fmpq

from algnet.circuits.circuit import ONE, Block, Circuit, Gate, Linear, Power, Product, WeightMatrix
from algnet.support.sizes import require

UNIT = "1"
"""Fixed numbers are kept as text, ``p`` or ``p/q`` in lowest terms, which hashes and pickles."""

# The analyses of a circuit keep a Python object for each node.
_MOST_NODES = 2 * 10**6


class CircuitBuilder:
    """A circuit under construction. A method that adds gates returns the nodes of the result.

    >>> builder = CircuitBuilder(inputs=2, parameters=6)
    >>> sums = builder.linear(3, [Block(builder.matrix(3, 2), [builder.inputs.start])])
    >>> builder.circuit(builder.power(sums, 2)).outputs
    (6, 7, 8)
    """

    def __init__(self, inputs: int, parameters: int) -> None:
        self.inputs = range(ONE + 1, ONE + 1 + inputs)
        self._parameters = parameters
        self._next_node, self._next_weight = self.inputs.stop, 0
        self._gates: list[Gate] = []
        self._matrices: list[WeightMatrix] = []
        self._biases: list[WeightMatrix] = []
        self._constants: list[tuple[int, int]] = []
        self._fixed: dict[tuple[tuple[str, ...], int], WeightMatrix] = {}

    def matrix(self, rows: int, columns: int) -> WeightMatrix:
        """The next trainable weights, which users see as a matrix."""
        matrix = WeightMatrix(self._next_weight, rows, columns)
        self._matrices.append(matrix)
        self._next_weight += rows * columns
        return matrix

    def bias(self, rows: int) -> WeightMatrix:
        """The next trainable weights, which users see as a vector of biases."""
        column = WeightMatrix(self._next_weight, rows, 1)
        self._biases.append(column)
        self._next_weight += rows
        return column

    def fixed(self, *numbers: str, rows: int = 1) -> WeightMatrix:
        """A matrix of fixed rational weights, given row by row as text such as ``"-2/3"``."""
        if (numbers, rows) not in self._fixed:
            first = self._parameters + len(self._constants)
            self._fixed[numbers, rows] = WeightMatrix(first, rows, len(numbers) // rows)
            self._constants += [(int(x.p), int(x.q)) for x in map(fmpq, numbers)]
        return self._fixed[numbers, rows]

    def reserve(self, nodes: int) -> None:
        """Raise a ``LimitError`` if the circuit has no room for that many more nodes."""
        require("neurons", self._next_node + nodes, "the architecture's circuit", _MOST_NODES)

    def linear(self, size: int, blocks: Iterable[Block]) -> range:
        """That many sums of what the blocks send."""
        return self._add(Linear(self._next_node, size, tuple(blocks)))

    def power(self, nodes: range, exponent: int) -> range:
        """A positive power of each of the consecutive nodes."""
        if exponent == 1:
            return nodes
        return self._add(Power(self._next_node, len(nodes), nodes.start, exponent))

    def product(self, left: Sequence[int], right: Sequence[int], terms: int = 1) -> range:
        """The products of two lists of nodes, entry by entry, added in groups of ``terms``."""
        return self._add(Product(self._next_node, len(left) // terms, left, right))

    def product_of(self, factors: Sequence[int]) -> int:
        """The node of the product of all the factors, which are multiplied in pairs."""
        while len(factors) > 1:
            paired = len(factors) // 2 * 2
            factors = [*self.product(factors[:paired:2], factors[1:paired:2]), *factors[paired:]]
        return factors[0]

    def identity(self, nodes: Sequence[int]) -> Block:
        """The block that sends each of the nodes, unchanged, to the sum at its position."""
        return scaled(nodes, self.fixed(UNIT))

    def circuit(self, outputs: Iterable[int], redundant: Iterable[int] = ()) -> Circuit:
        """The finished circuit."""
        return Circuit(
            len(self.inputs),
            tuple(self._gates),
            tuple(outputs),
            self._parameters,
            tuple(self._matrices),
            tuple(self._biases),
            tuple(self._constants),
            tuple(redundant),
        )

    def _add(self, gate: Gate) -> range:
        self._gates.append(gate)
        self._next_node += gate.size
        return range(gate.start, self._next_node)


def scaled(nodes: Sequence[int], weight: WeightMatrix) -> Block:
    """The block that sends each of the nodes, times one weight, to the sum at its position."""
    return Block(weight, nodes, range(len(nodes)))

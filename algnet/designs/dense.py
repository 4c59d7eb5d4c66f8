"""Fully connected architectures with power activations, and their counts."""

from collections.abc import Iterator, Sequence
from math import prod
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from algnet.circuits.builder import CircuitBuilder
from algnet.circuits.circuit import ONE, Block, Circuit
from algnet.circuits.degrees import Degrees
from algnet.designs import spans
from algnet.designs.design import Description, Design, each_narrower, is_inside, written_call
from algnet.errors import InputError
from algnet.exact.counting import count_forms

if TYPE_CHECKING:
    from algnet.designs.neurons import Neurons

# A deep architecture is cut only near its end, which keeps the prover's work linear in the depth.
_LONGEST_TAIL = 12


class _Layers(NamedTuple):
    widths: tuple[int, ...]
    degrees: tuple[int, ...]
    bias: bool = False


class Dense(_Layers, Design):
    """Widths d0..dh, the degree of each hidden layer, and whether every layer has biases.

    It is a tuple, and counts by formulas, since a search makes and hashes millions of these.
    """

    __slots__ = ()

    rules = (
        "ambient",
        "parameters",
        "alexander_hirschowitz",
        "few_last_neurons",
        "few_first_neurons",
        "sum_of_squares",
        "toeplitz_pfaffian",
        "rational_normal_curve",
    )
    layer_rules = ("recursion", "subalgebra", "linear_layer")
    has_hidden_fibres = False

    def __str__(self) -> str:
        text = f"({', '.join(map(str, self.widths))})"
        if self.degrees:
            text += f", r = {self.r}"
        return text + (", with biases" if self.bias else "")

    @property
    def r(self) -> int | tuple[int, ...]:
        """The degree that all hidden layers share, or else the degree of each."""
        return self.degrees if len(set(self.degrees)) > 1 else max(self.degrees, default=1)

    def call(self, r: int | tuple[int, ...]) -> str:
        return written_call("Architecture", [self.widths], {"r": r, "bias": self.bias})

    def latex(self, r: int | tuple[int, ...]) -> str:
        biases = r",\ \text{with biases}" if self.bias else ""
        return rf"\mathbf{{d}} = {self.widths},\ r = {r}{biases}"

    def sort_key(self) -> tuple[object, ...]:
        """Before the other designs of the same widths."""
        return self.widths, "", self.degrees, self.bias

    def output_degree(self) -> int:
        return prod(self.degrees)

    def num_parameters(self) -> int:
        widths = self.widths
        return sum(map(mul, widths, widths[1:])) + (sum(widths[1:]) if self.bias else 0)

    def num_symmetries(self) -> int:
        """Each hidden neuron can be rescaled, and its outgoing weights undo that."""
        return sum(self.widths[1:-1])

    def ambient_degrees(self) -> Degrees:
        degree = self.output_degree()
        return Degrees(0, degree, 1) if self.bias else Degrees(degree, degree)

    def ambient_dimension(self) -> int:
        return self.widths[-1] * count_forms(self.widths[0] + self.bias, prod(self.degrees))

    def to_json(self) -> Description:
        r = self.r
        return {
            "widths": list(self.widths),
            "r": list(r) if isinstance(r, tuple) else r,
            "bias": self.bias,
        }

    def with_degree(self, r: int) -> "Dense":
        return self._replace(degrees=(r,) * len(self.degrees))

    def with_hidden(self, hidden: Sequence[int]) -> "Dense":
        return Dense((self.widths[0], *hidden, self.widths[-1]), self.degrees, self.bias)

    def clamped(self, reach: int = spans.REACH) -> "Dense":
        return Dense(spans.clamped_widths(*self, reach), self.degrees, self.bias)

    def part(self, widths: tuple[int, ...]) -> "Dense | None":
        return self._replace(widths=widths) if is_inside(widths, self.widths) else None

    def is_vast(self) -> bool:
        return spans.is_vast(self.widths[0] + self.bias, prod(self.degrees))

    def reduction(self) -> tuple[str, int | None] | None:
        widths = self.widths
        if spans.clamped_widths(*self, spans.REACH) != widths:
            return "clamping", None
        for layer, power in enumerate(self.degrees, 1):
            if power == 1 and widths[layer] >= min(widths[layer - 1], widths[layer + 1]):
                return "linear_layer", layer
        return None

    def cuts(self) -> Iterator[tuple[str, int]]:
        widths, degrees, bias = self
        first = max(1, len(degrees) - _LONGEST_TAIL)
        before, after = prod(degrees[: first - 1]), prod(degrees[first - 1 :])
        for layer, power in enumerate(degrees[first - 1 :], first):
            before, after = before * power, after // power
            yield "recursion", layer
            # Recursion is as good, unless the layer has an equation in range or double points.
            surplus = widths[layer] - widths[0]
            if surplus > 0 and (after >= before or 1 < surplus < widths[0] + bias):
                yield "subalgebra", layer

    def prefixes(self) -> Iterator["Dense"]:
        widths, degrees, bias = self
        for layer in range(1, len(degrees) - _LONGEST_TAIL):
            yield Dense(widths[: layer + 1], degrees[: layer - 1], bias)

    def one_neuron_fewer(self) -> list["Dense"]:
        """Without its only neuron a layer leaves the outputs constant, which needs no proof."""
        return [self._replace(widths=widths) for widths in each_narrower(self.widths)]

    def neurons(self) -> "Neurons":
        from algnet.circuits.activation import Activation
        from algnet.designs.neurons import layered, require_edges

        require_edges(self.num_parameters())
        return layered(self.widths, [Activation.power(r) for r in self.degrees], self.bias)

    def circuit(self) -> Circuit:
        """Weights are numbered by layer: its matrix by row, then its biases."""
        builder = CircuitBuilder(self.widths[0], self.num_parameters())
        nodes = builder.inputs
        redundant: list[int] = []
        for layer, rows in enumerate(self.widths[1:]):
            matrix = builder.matrix(rows, columns := len(nodes))
            blocks = [Block(matrix, (nodes.start,))]
            if self.bias:
                blocks.append(Block(builder.bias(rows), (ONE,)))
            nodes = builder.linear(rows, blocks)
            if layer < len(self.degrees):
                nodes = builder.power(nodes, self.degrees[layer])
                redundant += range(matrix.first, matrix.first + rows * columns, columns)
        circuit = builder.circuit(nodes, redundant)
        if self.degrees[-1:] == (2,) and self.widths[-1] == 1:
            return circuit._replace(spare=_spare_in_sum_of_squares(circuit))
        return circuit


def _spare_in_sum_of_squares(circuit: Circuit) -> tuple[int, ...]:
    """By Cholesky's decomposition, the squared forms may be triangular, with coefficients 1."""
    (first, rows, columns), coefficients = circuit.matrices[-2:]
    earlier = [weight for weight in circuit.redundant if weight < first]
    below = [first + i * columns + j for i in range(rows) for j in range(min(i, columns))]
    return (*earlier, *below, *range(coefficients.first, coefficients.first + rows))


def require_dense(design: Design, subject: str) -> Dense:
    """The design, for a ``subject`` that only dense architectures have."""
    if not isinstance(design, Dense):
        raise InputError(f"{subject} needs a fully connected architecture with power activations")
    return design

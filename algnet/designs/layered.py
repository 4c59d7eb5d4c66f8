"""Fully connected layers with skips, residual identities or polynomial activations."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, product

from algnet.circuits.activation import LINEAR, Activation, as_keywords, common, describe
from algnet.circuits.builder import CircuitBuilder
from algnet.circuits.circuit import ONE, Block, Circuit
from algnet.designs.assembled import AssembledDesign
from algnet.designs.dense import Dense
from algnet.designs.design import (
    Description,
    Design,
    Segment,
    each_narrower,
    is_inside,
    written_call,
)
from algnet.designs.graph import Graph
from algnet.designs.layers import check_layers, earlier_layers, last_degrees, room_for
from algnet.designs.neurons import Link, Neurons, Node, layered, require_edges
from algnet.errors import InputError


@dataclass(frozen=True)
class Layered(AssembledDesign):
    """The weights are those of the dense network, then the skips, then trainable coefficients."""

    rules = Graph.rules

    widths: tuple[int, ...] = field()
    activations: tuple[Activation, ...]
    bias: bool = False
    skips: tuple[Link, ...] = ()
    residuals: tuple[Link, ...] = ()

    def __post_init__(self) -> None:
        check_layers(self.widths, self.activations)
        for kind, links in (("skip", self.skips), ("residual", self.residuals)):
            seen = set()
            for link in links:
                if min(link) < 0 or max(link) >= len(self.widths):
                    raise InputError(
                        f"the {kind} {link} names a layer that does not exist: "
                        f"they run from 0, the input, to {len(self.widths) - 1}"
                    )
                if link[0] >= link[1]:
                    way = "backwards" if link[0] > link[1] else "at its own layer"
                    raise InputError(f"the {kind} {link} points {way}; it must go to a later layer")
                if link in seen:
                    raise InputError(f"the {kind} {link} is listed twice")
                seen.add(link)
        for i, j in self.residuals:
            if self.widths[i] != self.widths[j]:
                raise InputError(
                    f"the residual {(i, j)} is an identity, so its layers need one width, "
                    f"not {self.widths[i]} and {self.widths[j]}; a skip may join any two"
                )

    def simplest(self) -> "Dense | Layered":
        """The dense design, if this is one."""
        has_powers = all(activation.is_power for activation in self.activations)
        return self._backbone() if has_powers and not (self.skips or self.residuals) else self

    def __str__(self) -> str:
        parts = [str(self.widths), *describe(self.activations)]
        if self.bias:
            parts.append("with biases")
        for kind, links in (("skips", self.skips), ("residuals", self.residuals)):
            if links:
                parts.append(f"{kind} {' '.join(map(str, links))}")
        return ", ".join(parts)

    def call(self, r: int | tuple[int, ...]) -> str:
        others = {"bias": self.bias, "skips": self.skips, "residuals": self.residuals}
        return written_call("Architecture", [self.widths], as_keywords(self.activations) | others)

    def to_json(self) -> Description:
        return {
            "layered": {
                "widths": list(self.widths),
                "activations": [activation.to_json() for activation in self.activations],
                "bias": self.bias,
                "skips": list(map(list, self.skips)),
                "residuals": list(map(list, self.residuals)),
            }
        }

    @property
    def r(self) -> int | tuple[int, ...]:
        return common(self._backbone().degrees, 1)

    def num_parameters(self) -> int:
        skips = sum(self.widths[i] * self.widths[j] for i, j in self.skips)
        coefficients = sum(activation.num_parameters() for activation in self.activations)
        return self._backbone().num_parameters() + skips + coefficients

    def envelope(self) -> Dense | None:
        monomial = all(activation.is_monomial for activation in self.activations)
        return self._backbone() if monomial and not self.skips + self.residuals else None

    def with_degree(self, r: int) -> "Layered":
        return replace(self, activations=(Activation.power(r),) * len(self.activations))

    def clamped(self) -> "Layered":
        return self._clamped

    @cached_property
    def _clamped(self) -> "Layered":
        """An identity ties the widths at its two ends, so those stay as they are."""
        widths, links = list(self.widths), self.skips + self.residuals
        for layer in sorted(set(range(1, len(widths) - 1)).difference(*self.residuals)):
            for base in earlier_layers(layer):
                # The variables are all activations that the layers after the base read from before.
                entering = [(i, j) for i, j in links if base < j <= layer]
                variables = sum(widths[k] for k in {base, *(i for i, _ in entering if i < base)})
                if variables < widths[layer]:
                    shifted = [(max(i - base, 0), j - base) for i, j in entering]
                    degrees = last_degrees(self.activations[base:layer], self.bias, shifted)
                    widths[layer] = room_for(widths[layer], variables, degrees, self.bias)
        return self if tuple(widths) == self.widths else replace(self, widths=tuple(widths))

    def segment(self, first: int, last: int, wide: bool) -> Segment | None:
        segment = self._graph.segment(first, last, wide)
        if segment is None:
            return None
        places = self._places_of_graph_weights()
        return Segment(segment.design, [places[place] for place in segment.places])

    @cached_property
    def _graph(self) -> Graph:
        return Graph.of(self)

    def _places_of_graph_weights(self) -> list[int]:
        """The graph lists, layer by layer, each neuron's edges, the biases and the coefficients."""
        circuit, depth = self.circuit(), len(self.widths) - 1
        skips = dict(zip(self.skips, circuit.matrices[depth:], strict=False))
        coefficient = self.num_parameters() - sum(a.num_parameters() for a in self.activations)
        places: list[int] = []
        for j, activation in enumerate((*self.activations, LINEAR), 1):
            matrices = [circuit.matrices[j - 1], *(skips[link] for link in skips if link[1] == j)]
            for row, (first, _, columns) in product(range(self.widths[j]), matrices):
                places += range(first + row * columns, first + (row + 1) * columns)
            if self.bias:
                places += range(self.num_parameters())[circuit.biases[j - 1].span]
            places += range(coefficient, coefficient + activation.num_parameters())
            coefficient += activation.num_parameters()
        return places

    def part(self, widths: tuple[int, ...]) -> "Layered | None":
        return replace(self, widths=widths) if is_inside(widths, self.widths) else None

    def one_neuron_fewer(self) -> list[Design]:
        if self.residuals:
            return list(super().one_neuron_fewer())
        narrower = [replace(self, widths=widths) for widths in each_narrower(self.widths)]
        # A layer can also lose its only neuron. That may do no harm if a skip passes over it.
        bypassed = {k for i, j in self.skips for k in range(i + 1, j) if self.widths[k] == 1}
        emptied = map(self._without_neuron, sorted(bypassed))
        ambient = self.ambient_dimension()
        return [*narrower, *(graph for graph in emptied if graph.expected_dimension() >= ambient)]

    def neurons(self) -> Neurons:
        require_edges(self.num_parameters() + sum(self.widths[j] for _, j in self.residuals))
        return layered(self.widths, self.activations, self.bias, self.skips, self.residuals)

    def _without_neuron(self, layer: int) -> Graph:
        """The graph in which the first neuron of the layer is zero."""
        inputs, nodes, outputs, names = self.neurons()
        place = sum(self.widths[1:layer])
        return Graph(inputs, (*nodes[:place], Node(()), *nodes[place + 1 :]), outputs, names)

    def _backbone(self) -> Dense:
        return Dense(self.widths, tuple(a.degree for a in self.activations), self.bias)

    def _assemble(self) -> Circuit:
        widths, activations = self.widths, (*self.activations, LINEAR)
        builder = CircuitBuilder(widths[0], self.num_parameters())
        backbone = [
            (builder.matrix(rows, columns), builder.bias(rows) if self.bias else None)
            for columns, rows in pairwise(widths)
        ]
        skips = {(i, j): builder.matrix(widths[j], widths[i]) for i, j in self.skips}
        layers = [builder.inputs]
        for j, activation in enumerate(activations, 1):
            matrix, bias = backbone[j - 1]
            blocks = [Block(matrix, (layers[-1].start,))]
            if bias:
                blocks.append(Block(bias, (ONE,)))
            blocks += [Block(skips[i, j], (layers[i].start,)) for i, to in self.skips if to == j]
            blocks += [builder.identity(layers[i]) for i, to in self.residuals if to == j]
            builder.reserve(widths[j] + sum(len(block.sources) for block in blocks))
            sums = builder.linear(widths[j], blocks)
            layers.append(activation.apply(builder, sums, activation.new_coefficients(builder)))
        return builder.circuit(layers[-1])

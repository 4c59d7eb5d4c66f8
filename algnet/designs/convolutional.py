"""Convolutional networks. A one-dimensional one is a grid with a single column."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod

from algnet.circuits.activation import LINEAR, Activation, as_keywords, common, describe
from algnet.circuits.builder import UNIT, CircuitBuilder
from algnet.circuits.circuit import ONE, Block, Circuit
from algnet.circuits.degrees import Degrees
from algnet.designs.assembled import AssembledDesign
from algnet.designs.dense import Dense
from algnet.designs.design import Description, Segment, is_inside, written_call
from algnet.designs.graph import Graph
from algnet.designs.layered import Layered
from algnet.designs.layers import check_layers, earlier_layers, last_degrees, room_for
from algnet.designs.neurons import Neurons, Node, named_by_layer, require_edges, shared_in_layer
from algnet.errors import InputError
from algnet.support.sizes import require

Shape = tuple[int, ...]
"""A number for each axis, of which there are one or two."""


@dataclass(frozen=True)
class Convolutional(AssembledDesign):
    """Neurons go by row, then column, then channel, and so do the columns of a filter.

    A layer's weights are its filter, a row for each channel that it feeds, and then a bias for
    each such channel. Trainable coefficients follow the last layer.
    """

    rules = ("ambient", "parameters", "receptive_fields", "dense_envelope", "monomials")

    inputs: Shape
    filters: tuple[Shape, ...]
    strides: tuple[Shape, ...]
    padding: tuple[Shape, ...]
    channels: tuple[int, ...]
    activations: tuple[Activation, ...]
    bias: bool = False

    def __post_init__(self) -> None:
        check_layers(self.channels, self.activations)
        lists = (self.filters, self.strides, self.padding)
        if any(len(shapes) != len(self.channels) - 1 for shapes in lists):
            raise InputError("each layer needs a filter, a stride and a padding")
        if {len(self.inputs), *(len(s) for shapes in lists for s in shapes)} not in ({1}, {2}):
            raise InputError("the input and the filters must all have one axis, or all have two")
        require("neurons", self.widths[0], "the input")

    @cached_property
    def grids(self) -> tuple[Shape, ...]:
        """The positions of each layer along each axis."""
        grids = [self.inputs]
        layers = zip(self.filters, self.strides, self.padding, strict=True)
        for layer, shapes in enumerate(layers, 1):
            sizes, _, pads = shapes
            axes = list(zip(grids[-1], *shapes, strict=True))
            if any(pad >= size for _, size, _, pad in axes):
                raise InputError(
                    f"the padding of layer {layer}, {_text(pads)}, "
                    f"must be less than its filter, {_text(sizes)}"
                )
            if any(size > length + 2 * pad for length, size, _, pad in axes):
                padded = f" and padding {_text(pads)}" if any(pads) else ""
                raise InputError(
                    f"the filter of layer {layer}, of size {_text(sizes)}, is longer than "
                    f"its input, of size {_text(grids[-1])}{padded}"
                )
            grids.append(tuple((n + 2 * pad - size) // step + 1 for n, size, step, pad in axes))
        return tuple(grids)

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(prod(grid) * c for grid, c in zip(self.grids, self.channels, strict=True))

    @property
    def r(self) -> int | tuple[int, ...]:
        return self._skeleton.r

    @property
    def is_padded(self) -> bool:
        return any(map(any, self.padding))

    def __str__(self) -> str:
        parts = [f"convolutional on {_text(self.inputs)} inputs"]
        for name, shapes, usual in (
            ("filters", self.filters, 0),
            ("strides", self.strides, 1),
            ("padding", self.padding, 0),
        ):
            if any(set(shape) != {usual} for shape in shapes):
                parts.append(f"{name} ({', '.join(map(_text, shapes))})")
        if max(self.channels) > 1:
            parts.append(f"channels {self.channels}")
        parts += describe(self.activations)
        return ", ".join(parts) + (", with biases" if self.bias else "")

    def call(self, r: int | tuple[int, ...]) -> str:
        def listed(shapes: tuple[Shape, ...], usual: int) -> object:
            entries = [common(shape, None) for shape in shapes]
            return entries if set(entries) != {usual} else None

        keywords = {
            "filters": listed(self.filters, 0),
            "strides": listed(self.strides, 1),
            "padding": listed(self.padding, 0),
            "channels": max(self.channels) > 1 and self.channels,
            **as_keywords(self.activations),
            "bias": self.bias,
        }
        inputs = self.inputs if len(self.inputs) == 2 else self.inputs[0]
        return written_call("Architecture.convolutional", [inputs], keywords)

    def to_json(self) -> Description:
        lists = {name: getattr(self, name) for name in ("filters", "strides", "padding")}
        return {
            "convolutional": {
                "inputs": list(self.inputs),
                **{name: list(map(list, shapes)) for name, shapes in lists.items()},
                "channels": list(self.channels),
                "activations": [activation.to_json() for activation in self.activations],
                "bias": self.bias,
            }
        }

    def filter_grids(self) -> dict[int, Shape]:
        """Those of the filters between single channels."""
        return {
            i: size for i, size in enumerate(self.filters) if self.channels[i : i + 2] == (1, 1)
        }

    def fan_ins(self) -> list[int]:
        """The number of neurons under each layer's filter."""
        return [prod(size) * c for size, c in zip(self.filters, self.channels, strict=False)]

    def num_parameters(self) -> int:
        layers = zip(self.fan_ins(), self.channels[1:], strict=True)
        coefficients = sum(activation.num_parameters() for activation in self.activations)
        return sum((columns + self.bias) * rows for columns, rows in layers) + coefficients

    def num_symmetries(self) -> int:
        return self._symmetries

    def degrees_by_output(self) -> list[Degrees | None]:
        return self._skeleton.degrees_by_output()

    def with_degree(self, r: int) -> "Convolutional":
        return replace(self, activations=(Activation.power(r),) * len(self.activations))

    def probe(self) -> "Convolutional":
        return self.interior or self

    def core(self) -> "Convolutional":
        return self._shrunk if self.interior and self.is_padded else self.probe()

    def clamped(self) -> "Convolutional":
        return self._clamped

    @cached_property
    def _clamped(self) -> "Convolutional":
        channels = list(self.channels)
        for layer in range(1, len(channels) - 1):
            # Next to padding, a bias cannot stand in for a constant channel.
            has_free_constant = self.bias and not any(self.padding[layer])
            for base in earlier_layers(layer):
                if channels[base] < channels[layer] and self._is_unpadded(base + 1, layer):
                    variables = channels[base] * prod(self._field(base, layer))
                    degrees = last_degrees(self.activations[base:layer], self.bias)
                    room = room_for(channels[layer], variables, degrees, has_free_constant)
                    channels[layer] = room
        return self if tuple(channels) == self.channels else replace(self, channels=tuple(channels))

    def segment(self, first: int, last: int, wide: bool) -> Segment | None:
        """A ``wide`` segment is one output position of those layers and the next.

        Any other is one position of those layers, with an output for each column of the next
        filter that reads it. That needs filters of size 1 after the first.
        """
        circuit, count = self.circuit(), self.num_parameters()
        layers, activations = slice(first - 1, last + 1), self.activations[first - 1 : last]
        start = count - sum(
            activation.num_parameters() for activation in self.activations[first - 1 :]
        )
        coefficients = range(start, start + sum(a.num_parameters() for a in activations))
        kernel = circuit.matrices[last]
        inner = range(circuit.matrices[first - 1].first, kernel.span.stop)
        biases = range(count)[circuit.biases[last].span] if self.bias else range(0)
        if wide and self._is_unpadded(first, last + 1):
            none = ((0,) * len(self.inputs),) * (last - first + 2)
            part = Convolutional(
                self._field(first - 1, last + 1),
                self.filters[layers],
                self.strides[layers],
                none,
                self.channels[first - 1 : last + 2],
                activations,
                self.bias,
            )
            return Segment(part, [*inner, *biases, *coefficients])
        is_pointwise = all(prod(size) == 1 for size in self.filters[first:last])
        if wide or not is_pointwise or (self.bias and any(self.padding[last])):
            return None
        positions = prod(self.filters[last])
        widths = (
            self.fan_ins()[first - 1],
            *self.channels[first : last + 1],
            kernel.rows * positions,
        )
        shares = [bias for bias in biases for _ in range(positions)]
        return Segment(
            Layered(widths, activations, self.bias).simplest(), [*inner, *shares, *coefficients]
        )

    def _is_unpadded(self, start: int, stop: int) -> bool:
        """Whether the filters that lead from layer ``start`` to layer ``stop`` have no padding."""
        return not any(map(any, self.padding[start:stop]))

    def _field(self, start: int, stop: int) -> Shape:
        """The positions of layer ``start`` that one position of layer ``stop`` spans."""
        field = (1,) * len(self.inputs)
        for layer in reversed(range(start, stop)):
            axes = zip(field, self.filters[layer], self.strides[layer], strict=True)
            field = tuple((length - 1) * step + size for length, size, step in axes)
        return field

    def part(self, widths: tuple[int, ...]) -> "Convolutional | None":
        """The probe or the core, with as many channels or fewer."""
        for crop in (self.probe(), self.core()):
            channels = tuple(w // prod(grid) for w, grid in zip(widths, crop.grids, strict=False))
            if is_inside(channels, self.channels) and min(channels) > 0:
                narrow = replace(crop, channels=channels)
                if narrow.widths == widths:
                    return narrow
        return None

    def envelope(self) -> Dense | None:
        monomial = all(activation.is_monomial for activation in self.activations)
        degrees = tuple(activation.degree for activation in self.activations)
        return Dense(self.core().widths, degrees, self.bias) if monomial else None

    @cached_property
    def interior(self) -> "Convolutional | None":
        """One output position on its receptive field, if there is one that meets no padding."""
        fields, _, counts = zip(*map(self._survey, range(len(self.inputs))), strict=True)
        none = ((0,) * len(fields),) * len(self.padding)
        return replace(self, inputs=fields, padding=none) if min(counts) > 0 else None

    @cached_property
    def _shrunk(self) -> "Convolutional":
        """The same borders around a single output position that meets no padding."""
        axes = zip(self.inputs, map(self._survey, range(len(self.inputs))), strict=True)
        return replace(self, inputs=tuple(n - (count - 1) * gap for n, (_, gap, count) in axes))

    def _survey(self, axis: int) -> tuple[int, int, int]:
        """An output's receptive field, the gap to the next, and how many meet no padding."""
        first, last = 0, self.inputs[axis] - 1
        field = gap = 1
        for sizes, steps, pads in zip(self.filters, self.strides, self.padding, strict=True):
            size, step, pad = sizes[axis], steps[axis], pads[axis]
            first, last = -(-(first + pad) // step), (last + pad - size + 1) // step
            field, gap = field + (size - 1) * gap, gap * step
        return field, gap, last - first + 1

    def neurons(self) -> Neurons:
        fan_ins, widths = self.fan_ins(), self.widths
        require_edges(
            sum(fan_in * width for fan_in, width in zip(fan_ins, widths[1:], strict=True))
        )
        nodes: list[Node] = []
        first = ONE + 1
        for layer, activation in enumerate((*self.activations, LINEAR), 1):
            names = [
                [f"w{layer}_{row}_{column}" for column in range(1, fan_ins[layer - 1] + 1)]
                for row in range(1, self.channels[layer] + 1)
            ]
            own = shared_in_layer(activation, layer)
            down, across = self._windows(layer - 1)
            for rows, columns in product(down, across):
                places = self._neurons(layer - 1, rows, columns)
                inside = [column for column, place in enumerate(places) if place is not None]
                parents = tuple(first + u for u in places if u is not None)
                if self.bias:
                    parents += (ONE,)
                for row, labels in enumerate(names, 1):
                    bias = [f"b{layer}_{row}"] if self.bias else []
                    nodes.append(Node(parents, (*map(labels.__getitem__, inside), *bias), own))
            first += widths[layer - 1]
        return named_by_layer(widths, nodes)

    @cached_property
    def _skeleton(self) -> Layered:
        """A neuron for each channel."""
        return Layered(self.channels, self.activations, self.bias)

    @cached_property
    def _symmetries(self) -> int:
        if self.interior:  # there, all positions and all entries of a filter must scale alike
            return self._skeleton.num_symmetries()
        graph = Graph.of(self)  # it lacks the weights that only ever meet padding
        return graph.num_symmetries() + self.num_parameters() - graph.num_parameters()

    @cached_property
    def _circuit(self) -> Circuit:
        return self._assemble()

    def _windows(self, layer: int) -> list[list[range]]:
        """For each axis, what each position of the next layer sees of this one."""
        shapes = (
            self.grids[layer + 1],
            self.filters[layer],
            self.strides[layer],
            self.padding[layer],
        )
        windows = [
            [range(at * step - pad, at * step - pad + size) for at in range(count)]
            for count, size, step, pad in zip(*shapes, strict=True)
        ]
        return [*windows, [range(1)]][:2]

    def _neurons(self, layer: int, rows: range, columns: range) -> list[int | None]:
        """The places in a layer of a rectangle's neurons, with ``None`` for padding."""
        (height, width, *_), depth = (*self.grids[layer], 1), self.channels[layer]
        return [
            (y * width + x) * depth + channel if 0 <= y < height and 0 <= x < width else None
            for y, x, channel in product(rows, columns, range(depth))
        ]

    def _assemble(self) -> Circuit:
        builder = CircuitBuilder(self.widths[0], self.num_parameters())
        weights = [
            (builder.matrix(rows, columns), builder.bias(rows) if self.bias else None)
            for columns, rows in zip(self.fan_ins(), self.channels[1:], strict=True)
        ]
        nodes = builder.inputs
        for layer, activation in enumerate((*self.activations, LINEAR)):
            (kernel, bias), size = weights[layer], self.widths[layer + 1]
            builder.reserve(size)
            targets = range(0, size, kernel.rows)
            blocks = [Block(kernel, self._lay_out_windows(builder, layer, nodes.start), targets)]
            if bias:
                blocks.append(Block(bias, (ONE,) * len(targets), targets))
            sums = builder.linear(size, blocks)
            nodes = activation.apply(builder, sums, activation.new_coefficients(builder))
        return builder.circuit(nodes)

    def _lay_out_windows(self, builder: CircuitBuilder, layer: int, source: int) -> tuple[int, ...]:
        """Make each window a run of nodes, by copying each strip of columns; return the firsts."""
        down, across = self._windows(layer)
        rows = range(down[0].start, down[-1].stop)
        line = len(across[0]) * self.channels[layer]
        if any(self.padding[layer]) or self.grids[layer][1:] != self.filters[layer][1:]:
            builder.reserve(len(across) * len(rows) * line)
            places = [place for strip in across for place in self._neurons(layer, rows, strip)]
            sources = tuple(source + place for place in places if place is not None)
            targets = tuple(target for target, place in enumerate(places) if place is not None)
            copies = [Block(builder.fixed(UNIT), sources, targets)] if sources else []
            source = builder.linear(len(places), copies).start
        return tuple(
            source + (strip * len(rows) + window.start - rows.start) * line
            for window, strip in product(down, range(len(across)))
        )


def _text(shape: Shape) -> str:
    return "x".join(map(str, shape))

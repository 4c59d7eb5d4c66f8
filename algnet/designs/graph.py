"""Networks as directed acyclic graphs of single neurons."""

import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import groupby
from operator import or_

from algnet.circuits.activation import LINEAR, Activation, common, describe
from algnet.circuits.builder import UNIT, CircuitBuilder
from algnet.circuits.circuit import ONE, Block, Circuit, WeightMatrix
from algnet.circuits.degrees import Degrees
from algnet.designs.assembled import AssembledDesign
from algnet.designs.dense import Dense
from algnet.designs.design import Description, Design, KeyedWeight, Segment
from algnet.designs.neurons import NAME, ZERO, Neurons, Node
from algnet.errors import InputError
from algnet.support.sizes import require

Key = str | tuple[int, int, int] | tuple[int | str, int]
"""A weight: a label; (parent, vertex, repeat) for an edge's own; or (owner, power) for a
coefficient of an activation, whose owner is a vertex or a name."""


@dataclass(frozen=True)
class Graph(AssembledDesign):
    """Vertex 0 is the constant 1; the inputs follow, and then the nodes, each after its parents.

    ``names`` has an entry for each vertex but the first. It plays no part in equality.
    """

    rules = (
        "ambient",
        "parameters",
        "receptive_fields",
        "dense_envelope",
        "twin_neurons",
        "leading_forms",
        "monomials",
    )

    inputs: int
    nodes: tuple[Node, ...]
    outputs: tuple[int, ...]
    names: tuple[Hashable, ...] = field(compare=False)

    def __post_init__(self) -> None:
        vertices = self.inputs + len(self.nodes)
        require("neurons", vertices, "the graph")
        if len(self.names) != vertices:
            raise InputError("each input and each node of a graph needs a name")
        if not self.outputs or len(set(self.outputs)) < len(self.outputs):
            raise InputError("a graph needs outputs, and no two of them the same")
        if min(self.outputs) <= self.inputs or max(self.outputs) > vertices:
            raise InputError("each output of a graph must be one of its nodes")
        vertex = self.inputs + 1
        for (parents, labels, activation, product), alike in groupby(self.nodes):
            activation.check()
            if len(labels) not in (0, len(parents)) or max(parents, default=0) >= vertex:
                raise InputError("each node must come after its parents, with a weight for each")
            if product and ONE in parents:
                raise InputError(
                    f"the node {self._shown([vertex])} is a product, so it has no bias"
                )
            if parents.count(ONE) > 1 or (product and parents and not all(labels or [None])):
                raise InputError("a node has one bias at most, and a product states its weights")
            vertex += len(list(alike))
        require("depth", max(self.levels), "the graph")

    @classmethod
    def of(cls, design: Design) -> "Graph":
        """Any design as a graph."""
        return cls(*design.neurons())

    def numbered(self) -> Iterator[tuple[int, Node]]:
        return enumerate(self.nodes, self.inputs + 1)

    def named(self, vertices: Iterable[int]) -> tuple[Hashable, ...]:
        return tuple(self.names[vertex - 1] for vertex in vertices)

    @cached_property
    def levels(self) -> list[int]:
        """For each vertex, the length of the longest path that ends there."""
        levels = [0] * (self.inputs + 1)
        for parents, twins in groupby(node.parents for node in self.nodes):
            levels += [1 + max(map(levels.__getitem__, parents), default=0)] * len(list(twins))
        return levels

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """The inputs, the hidden nodes of each level, and the outputs."""
        hidden = Counter(self.levels[vertex] for vertex, _ in self._hidden())
        return self.inputs, *(hidden[level] for level in sorted(hidden)), len(self.outputs)

    @property
    def r(self) -> int | tuple[int, ...]:
        """The highest degree of an activation on each level."""
        degrees = sorted((self.levels[v], node.activation.degree) for v, node in self._hidden())
        return common(list(dict(degrees).values()), 1)

    @property
    def bias(self) -> bool:
        return any(ONE in node.parents for node in self.nodes)

    @cached_property
    def live(self) -> dict[int, Node]:
        """The nodes that matter to an output, without their edges that carry nothing."""
        nonzero, trimmed = set(range(self.inputs + 1)), {}
        for vertex, node in self.numbered():
            if ZERO in node.labels or not nonzero.issuperset(node.parents):
                kept = [(u, label) for u, label in node.edges() if u in nonzero and label != ZERO]
                parents, labels = zip(*kept, strict=True) if kept and not node.product else ((), ())
                node = node._replace(parents=parents, labels=labels)
            if node.parents or node.activation.terms[-1][0] == 0:
                nonzero.add(vertex)
                trimmed[vertex] = node
        needed = set(self.outputs)
        for vertex in reversed(trimmed):
            if vertex in needed:
                needed.update(trimmed[vertex].parents)
        return {vertex: node for vertex, node in trimmed.items() if vertex in needed}

    def dead(self) -> list[int]:
        """The inputs and nodes that are always zero or reach no output."""
        used = set(self.live).union(*(node.parents for node in self.live.values()))
        return [vertex for vertex in range(1, len(self.names) + 1) if vertex not in used]

    def ends(self) -> str:
        inputs = self._shown(range(1, self.inputs + 1))
        return f"inputs {inputs}; outputs {self._shown(self.outputs)}"

    def __str__(self) -> str:
        edges = sum(len(node.parents) - node.parents.count(ONE) for node in self.nodes)
        dead = f"; dead {self._shown(dead)}" if (dead := self.dead()) else ""
        counts = {"node": len(self.names), "edge": edges, "trainable weight": len(self.weights)}
        sizes = ", ".join(f"1 {unit}" if n == 1 else f"{n:,} {unit}s" for unit, n in counts.items())
        kinds = list(
            dict.fromkeys(a._replace(trainable=bool(a.trainable)) for a in self._activations())
        )
        shown = describe(kinds) if len(kinds) < 4 else [f"{len(kinds)} activations"]
        return f"graph ({'; '.join([sizes, *shown, self.ends()])}{dead})"

    def call(self, r: int | tuple[int, ...]) -> str:
        return f"Architecture from a {self}"

    def to_json(self) -> Description:
        nodes = [
            {
                "parents": list(parents),
                "weights": list(labels),
                "activation": activation.to_json(),
                "product": product,
            }
            for parents, labels, activation, product in self.nodes
        ]
        names, outputs = list(map(str, self.names)), list(self.outputs)
        return {
            "graph": {"inputs": self.inputs, "nodes": nodes, "outputs": outputs, "names": names}
        }

    def label(self) -> str:
        return f"graph {self.widths}"

    def as_source(self) -> str:
        return f"a graph ({self.ends()})"

    def neurons(self) -> Neurons:
        return Neurons(self.inputs, self.nodes, self.outputs, self.names)

    def num_parameters(self) -> int:
        return len(self.weights)

    @cached_property
    def weights(self) -> dict[Key, int]:
        """The place of each trainable weight: by level, its edges, biases and coefficients."""
        keys: list[Key] = []
        for _, group in groupby(self.numbered(), lambda pair: self.levels[pair[0]]):
            level = list(group)
            edges = [edge for vertex, node in level for edge in _keyed(vertex, node)]
            edges.sort(key=lambda edge: edge[0] == ONE)
            keys += [key for _, key in edges if not _is_fixed(key)]
            keys += [key for vertex, node in level for key in _coefficients(vertex, node)]
        return {key: place for place, key in enumerate(dict.fromkeys(keys))}

    def keyed_weights(self) -> list[KeyedWeight]:
        names = ("bias", *self.names)

        def shown(key: Key) -> Hashable:
            if isinstance(key, str):
                return key
            if len(key) == 3:
                return names[key[0]], names[key[1]]
            owner, power = key
            return "activation", owner if isinstance(owner, str) else names[owner], power

        return [KeyedWeight(shown(key), (), (place,)) for key, place in self.weights.items()]

    def receptive_fields(self) -> Counter[tuple[Degrees, int]]:
        require("memory", self.inputs * len(self.names) // 4, "the receptive fields")
        # For each vertex, the inputs that it depends on, as the bits of an integer.
        seen = {ONE: 0} | {vertex: 1 << vertex for vertex in range(1, self.inputs + 1)}
        for vertex, node in self.live.items():
            seen[vertex] = reduce(or_, map(seen.__getitem__, node.parents), 0)
        outputs = zip(self.outputs, self.degrees_by_output(), strict=True)
        return Counter((degrees, seen[v].bit_count()) for v, degrees in outputs if degrees)

    def envelope(self) -> Dense | None:
        """The live part must have layers, each with one power, and edges from each to the next."""
        levels = dict.fromkeys(range(1, self.inputs + 1), 0)
        layers: dict[int, list[Node]] = {}
        for vertex, node in self.live.items():
            below = set(map(levels.get, node.parents)) - {None}
            if len(below) != 1 or node.product or not node.activation.is_monomial:
                return None
            levels[vertex] = level = 1 + (below.pop() or 0)
            layers.setdefault(level, []).append(node)
        powers = [{node.activation.degree for node in layer} for layer in layers.values()]
        last = {levels[vertex] for vertex in self.outputs if vertex in levels}
        if last != {len(layers)} or powers[-1] != {1} or max(map(len, powers)) > 1:
            return None
        inputs = {u for node in layers[1] for u in node.parents} - {ONE}
        bias = any(ONE in node.parents for node in self.live.values())
        return Dense((len(inputs), *map(len, layers.values())), tuple(map(max, powers[:-1])), bias)

    def leading(self) -> "Graph":
        """The graph that computes the terms of highest degree of each output."""
        degrees = {ONE: 0} | dict.fromkeys(range(1, self.inputs + 1), 1)
        nodes = dict.fromkeys(range(self.inputs + 1, len(self.names) + 1), Node(()))
        for vertex, node in self.live.items():
            below = [degrees[parent] for parent in node.parents]
            degree = sum(below) if node.product else max(below, default=0)
            degrees[vertex] = degree * node.activation.degree
            if degree and not node.product:
                node = node.keeping([own == degree for own in below])
            if degree:
                highest = node.activation._replace(terms=node.activation.terms[:1])
                node = node._replace(activation=highest)
            nodes[vertex] = node
        return Graph(self.inputs, tuple(nodes.values()), self.outputs, self.names)

    def segment(self, first: int, last: int, wide: bool) -> Segment | None:
        """The hidden nodes of those levels, with their parents as inputs and children as outputs.

        A child keeps its edges from those nodes and its own bias; if ``wide``, also its own
        weights from the inputs.
        """
        hidden = self.live.keys() - set(self.outputs)
        inner = {v: self.live[v] for v in sorted(hidden) if first <= self.levels[v] <= last}
        sources = {u for node in inner.values() for u in node.parents} - inner.keys() - {ONE}
        context = {ONE, *sources} if wide else {ONE}
        kept = list(inner.items())
        for vertex, node in self.live.items():
            if vertex not in inner and not inner.keys().isdisjoint(node.parents):
                if node.product:
                    return None
                chosen = [u in inner or (u in context and not label) for u, label in node.edges()]
                kept.append((vertex, node.keeping(chosen)._replace(activation=LINEAR)))
        if not sources or not _uses(self.live.items()).items() >= _uses(kept).items():
            return None
        numbers = {vertex: number for number, vertex in enumerate([ONE, *sorted(sources), *inner])}
        nodes = [
            node._replace(parents=tuple(map(numbers.__getitem__, node.parents))) for _, node in kept
        ]
        outputs = range(len(numbers), len(sources) + len(kept) + 1)
        part = Graph(len(sources), tuple(nodes), tuple(outputs), tuple(range(1, outputs.stop)))
        keys = dict(zip(_keys(part.numbered()), _keys(kept), strict=True))
        return Segment(part.simplest(), [self.weights[keys[key]] for key in part.weights])

    def simplest(self) -> "Dense | Graph":
        """The dense design, if this is one with its weights in the same order."""
        widths, degrees = [self.inputs], []
        first = ONE + 1
        bias = (ONE,) if ONE in self.nodes[0].parents else ()
        for (parents, labels, activation, product), layer in groupby(self.nodes):
            complete = parents == (*range(first, first + widths[-1]), *bias)
            if labels or product or not complete or not activation.is_power:
                return self
            first += widths[-1]
            widths.append(len(list(layer)))
            degrees.append(activation.degree)
        if degrees.pop() != 1 or self.outputs != tuple(range(first, first + widths[-1])):
            return self
        return Dense(tuple(widths), tuple(degrees), bool(bias))

    def _hidden(self) -> list[tuple[int, Node]]:
        outputs = set(self.outputs)
        return [(vertex, node) for vertex, node in self.numbered() if vertex not in outputs]

    def _activations(self) -> list[Activation]:
        """Those of the hidden nodes, and any other that is not linear."""
        hidden = {vertex for vertex, node in self._hidden() if not node.product}
        return [n.activation for v, n in self.numbered() if v in hidden or n.activation != LINEAR]

    def _shown(self, vertices: Sequence[int]) -> str:
        names = [reprlib.repr(name) for name in self.named([*vertices[:5], *vertices[5:][-1:]])]
        if len(vertices) > 6:
            names.insert(-1, f"... ({len(vertices) - 6:,} more)")
        return ", ".join(names)

    def _assemble(self) -> Circuit:
        weights, builder = self.weights, CircuitBuilder(self.inputs, self.num_parameters())
        if weights:
            builder.matrix(1, len(weights))
        places = {vertex: vertex for vertex in range(self.inputs + 1)}
        for vertex, node in self.live.items():
            builder.reserve(1 + 2 * len(node.parents) if node.product else 1)
            edges = [
                (places[u], builder.fixed(str(key)).first if _is_fixed(key) else weights[key], key)
                for u, key in _keyed(vertex, node)
            ]
            if node.product and edges:
                factors = [
                    u if key == UNIT else builder.linear(1, [Block(WeightMatrix(weight), (u,))])[0]
                    for u, weight, key in edges
                ]
                edges = [(builder.product_of(factors), builder.fixed(UNIT).first, UNIT)]
            trained = [WeightMatrix(weights[key]) for key in _coefficients(vertex, node)]
            sums = builder.linear(1, _runs(edges))
            places[vertex] = node.activation.apply(builder, sums, trained)[0]
        return builder.circuit([places.get(v) or builder.linear(1, ())[0] for v in self.outputs])


def _is_fixed(key: Key) -> bool:
    return isinstance(key, str) and not NAME.match(key)


def _keyed(vertex: int, node: Node) -> list[tuple[int, Key]]:
    """Each parent with its label or, in place of ``None``, a key that no other edge has."""
    repeats: dict[int, int] = {}
    edges: list[tuple[int, Key]] = []
    for parent, label in node.edges():
        if label is None:
            repeats[parent] = repeats.get(parent, -1) + 1
        edges.append((parent, (parent, vertex, repeats[parent]) if label is None else label))
    return edges


def _coefficients(vertex: int, node: Node) -> list[Key]:
    """The trainable coefficients of the node's activation, under its name if it has one."""
    terms, owner = node.activation
    return [(owner if isinstance(owner, str) else vertex, power) for power, _ in terms if owner]


def _keys(nodes: Iterable[tuple[int, Node]]) -> Iterator[Key]:
    """Each use of a weight, trainable or fixed."""
    for vertex, node in nodes:
        yield from (key for _, key in _keyed(vertex, node))
        yield from _coefficients(vertex, node)


def _uses(nodes: Iterable[tuple[int, Node]]) -> Counter[Key]:
    """How often each trainable weight is used."""
    return Counter(key for key in _keys(nodes) if not _is_fixed(key))


def _runs(edges: list[tuple[int, int, Key]]) -> list[Block]:
    """Private weights from consecutive nodes form one block."""
    runs: list[list[int]] = []
    following = None
    for source, weight, key in edges:
        private = isinstance(key, tuple) and source != ONE
        if private and (source, weight) == following:
            runs[-1][1] += 1
        else:
            runs.append([source, 1, weight])
        following = (source + 1, weight + 1) if private else None
    return [Block(WeightMatrix(first, 1, length), (source,)) for source, length, first in runs]

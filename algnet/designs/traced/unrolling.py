"""A circuit written out neuron by neuron, for designs that have no neurons of their own."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from algnet.circuits.activation import Activation
from algnet.circuits.builder import UNIT
from algnet.circuits.circuit import Circuit, Linear, Power
from algnet.designs.neurons import Neurons, Node, require_edges


def neurons_of(circuit: Circuit, weight_names: Sequence[str]) -> Neurons:
    """Any circuit, with a neuron for each node and for each product within a sum of products."""
    require_edges(circuit.edges)
    labels = [*weight_names, *(str(fmpq(*number)) for number in circuit.constants)]
    vertices = list(range(circuit.inputs + 1))  # the vertex of each node of the circuit
    nodes: list[Node] = []

    def add(node: Node) -> int:
        nodes.append(node)
        return circuit.inputs + len(nodes)

    for gate in circuit.gates:
        if isinstance(gate, Power):
            power = Activation.power(gate.exponent)
            bases = vertices[gate.source : gate.source + gate.size]
            vertices += [add(Node((base,), (UNIT,), power)) for base in bases]
            continue
        edges: list[list[tuple[int, str]]] = [[] for _ in range(gate.size)]
        if isinstance(gate, Linear):
            for row, source, weight in _edges(gate):
                edges[row].append((vertices[source], labels[weight]))
        else:
            for node, left, right in gate.triples():
                term = Node((vertices[left], vertices[right]), (UNIT, UNIT), product=True)
                edges[node - gate.start].append((add(term), UNIT))
        vertices += [add(Node(tuple(u for u, _ in own), tuple(w for _, w in own))) for own in edges]
    outputs = tuple(vertices[node] for node in circuit.outputs)
    names = [f"x{i}" for i in range(1, circuit.inputs + 1)]
    names += [f"h{i}" for i in range(1, len(nodes) + 1)]
    for place, vertex in enumerate(outputs, 1):
        names[vertex - 1] = f"y{place}"
    return Neurons(circuit.inputs, tuple(nodes), outputs, tuple(names))


def _edges(gate: Linear) -> Iterator[tuple[int, int, int]]:
    """For each multiplication, the sum that it feeds, the node that it reads, and its weight."""
    for (first, rows, columns), sources, targets in gate.blocks:
        for source, target in zip(sources, targets, strict=True):
            for entry in range(rows * columns):
                yield target + entry // columns, source + entry % columns, first + entry

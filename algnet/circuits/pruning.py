"""A circuit without the edges that have no effect on its outputs.

A formula may compute entries that it never uses, or multiply a matrix with a vector that is partly
zero. An analysis that takes each matrix as a whole would then miss that some weights are idle.
"""

from collections.abc import Iterator, Sequence

from algnet.circuits.circuit import ONE, Block, Circuit, Gate, Linear, Power, Product, WeightMatrix
from algnet.circuits.folding import Analysis


def pruned(circuit: Circuit) -> Circuit:
    """The same outputs from the same weights. A partly idle matrix falls into single weights."""
    nonzero = _Nonzero().fold(circuit, True, True)
    live = _live_nodes(circuit, nonzero)
    if all(live[circuit.gates[0].start :]):
        return circuit
    partly_idle = {
        matrix
        for gate in circuit.gates
        if isinstance(gate, Linear)
        for matrix, read, fed in _uses(gate)
        if not all(live[read]) or not all(live[fed])
    }
    gates: list[Gate] = []
    for gate in circuit.gates:
        if isinstance(gate, Linear):
            blocks: list[Block] = []
            for block in gate.blocks:
                is_split = block.matrix in partly_idle
                blocks += _live_edges(block, gate.start, live) if is_split else [block]
            gate = gate._replace(blocks=tuple(blocks))
        elif isinstance(gate, Product):
            gate = _without_unused_sums(gate, live, nonzero)
        gates.append(gate)
    return circuit._replace(gates=tuple(gates))


def _live_nodes(circuit: Circuit, nonzero: list[bool]) -> list[bool]:
    """For each node, whether it leads to an output by a path on which nothing is zero."""
    live = [False] * circuit.nodes
    for node in circuit.outputs:
        live[node] = nonzero[node]
    for gate in reversed(circuit.gates):
        if isinstance(gate, Linear):
            for _, read, fed in _uses(gate):
                if any(live[fed]):
                    live[read] = nonzero[read]
        elif isinstance(gate, Power):
            for offset in range(gate.size):
                live[gate.source + offset] |= live[gate.start + offset]
        else:
            for node, left, right in gate.triples():
                if live[node] and nonzero[left] and nonzero[right]:
                    live[left] = live[right] = True
    return live


def _uses(gate: Linear) -> Iterator[tuple[WeightMatrix, slice, slice]]:
    """Each use of a matrix, with the nodes that it reads and those that it feeds."""
    for matrix, sources, targets in gate.blocks:
        for source, target in zip(sources, targets, strict=True):
            fed = gate.start + target
            yield matrix, slice(source, source + matrix.columns), slice(fed, fed + matrix.rows)


def _live_edges(block: Block, start: int, live: Sequence[bool]) -> list[Block]:
    """A block for each use of one entry between live nodes. The gate begins at ``start``."""
    (first, rows, columns), sources, targets = block
    return [
        Block(WeightMatrix(first + row * columns + column), (source + column,), (target + row,))
        for source, target in zip(sources, targets, strict=True)
        for row in range(rows)
        if live[start + target + row]
        for column in range(columns)
        if live[source + column]
    ]


def _without_unused_sums(gate: Product, live: Sequence[bool], nonzero: Sequence[bool]) -> Product:
    """Each sum of products that no output needs becomes a constant. One that is zero stays so."""
    left, right = list(gate.left), list(gate.right)
    for term in range(len(left)):
        node = gate.start + term // gate.terms
        if nonzero[node] and not live[node]:
            left[term] = right[term] = ONE
    return gate._replace(left=left, right=right)


class _Nonzero(Analysis[bool]):
    """Whether a node has any term. Terms that cancel are not noticed."""

    def linear(self, gate: Linear, nodes: Sequence[bool]) -> list[bool]:
        sums = [False] * gate.size
        for matrix, read, fed in _uses(gate):
            if any(nodes[read]):
                sums[fed.start - gate.start : fed.stop - gate.start] = [True] * matrix.rows
        return sums

    def power(self, gate: Power, nodes: Sequence[bool]) -> Sequence[bool]:
        return nodes[gate.source : gate.source + gate.size]

    def product(self, gate: Product, nodes: Sequence[bool]) -> list[bool]:
        sums = [False] * gate.size
        for node, left, right in gate.triples():
            sums[node - gate.start] |= nodes[left] and nodes[right]
        return sums

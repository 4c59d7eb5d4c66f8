"""Networks written out neuron by neuron, which is how all designs are drawn and exchanged."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, compress, zip_longest
from typing import NamedTuple

from algnet.circuits.activation import LINEAR, Activation
from algnet.circuits.builder import UNIT
from algnet.circuits.circuit import ONE
from algnet.support.sizes import require

Link = tuple[int, int]
"""From the activations of one layer to the pre-activations of a later one."""

Label = str | None
"""The weight of an edge: a fixed number, a name that edges share, or ``None`` for its own."""

ZERO = "0"
NAME = re.compile(r"[^\W\d]")
"""How a name begins, and a number never does."""


class Node(NamedTuple):
    """The activation of the weighted sum, or product, of the parents. A bias has the parent ONE.

    ``labels`` has an entry for each parent, or is empty if all are ``None``.
    """

    parents: tuple[int, ...]
    labels: tuple[Label, ...] = ()
    activation: Activation = LINEAR
    product: bool = False

    def edges(self) -> Iterator[tuple[int, Label]]:
        return zip_longest(self.parents, self.labels)

    def keeping(self, chosen: Sequence[bool]) -> "Node":
        """With only the chosen edges."""
        labels = tuple(compress(self.labels, chosen))
        parents = tuple(compress(self.parents, chosen))
        return self._replace(parents=parents, labels=labels if any(labels) else ())


class Neurons(NamedTuple):
    """Vertex 0 is the constant 1; the inputs follow, and then the nodes, each after its parents.

    ``names`` has an entry for each vertex but the first.
    """

    inputs: int
    nodes: tuple[Node, ...]
    outputs: tuple[int, ...]
    names: tuple[Hashable, ...]


def named_by_layer(widths: Sequence[int], nodes: Sequence[Node]) -> Neurons:
    """The neurons are named x1, ..., then h1_1, ... by layer, then y1, ...."""
    prefixes = ["x", *(f"h{layer}_" for layer in range(1, len(widths) - 1)), "y"]
    layers = zip(prefixes, widths, strict=True)
    names = tuple(f"{prefix}{i}" for prefix, width in layers for i in range(1, width + 1))
    outputs = tuple(range(len(names) + 1 - widths[-1], len(names) + 1))
    return Neurons(widths[0], tuple(nodes), outputs, names)


def layered(
    widths: Sequence[int],
    activations: Sequence[Activation],
    bias: bool,
    skips: Sequence[Link] = (),
    residuals: Sequence[Link] = (),
) -> Neurons:
    """Fully connected layers."""
    firsts = list(accumulate(widths, initial=ONE + 1))
    nodes: list[Node] = []
    for j, activation in enumerate((*activations, LINEAR), 1):
        sources = [j - 1, *(i for i, to in skips if to == j)]
        parents = tuple(u for i in sources for u in range(firsts[i], firsts[i + 1]))
        if bias:
            parents += (ONE,)
        fixed = [firsts[i] for i, to in residuals if to == j]
        labels = (None,) * len(parents) + (UNIT,) * len(fixed) if fixed else ()
        own = shared_in_layer(activation, j)
        nodes += [
            Node(parents + tuple(first + row for first in fixed), labels, own)
            for row in range(widths[j])
        ]
    return named_by_layer(widths, nodes)


def require_edges(count: int) -> None:
    require("terms", count, "a graph with an edge for each term")


def shared_in_layer(activation: Activation, layer: int) -> Activation:
    return activation._replace(trainable=activation.trainable and f"layer{layer}")

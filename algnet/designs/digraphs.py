"""Between graph designs and networkx's ``DiGraph``."""

from collections.abc import Hashable
from itertools import chain, count

import networkx as nx

from algnet.circuits.activation import LINEAR, Activation
from algnet.circuits.builder import UNIT
from algnet.circuits.circuit import ONE
from algnet.designs.arguments import read_activation
from algnet.designs.design import Design
from algnet.designs.graph import Graph
from algnet.designs.neurons import NAME, ZERO, Label, Node
from algnet.designs.wiring import MISSING, Attributes, Wiring, read_wiring
from algnet.errors import InputError, LimitError, brief
from algnet.exact.scalars import to_text
from algnet.support.files import FilePath
from algnet.support.sizes import require

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_BITS = {"0": False, "0.0": False, "1": True, "1.0": True}
# Words that programs write for a value, or for the lack of one. None of them names a weight.
_RESERVED = {*map(str.casefold, MISSING), *_TRUTH, "nan", "nat", "inf", "infinity", "undefined"}


def read_digraph(
    graph: "nx.DiGraph | FilePath",
    inputs: object,
    outputs: object,
    usual: Activation,
    bias: bool = False,
) -> Graph:
    """``usual`` is the activation of the hidden nodes, and ``bias`` holds where none is named."""
    wiring = read_wiring(graph, inputs, outputs, ("activation", "bias", "product", "trainable"))
    index = dict(zip(chain(wiring.inputs, *wiring.levels), count(ONE + 1)))
    require("depth", len(wiring.levels) - 1, "the graph")
    last = set(wiring.outputs)
    nodes: list[Node] = []
    neurons, previous = {}, None
    for name in chain(*wiring.levels):
        attributes, parents = wiring.attributes[name], wiring.parents[name]
        kind = id(attributes), name in last
        if name not in wiring.stated_edges and (kind, parents) == previous:
            nodes.append(nodes[-1])  # the neurons of a dense layer are all alike
            continue
        try:
            if kind not in neurons:
                neurons[kind] = _neuron(attributes, LINEAR if name in last else usual, bias)
            nodes.append(_connected(neurons[kind], wiring, name, index))
        except (InputError, LimitError) as error:
            raise type(error)(f"at the node {brief(name)}: {error}") from None
        previous = None if name in wiring.stated_edges else (kind, parents)
    ends = tuple(index[name] for name in wiring.outputs)
    return Graph(len(wiring.inputs), tuple(nodes), ends, tuple(index))


def write_digraph(given: Design) -> "nx.DiGraph":
    """Every attribute is a number, a truth value or text, as GraphML needs."""
    design = Graph.of(given)
    graph, names = nx.DiGraph(), [None, *design.names]
    graph.add_nodes_from(design.names[: design.inputs], role="input")
    outputs = dict.fromkeys(design.named(design.outputs))
    graph.add_nodes_from((v for v in names[design.inputs + 1 :] if v not in outputs), role="hidden")
    graph.add_nodes_from(outputs, role="output")
    spare = (copy for copy in map("copy{}".format, count(1)) if copy not in graph)
    for vertex, node in design.numbered():
        name, own = names[vertex], graph.nodes[names[vertex]]
        fixed = node.activation._replace(trainable=False)
        own["activation"] = fixed.degree if fixed.is_power else fixed.polynomial()
        flags = {"trainable": node.activation.trainable, "product": node.product}
        own.update({key: flag for key, flag in flags.items() if flag})
        for parent, label in node.edges():
            source = names[parent]
            if parent == ONE:
                own["bias"] = True if label is None else _written(label)
                continue
            if graph.has_edge(source, name):  # a copy carries a second edge
                graph.add_node(copy := next(spare), role="hidden", activation=1)
                graph.add_edge(source, copy, weight=1)
                source = copy
            graph.add_edge(source, name, **({} if label is None else {"weight": _written(label)}))
    return graph


def _neuron(data: Attributes, activation: Activation, bias: bool) -> Node:
    """What a node's attributes say: all but its edges."""
    product = _flag(data.get("product", False), numeric=True)
    if not isinstance(product, bool):
        raise InputError(f"product must be True or False, not {brief(product)}")
    activation = LINEAR if product else activation
    if str(data.get("activation", "")) == "None" and activation != LINEAR:
        raise InputError(
            "the activation 'None' may mean the identity or the default; "
            "write 'linear', or leave it empty"
        )
    if "activation" in data or "trainable" in data:
        trainable = _flag(data.get("trainable", False), numeric=True)
        if not isinstance(trainable, bool | str):
            raise InputError(f"trainable must be True, False or a name, not {brief(trainable)}")
        activation = read_activation(data.get("activation", activation.polynomial()), trainable)
    shift = _flag(data.get("bias", bias and not product), numeric=False)
    label = None if isinstance(shift, bool) else _label(shift, "the bias")
    if shift is False or label == ZERO:
        return Node((), (), activation, product)
    return Node((ONE,), (label,), activation, product)


def _connected(neuron: Node, wiring: Wiring, name: Hashable, index: dict[Hashable, int]) -> Node:
    parents = sorted(map(index.__getitem__, wiring.parents[name]))
    shift, labels, activation, product = neuron
    if product or any(labels) or name in wiring.stated_edges:
        given: dict[int, Label] = {}
        for parent, weight in wiring.edges(name):
            if index[parent] in given:
                raise InputError(f"there is more than one edge from {brief(parent)}")
            if weight is None:
                given[index[parent]] = UNIT if product else None
            else:
                given[index[parent]] = _label(weight, f"the weight from {brief(parent)}")
        labels = (*(given[u] for u in parents), *labels)
    return Node((*parents, *shift), labels if any(labels) else (), activation, product)


def _flag(value: object, numeric: bool) -> object:
    """A truth value where one is written, if ``numeric`` as 0 or 1 too; otherwise the value."""
    word = brief(value) if isinstance(value, int) else str(value).casefold()
    return _TRUTH.get(word.casefold(), _BITS.get(word, value) if numeric else value)


def _label(value: object, name: str) -> Label:
    value = str(value) if getattr(value, "is_Symbol", False) else value
    if isinstance(value, str) and value.casefold() in _RESERVED:
        raise InputError(
            f"{name} is {brief(value)}, which is neither a number nor a possible name; "
            "leave it empty if it is trainable"
        )
    if isinstance(value, str) and NAME.match(value):
        return str(value)
    try:
        return to_text(value)
    except InputError:
        raise InputError(
            f"{name} must be a number, or a name that starts with a letter, not {brief(value)}"
        ) from None


def _written(label: str) -> int | str:
    return int(label) if label.removeprefix("-").isdigit() and len(label) < 19 else label

"""GraphML files, through networkx."""

import io
import re
import warnings
from collections import Counter
from xml.etree import ElementTree

import networkx as nx

from algnet.errors import InputError, brief
from algnet.support.files import FilePath, read_bytes
from algnet.support.output_files import write_text


def load(path: FilePath) -> "nx.Graph":
    """The graph of a file. Decimals are kept as text, so that 0.1 counts as 1/10."""
    data = read_bytes(path)
    try:
        root = ElementTree.fromstring(data)
        _check_structure(root)
        _scope_defaults(root)
        with warnings.catch_warnings(action="ignore"):
            graph = nx.parse_graphml(ElementTree.tostring(_in_namespace(root)))
    except Exception as error:  # networkx validates little, so a bad file fails in any way
        raise InputError(f"{path} is not valid GraphML: {error}") from None
    defaults = graph.graph["node_default"], graph.graph["edge_default"]
    for *_, own in (*graph.nodes(data=True), *graph.edges(data=True), *zip(defaults)):
        own.update({key: repr(x) for key, x in own.items() if isinstance(x, float)})
    return graph


def _check_structure(root: ElementTree.Element) -> None:
    """Refuse what networkx would drop or merge without a word."""
    if (graphs := len(root.findall(".//{*}graph"))) != 1:
        raise ValueError(f"it must hold one graph, without groups, but it holds {graphs}")
    nodes = Counter(node.get("id") for node in root.iterfind(".//{*}node"))
    for name, times in nodes.items():
        if times > 1:
            raise ValueError(f"it declares the node {brief(name)} {times} times")
    for edge in root.iterfind(".//{*}edge"):
        edge.attrib.pop("id", None)  # networkx merges parallel edges that have one id
        for end in (edge.get("source"), edge.get("target")):
            if end not in nodes:
                raise ValueError(
                    f"an edge ends at {brief(end)}, which it does not declare as a node"
                )


def _scope_defaults(root: ElementTree.Element) -> None:
    """Give each key for all elements to the edges or the nodes, or networkx drops its default."""
    for key in root.iterfind("{*}key"):
        if key.get("for", "all") == "all":
            key.set(
                "for", "edge" if key.get("attr.name", "").strip().casefold() == "weight" else "node"
            )
        for default in key.findall("{*}default"):
            if not (default.text or "").strip():
                key.remove(default)


def _in_namespace(root: ElementTree.Element) -> ElementTree.Element:
    """Files that are written by hand often leave out the namespace, which networkx needs."""
    for element in root.iter():
        if not element.tag.startswith("{"):
            element.tag = "{http://graphml.graphdrawing.org/xmlns}" + element.tag
    return root


def save(graph: "nx.DiGraph", path: FilePath) -> None:
    """An attribute has one type in a file, so one with several is written as text."""
    for name, times in Counter(map(str, graph)).items():
        if times > 1:
            raise InputError(f"GraphML names nodes by text, and {times} nodes read {brief(name)}")
    for items in (graph.nodes(data=True), graph.edges(data=True)):
        attributes = [own for *_, own in items]
        kinds = Counter(key for key, _ in {(k, type(x)) for a in attributes for k, x in a.items()})
        for own in attributes:
            own.update({key: str(x) for key, x in own.items() if kinds[key] > 1})
    written = io.BytesIO()
    nx.write_graphml_xml(graph, written, named_key_ids=True)
    if re.search(rb"[\0-\10\13\14\16-\37]", written.getvalue()):
        raise InputError("a name in the graph has a control character, which GraphML cannot hold")
    write_text(path, written.getvalue().decode())

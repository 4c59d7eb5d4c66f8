"""Networks as versioned JSON."""

import json
from collections.abc import Callable
from typing import Any

from algnet.designs.design import HasDesign
from algnet.errors import InputError, brief
from algnet.exact.arrays import read_vector
from algnet.exact.number_fields.algebraic import ALGEBRAICS, conjugate
from algnet.exact.number_fields.number_field import NumberField
from algnet.exact.polynomials.indeterminates import Indeterminates, ring_from_json
from algnet.exact.rings import QQ
from algnet.exact.scalars import rational
from algnet.support.files import FilePath, read_bytes
from algnet.support.integers import whole_number
from algnet.support.output_files import write_text
from algnet.support.sizes import require
from algnet.weights import conjugate_storage, layout
from algnet.weights.number_field_weights import common_root, in_powers_of_t
from algnet.weights.reading import by_layer
from algnet.weights.weighted import W, Weighted

FORMAT = "algnet network"
VERSION = 1
BLOCKS_VERSION = 2
"""Adds the key "blocks", and is written only for algebraic weights."""
INNER_BLOCKS_VERSION = 3
"""Adds blocks with a "layer", and is written only for blocks before the last hidden layer."""
ROOT_VERSION = 4
"""Has the key "root" and no blocks, and is written only for weights at one root t."""
_KEYS = {"format", "version", "architecture", "ring", "weights", "biases"}
_OWN_KEYS = {
    VERSION: [],
    BLOCKS_VERSION: ["blocks"],
    INNER_BLOCKS_VERSION: ["blocks"],
    ROOT_VERSION: ["root"],
}
_MOST_DEGREE = 2000
_IN_T = Indeterminates(QQ, ("t",))


def to_json(network: Weighted) -> dict[str, object]:
    """Weights are written as text, which no JSON reader rounds."""
    ring, elements, extra = network.ring, list(network.elements), dict[str, object]()
    if ring is ALGEBRAICS and (root := common_root(elements)):
        ring, polynomial = _IN_T, list(map(str, root.field.whole.coeffs()))
        terms = (enumerate(in_powers_of_t(weight).coeffs()) for weight in elements)
        elements = [QQ.polynomial(["t"], {(k,): c for k, c in own}) for own in terms]
        extra = {"version": ROOT_VERSION, "root": {"polynomial": polynomial, "index": root.number}}
    elif ring is ALGEBRAICS:
        elements, found = conjugate_storage.blocks_to_json(network)
        is_inner = any("layer" in block for block in found)
        extra = {"version": INNER_BLOCKS_VERSION if is_inner else BLOCKS_VERSION, "blocks": found}
    texts = list(map(ring.text, elements))
    weights, biases = layout.unflatten(network.architecture.design.circuit(), texts)
    return {
        "format": FORMAT,
        "version": VERSION,
        "architecture": network.architecture.to_json(),
        "ring": ring.to_json(),
        "weights": weights,
        "biases": biases,
    } | extra


def from_json(document: object, kind: type[W], architecture: Callable[..., HasDesign]) -> W:
    """The network, as a ``kind``. ``architecture`` reads the stored description."""
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'this is not a saved network: "format" must be "{FORMAT}"')
    version = document.get("version")
    if type(version) is not int or version not in _OWN_KEYS:
        raise InputError(
            f"this algnet reads networks of versions {VERSION} to {ROOT_VERSION}, "
            f"not {brief(version)}"
        )
    keys = _KEYS.union(_OWN_KEYS[version])
    if unknown := document.keys() - keys:
        raise InputError(f"a saved network has no key {brief(min(unknown, key=str))}")
    document = dict[str, Any](ring={}, biases=None) | document
    if missing := keys - document.keys():
        raise InputError(f'the key "{min(missing)}" is missing')
    for key in ("architecture", "ring"):
        if not isinstance(document[key], dict):
            raise InputError(f'"{key}" must be an object, not {brief(document[key])}')
    if "widths" in document["architecture"] and "r" not in document["architecture"]:
        raise InputError('the architecture lacks its degree "r"')
    described = architecture(document["architecture"])
    values = by_layer(described.design.circuit(), document["weights"], document["biases"])
    network = kind.from_values(described, ring_from_json(document["ring"]), values)
    if version == VERSION:
        return network
    if version == ROOT_VERSION:
        return _at_root(network, document["root"])
    return conjugate_storage.with_blocks(
        network, document["blocks"], version == INNER_BLOCKS_VERSION
    )


def _at_root(network: W, root: object) -> W:
    """The network whose weights are those polynomials in t, at the root."""
    if not isinstance(root, dict) or root.keys() != {"polynomial", "index"}:
        raise InputError('"root" must be an object with the keys "polynomial" and "index"')
    coefficients = read_vector(root["polynomial"], '"polynomial"')
    require("degree", len(coefficients) - 1, "the number field", _MOST_DEGREE)
    field = NumberField.checked([rational(entry, "a coefficient") for entry in coefficients])
    index = whole_number(root["index"], '"index"', least=0)
    if index >= field.degree:
        raise InputError(f'"index" must be below {field.degree}, the number of roots')
    if network.ring != _IN_T or any(w.total_degree() >= field.degree for w in network.elements):
        raise InputError(f"the weights must be polynomials in t of degree below {field.degree}")
    numbers = (field([w[k,] for k in range(field.degree)]) for w in network.elements)
    weights = [conjugate(number, index) for number in numbers]
    ring = ALGEBRAICS if common_root(weights) else QQ
    return network.from_elements(network.architecture, ring, weights)


def save(network: Weighted, path: FilePath) -> None:
    lines = (f' "{key}": {json.dumps(value)}' for key, value in to_json(network).items())
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def load(path: FilePath, kind: type[W], architecture: Callable[..., HasDesign]) -> W:
    """A decimal in the file counts as written: 0.1 is 1/10."""
    data = read_bytes(path)
    try:
        document = json.loads(data, parse_float=str, parse_int=lambda text: int(rational(text).p))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    try:
        return from_json(document, kind, architecture)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None

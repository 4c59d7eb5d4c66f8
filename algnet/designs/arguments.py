"""General designs from the arguments that users write."""

import re
from collections.abc import Iterable
from typing import Any

from algnet.circuits.activation import Activation
from algnet.circuits.builder import UNIT
from algnet.designs.convolutional import Convolutional, Shape
from algnet.designs.layered import Layered
from algnet.designs.neurons import Link
from algnet.designs.widths import is_sequence, parse_numbers, read_degrees, read_flag
from algnet.errors import InputError, brief
from algnet.exact.scalars import to_text
from algnet.support.integers import whole_number
from algnet.support.markup import shorten
from algnet.support.sizes import require


def read_activation(value: object, trainable: bool | str = False) -> Activation:
    """From a degree, or from a polynomial in one variable."""
    if isinstance(value, bool):
        raise InputError(f"an activation must be a degree or a polynomial, not {value}")
    word = value.strip().casefold() if isinstance(value, str) else ""
    if word in ("linear", "identity", "none"):
        value = 1
    elif re.fullmatch(r"[0-9]{1,18}(\.0*)?", word):  # files hold degrees as text
        value = int(word.partition(".")[0])
    elif isinstance(value, float):
        value = whole_number(int(value) if value.is_integer() else value, "a degree")
    if hasattr(value, "__index__") and not hasattr(value, "variables"):
        terms = [(whole_number(value, "the degree of an activation"), UNIT)]
    else:
        terms = _terms(value)
    activation = Activation(tuple((k, UNIT if trainable else c) for k, c in terms), trainable)
    activation.check()
    return activation


def read_activations(
    r: object, activation: object, trainable: object, count: int
) -> tuple[Activation, ...]:
    """One for each of ``count`` hidden layers, from ``r`` or from ``activation``."""
    if activation is None:
        activation = read_degrees(2 if r is None else r, count)
    elif r is not None:
        raise InputError("give r or activation, not both")
    elif not is_sequence(activation):
        read_activation(activation)  # a fault shows even where there is no hidden layer
    flags = _each(trainable, count, "trainable_activation", "hidden layer")
    pairs = zip(_each(activation, count, "activation", "hidden layer"), flags, strict=True)
    return tuple(read_activation(a, read_flag(flag, "trainable_activation")) for a, flag in pairs)


def read_layered(
    widths: tuple[int, ...],
    activations: tuple[Activation, ...],
    bias: bool,
    skips: object,
    residuals: object,
) -> Layered:
    return Layered(
        widths, activations, bias, _links(skips, "skips"), _links(residuals, "residuals")
    )


def read_convolutional(
    inputs: object,
    filters: object,
    strides: object,
    padding: object,
    channels: object,
    activation: tuple[object, object, object],
    bias: object,
) -> Convolutional:
    """``activation`` has the arguments r, activation and trainable_activation."""
    grid = _shape(inputs, "the size of the input", 0)
    filters, strides, padding, channels = map(_split, (filters, strides, padding, channels))
    sizes = list(filters) if is_sequence(filters) else [filters]
    if not sizes:
        raise InputError("filters must have a size for each layer, but is empty")
    require("depth", len(sizes), "the architecture")

    def shapes(given: object, name: str, least: int = 1) -> tuple[Shape, ...]:
        entries = enumerate(_each(given, len(sizes), name, "layer"), 1)
        return tuple(_shape(x, f"the {name} of layer {i}", len(grid), least) for i, x in entries)

    counts = list(channels) if is_sequence(channels) else [channels] * len(sizes)
    if len(counts) not in (len(sizes), len(sizes) + 1):
        raise InputError(
            f"channels needs a number for each layer, {len(sizes)} here, "
            f"after one for the input if that is not 1; it has {len(counts)}"
        )
    return Convolutional(
        grid,
        shapes(sizes, "filter"),
        shapes(1 if strides is None else strides, "stride"),
        shapes(padding, "padding", least=0),
        tuple(whole_number(c, "a number of channels") for c in [1, *counts][-len(sizes) - 1 :]),
        read_activations(*activation, len(sizes) - 1),
        read_flag(bias, "bias"),
    )


def _terms(value: Any) -> list[tuple[int, str]]:
    from algnet.exact.polynomials.polynomial import Polynomial

    try:
        polynomial = Polynomial(value)
    except InputError as error:
        cause = error if isinstance(value, str) else "write it as text, such as 'z^3 + z'"
        raise InputError(f"the activation {brief(value)} is no polynomial: {cause}") from None
    used = [name for name in polynomial.variables if polynomial.degree(name) > 0]
    if len(used) > 1:
        raise InputError(
            f"an activation is a polynomial in one variable, but {brief(value)} has "
            f"{shorten(', '.join(used))}; for trainable coefficients write 'z^2 + z' with "
            "trainable_activation=True, and for a product node set product=True"
        )
    if polynomial.modulus:
        raise InputError(f"the activation {brief(value)} must have rational coefficients")
    terms = [(sum(exponents), to_text(c)) for exponents, c in polynomial.terms().items()]
    return sorted(terms, reverse=True)


def _split(value: object) -> object:
    """Text such as ``3x2, 2`` has an entry for each layer, or one for all."""
    if not isinstance(value, str):
        return value
    words = re.split(r"\s*[,;]\s*|\s+", re.sub(r"\s*[xX×]\s*", "x", value.strip("()[] ")))
    entries = [int(word) if re.fullmatch("[0-9]{1,18}", word) else word for word in words]
    return entries if len(entries) > 1 else entries[0]


def _each(value: object, count: int, name: str, unit: str) -> list[object]:
    if not is_sequence(value):
        return [value] * count
    if len(value) != count:
        raise InputError(f"give one {name} for each {unit}, {count} here, not {len(value)}")
    return list(value)


def _shape(value: object, name: str, axes: int, least: int = 1) -> Shape:
    """From 3, (3, 2) or ``3x2``. One number serves all ``axes``; 0 allows one or two."""
    if isinstance(value, str):
        value = parse_numbers(re.sub("[xX×]", ",", value), name)
    entries = list(value) if is_sequence(value) else [value]
    if len(entries) not in (1, axes or 2):
        wanted = "one number, as the input has one axis" if axes == 1 else "one number or two"
        raise InputError(f"{name} must be {wanted}, not {brief(value)}")
    shape = tuple(whole_number(entry, name, least) for entry in entries)
    require("neurons", max(shape), name)
    return shape * (axes // len(shape) or 1)


def _links(given: object, name: str) -> tuple[Link, ...]:
    links = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    pairs = [link for link in links if is_sequence(link) and len(link) == 2]
    if len(pairs) < len(links):
        raise InputError(f"{name} must be a list of pairs such as [(0, 2)], not {brief(given)}")
    layer = f"a layer in {name}"
    found = [(whole_number(i, layer, None), whole_number(j, layer, None)) for i, j in pairs]
    if any(abs(end) > 10**18 for link in found for end in link):
        raise InputError(f"{name} names a layer that does not exist")
    return tuple(sorted(found))

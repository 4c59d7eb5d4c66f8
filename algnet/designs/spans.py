"""How many of a layer's activations can be, and must be, linearly independent.

With biases the constant 1 is one more generator in every layer, and spans are counted
modulo the constants. The proofs are in docs/mathematics/proof-rules.md and bottlenecks.md.
"""

from collections.abc import Callable
from functools import lru_cache
from math import comb
from typing import TYPE_CHECKING, TypeVar

from algnet.exact.counting import count_forms

if TYPE_CHECKING:
    from flint import fmpq_poly

D = TypeVar("D", int, "fmpq_poly")
Widths = tuple[int, ...]

REACH = 3
"""How many layers back the rule of clamping looks. Stored certificates depend on it."""


def is_vast(variables: int, degree: int) -> bool:
    """Whether the monomials are too many to count. There are then over 2^64 of them."""
    return variables > 1 and (degree > 2**64 or (variables > 65 and degree > 65))


@lru_cache(maxsize=4096)  # clamping asks for the same few again and again
def hilbert_bound(variables: int, generators: int, form_degree: int, degree: int) -> int | None:
    """The products of ``degree`` forms, among the generators, span at most this dimension."""
    if is_vast(generators, degree):
        return None
    # An equation of a degree past 2^64 is too costly to compute with, and could not matter.
    if generators <= variables or (form_degree.bit_length() - 1) * (variables - 1) >= 64:
        return count_forms(generators, degree)
    return hypersurface_bound(variables, generators, form_degree, degree, count_forms)


def hypersurface_bound(n: int, k: int, s: int, degree: D, forms: Callable[[int, D], D]) -> D:
    """More than n forms of degree s in n variables satisfy an equation of degree s^(n - 1).

    ``forms`` counts monomials: as a number, or as a polynomial in the degree.
    """
    return forms(k, degree) - forms(k, degree - s ** (n - 1))


@lru_cache(maxsize=64)
def double_points(variables: int, generators: int, form_degree: int) -> int:
    """The degree of the locus that generic forms cover twice, for n < generators < 2n."""
    n, k, s = variables, generators, form_degree
    chern = sum(
        comb(k, j) * s**j * (-1) ** (k - n - j) * comb(k - 1 - j, n - 1) for j in range(k - n + 1)
    )
    return int((s ** (k - 1) - chern) * s ** (2 * n - 1 - k) // 2)


def double_point_bound(
    variables: int, generators: int, form_degree: int, degree: int
) -> int | None:
    """As :func:`hilbert_bound`: the products cannot tell apart two points with one image."""
    if not variables + 1 < generators < min(2 * variables, 64) or form_degree < 2:
        return None
    if is_vast(variables, form_degree * degree):
        return None
    lost = double_point_loss(variables, generators, form_degree, degree, count_forms)
    return count_forms(variables, form_degree * degree) - lost


def double_point_loss(n: int, k: int, s: int, degree: D, forms: Callable[[int, D], D]) -> D:
    """The Hilbert function, one degree lower, of a hypersurface that the double locus covers."""
    variables, doubled = 2 * n + 1 - k, double_points(n, k, s)
    return forms(variables, degree - 1) - forms(variables, degree - 1 - doubled)


def clamped_widths(given: Widths, degrees: tuple[int, ...], bias: bool, reach: int) -> Widths:
    """Narrow each layer to the dimension of a space that holds its activations.

    The spaces are the forms in the inputs, and in the activations of the ``reach`` layers before.
    """
    widths = list(given)
    variables = widths[0] + bias
    form_degrees = [1]
    for layer, power in enumerate(degrees, 1):
        form_degrees.append(degree := form_degrees[-1] * power)
        room = widths[layer] + bias
        if (degree < room or variables == 1) and not is_vast(variables, degree):
            room = min(room, count_forms(variables, degree))
        for earlier in range(layer - 1, max(0, layer - reach - 1), -1):
            generators, steps = widths[earlier] + bias, degree // form_degrees[earlier]
            if generators < room:
                span = hilbert_bound(variables, generators, form_degrees[earlier], steps)
                room = min(room, span or room)
        widths[layer] = room - bias
    return tuple(widths)


def least_span(widths: Widths, degrees: tuple[int, ...], bias: bool, layer: int) -> int:
    """For generic weights, at least this many activations of the layer are independent."""
    span = free = widths[0] + bias  # ``free`` of them are algebraically independent
    for width, power in zip(widths[1 : layer + 1], degrees, strict=False):
        room = width + bias
        if not is_vast(free, power):
            room = min(
                room, count_forms(free, power) + (span - free) * count_forms(free, power - 1)
            )
        span, free = room, min(room, free)
    return span - bias

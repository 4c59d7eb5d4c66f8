"""What layered and convolutional designs share: their checks, and the steps of clamping."""

from collections.abc import Sequence

from algnet.circuits.activation import Activation
from algnet.circuits.degrees import Degrees, cover
from algnet.designs.spans import REACH
from algnet.errors import InputError
from algnet.support.sizes import require


def check_layers(sizes: Sequence[int], activations: Sequence[Activation]) -> None:
    """The checks for a design with layers of these sizes and an activation on each hidden one."""
    if len(sizes) < 2 or len(activations) != len(sizes) - 2:
        raise InputError("there must be two layers or more, and an activation for each hidden one")
    require("depth", len(sizes) - 1, "the architecture")
    require("neurons", sum(sizes), "the architecture")
    for activation in activations:
        activation.check()
        if not isinstance(activation.trainable, bool):
            raise InputError("only the activations of a graph share coefficients by name")


def earlier_layers(layer: int) -> list[int]:
    """The layers in whose activations the rule of clamping writes those of this one."""
    return sorted({0, *range(max(0, layer - REACH), layer)})


def last_degrees(
    activations: Sequence[Activation], bias: bool, links: Sequence[tuple[int, int]] = ()
) -> Degrees:
    """The degrees that occur after the last activation, where layer 0 has the degree 1.

    Each layer reads the one before it, and those that ``links`` joins to it.
    """
    degrees = [Degrees(1, 1)]
    for layer, activation in enumerate(activations, 1):
        read = [degrees[-1], *(degrees[i] for i, j in links if j == layer)]
        low, high, step = cover([*read, Degrees(0, 0) if bias else None]) or read[0]
        powers = (Degrees(k * low, k * high, step if k else 0) for k, _ in activation.terms)
        degrees.append(cover(powers) or read[0])
    return degrees[-1]


def room_for(width: int, variables: int, degrees: Degrees, has_free_constant: bool) -> int:
    """The least of ``width`` and the number of monomials, of which 1 may come for free."""
    if variables > width or (variables > 1 and degrees.high > width):
        return width
    return min(width, degrees.dimension(variables) - has_free_constant)

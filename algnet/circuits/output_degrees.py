"""The degrees that a circuit's outputs can have."""

from math import gcd

from algnet.circuits.circuit import Circuit, Linear, Power, Product
from algnet.circuits.degrees import Degrees, cover
from algnet.circuits.folding import GateBound


def output_degrees(circuit: Circuit) -> list[Degrees | None]:
    """The degrees that each output can have, taking the nodes of a gate as alike."""
    nodes = _Degrees().fold(circuit, Degrees(0, 0), Degrees(1, 1))
    return [nodes[node] for node in circuit.outputs]


class _Degrees(GateBound[Degrees | None]):
    def cover(self, bounds: set[Degrees | None]) -> Degrees | None:
        return cover(bounds)

    def of_linear(self, gate: Linear, parents: Degrees | None) -> Degrees | None:
        return parents

    def of_power(self, gate: Power, base: Degrees | None) -> Degrees | None:
        return base and Degrees(base.low * gate.exponent, base.high * gate.exponent, base.step)

    def of_product(
        self, gate: Product, left: Degrees | None, right: Degrees | None
    ) -> Degrees | None:
        if left is None or right is None:
            return None
        return Degrees(left.low + right.low, left.high + right.high, gcd(left.step, right.step))

"""A design that is nothing but a circuit, as a certificate may state it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from algnet.circuits.circuit import Block, Circuit, Gate, Linear, Power, WeightMatrix
from algnet.designs.assembled import AssembledDesign
from algnet.designs.design import Description, Design

if TYPE_CHECKING:
    from algnet.designs.neurons import Neurons


@dataclass(frozen=True)
class StatedCircuit(AssembledDesign):
    """It has no layers and no name, so only the rules that read a circuit apply to it.

    Its sentence says nothing of where it came from, since nothing here could check that.
    """

    inputs: int
    parameters: int
    constants: tuple[tuple[int, int], ...]
    gates: tuple[Gate, ...]
    outputs: tuple[int, ...]

    @classmethod
    def of(cls, design: Design) -> Self:
        """The circuit of a design, without what the design knows about it."""
        circuit = design.circuit()
        gates = tuple(map(_with_tuples, circuit.gates))
        return cls(circuit.inputs, circuit.parameters, circuit.constants, gates, circuit.outputs)

    @property
    def widths(self) -> tuple[int, int]:
        return self.inputs, len(self.outputs)

    @property
    def r(self) -> int:
        """The highest exponent."""
        return max((gate.exponent for gate in self.gates if isinstance(gate, Power)), default=1)

    @property
    def bias(self) -> bool:
        return False

    def num_parameters(self) -> int:
        return self.parameters

    def __str__(self) -> str:
        low, high, step = self.ambient_degrees()
        degrees = f"degrees {low} to {high} in steps of {step}" if step else f"degree {high}"
        sizes = f"inputs {self.inputs}, outputs {len(self.outputs)}, weights {self.parameters}"
        return f"circuit ({sizes}; ambient {degrees})"

    def label(self) -> str:
        return "the stated circuit"

    def call(self, r: int | tuple[int, ...]) -> str:
        return self.label()

    def neurons(self) -> "Neurons":
        from algnet.designs.traced.unrolling import neurons_of

        return neurons_of(self.circuit(), [f"w{i}" for i in range(self.parameters)])

    def to_json(self) -> Description:
        described = {
            "inputs": self.inputs,
            "parameters": self.parameters,
            "constants": [f"{p}/{q}" if q != 1 else str(p) for p, q in self.constants],
            "gates": list(map(_gate_json, self.gates)),
            "outputs": list(self.outputs),
        }
        return {"circuit": described}

    def _assemble(self) -> Circuit:
        row = (WeightMatrix(0, 1, self.parameters),)
        sizes = self.inputs, self.gates, self.outputs, self.parameters
        return Circuit(*sizes, matrices=row, biases=(), constants=self.constants)


def _with_tuples(gate: Gate) -> Gate:
    """A builder also leaves lists and ranges, which would not hash or compare as equal."""
    if isinstance(gate, Power):
        return gate
    if isinstance(gate, Linear):
        blocks = (Block(b.matrix, tuple(b.sources), tuple(b.targets)) for b in gate.blocks)
        return gate._replace(blocks=tuple(blocks))
    return gate._replace(left=tuple(gate.left), right=tuple(gate.right))


def _gate_json(gate: Gate) -> Description:
    if isinstance(gate, Power):
        kind, rest = "power", dict[str, object](source=gate.source, exponent=gate.exponent)
    elif isinstance(gate, Linear):
        blocks = [
            {**matrix._asdict(), "sources": list(sources), "targets": list(targets)}
            for matrix, sources, targets in gate.blocks
        ]
        kind, rest = "linear", {"blocks": blocks}
    else:
        kind, rest = "product", {"left": list(gate.left), "right": list(gate.right)}
    return {"gate": kind, "size": gate.size, **rest}

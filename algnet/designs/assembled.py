"""The base class of the designs whose counts are read off their circuits."""

from abc import abstractmethod
from functools import cached_property

from algnet.circuits.circuit import Circuit
from algnet.circuits.degrees import Degrees, cover
from algnet.circuits.output_degrees import output_degrees
from algnet.circuits.scaling import free_weights
from algnet.designs.design import Design


class AssembledDesign(Design):
    """A frozen dataclass that assembles its circuit once. It may override a count by a formula."""

    @abstractmethod
    def _assemble(self) -> Circuit:
        """Build the circuit. :meth:`circuit` finds its redundant weights and keeps it."""

    def circuit(self) -> Circuit:
        return self._circuit

    def num_symmetries(self) -> int:
        return len(self.circuit().redundant)

    def degrees_by_output(self) -> list[Degrees | None]:
        return output_degrees(self.circuit())

    def ambient_degrees(self) -> Degrees:
        return self._degrees

    def ambient_dimension(self) -> int:
        return self.widths[-1] * self._monomials

    @cached_property
    def _degrees(self) -> Degrees:
        return cover(set(self.degrees_by_output())) or Degrees(0, 0)

    @cached_property
    def _monomials(self) -> int:
        return self._degrees.dimension(self.widths[0])

    @cached_property
    def _circuit(self) -> Circuit:
        circuit = self._assemble()
        return circuit._replace(redundant=free_weights(circuit))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Pickle the fields, and none of the cached values."""
        names = getattr(self, "__match_args__", ())
        return type(self), tuple(getattr(self, name) for name in names)

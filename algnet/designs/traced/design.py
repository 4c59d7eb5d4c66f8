"""The design of an architecture that is given as a formula of arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise, product
from math import prod
from typing import TYPE_CHECKING

from algnet.circuits.circuit import Circuit
from algnet.circuits.pruning import pruned
from algnet.circuits.scaling import Scalings
from algnet.designs.assembled import AssembledDesign
from algnet.designs.design import Description, Design, KeyedWeight
from algnet.designs.neurons import Neurons
from algnet.designs.traced.bases import spare_weights
from algnet.designs.traced.formula import formula, input_name, shape_text
from algnet.designs.traced.program import Add, Program, Raise
from algnet.designs.traced.unrolling import neurons_of
from algnet.support.markup import latex_words, shorten

# These load numpy, which a program that meets no formula should not wait for.
if TYPE_CHECKING:
    from algnet.designs.traced.attention import Attention
    from algnet.designs.traced.dense_form import DenseForm
    from algnet.designs.traced.lowering import Lowering

_FEW_TOKENS = 4  # stored certificates depend on this number


@dataclass(frozen=True)
class Traced(AssembledDesign):
    """The input, each weight array and the output are flattened row by row.

    The weights are numbered in the order in which the program lists their arrays.
    """

    rules = ("ambient", "parameters", "changes_of_basis", *Design.rules[2:])

    program: Program

    def __post_init__(self) -> None:
        self.program.shapes  # noqa: B018 (finding them checks the program)

    @property
    def widths(self) -> tuple[int, int]:
        """The numbers of inputs and of outputs; a formula has no hidden layers to count."""
        return prod(self.program.inputs), prod(self.program.shapes[-1])

    @property
    def r(self) -> int:
        """The highest exponent in the formula."""
        return max((s.exponent for s in self.program.steps if isinstance(s, Raise)), default=1)

    @property
    def bias(self) -> bool:
        """Whether the formula adds a weight array to something."""
        added = (a for step in self.program.steps if isinstance(step, Add) for a in step.operands)
        return any(1 <= array <= len(self.program.weights) for array in added)

    def num_parameters(self) -> int:
        return self.program.first_weights[-1]

    def input_shape(self) -> tuple[int, ...]:
        return self.program.inputs

    def keyed_weights(self) -> list[KeyedWeight]:
        places = self._places()
        spans = pairwise(self.program.first_weights)
        return [
            KeyedWeight(name, shape, places[first:stop])
            for (name, shape), (first, stop) in zip(self.program.weights, spans, strict=True)
        ]

    def _places(self) -> Sequence[int]:
        return range(self.num_parameters())

    def weight_names(self) -> list[str]:
        """``Q_2_1`` is row 2, column 1 of Q. Where two would be equal, all start with a place."""
        names = [
            "_".join([name, *map(str, index)])
            for name, shape in self.program.weights
            for index in product(*(range(1, size + 1) for size in shape))
        ]
        if len(set(names)) < len(names):
            return [f"w{place}_{name}" for place, name in enumerate(names, 1)]
        return names

    def simplest(self) -> tuple[Design, "Traced"]:
        """The design to work on, which is dense if the formula is, and the origin to keep."""
        if found := self._dense_form():
            return found.design, DenseFormula(self.program, found.order)
        return self, self

    def likely_dimension(self) -> int:
        return min(self.num_parameters() - len(self.circuit().spare), self.ambient_dimension())

    def probe(self) -> "Traced":
        """Attention on a few tokens is what remains if the other tokens are zero."""
        return self._on_few_tokens or self

    def part(self, widths: tuple[int, ...]) -> "Traced | None":
        return next((part for part in (self, self.probe()) if part.widths == widths), None)

    def neurons(self) -> Neurons:
        return neurons_of(self.circuit(), Traced.weight_names(self))

    def __str__(self) -> str:
        if self.attention:
            return str(self.attention)
        program = self.program
        arrays = [(input_name(program), program.inputs), *program.weights]
        sizes = ", ".join(f"{name} {shape_text(shape)}" for name, shape in arrays)
        return f"formula {shorten('; '.join(formula(program)), 400)} ({shorten(sizes, 200)})"

    def label(self) -> str:
        return "attention" if self.attention else "formula"

    def latex(self, r: int | tuple[int, ...]) -> str:
        return latex_words(str(self).replace("**", "^").replace("*", "·"))

    def call(self, r: int | tuple[int, ...]) -> str:
        if self.attention:
            keywords = (
                f"{key}={value}" for key, value in self.attention._asdict().items() if value
            )
            return f"Architecture.attention({', '.join(keywords)})"
        program, lines = self.program, formula(self.program, ":=")
        names = ", ".join([input_name(program), *dict(program.weights)])
        body = lines[0] if len(lines) == 1 else f"[{', '.join(lines)}][-1]"
        arguments = (
            f"lambda {names}: {body}, inputs={program.inputs}, weights={dict(program.weights)}"
        )
        return f"Architecture.from_function({shorten(arguments, 2000)})"

    def to_json(self) -> Description:
        steps = [
            {"step": type(step).__name__.lower()}
            | {field.name: _listed(getattr(step, field.name)) for field in fields(step)}
            for step in self.program.steps
        ]
        weights = [{"name": name, "shape": list(shape)} for name, shape in self.program.weights]
        return {"traced": {"inputs": list(self.program.inputs), "weights": weights, "steps": steps}}

    def _assemble(self) -> Circuit:
        return self._lowering.circuit

    @cached_property
    def _circuit(self) -> Circuit:
        circuit = self._assemble()
        if self._on_few_tokens:  # the symmetries do not depend on the number of tokens
            few = self._on_few_tokens.circuit()
            return circuit._replace(redundant=few.redundant, spare=few.spare)
        scalings = Scalings(pruned(circuit))
        spare = max(scalings.free, tuple(spare_weights(self.program, scalings)), key=len)
        return circuit._replace(redundant=scalings.free, spare=spare)

    @cached_property
    def _on_few_tokens(self) -> "Traced | None":
        if self.program.inputs[1:2] > (_FEW_TOKENS,) and self.attention:
            return Traced(self.attention._replace(tokens=_FEW_TOKENS).program())
        return None

    def _dense_form(self) -> "DenseForm | None":
        from algnet.designs.traced.dense_form import dense_form

        return dense_form(self._lowering)

    @cached_property
    def _lowering(self) -> "Lowering":
        from algnet.designs.traced.lowering import lower

        return lower(self.program)

    def may_miss_scalings(self) -> bool:
        return not self.attention

    @cached_property
    def attention(self) -> "Attention | None":
        from algnet.designs.traced.attention import Attention

        return Attention.recognised(self.program)


@dataclass(frozen=True)
class DenseFormula(Traced):
    """The origin of a dense network that was given as a formula. It maps names to its weights.

    ``order`` has, for each weight of the dense network, its number in the formula.
    """

    order: tuple[int, ...]

    def as_source(self) -> str:
        return "a formula"

    def weight_names(self) -> list[str]:
        names = super().weight_names()
        return [names[number] for number in self.order]

    def _places(self) -> Sequence[int]:
        return sorted(range(len(self.order)), key=self.order.__getitem__)


def _listed(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value

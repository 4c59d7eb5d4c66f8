"""The base class of all designs. A design is the plain description of an architecture."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from operator import le
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, runtime_checkable

from algnet.circuits.circuit import Circuit
from algnet.circuits.degrees import Degrees
from algnet.errors import InputError

# What a dense design does without is imported on use, and so is not loaded to check its claims.
if TYPE_CHECKING:
    from algnet.designs.neurons import Neurons

Description = dict[str, object]
"""A design as JSON, in the format of docs/mathematics/certificate-format.md."""


class Design(ABC):
    """Immutable and hashable. A subclass is a frozen dataclass or a named tuple.

    It has ``widths`` and ``bias``, and supplies the abstract methods. It may override the others,
    to tell the prover of its structure. Most kinds derive from ``AssembledDesign``.
    """

    __slots__ = ()

    rules: ClassVar[tuple[str, ...]] = ("ambient", "parameters", "monomials")
    """The rules of ``algnet.checker.rules`` that hold for this kind of design, cheapest first."""
    layer_rules: ClassVar[tuple[str, ...]] = ()
    """The same for the rules that apply at a hidden layer."""

    has_hidden_fibres: ClassVar[bool] = True
    """Whether, where those rules fall short, a search for symmetries and local fibres may help."""

    if TYPE_CHECKING:  # a subclass may have these as fields, which a real property would block

        @property
        def widths(self) -> tuple[int, ...]: ...

        @property
        def bias(self) -> bool: ...

    @property
    @abstractmethod
    def r(self) -> int | tuple[int, ...]:
        """The degree that all activations share, or else that of each hidden layer."""

    @abstractmethod
    def num_parameters(self) -> int: ...

    @abstractmethod
    def to_json(self) -> Description: ...

    @abstractmethod
    def call(self, r: int | tuple[int, ...]) -> str:
        """How a user would write it. ``r`` is as they gave it, even if no layer uses it."""

    @abstractmethod
    def neurons(self) -> "Neurons":
        """The same functions, from a graph of single neurons."""

    @abstractmethod
    def circuit(self) -> Circuit: ...

    @abstractmethod
    def num_symmetries(self) -> int:
        """The dimension of the scalings of the weights that keep the function."""

    @abstractmethod
    def ambient_degrees(self) -> Degrees: ...

    @abstractmethod
    def ambient_dimension(self) -> int: ...

    def label(self) -> str:
        """A name that is short enough to repeat in each step of a proof."""
        return str(self)

    def latex(self, r: int | tuple[int, ...]) -> str:
        from algnet.support.markup import latex_words

        return latex_words(str(self))

    def as_source(self) -> str:
        """What an architecture came from, if it was given as this design and found to be dense."""
        return self.label()

    def sort_key(self) -> tuple[object, ...]:
        return self.widths, str(self.to_json())

    def with_degree(self, r: int) -> "Design":
        """The same layers with r-th powers as all their activations."""
        raise InputError(f"{self} has no layers whose activation degree could vary")

    # How users give and see the weights and the input

    def keyed_weights(self) -> "list[KeyedWeight] | None":
        """The weights that a dictionary gives, in order; ``None`` if they are a matrix a layer."""
        return None

    def weight_names(self) -> list[str] | None:
        """A variable for each weight, if the keys are names. Otherwise they are numbered."""
        return None

    def filter_grids(self) -> dict[int, tuple[int, ...]]:
        """For the matrices with one row that may be written as a grid, the shape of that."""
        return {}

    def input_shape(self) -> tuple[int, ...]:
        return self.widths[:1]

    # Counts

    def output_degree(self) -> int:
        return self.ambient_degrees().high

    def may_miss_scalings(self) -> bool:
        """Whether terms of its circuit can cancel, which may hide a scaling."""
        return False

    def ambient_digits(self) -> float:
        """An upper estimate of the length of the ambient dimension, quick however long that is."""
        return self.ambient_degrees().digits(self.widths[0])

    def expected_dimension(self) -> int:
        return min(self.num_parameters() - self.num_symmetries(), self.ambient_dimension())

    def likely_dimension(self) -> int | None:
        """A proved upper bound that is met so often that a rank is tried before the other rules."""
        return None

    # Smaller designs, on which a rank is quicker

    def clamped(self) -> "Design":
        """The same variety, without the neurons that always depend linearly on the others."""
        return self

    def core(self) -> "Design":
        """The same weights and dimension, without the outputs that only repeat others."""
        return self

    def probe(self) -> "Design":
        """The same weights and some of the outputs, which mostly have the whole dimension."""
        return self

    def part(self, widths: tuple[int, ...]) -> "Design | None":
        """A design with these widths whose dimension is at most this one's, if one is evident."""
        return self if widths == self.widths else None

    # What the proof rules ask

    def is_vast(self) -> bool:
        """Whether the ambient dimension is too costly to count, and too large to be of use."""
        return False

    def reduction(self) -> tuple[str, int | None] | None:
        """A rule, with its layer, that leads to a smaller design with the same variety."""
        return None if self.clamped() == self else ("clamping", None)

    def cuts(self) -> Iterable[tuple[str, int]]:
        """The rules of ``layer_rules`` that are worth trying, each with a layer."""
        return ()

    def prefixes(self) -> Iterable["Design"]:
        """Designs for the prover to bound first, so that its recursion stays shallow."""
        return ()

    def envelope(self) -> "Design | None":
        """A dense design whose variety holds a copy of this one, if there is an evident one."""
        return None

    def receptive_fields(self) -> Counter[tuple[Degrees, int]]:
        """How many outputs, of those that do not repeat, have these degrees in so many inputs."""
        core = self.core()
        return Counter({(core.ambient_degrees(), core.widths[0]): core.widths[-1]})

    def segment(self, first: int, last: int, wide: bool) -> "Segment | None":
        """The hidden layers from ``first`` to ``last`` as a network of their own, if they are one.

        It has the weights into and out of them. A ``wide`` one also sees more of their context.
        """
        return None

    def one_neuron_fewer(self) -> Sequence["Design"]:
        """What must not fill this design's ambient space, if it is to be minimal filling."""
        raise InputError(
            "minimal filling is defined for hidden layers that can each lose a neuron, "
            f"which is not so for {self}"
        )


class KeyedWeight(NamedTuple):
    """An array of weights, or a single one if the shape is empty.

    ``places`` has the numbers of its entries, by row. If the design is found to be dense, they
    are their numbers in the dense network.
    """

    key: Hashable
    shape: tuple[int, ...]
    places: Sequence[int]


class Segment(NamedTuple):
    """Part of a design, whose weights affect the whole only through the function of the part.

    ``places`` has the number in the whole of each weight. Only biases of its outputs may share a
    place, which then holds their sum.
    """

    design: Design
    places: Sequence[int]


@runtime_checkable
class HasDesign(Protocol):
    """An ``Architecture``, as a result of a lower layer keeps it to hand back to the user."""

    @property
    def design(self) -> Design: ...

    @property
    def origin(self) -> Design:
        """The design as it was given, even if that turned out to be a dense network."""

    @property
    def r(self) -> int | tuple[int, ...]:
        """As the user gave it, which the design forgets if it has no hidden layer."""

    def to_json(self) -> Description: ...


def is_inside(widths: Sequence[int], larger: Sequence[int]) -> bool:
    """Whether the depth and both ends agree, and no hidden layer is wider."""
    ends_agree = (len(widths), widths[0], widths[-1]) == (len(larger), larger[0], larger[-1])
    return ends_agree and all(map(le, widths, larger))


def each_narrower(widths: tuple[int, ...]) -> list[tuple[int, ...]]:
    """The widths with one neuron fewer in one hidden layer that has several."""
    return [
        (*widths[:layer], width - 1, *widths[layer + 1 :])
        for layer, width in enumerate(widths[1:-1], 1)
        if width > 1
    ]


def written_call(function: str, arguments: Iterable[object], keywords: dict[str, object]) -> str:
    """A call as text, without the keywords that are empty or false."""

    def text(value: object) -> str:
        return repr(list(value) if isinstance(value, tuple) else value)

    named = [f"{name}={text(value)}" for name, value in keywords.items() if value]
    return f"{function}({', '.join([*map(text, arguments), *named])})"

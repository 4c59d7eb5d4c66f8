"""The outcome of a search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Generic, SupportsIndex, TypeVar

from algnet.certificates.building import certify_complete
from algnet.certificates.certificate import Certificate
from algnet.checker.corners import Point
from algnet.designs.dense import Dense
from algnet.designs.design import HasDesign
from algnet.dimension.prover import Prover
from algnet.exact.sequences import Items
from algnet.experiments.search.corner_audit import audit_corners
from algnet.experiments.search.frontier import PointIndex
from algnet.experiments.search.frontier_search import FrontierSearch
from algnet.experiments.search.sufficient import sufficient_shape
from algnet.experiments.search.verdicts import CHANCE, FAILS, FILLS, PROBABLY_FAILS
from algnet.experiments.workers import Workers
from algnet.support.integers import whole_number
from algnet.support.markup import html_table, latex_table, text_table
from algnet.support.progress import Progress
from algnet.support.randomness import Seed
from algnet.support.results import rounded_up

if TYPE_CHECKING:
    from distributed import Client

A = TypeVar("A", bound=HasDesign)

_MOST_SHOWN = 20


@dataclass(frozen=True, repr=False)
class SearchResult(Generic[A]):
    """All minimal filling architectures of one depth, input and output width, and degree.

    Every listed architecture is proved to fill. ``proved`` says that they are minimal and that
    the list is complete. Otherwise that holds except with chance ``error_bound``, and
    ``open_corners`` are the corners that no rule keeps from filling.

    >>> from algnet import minimal_filling
    >>> result = minimal_filling(inputs=2, outputs=1, depth=4, r=2)
    >>> result.architectures, result.proved
    ((Architecture([2, 3, 3, 2, 1], r=2),), True)
    """

    architectures: tuple[A, ...]
    maximal_non_filling: tuple[A, ...]
    open_corners: tuple[A, ...]
    sufficient_widths: tuple[int, ...]
    # It counts the tests that were run, which depends on the order in which workers finish.
    error_bound: float = field(compare=False)
    _family: Dense
    _corners: tuple[Point, ...]
    _seed: int = field(compare=False)
    _witnessed: frozenset[Point] = field(compare=False)

    @property
    def proved(self) -> bool:
        """Whether minimality and completeness are proved.

        >>> from algnet import minimal_filling
        >>> minimal_filling(inputs=2, outputs=1, depth=4).proved
        True
        """
        return not self.open_corners

    @property
    def not_unimodal(self) -> tuple[A, ...]:
        """The architectures whose widths fall and later rise again.

        >>> from algnet import minimal_filling
        >>> minimal_filling(inputs=2, outputs=1, depth=7).not_unimodal
        (Architecture([2, 3, 4, 5, 4, 6, 4, 1], r=2),)
        """
        return Items(a for a in self.architectures if not is_unimodal(a.design.widths))

    @property
    def fewest_parameters(self) -> A:
        """The architecture with the fewest parameters; of several, the first.

        >>> from algnet import minimal_filling
        >>> minimal_filling(inputs=2, outputs=1, depth=4).fewest_parameters
        Architecture([2, 3, 3, 2, 1], r=2)
        """
        return min(
            self.architectures, key=lambda architecture: architecture.design.num_parameters()
        )

    def certificate(
        self,
        *,
        seed: Seed = None,
        jobs: SupportsIndex | None = None,
        client: "Client | None" = None,
    ) -> Certificate:
        """One proof of the whole list, or :class:`NotProved` if a corner is open.

        It uses the ranks of the search. With a ``seed`` other than the search's, they are
        computed again at other points. Each corner is audited by a further rank, for which
        ``jobs`` and ``client`` choose the workers, as in the search.

        >>> from algnet import minimal_filling, verify
        >>> verify(minimal_filling(inputs=2, outputs=1, depth=4).certificate())["kind"]
        'complete'
        """
        corners = [self._family.with_hidden(corner) for corner in self._corners]
        minimal = [self._family.with_hidden(a.design.widths[1:-1]) for a in self.architectures]
        seed = self._seed if seed is None else whole_number(seed, "seed", least=None)
        known = set(map(self._family.with_hidden, self._witnessed if seed == self._seed else ()))
        audit = partial(audit_corners, Workers(jobs, client))
        return certify_complete(minimal, corners, seed, known, audit)

    def to_json(self) -> dict[str, object]:
        """Every attribute under its own name, with architectures as lists of widths.

        >>> from algnet import minimal_filling
        >>> minimal_filling(inputs=2, outputs=1, depth=4).to_json()["architectures"]
        [[2, 3, 3, 2, 1]]
        """
        family = self._family
        lists = ("architectures", "not_unimodal", "maximal_non_filling", "open_corners")
        return {
            "inputs": family.widths[0],
            "outputs": family.widths[-1],
            "depth": len(family.widths) - 1,
            "r": family.to_json()["r"],
            "bias": family.bias,
            **{name: [list(a.design.widths) for a in getattr(self, name)] for name in lists},
            "fewest_parameters": list(self.fewest_parameters.design.widths),
            "sufficient_widths": list(self.sufficient_widths),
            "proved": self.proved,
            "error_bound": self.error_bound,
        }

    def describe(self, most: int | None = None) -> str:
        """The summary and the architectures as text, all of them or at most so many.

        >>> from algnet import minimal_filling
        >>> print(minimal_filling(inputs=2, outputs=1, depth=4).describe())
        networks           2 to 1, depth 4, r = 2
        ...
        architectures      (2, 3, 3, 2, 1)
        """
        return text_table((), self._rows(most))

    def _rows(self, most: int | None) -> list[tuple[str, object]]:
        family, fewest = self._family, self.fewest_parameters.design
        ends = f"{family.widths[0]} to {family.widths[-1]}, depth {len(family.widths) - 1}"
        chance = f"except with chance at most {rounded_up(self.error_bound)}"
        return [
            ("networks", f"{ends}, r = {family.r}{', with biases' if family.bias else ''}"),
            ("minimal filling", f"{len(self.architectures):,}"),
            ("not unimodal", f"{len(self.not_unimodal):,}"),
            ("complete", "yes, " + ("proved" if self.proved else chance)),
            ("corners", f"{len(self.maximal_non_filling):,}"),
            ("fewest parameters", f"{fewest.widths}, with {fewest.num_parameters():,}"),
            ("sufficient widths", f"{self.sufficient_widths}, by KTB's Theorem 10"),
            *_rows_of("architectures", self.architectures, most, marked=True),
            *_rows_of("open corners", self.open_corners, most, marked=False),
        ]

    def __repr__(self) -> str:
        return self.describe(_MOST_SHOWN)

    def _latex_(self) -> str:
        return latex_table((), self._rows(None))

    def _repr_html_(self) -> str:
        return html_table((), self._rows(_MOST_SHOWN))


def is_unimodal(widths: Sequence[int]) -> bool:
    rises = [after > before for before, after in pairwise(widths) if after != before]
    return rises == sorted(rises, reverse=True)


def conclude(search: FrontierSearch, wrap: Callable[[Dense], A]) -> SearchResult[A]:
    """The result of a finished search; ``wrap`` makes the objects that users get."""
    family, verdicts, minimal = search.family, search.verdicts, search.minimal()
    # Whatever fails lies under an excluded point, so the corners are the maximal ones of those.
    excluded = sorted(point for point, verdict in verdicts.items() if verdict != FILLS)
    index = PointIndex(excluded)
    corners, maximal, unproved, prover = [], [], [], Prover()
    with Progress("listing the corners", len(excluded)) as progress:
        for point in progress.each(excluded):
            beyond = index.not_at_or_below(point)
            if index.at_or_above(point) & beyond:
                continue
            corners.append(point)
            shape = family.with_hidden(point)
            narrow = shape.clamped(reach=1)
            # Clamping can move a corner under another, which then speaks for it.
            if narrow == shape or not index.at_or_above(narrow.widths[1:-1]) & beyond:
                maximal.append(narrow)
            if verdicts[point] != FAILS and prover[shape] >= family.ambient_dimension():
                unproved.append(narrow)
    tests = sum(verdict == PROBABLY_FAILS for verdict in verdicts.values())
    return SearchResult(
        Items(wrap(family.with_hidden(point)) for point in minimal),
        Items(map(wrap, sorted(maximal))),
        Items(map(wrap, sorted(unproved))),
        sufficient_shape(family).widths,
        # A candidate is tested twice at most: once grown, and once as it is.
        2 * CHANCE * (tests + len(minimal)) if unproved else 0.0,
        family,
        tuple(corners),
        search.seed,
        frozenset(search.witnessed),
    )


def _rows_of(
    title: str, architectures: Sequence[HasDesign], most: int | None, marked: bool
) -> list[tuple[str, str]]:
    lines = [
        f"{a.design.widths}  not unimodal"
        if marked and not is_unimodal(a.design.widths)
        else str(a.design.widths)
        for a in architectures[:most]
    ]
    if len(lines) < len(architectures):
        lines.append(f"... and {len(architectures) - len(lines):,} more")
    return [("" if index else title, line) for index, line in enumerate(lines)]

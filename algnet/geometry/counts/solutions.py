"""All networks that compute given polynomials, up to rescaling and permuting the weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from flint import acb_mat, ctx

from algnet.designs.dense import Dense
from algnet.designs.design import HasDesign
from algnet.dimension.bounds import Method, dimension_bounds
from algnet.errors import InputError
from algnet.exact.accepted import PolynomialsLike, Variables
from algnet.geometry.counts.count import MOST_SOLUTIONS
from algnet.geometry.membership import solve
from algnet.geometry.scalings import require_all_scalings
from algnet.recovery.solving.parts import composed_balls
from algnet.recovery.solving.solution import Solution
from algnet.support.randomness import Seed
from algnet.support.results import Sheet, Tabular
from algnet.weights.targets import read_outputs
from algnet.weights.weighted import Weighted

_BITS = 256


@dataclass(frozen=True, repr=False)
class Solutions(Tabular):
    """The different solutions for one function. ``status`` and ``evidence`` say why they are all.

    >>> from algnet import Architecture
    >>> solutions = Architecture([2, 2, 1], r=3).solutions("x^3 + 6xy^2")
    >>> len(solutions), solutions.status, solutions[0].is_real
    (1, 'proved', True)
    """

    solutions: tuple[Solution, ...]
    status: str
    evidence: str

    def __len__(self) -> int:
        return len(self.solutions)

    def __iter__(self) -> Iterator[Solution]:
        return iter(self.solutions)

    def __getitem__(self, index: int) -> Solution:
        return self.solutions[index]

    def _table(self) -> Sheet:
        rows = [(at, s.status) for at, s in enumerate(self)]
        note = f"There is no other solution ({self.status}: {self.evidence})."
        return Sheet(("solution", "status"), rows, [note])


def solutions(
    architecture: HasDesign,
    kind: type[Weighted],
    f: PolynomialsLike,
    variables: Variables | None,
    seed: Seed,
) -> Solutions:
    """By Kruskal's theorem if it holds at one solution, or from those of a generic function."""
    design = architecture.design
    polynomials = read_outputs(design, f, variables)
    dimension = dimension_bounds(design, Method(seed=seed)).lower
    if dimension < design.num_parameters() - design.num_symmetries():
        require_all_scalings(design)
        raise InputError(
            f"{design} is not identifiable, so it has infinitely many networks for each of its "
            "functions; solve() finds one"
        )
    first = solve(architecture, kind, f, "complex", None, variables, seed)
    if _is_unique(first):
        return Solutions((first,), "proved", "Kruskal's theorem")

    from algnet.geometry.counts.preimages import preimages  # numba loads slowly

    found, evidence = preimages(design, polynomials, dimension, seed, MOST_SOLUTIONS)
    if len(found) == 1:
        return Solutions((first,), "numerical", evidence)
    return Solutions(
        tuple(Solution(architecture, (part,)) for part in found), "numerical", evidence
    )


def _is_unique(solution: Solution) -> bool:
    """Whether ball arithmetic shows that a sum of powers meets Kruskal's condition.

    Write the r-th powers as products of three factors. The first two are independent, and in the
    third, which takes the outputs, no two are proportional. Gram matrices show both.
    """
    design = solution.architecture.design
    if not isinstance(design, Dense) or design.bias or len(design.degrees) != 1:
        return False
    (inputs, width, outputs), (r,) = design.widths, design.degrees
    weights = composed_balls(design, solution.parts, _BITS)
    with ctx.workprec(_BITS):
        forms = _gram(acb_mat(width, inputs, weights[: width * inputs]))
        columns = _gram(acb_mat(outputs, width, weights[width * inputs :]).transpose())
        for half in {r // 2, (r - 1) // 2}:
            powers = acb_mat(width, width, [entry**half for entry in forms.entries()])
            pairs = zip(forms.entries(), columns.entries(), strict=True)
            third = acb_mat(width, width, [form ** (r - 2 * half) * c for form, c in pairs])
            minors = [
                third[i, i] * third[j, j] - third[i, j] * third[j, i]
                for i, j in combinations(range(width), 2)
            ]
            if not any(number.contains(0) for number in (powers.det(), third[0, 0], *minors)):
                return True
    return False


def _gram(rows: acb_mat) -> acb_mat:
    return rows * rows.transpose().conjugate()

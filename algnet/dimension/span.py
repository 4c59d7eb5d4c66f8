"""The linear span of a design's functions. The methods are in docs/mathematics/span.md."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import singledispatch
from math import ceil, log2

from flint import fmpq, fmpq_mat, fmpz_mod_ctx

from algnet.checker.rules.supports import count_monomials, find_monomials
from algnet.checker.witness import Witness, constants, gradients, require_plain
from algnet.circuits.backpropagation import forward
from algnet.circuits.circuit import Circuit
from algnet.designs.dense import Dense
from algnet.designs.design import Design
from algnet.designs.layered import Layered
from algnet.dimension.bounds import Bounds, Method, reaches
from algnet.dimension.chance import miss_numerator, require_prime_size
from algnet.dimension.jacobian.sampling import random_witness, usable_prime
from algnet.dimension.prover import Prover
from algnet.errors import LimitError, NotProved
from algnet.exact.counting import count_forms
from algnet.exact.elements import Monomial
from algnet.linalg.dispatch import reduced_form
from algnet.linalg.modular.plain import rank_modulo
from algnet.support.progress import Progress
from algnet.support.randomness import Randomness
from algnet.support.sizes import require

Coordinate = tuple[int, Monomial]
"""An output, counted from 0, and the exponents of one of its monomials."""

# A rank of this size takes about a minute without the compiled kernels.
_MOST_POINTS = 4096
# More ranks than any run takes, as both the points and the networks double from one to the next.
_MOST_RANKS = 400


def span_bounds(design: Design, method: Method, enough: int | None = None) -> Bounds:
    """Bounds on the dimension of the span. The lower one may stop at ``enough``."""
    method.check()
    core = design.clamped().core()
    if (known := _by_theorem(core, method)) is not None:
        return Bounds(known, known)
    upper = core.ambient_dimension()
    if (monomials := count_monomials(core.circuit(), _MOST_POINTS)) is not None:
        upper = min(upper, monomials)
    most = upper if enough is None else min(upper, enough)
    lower = _sampled_span(core.circuit(), most, method)
    if lower == most:
        return Bounds(lower, upper)
    if not method.proof:
        return Bounds(lower, upper, method.error_bound)
    try:
        exact = len(span_basis(core))
    except LimitError as error:
        raise NotProved(
            f"the span of {design} is proved to have a dimension between {lower} and {upper}, "
            f"and a proof of more is too large: {error}"
        ) from None
    return Bounds(exact, exact)


def small_span(design: Design, most: int) -> Bounds | None:
    """The bounds, if the outputs have so few monomials that the span is surely at most ``most``."""
    with suppress(LimitError):
        monomials = count_monomials(design.core().circuit(), most)
        if monomials is not None and monomials <= most:
            return span_bounds(design, Method(seed=0))
    return None


def fills_span(design: Design, method: Method) -> bool:
    """Whether the variety is a linear space."""
    method.check()
    prover = Prover()
    each = method._replace(error_bound=max(method.error_bound / 2, 1e-250))
    span = span_bounds(design, each, enough=prover[design] + 1).lower
    return reaches(design, span, each, prover)


def span_basis(design: Design) -> dict[Coordinate, dict[Coordinate, fmpq]]:
    """The basis of the span in reduced echelon form, each vector under its pivot.

    The coefficients at the pivots are thus coordinates on the span. The network is expanded
    with indeterminate weights, and the coefficients of their monomials span the same space.
    """
    from algnet.exact.polynomials.indeterminates import Indeterminates
    from algnet.exact.rings import QQ
    from algnet.exact.text.names import numbered
    from algnet.weights.expansion import Expansion

    circuit = design.circuit()
    ring = Indeterminates(QQ, numbered("w", max(circuit.parameters, 1)))
    weights = [*ring.context(()).gens()[: circuit.parameters]]
    weights += [ring.element(fmpq(*number)) for number in circuit.constants]
    vectors: dict[Monomial, dict[Coordinate, fmpq]] = defaultdict(dict)
    for output, polynomial in enumerate(Expansion(circuit, ring, weights).outputs()):
        for exponents, coefficient in polynomial.terms():
            monomial = tuple(map(int, exponents[: circuit.inputs]))
            vectors[exponents[circuit.inputs :]][output, monomial] = coefficient
    distinct = {frozenset(vector.items()) for vector in vectors.values()}
    columns = sorted({place for vector in distinct for place, _ in vector}, reverse=True)
    columns.sort(key=lambda place: place[0])
    require("memory", 32 * len(distinct) * len(columns), "the span")
    if not columns:
        return {}
    matrix = [[vector.get(place, 0) for place in columns] for vector in map(dict, distinct)]
    rows, pivots = reduced_form(fmpq_mat(matrix))
    return {
        columns[pivot]: {place: entry for place, entry in zip(columns, row, strict=True) if entry}
        for pivot, row in zip(pivots, rows, strict=True)
    }


@singledispatch
def _by_theorem(design: Design, method: Method) -> int | None:
    return None


@_by_theorem.register
def _dense_span(design: Dense, method: Method) -> int:
    return design.ambient_dimension()


@_by_theorem.register
def _layered_span(design: Layered, method: Method) -> int | None:
    """If no identity ties down an end, the span has all forms of each degree that occurs."""
    inputs, *hidden, outputs = design.widths
    if any(i == 0 or j == len(hidden) + 1 for i, j in design.residuals):
        return None
    line = replace(design, widths=(1, *hidden, 1)).clamped().circuit()
    with suppress(LimitError):
        found = find_monomials(line, _MOST_POINTS)
        if found and _sampled_span(line, len(found[0]), method) == len(found[0]):
            return outputs * sum(count_forms(inputs, degree) for degree in found[0])
    return None


def _sampled_span(circuit: Circuit, most: int, method: Method) -> int:
    """The rank, up to ``most``, of the values of random networks at ever more random points."""
    randomness, count = Randomness(method.seed, "span"), min(most, 64)
    with Progress("finding the span") as progress:
        while count and (rank := _rank_at(circuit, count, method, randomness)) == count < most:
            count = min(2 * count, most)
            require("rows", count, "the span", _MOST_POINTS)
            progress.advance()
    return rank if count else 0


def _rank_at(circuit: Circuit, count: int, method: Method, randomness: Randomness) -> int:
    """Start from one network, and add the tangent spaces at others until they bring nothing new."""
    chance = method.error_bound / _MOST_RANKS
    bits = max(62, ceil(log2(miss_numerator(circuit, count)) - log2(chance)) + 1)
    require_prime_size(bits)
    require_plain(circuit, count)
    prime = usable_prime(circuit, bits, randomness)
    witness = random_witness(circuit, count, prime, randomness)
    rows, draws, previous = [_values(circuit, witness)], 1, -1
    while previous < (rank := rank_modulo(rows, prime)) < count:
        for _ in range(draws):
            weights = randomness.residues(circuit.parameters, prime)
            rows += gradients(circuit, witness._replace(weights=weights))
        draws, previous = 2 * draws, rank
    return rank


def _values(circuit: Circuit, witness: Witness) -> list[int]:
    """At each point, the product of its covector with the outputs."""
    field = fmpz_mod_ctx(witness.prime)
    weights = [field(x) for x in (*witness.weights, *constants(circuit, witness.prime))]
    row = []
    for point, covector in zip(witness.points, witness.covectors, strict=True):
        values = forward(circuit, weights, [field(x) for x in point], field(1)).values
        row.append(sum(int(values[v]) * c for v, c in zip(circuit.outputs, covector, strict=True)))
    return row

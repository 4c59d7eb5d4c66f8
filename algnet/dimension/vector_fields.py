"""Finding the vector fields on the weights that keep a circuit's function.

The scalings come from linear equations on exponents. Any other field is sought among the
combinations of a short list of terms, each of which moves one weight at the speed of a monomial.
The terms fall into classes by how they behave when all nodes are rescaled. Each class is solved
on its own, from gradients at random weights modulo a prime. What is found that way is a guess,
until the checker's identities confirm it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from flint import fmpq, nmod

from algnet.checker.rules.fibres import Direction, kernel_at, value_at
from algnet.checker.rules.identities import Definitions, Field, Monomial, Terms, times, variable
from algnet.circuits.circuit import Circuit
from algnet.circuits.scaling import ExponentEquations, Form
from algnet.designs.design import Design
from algnet.dimension.gradient_samples import GradientSamples, Term
from algnet.dimension.jacobian.sampling import random_witness, usable_prime
from algnet.linalg.dispatch import lift_kernel, modular_reduced_form
from algnet.linalg.modular.arrays import Residues
from algnet.linalg.modular.plain import matrix_modulo
from algnet.support.progress import Progress
from algnet.support.randomness import Randomness
from algnet.support.sizes import require

_BITS = 62
_JOB = "finding the symmetries"
# One entry of a matrix that is filled in Python, counted at the speed of the compiled kernels.
_ENTRY_WORK = 10**6


class SymmetryOrbit(NamedTuple):
    """Confirmed fields whose ``directions`` at the ``weights``, modulo the prime, are independent.

    The first ``scalings`` of them are scalings. The kernel of the Jacobian there has the
    dimension ``flat``, which the generic fibre does not exceed.
    """

    fields: list[Field]
    scalings: int
    flat: int
    prime: int
    weights: list[int]
    directions: list[Direction]


@lru_cache(maxsize=8)
def find_orbit(design: Design) -> SymmetryOrbit:
    """The largest orbit that the search finds. Its random choices are the same in every run."""
    require("work", 10 * design.num_parameters() ** 2 * _ENTRY_WORK, _JOB)
    circuit, randomness = design.core().circuit(), Randomness(0, "symmetries")
    prime = usable_prime(circuit, _BITS, randomness)
    witness = random_witness(circuit, circuit.parameters + 1, prime, randomness)
    weights, flat = list(witness.weights), kernel_at(circuit, witness)
    definitions = Definitions(circuit)
    scalings = _scalings(definitions, circuit.parameters)
    guesses = list(scalings)
    if len(flat) > len(scalings):
        moving = {weight for direction in flat for weight, speed in enumerate(direction) if speed}
        classes = _classes(definitions, moving, prime, randomness)
        guesses += sorted(_solve(circuit, classes), key=_size)
    confirmed: set[int] = set()
    directions = {place: value_at(field, weights, prime) for place, field in enumerate(guesses)}
    while True:
        places = list(directions)
        chosen = [places[row] for row in independent_rows(list(directions.values()), prime)]
        if confirmed.issuperset(chosen):
            fields, values = [guesses[k] for k in chosen], [directions[k] for k in chosen]
            count = sum(place < len(scalings) for place in chosen)
            return SymmetryOrbit(fields, count, len(flat), prime, weights, values)
        for place in set(chosen) - confirmed:
            if definitions.confirms(guesses[place]):
                confirmed.add(place)
            else:
                del directions[place]


def independent_rows(rows: list[list[int]], prime: int) -> list[int]:
    """The numbers of the rows that do not depend on those before them."""
    return modular_reduced_form(matrix_modulo(rows, prime).transpose())[1] if rows else []


def _size(field: Field) -> int:
    return sum(map(len, field.values()))


def _exponents(definitions: Definitions, count: int, fixed: Iterable[int]) -> list[Form]:
    """How each of the ``count`` weights may scale, if every sum scales and the ``fixed`` do not."""
    equations = ExponentEquations()
    for name, terms in definitions.sums.items():
        own = equations.unknown(name)
        for monomial in terms:
            form: Form = {}
            for factor, exponent in reversed(monomial):  # weights last, so that they adapt
                form = equations.combine(form, equations.unknown(factor), exponent)
            equations.equate(form, own)
    for name in fixed:
        equations.equate(equations.unknown(name), {})
    for weight in range(count):
        equations.unknown(weight)
    solution = equations.solution()
    return [solution[weight] for weight in range(count)]


def _scalings(definitions: Definitions, count: int) -> list[Field]:
    """A basis, in which each field's first exponent is 1."""
    exponents: dict[int, dict[int, fmpq]] = defaultdict(dict)
    ends = [*definitions.inputs, *definitions.outputs]
    for weight, form in enumerate(_exponents(definitions, count, ends)):
        for free, exponent in form.items():
            exponents[free][weight] = fmpq(exponent)
    return [
        {weight: {variable(weight): exponent / own[min(own)]} for weight, exponent in own.items()}
        for own in exponents.values()
    ]


def _speeds(definitions: Definitions) -> list[set[Monomial]]:
    """For each weight, the monomials that its velocity may have.

    Those are 1; the weights that share a sum with it or multiply the same thing, as in a change
    of basis; the products along the paths through one layer that run parallel to it; and under a
    weighted sum of squares, those along the paths to that sum, as in a rotation.
    """
    count = definitions.inputs.start
    speeds: list[set[Monomial]] = [{()} for _ in range(count)]
    groups: dict[int | Monomial, set[int]] = defaultdict(set)
    for name, terms in definitions.sums.items():
        parallel = defaultdict(set)
        for product, end in _paths(definitions, name, 2):
            parallel[end].add(product)
        for monomial in terms:
            for weight, exponent in monomial:
                if weight < count:
                    rest = times(monomial, ((weight, -exponent),))
                    groups[name].add(weight)
                    groups[rest].add(weight)
                    speeds[weight] |= parallel[rest]
        for weight, end in _under_squares(definitions, name):
            speeds[weight] |= parallel[end]
    for group in set(map(frozenset, groups.values())):
        neighbours = set(map(variable, group))
        for weight in group:
            speeds[weight] |= neighbours
    return speeds


def _under_squares(definitions: Definitions, name: int) -> Iterator[tuple[int, Monomial]]:
    """The weights of the sums whose squares are terms of this one, each with what it multiplies."""
    for monomial in definitions.sums[name]:
        for factor, exponent in monomial:
            if exponent == 2 and factor in definitions.sums:
                for product, end in _paths(definitions, factor, 1):
                    yield from ((weight, end) for weight, _ in product)


def _paths(definitions: Definitions, name: int, layers: int) -> Iterator[tuple[Monomial, Monomial]]:
    """The products of the weights on paths back from a sum, each with the factor where it ends."""
    count = definitions.inputs.start
    for monomial in definitions.sums[name]:
        product = tuple(pair for pair in monomial if pair[0] < count)
        end = monomial[len(product) :]
        yield product, end
        if layers > 1 and len(end) == 1 and (below := end[0][0]) in definitions.sums:
            for inner, source in _through_activation(definitions, below):
                yield times(product, inner), ()
                for last, start in _paths(definitions, source, layers - 1):
                    yield times(product, times(inner, last)), start


def _through_activation(definitions: Definitions, name: int) -> set[tuple[Monomial, int]]:
    """If the sum is a polynomial in one other sum, its coefficients with that; else itself."""
    count, terms = definitions.inputs.start, definitions.sums[name]
    if (inner := definitions.activation_of(name)) is None:
        return {((), name)}
    return {(tuple(pair for pair in monomial if pair[0] < count), inner) for monomial in terms}


def _classes(
    definitions: Definitions, moving: Collection[int], prime: int, randomness: Randomness
) -> list[list[Term]]:
    """The candidate terms, grouped by their exponent under one random scaling of all nodes.

    Such a scaling takes symmetries to symmetries, so each class's part of one is one as well.
    """
    count = definitions.inputs.start
    choice = randomness.residues(definitions.inputs.stop + len(definitions.sums), prime)
    exponents = [
        int(sum(nmod(choice[free], prime) * factor for free, factor in form.items()))
        for form in _exponents(definitions, count, ())
    ]
    speeds = _speeds(definitions)
    require("work", 10 * sum(len(speeds[weight]) for weight in moving) * _ENTRY_WORK, _JOB)
    classes: dict[int, list[Term]] = defaultdict(list)
    for weight in moving:
        for speed in speeds[weight]:
            exponent = sum(exponents[factor] * power for factor, power in speed) - exponents[weight]
            classes[exponent % prime].append((weight, speed))
    # The scalings are known already, and a weight without effect counts among them.
    return [
        sorted(terms, key=lambda term: (len(term[1]), term))  # simple solutions come first
        for terms in classes.values()
        if len(terms) > 1 and any(speed != variable(weight) for weight, speed in terms)
    ]


def _solve(circuit: Circuit, classes: list[list[Term]]) -> Iterator[Field]:
    """In each class, a basis of the combinations that are orthogonal to random gradients."""
    count = max(map(len, classes), default=0) + 1
    require("work", count * circuit.edges * _ENTRY_WORK, _JOB)
    require("memory", 32 * count * (circuit.nodes + circuit.parameters), _JOB)
    samples = cache(lambda prime: GradientSamples(circuit, count, prime))

    def equations(terms: list[Term], prime: int) -> Residues:
        return samples(prime).slopes_along(terms)

    with Progress(_JOB, len(classes)) as progress:
        for terms in progress.each(classes):
            shape = len(terms) + 1, len(terms)
            for vector in lift_kernel(shape, partial(equations, terms), lambda _: True):
                field: dict[int, Terms] = defaultdict(dict)
                for (moving, speed), coefficient in zip(terms, vector, strict=True):
                    if coefficient:
                        field[moving][speed] = coefficient
                yield dict(field)

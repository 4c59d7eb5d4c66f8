"""The first layer of a deep network, read off its outputs.

If the outputs are polynomials in y_1^r, ..., y_n^r for coordinates y, each y_i = 0 is the mirror
of a reflection that leaves them unchanged, and the y_i are dual to the axes.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from flint import fmpq_mat

from algnet.exact.orbits import Orbit, count_terms, lies_in, rational_rows
from algnet.networks.blocks import passing_on
from algnet.waring.coordinates import deflated, in_powers
from algnet.waring.linear import kernel, mix, unit_rows
from algnet.waring.reflections import Reflections, at_root, short_forms
from algnet.waring.splitting import on_line

_MOST_SUBSETS = 20
_MOST_FACTORED = 10_000


def peel(
    polynomials: Sequence[Any], reflections: Reflections, field: str
) -> Iterator[tuple[list[Orbit], list[Any]]]:
    """First layers over the field, each with the polynomials written in its outputs.

    ``reflections`` is for their terms of highest degree.
    """
    size, power, tried = reflections.forms.n, reflections.power, []
    for forms in _coordinates(polynomials, reflections, field):
        if (key := set(forms)) in tried:
            continue
        tried.append(key)
        places = iter(range(size))
        neurons = [passing_on(form, list(islice(places, form.size)), size) for form in forms]
        if lowered := in_powers(polynomials, neurons, power, reflections.randomness):
            yield neurons, lowered


def _coordinates(
    polynomials: Sequence[Any], reflections: Reflections, field: str
) -> Iterator[list[Orbit]]:
    """Candidates for the y_i: the variables, forms dual to n axes, or factors of derivatives."""
    size = reflections.forms.n
    if deflated(polynomials, reflections.power):
        yield [Orbit((), tuple(row)) for row in unit_rows(range(size), size)]
    if size > 1:
        axes = reflections.axes(field)
        yield from map(_duals, _bases(axes, size))
        planes = dict.fromkeys(_planes(reflections, axes))
        yield from _bases([plane for plane in planes if lies_in([plane], field)], size)


def _planes(reflections: Reflections, axes: list[Orbit]) -> Iterator[Orbit]:
    """With special weights a detector can have a larger kernel on a mirror, and hide its axis."""
    top, power = reflections.forms, reflections.power
    if count_terms(axes) == top.n - 1:
        for vector in kernel(fmpq_mat(rational_rows(axes))):
            yield from short_forms(vector)
    for forms in (top, *(top.derivative(axis.form) for axis in axes if not axis.field)):
        for polynomial in forms.polynomials[:3] if forms.room <= _MOST_FACTORED else ():
            for part, count in polynomial.factor_squarefree()[1]:
                for factor, _ in part.factor()[1] if count >= power - 1 else ():
                    if factor.total_degree() <= top.n:
                        point = reflections.randomness.nonzero(top.n, 99)
                        yield from _tangent_planes(factor, point)


def _tangent_planes(factor: Any, point: Sequence[int]) -> Iterator[Orbit]:
    """Where it meets a line. These are its factors, if it is a product of conjugate planes."""
    axis = next(i for i, degree in enumerate(factor.degrees()) if degree)
    gradient = [on_line(factor.derivative(i), point, axis) for i in range(len(point))]
    for points, count in on_line(factor, point, axis).factor()[1]:
        if count == 1:
            yield from short_forms(at_root(gradient, points))


def _bases(vectors: list[Orbit], size: int) -> Iterator[list[Orbit]]:
    """Some choices of vectors whose conjugates are a basis."""

    def choices(start: int, missing: int) -> Iterator[list[Orbit]]:
        if not missing:
            yield []
        elif count_terms(vectors[start:]) >= missing > 0:
            first = vectors[start]
            yield from ([first, *rest] for rest in choices(start + 1, missing - first.size))
            yield from choices(start + 1, missing)

    return (c for c in islice(choices(0, size), _MOST_SUBSETS) if fmpq_mat(rational_rows(c)).det())


def _duals(axes: list[Orbit]) -> list[Orbit]:
    """Inverting over Q gives the traces of y, t y, ...; Euler's dual basis gets y from those."""
    rows = iter(fmpq_mat(rational_rows(axes)).transpose().inv().tolist())
    found: list[Orbit] = []
    for axis in axes:
        own = list(islice(rows, axis.size))
        field = axis.field
        duals = [field(field.whole.coeffs()[k + 1 :]) for k in range(axis.size)] if field else [1]
        found += short_forms([mix(column, duals) for column in zip(*own, strict=True)])
    return found

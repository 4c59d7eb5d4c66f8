import json
import pickle
from math import comb

import pytest
import sympy

from algnet import Architecture, InputError, Polynomial
from algnet.waring import generic_rank, sum_of_powers, waring_decomposition

QUINTIC = "3x^5 - 20x^3y^2 + 10xy^4"


def sum_over_roots(modulus, forms, degree):
    """The sum of l(t)^degree over the roots, by the trace of the companion matrix."""
    t, symbols = sympy.Symbol("t"), sympy.symbols(f"x1:{len(forms) + 1}")
    companion = sympy.Matrix.companion(sympy.Poly(modulus, t))
    linear = sum(x * t**k for x, k in zip(symbols, forms, strict=True))
    terms = sympy.Poly(linear**degree, t).terms()
    return Polynomial(sympy.expand(sum(c * (companion**k).trace() for (k,), c in terms)))


def test_the_field_costs_terms():
    found = [waring_decomposition(QUINTIC, field) for field in ("complex", "real", "rational")]
    assert [(len(w), w.is_minimal, w.lower_bound, w.is_real) for w in found] == [
        (3, True, 3, False),
        (5, False, 5, True),
        (5, False, 5, True),
    ]
    assert repr(found[0].number_fields) == "(Q(i),)"


@pytest.mark.parametrize(
    ("modulus", "forms", "degree", "field"),
    [
        ([1, 0, -3, 1], (0, 1, 2), 3, "real"),
        ([1, 0, 0, 0, -1, -1], (0, 1, 2, 3, 4), 3, "complex"),
        ([1, 0, 0, 0, 0, -1, -1], (0, 1, 3, 5), 4, "complex"),
        ([1, 0, -3, 1], (0, 1), 7, "real"),
    ],
)
def test_conjugate_terms_stay_one_sum(modulus, forms, degree, field, adds_up):
    f = sum_over_roots(modulus, forms, degree)
    w = waring_decomposition(f)
    assert [K.degree for K in w.number_fields] == [len(w)] == [len(modulus) - 1]
    assert (w.is_minimal, w.field) == (True, field)
    assert adds_up(w, f)
    assert waring_decomposition(f, "rational").lower_bound > len(w)


@pytest.mark.parametrize(("variables", "degree"), [(2, 9), (3, 4), (4, 3), (3, 9), (7, 3), (6, 5)])
def test_a_rational_sum_always_exists(variables, degree, random_form):
    f = random_form(variables, degree)
    w = waring_decomposition(f, field="rational")
    assert sum(c * form**degree for c, form in w.terms) == f
    assert len(w) <= comb(variables + degree - 1, degree)


def test_other_forms_get_short_sums(random_form, adds_up):
    f = random_form(5, 3)
    w = waring_decomposition(f)
    assert 8 <= len(w) <= 5 + 4
    assert adds_up(w, f)


@pytest.mark.parametrize(
    ("variables", "degree", "field", "most"),
    [
        (3, 7, "complex", 3**2 + 3 + 2),
        (3, 8, "complex", 4**2 + 4 + 1),
        (3, 15, "complex", 8 * 8 + comb(9, 2)),
        (6, 5, "complex", comb(10, 5) // 2),
        (8, 4, "rational", 4 * generic_rank(8, 4)),
        (12, 3, "rational", 3 * generic_rank(12, 3)),
    ],
)
def test_generic_forms_get_the_promised_lengths(variables, degree, field, most, random_form):
    f = random_form(variables, degree)
    w = waring_decomposition(f, field)
    assert generic_rank(variables, degree) <= len(w) <= most
    assert not w.is_minimal
    if field == "rational":
        point = dict(zip(f.variables, range(2, 99), strict=False))
        assert sum(c * form.subs(point) ** degree for c, form in w.terms) == f.subs(point)


@pytest.mark.parametrize("seed", range(8))
def test_generic_ternary_quartics_get_six_terms(seed, random_form, adds_up):
    w = waring_decomposition(f := random_form(3, 4, seed))
    assert (len(w), w.is_minimal) == (6, True)
    assert adds_up(w, f)


def test_five_planted_fourth_powers_are_found():
    (f,) = Architecture([3, 5, 1], r=4).random_network(seed=1, bound=9).polynomials()
    assert len(waring_decomposition(f)) == 5


def test_long_rational_weights_are_found_through_several_primes():
    N = Architecture([4, 6, 1], r=4).random_network(seed=1, bound=10**25)
    assert N.architecture.represent(N.polynomials()).is_equivalent(N)


@pytest.mark.parametrize(
    "forms", [["x^2 + y^2 + z^2", "x^2 + y^2 + 2z^2"], ["xy + zw", "x^2 - y^2 + z^2 - w^2"]]
)
def test_quadrics_with_a_repeated_eigenvalue(forms):
    mixed = [Polynomial(f).subs(x="x + z", z="z + 2y + x", y="y - z") for f in forms]
    w = waring_decomposition(mixed)
    assert (len(w), w.is_minimal) == (len(mixed[0].variables), True)
    assert w.expand() == mixed


@pytest.mark.parametrize(
    "form", ["x^2y", QUINTIC, "x^2y^2", "x^5 + xy^4 - y^5 + 3x^2y^3", "t^2u^4"]
)
def test_sympy_expands_the_sum_back(form):
    expression = waring_decomposition(form).to_sympy()
    assert expression != (f := Polynomial(form).to_sympy())
    assert sympy.expand(expression) == f


def test_each_term_is_exact():
    w = waring_decomposition("x^5 + xy^4 - y^5 + 3x^2y^3")
    for (c, form), (rough, _) in zip(w.terms, w.numerical(30), strict=True):
        assert abs(c.to_sympy().n(20) - rough) < 1e-18
        assert abs(complex(c) - complex(rough)) < 1e-14
        assert form.to_sympy().has(sympy.CRootOf)


def test_results_compare_pickle_and_print(random_form):
    w = waring_decomposition(f := random_form(2, 61))
    assert pickle.loads(pickle.dumps(w)) == w == waring_decomposition(f)
    assert hash(w) == hash(waring_decomposition(f))
    assert len(repr(w)) < 20_000 < len(str(w))
    assert json.loads(json.dumps(w.to_json()))["length"] == 31
    assert w._repr_latex_().startswith(r"$\sum_")
    with pytest.raises(AttributeError):
        w.is_minimal = False


@pytest.mark.parametrize(("variables", "degree", "r"), [(2, 8, 2), (2, 9, 3), (3, 4, 2), (3, 6, 3)])
def test_sums_of_powers_of_higher_degree(variables, degree, r, random_form, adds_up):
    f = random_form(variables, degree)
    w, rational = sum_of_powers(f, r), sum_of_powers(f, r, field="rational")
    assert adds_up(w, f)
    assert {form.degree() for _, form in rational.terms} == {degree // r}
    assert sum(c * form**r for c, form in rational.terms) == f
    assert (variables, r) != (2, 2) or len(w) == 3


def test_few_powers_are_proved_minimal():
    found = [
        sum_of_powers(f, r)
        for f, r in [("-2(x^2 + yz)^3", 3), ("(x^2 + yz)(xy + w^2)", 2), ("x^6 + y^6", 3), (0, 2)]
    ]
    assert [(len(w), w.is_minimal) for w in found] == [(1, True), (2, True), (2, True), (0, True)]


def test_bad_arguments():
    with pytest.raises(InputError, match="no multiple"):
        sum_of_powers("x^5", 2)
    with pytest.raises(InputError, match="field must be"):
        waring_decomposition("x^2", field="p-adic")
    with pytest.raises(InputError, match="digits"):
        waring_decomposition("x^2").numerical(0)

import math
import operator
import pickle
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import sympy

from algnet import InputError, LimitError, limits
from algnet.sawtooth import (
    Sawtooth,
    boosted_sum,
    decision_tree,
    hard_tanh,
    identity,
    leaky_relu,
    mirror,
    relu,
    step,
    stump,
    tent,
    zigzag,
)


def assert_matches(f, model, window=(None, None)):
    """The lazy count comes first, since listing would replace it."""
    count = model.num_pieces(*window)
    assert f.num_pieces(*window) == count
    assert f(model.samples()) == [model.at(x) for x in model.samples()]
    pieces = f.pieces(*window)
    assert list(pieces) == [pieces[index] for index in range(count)] and len(pieces) == count
    for x in (x for cell in model.cells(*window) for x in cell):
        (piece,) = (piece for piece in pieces if x in piece)
        assert piece.slope * x + piece.intercept == model.at(x)
    assert f.breakpoints(*window) == sorted({piece.right for piece in pieces[:-1]})


def test_arithmetic_against_the_model(draws):
    operations = [
        (operator.add, operator.add),
        (operator.sub, operator.sub),
        (Sawtooth.max, max),
        (Sawtooth.min, min),
        (lambda f, g: abs(3 * f - 1) - g / 2,) * 2,
    ]
    for _ in range(25):
        (f, a), (g, b) = draws.function(), draws.function()
        assert_matches(f, a, draws.window())
        for ours, plain in operations:
            model = a.pointwise(plain, b)
            third = draws.Model(abs, [Fraction(1, 3)]).after(a).points
            assert_matches(ours(f, g), draws.Model(model.at, model.points + third))
        assert (f + g).num_pieces() <= f.num_pieces() + g.num_pieces() - 1
        assert f.max(1) == f.max(Sawtooth.constant(1)) and f.min(0, g) == g.min(f, 0)


def test_compositions_against_the_model(draws):
    for _ in range(60):
        f, model = draws.function()
        for _ in range(draws.randint(1, 4)):
            g, outer = draws.function()
            f, model = g.compose(f), outer.after(model)
        assert_matches(f, model, draws.window())
        assert_matches(f, model)


def test_iterates_against_the_model(draws):
    for _ in range(40):
        f, a = draws.function(most=4)
        model, k = a, draws.randint(2, 5)
        for _ in range(k - 1):
            model = a.after(model)
        assert_matches(f.iterate(k), model, draws.window())


def test_long_compositions_count_what_they_list(draws):
    maps = [mirror, zigzag(3), tent("1/3"), tent("2/5", "9/10"), identity - step("1/2") / 3]
    for _ in range(15):
        f = identity
        for _ in range(9):
            f = draws.choice(maps).compose(f)
        f = draws.function()[0].compose(f)
        values = f([Fraction(i, 24) for i in range(25)])
        assert f.num_pieces() == len(f.pieces())
        assert f([Fraction(i, 24) for i in range(25)]) == values


def test_measurements_against_the_model(draws):
    for _ in range(40):
        (f, a), (g, b) = draws.function(), draws.function()
        f, a = f.compose(g), a.after(b)
        lower = draws.number()
        upper = lower + 2
        gap = a.pointwise(lambda u, v: abs(u - v), b)
        cells = gap.cells(lower, upper)
        spans = [cell for cell in cells if len(cell) == 2]
        area = sum(3 * (v - u) * gap.at((u + v) / 2) for u, v in spans)
        limits_ = [2 * gap.at(p) - gap.at(q) for u, v in spans for p, q in ((u, v), (v, u))]
        top = max(limits_ + [gap.at(cell[0]) for cell in cells])
        jumps = any(
            2 * a.at(p) - a.at(q) != a.at(2 * p - q) for u, v in spans for p, q in ((u, v), (v, u))
        )
        steepest = max(abs(a.at(v) - a.at(u)) / (v - u) for u, v in spans)
        assert f.lipschitz_constant(lower, upper) == (math.inf if jumps else steepest)
        assert (f.l1_distance(g, lower, upper), f.sup_distance(g, lower, upper)) == (area, top)


def test_level_sets_against_the_model(draws):
    for _ in range(40):
        (f, a), (g, b), level = draws.function(), draws.function(), draws.number()
        f, a = f.compose(g), a.after(b)
        xs = draws.Model(abs, [level]).after(a).samples()
        classes = [a.at(x) >= level for x in xs]
        changes = sum(u != v for u, v in pairwise(classes))
        assert f.num_crossings(level) == len(f.crossings(level)) == changes
        equal, above = f.level_set(level), f.superlevel_set(level)
        assert [sum(x in part for part in equal) for x in xs] == [a.at(x) == level for x in xs]
        assert [sum(x in part for part in above) for x in xs] == classes


def test_equality_is_that_of_functions(draws):
    for _ in range(30):
        f, g, h = (draws.function()[0] for _ in range(3))
        assert (f + g) - g == f and hash((f + g) - g) == hash(f)
        assert (f + g).compose(h) == f.compose(h) + g.compose(h)
        assert f - f == 0 != f + step(9) and hash(f - f + 3) == hash(3)
        assert f + step(5, 0) != f + step(5, 1)
        assert pickle.loads(pickle.dumps(f.compose(g))) == f(g)


def test_equality_of_huge_iterates():
    assert mirror.iterate(1000) == mirror.iterate(10).iterate(100) != mirror.iterate(999)
    assert mirror.iterate(12) == zigzag(4).iterate(6)
    with pytest.raises(LimitError):  # never a guess
        assert mirror.iterate(100) == zigzag(4).iterate(50)


def test_lazy_counts():
    assert mirror.iterate(1000).num_pieces() == 2**1000 + 2
    assert tent("1/3").iterate(1000).num_pieces() == 2**1000 + 2
    assert zigzag(3).iterate(1000).num_pieces() == 3**1000 + 2
    # All pieces merge again: an involution, and a rotation of the circle.
    involution = Sawtooth([0], ["-1/2", -2], [0, 0])
    assert [involution.iterate(k).num_pieces() for k in (1000, 1001)] == [1, 2]
    rotation = Sawtooth([0, "4/7", 1], [1] * 4, [0, "3/7", "-4/7", 0])
    assert [rotation.iterate(k).num_pieces() for k in (700, 701)] == [1, 4]
    assert rotation.iterate(700).is_continuous() and rotation.iterate(700) == identity
    # The laps of the golden mean map are the Fibonacci numbers.
    golden = Sawtooth.from_points([(0, "1/2"), ("1/2", 1), (1, 0)])
    assert golden.iterate(200).num_pieces(0, 1) == sympy.fibonacci(202)


@pytest.mark.parametrize("k", [1, 2, 5, 55, 1000])
def test_closed_form_of_lemma_2_4(k, draws):
    for x in (0, 1, *(Fraction(draws.randrange(3**700), 3**700) for _ in range(5))):
        rest = x * 2 ** (k - 1) % 1
        assert mirror.iterate(k)(x) == (2 * rest if 2 * rest <= 1 else 2 * (1 - rest))


def test_a_part_of_a_huge_iterate_can_be_listed():
    pieces = mirror.iterate(1000).pieces(0, Fraction(1, 2**997))
    assert [piece.slope for piece in pieces] == [2**1000, -(2**1000)] * 4
    assert mirror.iterate(1000).level_set(2) == []


def test_listing_too_much_points_to_the_lazy_form():
    with pytest.raises(LimitError, match=r"1\.1e301 pieces.*lazy.*num_pieces"):
        mirror.iterate(1000).pieces()
    with limits(pieces=1000), pytest.raises(LimitError, match="lazy"):
        zigzag(100).iterate(2) + relu
    with pytest.raises(LimitError, match="digits"):
        mirror.iterate(10**400)


def test_catalogue():
    assert [f(-2) for f in (relu, leaky_relu("1/4"), hard_tanh, step())] == [0, -0.5, -1, 0]
    assert (step() + step().compose(-identity)).num_pieces() == 3
    assert decision_tree((0, (5, 1, 2), (1, 3, 3))) == stump(0, 1, 3)
    chain = 0
    for i in range(3000):
        chain = (i, chain, i + 1)
    assert decision_tree(chain) == boosted_sum([stump(i) for i in range(3000)])
    assert step() * identity == relu


def test_sympy_round_trip(draws):
    x = sympy.Symbol("x")
    for _ in range(6):
        f, model = draws.function()
        expression = f.to_sympy()
        assert all(expression.subs(x, p) == model.at(p) for p in model.samples())
        assert Sawtooth.from_sympy(expression) == f


def test_from_sympy():
    x = sympy.Symbol("x", real=True)
    for expression in (
        sympy.Max(x, 1 - x, 2 * x - 3) - sympy.Min(x, 0) + x * sympy.sign(x - 1),
        sympy.Heaviside(x) + sympy.Abs(sympy.Abs(x) - 1) / 3,
        sympy.Piecewise(
            (1, sympy.Eq(x, 0)),
            (x, (x < -1) | (x >= 2)),
            (2, ~(x > 1) & (x < sympy.oo)),
            (-x, True),
        ),
        sympy.Piecewise((x, sympy.Contains(x, sympy.Interval.Ropen(1, 2))), (0, True)),
        sympy.Piecewise((x, sympy.Piecewise((x, x > 0), (-x, True)) < 1), (0, True)),
    ):
        f = Sawtooth.from_sympy(expression)
        for point in (sympy.Rational(i, 4) for i in range(-10, 14)):
            assert f(point) == expression.subs(x, point)


def test_numbers_count_exactly():
    assert identity(0.1) == Fraction(0.1) != identity("0.1") == Fraction(1, 10)
    assert identity(np.float32(0.1)) == Fraction(13421773, 2**27)
    assert np.float64(2) * relu == relu * sympy.Integer(2) == sum([relu, relu])
    assert relu(np.array([-1, 2])) == [0, 2]
    assert mirror.num_pieces(-sympy.oo, math.inf) == 4


def test_display():
    assert repr(mirror.iterate(1000)).startswith("Sawtooth(a composition of 1,000 maps, with 1071")
    assert len(repr(mirror.iterate(6))) < 400 and "58 more" in mirror.iterate(6)._latex_()
    assert relu._latex_() == (
        r"x \mapsto \begin{cases}0 & x \in (-\infty, 0) \\ x & x \in [0, \infty)\end{cases}"
    )
    assert repr(identity * Fraction(2**200, 3 * 2**200 + 1)).startswith("Sawtooth(≈0.3333333333*x")
    for listing in (mirror.pieces(), mirror.breakpoints(), mirror.level_set(1)):
        assert repr(pickle.loads(pickle.dumps(listing))) == repr(listing)
        assert listing._repr_latex_().startswith("$")


X, Y = sympy.symbols("x y")
LOOP = [0, 1, 2]
LOOP[1] = LOOP


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Sawtooth([1, 0], [0] * 3, [0] * 3), "increase strictly, but 0 follows 1"),
        (lambda: Sawtooth([0], [1], [0, 0]), "need 2 slopes"),
        (lambda: Sawtooth([math.nan], [0, 0], [0, 0]), "finite"),
        (lambda: Sawtooth([0], [0, 0], [0, 1], "up"), "left"),
        (lambda: Sawtooth(0, [0], [0]), "must be a list"),
        (lambda: Sawtooth.from_points([1, 2]), "pairs"),
        (lambda: mirror.iterate(-1), "at least 0"),
        (lambda: mirror.compose(abs), "must be a Sawtooth"),
        (lambda: mirror.pieces(1, 0), "below the upper"),
        (lambda: mirror(math.inf), "finite"),
        (lambda: mirror * mirror, "not piecewise affine"),
        (lambda: mirror / 0, "zero"),
        (lambda: tent(1), "between 0 and 1"),
        (lambda: decision_tree((0, 1)), "threshold, left, right"),
        (lambda: decision_tree(LOOP), "contains itself"),
        (lambda: boosted_sum([relu], [1, 2]), "1 learners but 2 weights"),
        (lambda: Sawtooth.from_sympy("x"), "sympy expression"),
        (lambda: Sawtooth.from_sympy(X**2), "not piecewise affine"),
        (lambda: Sawtooth.from_sympy(sympy.pi * X), "rational"),
        (lambda: Sawtooth.from_sympy(X + Y), "one variable"),
        (lambda: Sawtooth.from_sympy(sympy.Piecewise((X, X < 1))), r"undefined on \[1, inf\)"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()

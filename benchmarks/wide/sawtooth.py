"""Sawtooth functions"""

import random
from fractions import Fraction
from itertools import pairwise

import numpy as np
import sympy

from algnet import sawtooth
from algnet.sawtooth import Sawtooth, SawtoothNetwork, alternating_points, mirror, zigzag
from benchmarks.sawtooth import along_line, fraction_breakpoints, textbook_iterate
from benchmarks.wide.case import Baseline, Case, floor
from benchmarks.wide.drawing import fraction
from benchmarks.wide.tables import EMPTY, drawn

PIECES = 10, 5_000, 50_000


def points(n):
    return [(Fraction(x, 2**20), fraction()) for x in sorted(random.sample(range(2**20), n))]


def function(n):
    return Sawtooth.from_points(points(n))


def two(n):
    return function(n // 2), function(n // 2)


def labelled(n):
    return [(x, random.getrandbits(1)) for x, _ in points(n)]


def layers(widths):
    normal = np.random.default_rng().normal
    weights = [normal(0, (2 / m) ** 0.5, (n, m)).astype("f4") for m, n in pairwise(widths)]
    biases = [normal(0, 0.1, n).astype("f4") for n in widths[1:]]
    return weights, biases, *normal(size=(2, widths[0])).astype("f4")


def corners(*functions):
    return [[(Fraction(x), Fraction(f(x))) for x in f.breakpoints()] for f in functions]


def interpolated(graphs):
    """The first function at the breakpoints of the second, in one sweep."""
    segments, values = pairwise(graphs[0]), []
    (a, u), (b, v) = segment = next(segments)
    for x, _ in graphs[-1]:
        while x > b and (segment := next(segments, None)):
            (a, u), (b, v) = segment
        values.append(u + (v - u) * (x - a) / (b - a))
    return values


def unary(name, job):
    baseline = floor("one sweep on Fraction", interpolated, corners)
    return Case(f"{name}, n pieces", PIECES, 10, function, job, baseline)


def binary(name, job):
    """Any such operation needs each function at the other's breakpoints."""
    baseline = Baseline(
        "merging on Fraction",
        lambda graphs: (interpolated(graphs), interpolated(graphs[::-1])),
        lambda pair: corners(*pair),
    )
    return Case(f"{name}, n pieces", PIECES, 10, two, lambda pair: job(*pair), baseline)


def tents(k):
    return sawtooth.tent(Fraction(random.randint(1, 9), 10)).iterate(k)


def tree(cuts):
    half = len(cuts) // 2
    return (cuts[half][0], tree(cuts[:half]), tree(cuts[half + 1 :])) if cuts else fraction()


def in_a_file(n):
    weights, biases, *_ = layers([round((n / 2) ** 0.5)] * 3 + [1])
    named = {"weight": weights, "bias": biases}
    np.savez("net", **{f"{i}.{k}": a for k in named for i, a in enumerate(named[k])})
    return "net.npz"


def bits(n):
    return n.bit_length() - 1


# fmt: off
CASES = [
    Case("`from_points`, n points", PIECES, 10, points, Sawtooth.from_points,
         floor("one sweep on Fraction", lambda graph: interpolated([graph]))),
    unary("Evaluate at the breakpoints", lambda f: f(list(f.breakpoints()))),
    binary("Sum", lambda f, g: f + g),
    binary("`max`", lambda f, g: f.max(g)),
    binary("`sup_distance`", lambda f, g: f.sup_distance(g, 0, 1)),
    unary("`compose`", lambda f: mirror.compose(f).pieces()),
    unary("`level_set` and `crossings`", lambda f: (f.level_set(0), f.crossings())),
    unary("`lipschitz_constant`", Sawtooth.lipschitz_constant),
    unary("`shallow_network`", sawtooth.shallow_network),
    Case("`l1_distance`, n pieces", (10, 1_000, 10_000), 40, two,
         lambda pair: pair[0].l1_distance(pair[1], 0, 1), binary("", None).baseline),
    Case("`list(pieces())` of an iterate, n pieces", (8, 2**14, 2**17), 8, bits,
         lambda k: list(mirror.iterate(k).pieces()), Baseline("Fraction", textbook_iterate)),
    Case("`num_pieces` of an n-th iterate", (10, 100, 1_000), 100, int,
         lambda k: tents(k).num_pieces(),
         Baseline("listing", lambda k: len(tents(k).pieces()))),
    Case("`classification_error`, n points", PIECES, 10, lambda n: (function(100), labelled(n)),
         lambda x: x[0].classification_error(x[1]),
         Baseline("one sweep on Fraction", interpolated, lambda x: [*corners(x[0]), x[1]])),
    Case("The same on 2^n alternating points", (10, 100, 1_000), 100, int,
         lambda k: zigzag(3).iterate(k).classification_error(alternating_points(2**k)),
         Baseline("each point", lambda k: sum(
             zigzag(3).iterate(k)(Fraction(i, 2**k)) for i in range(2**k)))),
    Case("`best_classifier` with 8 pieces, n points", (10, 1_000, 10_000), 10, labelled,
         lambda sample: sawtooth.best_classifier(sample, 8), floor("sorting", sorted)),
    Case("`boosted_sum`, n stumps", (10, 1_000, 10_000), 10,
         lambda n: [sawtooth.stump(fraction()) for _ in range(n)], sawtooth.boosted_sum,
         Baseline("`sum`", sum)),
    Case("`decision_tree`, n cuts", (10, 1_000, 10_000), 10, lambda n: tree(points(n)),
         sawtooth.decision_tree, floor("`repr` of the tree", repr)),
    Case("`SawtoothNetwork.load`, n weights", (50, 10_000, 100_000), 10, in_a_file,
         SawtoothNetwork.load, floor("numpy", lambda path: [
             array.tolist() for array in np.load(path).values()])),
    Case("`to_sympy` and `from_sympy`, n pieces", (3, 10, 100), 10, function,
         lambda f: Sawtooth.from_sympy(f.to_sympy()),
         Baseline("sympy's intervals", lambda f: f.to_sympy().as_expr_set_pairs(sympy.Reals))),
    Case("`restrict` of a network, n weights", (50, 2_000, 20_000), 32,
         lambda n: layers([round((n / 3) ** 0.5)] * 4 + [1]), lambda x: along_line(*x),
         Baseline("Fraction", lambda x: fraction_breakpoints(*x))),
    Case("`SawtoothNetwork.sawtooth`, width n", (10, 300, 3_000), 10, lambda n: layers([1, n, 1]),
         lambda x: SawtoothNetwork(*x[:2]).sawtooth(),
         Baseline("Fraction", lambda x: fraction_breakpoints(*x))),
    Case("`extremal_network`, n pieces", (27, 10_000, 100_000), 10,
         lambda n: [round(n ** (1 / 3))] * 3,
         lambda widths: sawtooth.extremal_network(widths).sawtooth(),
         floor("`zigzag`", lambda widths: zigzag(widths[0] ** 3))),
    Case("`separation`, k = n", (10, 100, 1_000), 100, int, lambda k: sawtooth.separation(k, 8, 3),
         floor("the deep error", lambda k: mirror.iterate(k).classification_error(
             alternating_points(2**k))),
         lambda k: ["separate", "-k", k, "--width", 8, "--layers", 3]),
    Case("`plot` of an iterate, n pieces", (8, 2**17, 2**20), 8, bits,
         lambda k: drawn(mirror.iterate(k).plot()), EMPTY),
    Case("`plot`, n pieces", PIECES, 10, function, lambda f: drawn(f.plot()), EMPTY),
    Case("`plot_classifier`, n pieces", PIECES, 10, function,
         lambda f: drawn(sawtooth.plot_classifier(f)), EMPTY),
]
# fmt: on

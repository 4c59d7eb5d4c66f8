"""Tensors, sums of powers and exact weights"""

from itertools import count
from math import comb

import numpy as np
import sympy

import algnet
from algnet import Architecture, Network
from benchmarks.wide.case import Baseline, Case, floor
from benchmarks.wide.dimension import DENSE
from benchmarks.wide.drawing import architecture, form, matrix, network


def power_sum(variables, terms, degree):
    return network([variables, terms, 1], degree, digits=1).polynomials()[0]


def cubic(terms):
    return form(round((6 * terms) ** (1 / 3) - 1), 3)


def low_rank(terms):
    return power_sum(variables := round((6 * terms) ** (1 / 3) - 1), variables, 3)


def outer_cubes(rows):
    M = np.array(rows, object)
    return (M[:, :, None, None] * M[:, None, :, None] * M[:, None, None, :]).reshape(len(M), -1)


def shallow(n):
    N = network([n, n, 2], 3, digits=1)
    return N.architecture, N.polynomials()


def deep(terms):
    """The outputs have degree 9."""
    n = next(n for n in count(2) if comb(n + 8, 9) >= terms)
    N = network([n, n, n, 2], 3)
    return N.architecture, N.polynomials()


def decompose(f):
    return ["decompose", "--", f]


TERMS = 10, 100, 1_000
RANK = floor("the catalecticant's rank", lambda f: algnet.catalecticant(f).rank())
LISTING = floor("listing the terms", lambda f: f.terms())

# fmt: off
CASES = [
    Case("`khatri_rao`, n rows", TERMS, 10, lambda n: matrix(n, 5),
         lambda M: algnet.khatri_rao(M, 3), floor("numpy on objects", outer_cubes)),
    Case("`sym_row`, n rows", TERMS, 10, lambda n: algnet.khatri_rao(matrix(n, 5), 3),
         lambda M: algnet.sym_row(M, 5, 3), floor("listing the entries", lambda M: M.tolist())),
    Case("`symmetric_power`, n rows", TERMS, 10, lambda n: matrix(n, 5),
         lambda M: algnet.symmetric_power(M, 3),
         Baseline("`khatri_rao`, `sym_row`",
                  lambda M: algnet.sym_row(algnet.khatri_rao(M, 3), 5, 3))),
    Case("`to_tensor` and `from_tensor`, n terms", TERMS, 10, cubic,
         lambda f: algnet.from_tensor(algnet.to_tensor(f)), LISTING),
    Case("`Network.tensor` of (5, n, 2)", TERMS, 10, lambda n: network([5, n, 2], 3),
         lambda N: N.tensor().to_array(), floor("`coefficients`", Network.coefficients)),
    Case("`catalecticant`, n terms", TERMS, 10, cubic, algnet.catalecticant, LISTING),
    Case("`koszul_flattening`, n terms", TERMS, 50, cubic, algnet.koszul_flattening, LISTING),
    Case("`apolar_ideal`, n terms", TERMS, 100, cubic, lambda f: algnet.apolar_ideal(f, 2), RANK),
    Case("`essential_variables`, n terms", TERMS, 22, cubic, algnet.essential_variables, RANK),
    Case("`waring_decomposition`, binary of degree n", (3, 5, 51), 1_000, lambda n: form(2, n),
         algnet.waring_decomposition, RANK, decompose),
    Case("`waring_decomposition`, low rank, n terms", TERMS, 50, low_rank,
         algnet.waring_decomposition, RANK, decompose),
    Case("`waring_rank` and `border_rank`, low rank, n terms", TERMS, 50, low_rank,
         lambda f: (algnet.waring_rank(f), algnet.border_rank(f)), RANK),
    Case("`rank_bounds`, a cubic of n terms", (10, 20, 200), 1_000, cubic, algnet.rank_bounds,
         RANK),
    Case("`sum_of_powers`, squares, n terms", (6, 15, 150), 1_000,
         lambda n: form(3, 2 * round((n / 2) ** 0.5 - 0.75)), lambda f: algnet.sum_of_powers(f, 2),
         RANK),
    Case("`Decomposition.to_sympy` and `expand`, n terms", TERMS, 22,
         lambda n: algnet.waring_decomposition(low_rank(n)), lambda w: (w.to_sympy(), w.expand()),
         Baseline("sympy", lambda w: sympy.expand(w.to_sympy()))),
    Case("`generic_rank` of squares, n terms", (6, 66, 660), 1_000,
         lambda n: 2 * round((n / 2) ** 0.5 - 0.75), lambda d: algnet.generic_rank(3, d, 2),
         floor(DENSE.name, DENSE.job, lambda d: architecture(d * (d + 3) // 2))),
    Case("`represent` and `approximates`, n terms", TERMS, 50,
         lambda n: shallow(round((6 * n) ** (1 / 3) - 1)),
         lambda x: (Architecture.represent(*x), Architecture.approximates(*x)),
         floor(RANK.name, lambda x: RANK.job(x[1]))),
    Case("`represent`, deep with r = 3, n terms", (10, 55, 715), 100, deep,
         lambda x: Architecture.represent(*x),
         floor("expanding", lambda x: x[0].random_network().polynomials())),
    Case("`Network.from_polynomials` of x^5 + 1, r = n", TERMS, 1_000, int,
         lambda r: Network.from_polynomials("x^5 + 1", r),
         floor("expanding a power", lambda r: algnet.Polynomial("x + 1") ** r)),
    Case("`Network.from_polynomials`, n terms", (4, 20, 200), 100, cubic, Network.from_polynomials,
         LISTING, lambda f: ["decompose", "--network", "--", f]),
]
# fmt: on

import pickle
from fractions import Fraction
from math import comb

import numpy as np
import pytest

from algnet import Architecture, InputError, LimitError, Polynomial
from algnet.waring import from_tensor, khatri_rao, sym_row, symmetric_power, to_tensor

NETWORKS = [
    Architecture([2, 3, 2], r=3).random_network(seed=1),
    Architecture([3, 2, 4, 2], r=2).random_network(seed=2),
    Architecture([2, 2, 3, 1], r=[3, 2]).random_network(seed=3, modulus=101),
    Architecture([2, 2, 2], r=2).generic_network(),
]


@pytest.mark.parametrize("N", NETWORKS)
def test_equation_8(N):
    inputs, degree = N.architecture.widths[0], 1
    full = short = N.weights[0]
    for r, W in zip(N.architecture.design.degrees, N.weights[1:], strict=True):
        full, short = W @ khatri_rao(full, r), W @ symmetric_power(short, r, inputs, degree)
        degree *= r
    assert sym_row(full, inputs, degree) == short == N.coefficients()


@pytest.mark.parametrize("rows", [2, 7])
def test_khatri_rao_is_the_kronecker_power_of_each_row(rows):
    M = np.arange(3 * rows).reshape(rows, 3)
    assert khatri_rao(M, 3).tolist() == [np.kron(np.kron(row, row), row).tolist() for row in M]


def test_the_symmetric_power_reaches_past_the_full_one():
    assert symmetric_power([[1, 1]], 100)[0, 50] == 100891344545564193334812497256
    with pytest.raises(LimitError):
        khatri_rao([[1, 1]], 100)


def test_equation_7():
    N = NETWORKS[0]
    weights, factors = N.tensor()
    T = np.einsum("r,ar,ir,jr,kr->aijk", weights, *factors)
    assert (N.tensor().to_array() == T).all()
    assert (to_tensor(N.polynomials()) == T).all()
    assert from_tensor(T, outputs=True) == from_tensor(N.tensor()) == N.polynomials()
    assert pickle.loads(pickle.dumps(N.tensor())) == N.tensor()


def test_a_tensor_is_symmetrised():
    assert from_tensor(np.array([[0.5, 3], [0, 0]]), "x y") == Polynomial("x^2/2 + 3xy")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: from_tensor([[1, 2, 3], [4, 5, 6]]), "axes of one"),
        (lambda: from_tensor([[1, 2], [3]]), "entry of the tensor"),
        (lambda: from_tensor([1, 2], "x"), "1 are named"),
        (lambda: sym_row([[1, 2, 3]], 2, 2), r"2\^2 entries"),
        (lambda: symmetric_power([[1, 2]], 2, 2, 2), "3 coefficients"),
        (lambda: khatri_rao([[1]], 0), "at least 1"),
        (lambda: NETWORKS[1].tensor(), "one hidden layer"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("entry", [3, -(2**20), 2**21 - 1, 2**31, 2**62, 10**40, Fraction(7, 9)])
@pytest.mark.parametrize(("r", "copies"), [(1, 2), (2, 1), (2, 2), (3, 1), (3, 2), (13, 1)])
def test_powers_on_both_sides_of_a_machine_word(entry, r, copies):
    M = [[entry, -entry], [0, 1], [entry, entry]] * copies
    binomials = [[comb(r, k) * a ** (r - k) * b**k for k in range(r + 1)] for a, b in M]
    assert symmetric_power(M, r).tolist() == binomials
    assert sym_row(khatri_rao(M, r), 2, r).tolist() == binomials
    assert sym_row([[entry] * 4], 2, 2).tolist() == [[entry, 2 * entry, entry]]


@pytest.mark.parametrize("modulus", [None, 5, 2**89 - 1])
def test_the_symmetric_power_expands_each_row(modulus):
    A = Architecture([4, 3, 3], r=5)
    first = A.random_network(seed=1, modulus=modulus).weights[0]
    N = A.network([first, np.eye(3, dtype=int)], modulus=modulus)
    assert symmetric_power(first, 5) == sym_row(khatri_rao(first, 5), 4, 5) == N.coefficients()


def test_algebraic_factors_give_a_rational_tensor():
    f = "x^3 - 3xy^2 + 5z^3"
    T = Architecture([3, 4, 1], r=3).represent(f).tensor()
    whole = np.einsum("r,ar,ir,jr,kr->aijk", *T.to_numpy(complex)[:1], *T.to_numpy(complex)[1])
    assert (T.to_array() == to_tensor([f])).all()
    assert np.allclose(whole, T.to_array().astype(float))


def test_factors_that_are_no_floats():
    for N in (NETWORKS[3], Architecture([2, 2, 1], r=3).represent("x^3 - 3xy^2")):
        with pytest.raises(InputError, match="dtype"):
            N.tensor().to_numpy()

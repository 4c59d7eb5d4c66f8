"""Traced formulas against numpy itself, run on arrays of Python's integers."""

import json
import math
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import algnet
from algnet import Architecture, InputError, InvalidCertificate, LimitError, Network
from algnet.checker.witness import gradients
from algnet.circuits.output_degrees import output_degrees
from algnet.circuits.scaling import free_weights
from algnet.dimension.jacobian import tuned
from algnet.dimension.jacobian.sampling import random_witness
from algnet.support.randomness import Randomness

SAMPLES = Path(__file__).parents[1] / "samples"
SHAPES = {"A": (2, 3), "B": (3, 3), "T": (2, 3, 2), "b": (3,), "s": ()}
FIXED = np.array([[1, 0, Fraction(-2, 3)], [0, 0, 0], [5, 5, 1]])

FORMULAS = {
    "attention": lambda X, A, B, **_: B @ X @ (A @ X).T @ (A @ X),
    "weights on the right": lambda X, B, **_: (X.T @ B) ** 2 @ B,
    "tied and transposed": lambda X, A, **_: A.T @ (A @ X) ** 3,
    "product of weights": lambda X, A, B, b, **_: (A @ B @ B.T) @ X + (b @ b),
    "slices of a weight": lambda X, B, **_: (B[:2] @ X) * (B[2] @ X) + B[:, :2].sum(),
    "columns of a weight": lambda X, B, **_: B[:, 1:] @ X[:2] * (B[:, :1] @ X[2:]),
    "broadcasts": lambda X, b, s, **_: (b[:, None] * X + s) * X[0] - b[1] + X[:, :1] / Fraction(3),
    "constants": lambda X, B, **_: FIXED @ B @ (FIXED @ X) ** 2 + FIXED[:, :2] - 7 * X,
    "mask": lambda X, A, **_: X @ np.triu((A @ X).T @ (A @ X)),
    "batches": lambda X, T, **_: (T @ X.T) @ np.swapaxes(T, 1, 2).mT,
    "einsum of three": lambda X, T, **_: np.einsum("aib,bjc,it,jt->ac", T, T, X, X),
    "einsum with dots": lambda X, T, B, **_: np.einsum("...ij,ij", T, X) * np.einsum("ii", B),
    "diagonals": lambda X, B, b, **_: np.diag(b) @ X * np.diag(B)[:, None] * np.trace(X @ X.T),
    "reshapes": lambda X, T, **_: T.reshape(2, -1) @ X.T.flatten() + T.transpose(2, 0, 1)[..., 1],
    "joins": lambda X, A, b, **_: np.vstack([A @ X, b[:2], np.hstack([X[0, 0], 2])]) ** 2,
    "stacks": lambda X, A, b, **_: np.stack([b, X[:, 0], A[0]], axis=-1) @ np.concatenate([X]),
    "splits": lambda X, A, **_: np.multiply(*np.split(A @ X, 2)),
    "gathers": lambda X, b, **_: np.roll(X, 1) * np.flip(X)[[0, 0, 2]] * np.tile(b, (2, 1)).T,
    "scalars": lambda X, b, s, **_: np.array([X[0, 1] * b[0], s, 3]) @ X[::-1],
    "sums": lambda X, b, **_: X.sum(0, keepdims=True) * np.prod(X, axis=0) * sum(b) + X**0,
    "dots": lambda X, T, b, **_: np.tensordot(T, X) * np.dot(b, T)[0] + np.outer(b, X)[1, :2],
    "running sums": lambda X, b, **_: np.cumsum(X, 0) * np.polyval(b, X) + X.cumsum()[4],
    "the input itself": lambda X, **_: X,
    "no input": lambda X, b, **_: b[[0, 0]],
}


def traced(name):
    return Architecture.from_function(FORMULAS[name], inputs=(3, 2), weights=SHAPES)


def random_array(shape, seed):
    return np.random.default_rng(seed).integers(-9, 10, shape).astype(object)


@pytest.mark.parametrize("name", FORMULAS)
def test_a_network_computes_what_numpy_does(name):
    weights = {key: random_array(shape, i) for i, (key, shape) in enumerate(SHAPES.items())}
    X = random_array((3, 2), 9)
    expected = list(np.ravel(FORMULAS[name](X, **weights)))
    N = traced(name).network(weights)
    assert N(X) == N(list(X.flat)) == expected
    assert [p(list(X.flat)) for p in N.polynomials()] == expected
    assert N.architecture.network(N.named_weights()) == N


@pytest.mark.parametrize("name", FORMULAS)
def test_the_kernels_and_the_symmetries_agree_with_the_plain_gradients(name):
    A, prime = traced(name), 2**42 - 11
    circuit = A.design.circuit()._replace(redundant=(), spare=())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuned, "_prefers_directions", lambda *_: False)
        matrix = tuned.sampled_jacobian(circuit, 9, prime, Randomness(5))[:, :9]
    plain = gradients(circuit, random_witness(circuit, 9, prime, Randomness(5)))
    assert np.array_equal(matrix.astype(np.int64) % prime, plain)
    assert A.dimension() == A.random_network(seed=1).jacobian().rank()


@pytest.mark.parametrize("name", FORMULAS)
def test_every_term_has_a_degree_that_the_design_allows(name):
    A = traced(name)
    outputs = zip(
        A.random_network(seed=1).polynomials(), output_degrees(A.design.circuit()), strict=True
    )
    for polynomial, degrees in outputs:
        for monomial in polynomial.flint.monoms():
            assert sum(monomial) in range(degrees.low, degrees.high + 1, degrees.step or 1)


@pytest.mark.parametrize("name", FORMULAS)
def test_it_comes_back_from_json_pickle_its_repr_and_its_graph(name):
    A = traced(name)
    assert Architecture.from_json(json.loads(json.dumps(A.to_json()))) == A
    assert pickle.loads(pickle.dumps(A)) == A
    N = A.random_network(seed=1)
    assert Network.from_json(N.to_json()) == N
    again = eval(repr(A), {"Architecture": Architecture, "np": np, "Fraction": Fraction})
    assert again.network(N.named_weights()).polynomials() == N.polynomials()
    assert Architecture.from_graph(A.to_graph()).dimension() == A.dimension()


def test_attention_is_its_formula():
    A = Architecture.from_function(
        lambda X, Q, K, V: V @ X @ (K @ X).T @ (Q @ X),
        inputs=(4, 3),
        weights={"Q": (2, 4), "K": (2, 4), "V": (4, 4)},
    )
    assert Architecture.attention(width=4, tokens=3, key_size=2) == A
    assert str(A) == "attention of width 4, key size 2, 3 tokens, 1 layer, 1 head"


def test_heads_and_residuals():
    A = Architecture.attention(3, 2, key_size=3, layers=2, heads=2, residual=True)
    N = A.random_network(seed=1, bound=5)
    W = {name: np.array(matrix.tolist(), object) for name, matrix in N.named_weights().items()}
    Y = X = random_array((3, 2), 0)
    for own in (("1_1", "1_2"), ("2_1", "2_2")):
        Y = Y + sum(W["V" + h] @ Y @ (W["K" + h] @ Y).T @ W["Q" + h] @ Y for h in own)
    assert N(X) == list(Y.flat)
    assert eval(repr(Architecture.from_json(A.to_json()))) == A


U, W, V = (4, 3), (2, 4), (2,)


@pytest.mark.parametrize(
    ("function", "weights", "dense"),
    [
        (lambda x, U, W: W @ (U @ x) ** 3, {"W": W, "U": U}, ([3, 4, 2], 3)),
        (lambda x, U, W: np.square(x @ U) @ W, {"U": U[::-1], "W": W[::-1]}, ([3, 4, 2], 2)),
        (lambda x, U, W: (h := U @ x) * h @ W.T, {"U": U, "W": W}, ([3, 4, 2], 2)),
        (
            lambda x, U, W, v: v @ (W @ U.dot(x)) ** 2,
            {"U": U, "W": W, "v": V},
            ([3, 4, 2, 1], [1, 2]),
        ),
        (
            lambda x, U, b, W, c: c + W @ (U @ x[:, None] + b) ** 2,
            {"b": (4, 1), "c": (2, 1), "U": U, "W": W},
            ([3, 4, 2], 2, True),
        ),
    ],
)
def test_a_traced_dense_network_is_the_dense_one(function, weights, dense):
    A = Architecture.from_function(function, 3, weights)
    assert Architecture(*dense) == A
    assert A.report(seed=1) == Architecture(*dense).report(seed=1)
    given = {key: random_array(shape, i) for i, (key, shape) in enumerate(weights.items())}
    x = random_array(3, 9)
    N = pickle.loads(pickle.dumps(A.network(given)))
    assert N(x) == list(np.ravel(function(x, **given)))
    assert A.network(N.named_weights()) == N
    assert Architecture.from_json(A.origin.to_json()).network(given)(x) == N(x)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, U, W: W @ (U @ x) ** 2 + x,
        lambda x, U, W: U @ (U @ x) ** 2,
        lambda x, U, W: (W @ (U @ x) ** 2) ** 2,
        lambda x, U, W: W @ (U @ x**2),
        lambda x, U, W: W @ (U @ x)[[0, 0, 1]] ** 2,
        lambda x, U, W: (W @ (U @ x) ** 2)[:2],
        lambda x, U, W: W * (U @ x) ** 2,
        lambda x, U, W: np.einsum("ij,k->i", W, U @ x),
        lambda x, U, W: W @ (U @ x + U[0]) ** 2,
    ],
)
def test_near_misses_are_not_taken_for_dense_networks(function):
    A = Architecture.from_function(function, 3, {"U": (3, 3), "W": (3, 3)})
    assert "traced" in A.to_json()


def assigned(x):
    x[0] = 1


def accumulated(x):
    total = np.zeros(3)
    total += x


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (np.tanh, "tanh"),
        (lambda x: np.maximum(x, 0), "maximum"),
        (lambda x: x.max(), "max"),
        (lambda x: np.linalg.norm(x), "linalg.norm"),
        (lambda x: np.where(x > 0, x, 0), "comparison"),
        (lambda x: math.exp(x[0]), "conversion to a number"),
        (lambda x: x if x[0] else -x, "condition"),
        (abs, "abs"),
        (lambda x: 1 / x, "division"),
        (lambda x: x / x.sum(), "division"),
        (lambda x: x / 0, "by zero"),
        (lambda x: x**0.5, "power 0.5"),
        (lambda x: x**-1, "power -1"),
        (lambda x: 2**x, "exponent"),
        (lambda x: x * 0.1, "rounded float"),
        (lambda x: x / np.sqrt(2), "rounded float"),
        (lambda x: x * 1j, "rational"),
        (assigned, "assignment"),
        (accumulated, "assignment"),
        (lambda x: x @ x[:2], r"\(3,\) and \(2,\)"),
        (lambda x: x + x[:2], r"\(3,\) and \(2,\)"),
        (lambda x: x * x[:2], r"\(3,\) and \(2,\)"),
        (lambda x: x[:0], "empty"),
        (lambda x: None, "returns nothing"),
        (lambda x, W: x, "each weight by name"),
    ],
)
def test_an_error_names_what_cannot_be_traced(function, message):
    with pytest.raises(InputError, match=message):
        Architecture.from_function(function, 3, {})


def test_rationals_of_other_libraries_stay_exact():
    import sympy

    class LikeSage(Fraction):
        """numpy reads such a number as a float."""

        def __array__(self, *_, **__):
            return np.array(float(self))

    for third in (sympy.Rational(1, 3), LikeSage(1, 3)):
        A = Architecture.from_function(lambda x, third=third: third * x * [third], 1, {})
        assert A.network({})(9) == [1]


def test_endless_and_huge_formulas_are_refused():
    def endless(x):
        while True:
            x = x + 1

    with algnet.limits(terms=500), pytest.raises(LimitError):
        Architecture.from_function(endless, 1, {})
    for huge in (lambda x: np.outer(x, x), lambda x: np.tile(x, 10**9)):
        with pytest.raises(LimitError):
            Architecture.from_function(huge, 10**5, {})


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"Q": [[1, 2]], "K": [[1, 2]]}, "'V' is missing"),
        ({"Q": [[1, 2]], "K": [[1, 2]], "V": np.eye(2), "O": 1}, "no trainable weight 'O'"),
        ({"Q": [[1], [2]], "K": [[1, 2]], "V": np.eye(2)}, r"Q must have the shape \(1, 2\)"),
        ({"Q": [[1, 2]], "K": [[1, 2]], "V": [[1, 2], [3]]}, "V must have the shape"),
    ],
)
def test_weights_by_name_are_checked(weights, message):
    with pytest.raises(InputError, match=message):
        Architecture.attention(2, 2, 1).network(weights)


@pytest.mark.parametrize(
    "change",
    [
        {"operands": [99, 0]},
        {"operands": [1]},
        {"operands": []},
        {"subscripts": "ab,bc->ad"},
        {"subscripts": "ab,bc->aa"},
        {"subscripts": "ab,cb->ac"},
        {"subscripts": "__import__('os')"},
        {"subscripts": 3},
        {"step": "eval"},
        {"extra": 1},
    ],
)
def test_a_damaged_step_is_refused(change):
    document = Architecture.attention(4, 3, 2).to_json()
    document["traced"]["steps"][0].update(change)
    with pytest.raises(InputError):
        Architecture.from_json(document)


def test_a_certificate_is_checked():
    A = Architecture.attention(3, 2, key_size=1)
    document = A.certificate().to_json()
    assert "13" in str(algnet.verify(document))
    document["claim"]["dimension"] = 12
    with pytest.raises(InvalidCertificate):
        algnet.verify(document)


@pytest.mark.parametrize(("heads", "residual"), [(1, False), (2, True)])
def test_many_tokens_are_ranked_on_a_few(heads, residual):
    A = Architecture.attention(4, 7, 2, layers=2, heads=heads, residual=residual)
    assert A.design.probe().widths == (16, 16)
    whole = A.design.circuit()._replace(redundant=(), spare=())
    assert A.dimension() == tuned.sampled_rank(whole, whole.parameters, 2**42 - 11, Randomness(1))
    assert A.num_symmetries() == len(free_weights(whole))
    algnet.verify(Architecture.attention(4, 7, 2, layers=2).certificate())


def test_a_sweep_and_its_store(tmp_path):
    family = [Architecture.attention(4, 3, key_size, layers=3) for key_size in (1, 2, 3, 4)]
    for _ in range(2):
        table = algnet.sweep(family, jobs=1, store=tmp_path / "store.sqlite")
        assert [report.dimension for report in table] == [34, 49, 58, 61]


def every_step(x, W, b):
    return (W @ x + b) ** 2 / 2 + np.concatenate([x[1:], x[0].reshape(1)])


def test_the_stored_sample_opens():
    N = Network.load(SAMPLES / "network-v1-traced.json")
    assert N.architecture == Architecture.from_function(every_step, 2, {"W": (1, 2), "b": 1})
    assert N.polynomials() == [algnet.Polynomial(f"(x1 + 2x2 + 3)^2/2 + {x}") for x in ("x2", "x1")]

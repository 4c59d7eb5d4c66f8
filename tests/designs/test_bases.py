"""The bound from changes of basis, against ranks that leave no weight out."""

import random
from contextlib import suppress

import numpy as np
import pytest

from algnet import Architecture
from algnet.checker.witness import gradients
from algnet.circuits.pruning import pruned
from algnet.dimension.jacobian import tuned
from algnet.dimension.jacobian.sampling import random_witness
from algnet.linalg.modular.plain import rank_modulo
from algnet.support.randomness import Randomness

OPERATIONS = [
    *[lambda a, b: a @ b] * 8,
    *[lambda a, b: a.T @ b, lambda a, b: a @ b.T, lambda a, b: a + b] * 3,
    lambda a, b: a * b,
    lambda a, b: a**2,
    lambda a, b: a.T,
    lambda a, b: a[:2],
    lambda a, b: a[:, [1, 0, 0]],
    lambda a, b: np.triu(a),
    lambda a, b: a + b[:1],
    lambda a, b: a * np.trace(b),
    lambda a, b: a.sum(0, keepdims=True),
    lambda a, b: a.reshape(a.shape[::-1]),
    lambda a, b: a[None][0] * -2,
    lambda a, b: np.concatenate([a, b]),
    lambda a, b: np.einsum("ij,ik,il->jkl", a, b, a)[0],
]


def random_formula(seed):
    """A function whose every step uses the step before, its input, and its weights."""
    draw = random.Random(seed)
    shapes = [(draw.choice([2, 3, 3]), draw.choice([1, 2, 3, 3, 3])) for _ in range(7)]
    arrays, steps, length = [np.ones(shape) for shape in shapes], [], draw.randint(3, 7)
    while len(steps) < length:
        fresh = min(len(steps) + 1, 6)  # wires run between weights that are used once
        other = fresh if draw.random() < 0.7 else draw.randrange(len(arrays))
        operands = [len(arrays) - 1 if steps else 0, other]
        operation, (i, j) = draw.choice(OPERATIONS), draw.sample(operands, 2)
        with suppress(ValueError, IndexError):
            arrays.append(operation(arrays[i], arrays[j]))
            steps.append((operation, i, j))

    def function(X, **weights):
        values = [X, *weights.values()]
        for operation, i, j in steps:
            values.append(operation(values[i], values[j]))
        return values[-1]

    return function, shapes[0], dict(zip("ABCDEF", shapes[1:], strict=True))


def check(seed):
    function, inputs, shapes = random_formula(seed)
    A = Architecture.from_function(function, inputs, shapes)
    circuit = A.design.circuit()
    whole = circuit._replace(redundant=(), spare=())
    ranks = [
        tuned.sampled_rank(each, circuit.parameters + 2, 2**42 - 11, Randomness(1))
        if len(each.needless_columns()) < each.parameters
        else 0
        for each in (whole, circuit)
    ]
    assert ranks[0] == ranks[1] <= circuit.parameters - len(circuit.spare)
    entries = np.random.default_rng(seed).integers
    X, *arrays = (entries(-9, 10, shape).astype(object) for shape in (inputs, *shapes.values()))
    weights = dict(zip(shapes, arrays, strict=True))
    assert A.network(weights)(X) == list(function(X, **weights).flat)
    return len(circuit.spare) > len(circuit.redundant)


def test_random_formulas_have_as_many_scalings_as_a_rank_allows():
    """The exponents e of a scaling are the solutions of Σ e(w)·w·∂p/∂w = 0."""
    prime, changed = 2**61 - 1, 0
    for seed in range(150):
        design = Architecture.from_function(*random_formula(seed)).design
        circuit, randomness, equations = design.circuit(), Randomness(seed), []
        for _ in range(circuit.parameters):
            witness = random_witness(circuit, 1, prime, randomness)
            rows = gradients(circuit, witness)
            equations.append([w * row[0] for w, row in zip(witness.weights, rows, strict=True)])
        assert gradients(pruned(circuit), witness) == rows
        assert design.num_symmetries() == circuit.parameters - rank_modulo(equations, prime), seed
        changed += pruned(circuit) != circuit
    assert changed > 30


def test_random_formulas_keep_their_rank_without_the_spare_weights():
    assert sum(map(check, range(150))) > 15


@pytest.mark.parametrize("layers", [1, 2, 3])
@pytest.mark.parametrize(
    ("width", "tokens"), [(2, 2), (3, 2), (4, 3), (5, 2), (6, 2), (7, 2), (8, 3)]
)
def test_the_attention_formula_of_henry_marchetti_and_kohn_is_proved(width, tokens, layers):
    for a in range(1, width + 1):
        A = Architecture.attention(width, tokens, key_size=a, layers=layers)
        assert A.dimension(proof=True) == layers * a * (2 * width - a) + width**2 - layers


def test_a_tensor_train_loses_a_general_linear_group_at_each_bond():
    A = Architecture.from_function(
        lambda X, F, G, H: np.einsum("ia,ajb,bk,i,j,k", F, G, H, *X),
        inputs=(3, 4),
        weights={"F": (4, 2), "G": (2, 4, 3), "H": (3, 4)},
    )
    assert len(A.design.circuit().spare) == 2**2 + 3**2
    assert A.dimension(proof=True) == 8 + 24 + 12 - 2**2 - 3**2

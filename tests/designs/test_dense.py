from itertools import product

import pytest

from algnet.checker.witness import gradients
from algnet.designs.dense import Dense
from algnet.dimension.jacobian.sampling import random_witness
from algnet.linalg.modular.plain import rank_modulo
from algnet.support.randomness import Randomness

PRIME = 2**61 - 1


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("first_degrees", [(), (1,), (2,), (3,), (2, 2)])
def test_a_sum_of_squares_keeps_its_rank_without_the_spare_weights(first_degrees, bias):
    """The layer of squares is narrower or wider than the one before, which may be dependent."""
    for widths in product([1, 2, 3, 5], repeat=len(first_degrees) + 2):
        circuit = Dense((*widths, 1), (*first_degrees, 2), bias).circuit()
        witness = random_witness(circuit, circuit.parameters, PRIME, Randomness(1))
        rows = gradients(circuit, witness)
        kept = [row for weight, row in enumerate(rows) if weight not in circuit.spare]
        assert rank_modulo(kept, PRIME) == rank_modulo(rows, PRIME), widths


@pytest.mark.parametrize(("inputs", "squares", "dimension"), [(4, 2, 7), (4, 4, 10), (3, 5, 6)])
def test_the_weights_left_are_as_many_as_the_dimension_of_quadrics(inputs, squares, dimension):
    circuit = Dense((inputs, squares, 1), (2,)).circuit()
    assert circuit.parameters - len(circuit.spare) == dimension

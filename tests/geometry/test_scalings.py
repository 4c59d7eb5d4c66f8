from math import inf

import numpy as np
import pytest

from algnet import Architecture, Undecided


@pytest.mark.parametrize(
    ("formula", "weights", "scalings"),
    [
        (lambda x, W: (W @ x)[:1], {"W": (2, 2)}, 2),
        (lambda x, U, W: W @ ((U @ x) ** 3)[:1], {"U": (2, 2), "W": (1, 1)}, 3),
        (lambda x, U, W: W @ ((U @ x) ** 3)[:2], {"U": (3, 2), "W": (1, 2)}, 4),
        (lambda x, U, W: W @ np.stack([(U @ x) ** 3, 0 * x[0]]), {"U": 2, "W": 2}, 2),
    ],
)
def test_weights_without_effect_count_as_scalings(formula, weights, scalings):
    """Each can be scaled at will, like each cube that is used. The rest is identifiable."""
    A = Architecture.from_function(formula, 2, weights)
    assert (A.num_symmetries(), A.defect()) == (scalings, 0)
    assert A.is_identifiable() and A.num_solutions(seed=1) == 1


def test_terms_that_cancel_do_not_make_the_solutions_infinite():
    A = Architecture.from_function(lambda x, U, W: U @ x + W @ x - W @ x, 2, {"U": 2, "W": 2})
    for question in (A.is_identifiable, A.num_solutions, lambda: A.solutions("x1 + x2")):
        with pytest.raises(Undecided, match="scalings that were not found"):
            question()


def test_a_change_of_basis_in_a_formula_still_does():
    shapes = {"F": (3, 2), "G": (2, 3)}
    A = Architecture.from_function(lambda x, F, G: x @ F @ G @ x**2, 3, shapes)
    assert not A.is_identifiable() and A.num_solutions() == inf

from itertools import pairwise

import numpy as np
import pytest

from algnet import Architecture
from algnet.circuits.tape import Tape
from algnet.numerical.lane_programs import evaluate
from algnet.numerical.least_squares import least_squares
from algnet.numerical.precise_tracker import track_precisely
from algnet.numerical.recording import programs
from algnet.numerical.starts import gaussian, on_sphere, on_torus, whitened_weights
from algnet.numerical.systems import (
    Interpolation,
    sample_parameters,
    sampled_gradients,
    sampled_values,
)
from algnet.numerical.tracking import Tracker

ARCHITECTURES = [
    Architecture([2, 2, 2, 2], r=2),
    Architecture([3, 2, 1], r=3, bias=True),
    Architecture([2, 2, 2, 1], residuals=[(0, 2)], activation="z^2 + z/3"),
]


class Roots:
    """z^3 = q."""

    rank = 1

    def residuals(self, unknowns, parameters):
        return np.array([unknowns[0] ** 3 - parameters[0]])

    def linearise(self, unknowns, parameters):
        jacobian = np.array([[3 * unknowns[0] ** 2]])
        return self.residuals(unknowns, parameters), jacobian


class NearlyParallel:
    """x + y² = q and x + y² + ε·y = q·(1 + ε), so y = q. Doubles cannot tell the two apart."""

    rank = 2

    def residuals(self, unknowns, parameters):
        (x, y), (q,) = unknowns, parameters
        return np.array([x + y * y - q, x + y * y - q + (y - q) * 2.0**-60])

    def linearise(self, unknowns, parameters):
        y = unknowns[1]
        jacobian = np.array([[y**0, 2 * y], [y**0, 2 * y + 2.0**-60]])
        return self.residuals(unknowns, parameters), jacobian


def test_a_system_with_dependent_equations_is_refused():
    system = NearlyParallel()
    system.rank = 1
    with pytest.raises(ValueError, match="as many equations as its rank"):
        Tracker(system, 2, 1)


def test_a_loop_around_zero_turns_each_cube_root_into_the_next():
    roots = np.exp(2j * np.pi * np.arange(21) / 3)[:, None]  # more paths than lanes
    tracker, points = Tracker(Roots(), 1, 1), roots
    corners = np.array([[1], [1j], [-2], [-1j], [1]])
    for origin, destination in pairwise(corners):
        points, arrived = tracker.track(points, origin, destination)
        assert arrived.all()
    assert np.allclose(points, np.roll(roots, -1), atol=1e-13, rtol=0)


def test_a_bent_path_passes_zero_on_the_side_of_its_bend():
    ends = Tracker(Roots(), 1, 1).track(
        np.ones((2, 1)), np.ones(1), -np.ones(1), bends=np.array([[4j], [-4j]])
    )
    assert np.allclose(ends.points[:, 0], np.exp(np.array([1j, -1j]) * np.pi / 3))
    start, end = np.ones(1), -np.ones(1)
    precise, time = track_precisely(Roots(), start, start, end, 128, 100, np.array([-4j]))
    assert time == 1 and abs(complex(precise[0]) - ends.points[1, 0]) < 1e-3


def test_accurate_evaluation_survives_the_cancellation_of_fourteen_digits():
    tape = Tape()
    (z,) = tape.inputs(1)
    (program,) = programs(tape, [z.slot], [(z**4 - 4 * z**3 + 6 * z**2 - 4 * z + 1).slot])
    near_one = 1 + 3e-4 * gaussian(np.random.default_rng(0), 11, 1)
    assert np.allclose(evaluate(program, near_one), (near_one - 1) ** 4, rtol=1e-12, atol=0)


def test_a_path_into_a_multiple_root_does_not_arrive():
    assert not Tracker(Roots(), 1, 1).track(np.ones((1, 1)), np.ones(1), np.zeros(1)).arrived[0]


def test_a_path_that_doubles_cannot_follow_moves_to_higher_precision():
    tracker = Tracker(NearlyParallel(), 2, 1)
    path = np.array([[0.0, 1.0]]), np.array([1.0]), np.array([3 + 1j])
    assert not tracker.track(*path).arrived[0]
    points, arrived = tracker.track(*path, rescues=5)
    assert arrived[0]
    assert np.allclose(points[0], [3 + 1j - (3 + 1j) ** 2, 3 + 1j])


@pytest.mark.parametrize("architecture", ARCHITECTURES, ids=str)
def test_the_compiled_tracker_reaches_the_function_that_its_plain_twin_does(architecture):
    generator = np.random.default_rng(1)
    circuit, size = architecture.design.circuit(), architecture.dimension()
    points = on_sphere(generator, circuit.inputs, size + 2)
    covectors = on_sphere(generator, len(circuit.outputs), size + 2)
    start = whitened_weights(circuit, points, generator)
    samples = points[:, :size], covectors[:, :size]
    values = sampled_values(circuit, start, *samples)
    origin = sample_parameters(*samples, values)
    destination = sample_parameters(*samples, values + 0.1 * gaussian(generator, size))
    system = Interpolation(circuit, size)
    ends = Tracker(system, len(start), len(origin)).track(start[None], origin, destination)
    precise, time = track_precisely(system, start, origin, destination, 128, 100)
    assert ends.arrived[0] and time == 1
    assert abs(system.residuals(ends.points[0], destination)).max() < 1e-11
    compiled = sampled_values(circuit, ends.points[0], points, covectors)
    plain = sampled_values(circuit, precise.astype(complex), points, covectors)
    assert np.allclose(compiled, plain, atol=1e-3)


@pytest.mark.parametrize("architecture", ARCHITECTURES, ids=str)
def test_gradients_are_difference_quotients(architecture):
    generator = np.random.default_rng(2)
    circuit = architecture.design.circuit()
    samples = on_sphere(generator, circuit.inputs, 3), on_sphere(generator, len(circuit.outputs), 3)
    weights, direction = gaussian(generator, 2, circuit.parameters)
    ahead, behind = (
        sampled_values(circuit, weights + h * direction, *samples) for h in (1e-6, -1e-6)
    )
    assert np.allclose(
        sampled_gradients(circuit, weights, *samples)[1] @ direction, (ahead - behind) / 2e-6
    )


def test_whitened_weights_keep_a_deep_network_within_reach_of_doubles():
    generator = np.random.default_rng(3)
    circuit = Architecture([2, 3, 3, 4, 4, 2, 1]).design.circuit()
    points = on_torus(generator, 2, 200)
    weights = whitened_weights(circuit, points, generator)
    _, jacobian = sampled_gradients(circuit, weights, points, np.ones((1, 200)))
    singular = np.linalg.svd(jacobian, compute_uv=False)
    assert singular[32] > 1e-8 * singular[0]  # the network fills the 33 dimensions


@pytest.mark.parametrize("start", [np.array([-1.2, 1.0]), np.array([-1.2 + 1j, 1.0])])
def test_least_squares_follows_rosenbrocks_valley_to_its_minimum(start):
    def residuals(z):
        return np.array([10 * (z[1] - z[0] ** 2), 1 - z[0]])

    fit = least_squares(residuals, lambda z: np.array([[-20 * z[0], 10], [-1, 0]]), start, 1e-12)
    assert fit.residual <= 1e-12
    assert np.allclose(fit.point, 1) and fit.point.dtype == start.dtype


def test_least_squares_stops_at_the_best_fit_where_there_is_no_solution():
    matrix, right = np.array([[1.0], [1.0]]), np.array([0.0, 2.0])
    fit = least_squares(lambda z: matrix @ z - right, lambda z: matrix, np.array([5.0]), 0)
    assert fit.point == pytest.approx([1]) and fit.residual == pytest.approx(2**0.5)

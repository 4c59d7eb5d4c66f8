"""The families of systems whose solutions are counted: slices of a variety, and critical points."""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import partial

import numpy as np
from numpy.typing import NDArray

from algnet.checker.counts.loss import Metric, SquaredLoss
from algnet.circuits.circuit import Circuit
from algnet.circuits.output_degrees import output_degrees
from algnet.circuits.tape import Tape
from algnet.numerical.balls import best_samples
from algnet.numerical.lane_programs import evaluate, evaluate_in_parts
from algnet.numerical.lane_tracker import low_parts
from algnet.numerical.recording import programs
from algnet.numerical.starts import gaussian, on_sphere, on_torus, whitened_weights
from algnet.numerical.systems import (
    Interpolation,
    System,
    TapedSystem,
    sample_parameters,
    sampled_gradients,
    sampled_values,
)
from algnet.numerical.tracking import Tracker

PROBES = 3
"""The number of further samples at which solutions are told apart."""

# At a true critical point these two ratios are far from their bounds, and so at a false one.
_LEAST_SINGULAR_VALUE, _MOST_GRADIENT = 1e-9, 1e-8


class Problem(ABC):
    """Equations in the weights of a circuit, with parameters of which the ``targets`` are linear.

    Two solutions are the same if their functions are. With ``networks``, they must also be the same
    up to rescaling and permuting the weights.
    """

    targets: slice
    reach = 1.0
    """How far the other parameters move on the first loops, as a fraction of their size."""
    has_linear_trace: bool
    """Whether the sum of the functions of all solutions is an affine function of the targets."""

    def __init__(
        self,
        circuit: Circuit,
        system: System,
        parameters: int,
        generator: np.random.Generator,
        networks: bool = False,
    ) -> None:
        self.circuit, self.networks = circuit, networks
        self.tracker = Tracker(system, circuit.parameters, parameters)
        self._probes = np.vstack(_random_samples(circuit, generator, PROBES))
        tape = Tape()
        weights = np.array(tape.inputs(circuit.parameters))
        probes = np.array(tape.inputs(self._probes.size)).reshape(self._probes.shape)
        points, covectors = probes[: circuit.inputs], probes[circuit.inputs :]
        if networks:
            values, gradients = sampled_gradients(circuit, weights, points, covectors)
            shares = gradients * weights
            keys = [*values, *(shares**2).sum(axis=1), *(shares**3).sum(axis=1)]
        else:
            keys = list(sampled_values(circuit, weights, points, covectors))
        inputs = [value.slot for value in (*weights, *probes.flat)]
        (self._keys,) = programs(tape, inputs, list(map(tape.slot_of, keys)))

    def probes(self, parameters: NDArray) -> NDArray[np.complex128]:
        """A column for each further sample, with its point and then its covector."""
        return self._probes

    def keys(self, solutions: NDArray, parameters: NDArray, probes: NDArray) -> NDArray:
        """Two tables, whose sum has for each solution a row of about 30 digits that identifies it.

        A row starts with the values at the probes. For networks it goes on with power sums of each
        weight times the derivative by it, products which a symmetry can only permute.
        """
        low = low_parts(self.tracker.recorded, solutions, parameters)
        return evaluate_in_parts(self._keys, _each_with(solutions, probes.ravel()), low)

    @abstractmethod
    def random_parameters(self, generator: np.random.Generator) -> NDArray[np.complex128]:
        """Random parameters of the usual size, and of mean zero."""

    def first_parameters(self, generator: np.random.Generator) -> NDArray[np.complex128]:
        """Where a search starts."""
        return self.random_parameters(generator)

    @abstractmethod
    def solved_by(self, weights: NDArray, parameters: NDArray) -> NDArray[np.complex128]:
        """The parameters, with their targets changed so that the weights are a solution."""

    def are_genuine(self, solutions: NDArray, parameters: NDArray) -> NDArray[np.bool_]:
        """Which ends of paths are solutions of the kind that is counted."""
        return np.ones(len(solutions), bool)

    def random_weights(self, generator: np.random.Generator) -> NDArray[np.complex128]:
        points = on_sphere(generator, self.circuit.inputs, 2 * self.circuit.parameters + 8)
        return whitened_weights(self.circuit, points, generator)


class Slices(Problem):
    """The functions of a variety of that dimension which take given values at as many samples."""

    has_linear_trace = True
    # Moving the values alone is five times as quick as moving the samples too, but seldom reaches
    # a solution that lies far out.
    reach = 0.3

    def __init__(
        self,
        circuit: Circuit,
        dimension: int,
        generator: np.random.Generator,
        networks: bool = False,
    ) -> None:
        self.system = Interpolation(circuit, dimension)
        self.targets = slice(-dimension, None)
        self._degree = max(own.high for own in output_degrees(circuit) if own)
        parameters = dimension * (circuit.inputs + len(circuit.outputs) + 1)
        super().__init__(circuit, self.system, parameters, generator, networks)

    def probes(self, parameters: NDArray) -> NDArray[np.complex128]:
        """They lie beside samples, where all solutions have values of a like size.

        Elsewhere, in high degrees, they differ by more than the trace test has digits.
        """
        samples = np.vstack(self.system.samples(parameters)[:2])
        return samples[:, np.arange(PROBES) % self.system.rank] + self._probes / (self._degree + 1)

    def random_parameters(self, generator: np.random.Generator) -> NDArray[np.complex128]:
        samples = _random_samples(self.circuit, generator, self.system.rank)
        return sample_parameters(*samples, on_torus(generator, self.system.rank))

    def solved_by(self, weights: NDArray, parameters: NDArray) -> NDArray[np.complex128]:
        points, covectors, _ = self.system.samples(parameters)
        values = sampled_values(self.circuit, weights, points, covectors)
        return sample_parameters(points, covectors, values)


class Preimages(Slices):
    """The networks that compute one function, for a circuit that fills a space of that dimension.

    The samples are then coordinates of the space, so they are chosen well once and never move.
    """

    has_linear_trace = False
    reach = 0.0

    def __init__(self, circuit: Circuit, dimension: int, generator: np.random.Generator) -> None:
        super().__init__(circuit, dimension, generator, networks=True)

    def first_parameters(self, generator: np.random.Generator) -> NDArray[np.complex128]:
        size = self.system.rank
        points, covectors = _random_samples(self.circuit, generator, 8 * size)
        _, rows = sampled_gradients(self.circuit, self.random_weights(generator), points, covectors)
        chosen = best_samples(rows, size)
        return sample_parameters(points[:, chosen], covectors[:, chosen], on_torus(generator, size))


class CriticalPoints(Problem):
    """The critical points of a :class:`SquaredLoss` on a variety of that dimension.

    Only those count where the weights are regular, so that their Jacobian has that rank.
    """

    def __init__(
        self, circuit: Circuit, dimension: int, generator: np.random.Generator, metric: Metric
    ) -> None:
        self.loss = loss = SquaredLoss(circuit, metric)
        self.targets, self.has_linear_trace = loss.targets, metric == "generic"
        self.metric = metric
        self._units = np.sqrt(np.array(loss.frobenius, float))
        table = [[*row, slope] for row, slope in zip(loss.hessian, loss.gradient, strict=True)]
        self.system = TapedSystem(loss.tape, loss.weights + loss.parameters, table, dimension)
        super().__init__(
            circuit, random_combinations(self.system, generator), len(loss.parameters), generator
        )
        outputs = loss.gradient + [slot for row in loss.tangents for slot in row]
        (self._first_order,) = programs(loss.tape, self.system.inputs, outputs)

    def random_parameters(self, generator: np.random.Generator) -> NDArray[np.complex128]:
        targets = self._units * on_torus(generator, len(self._units))
        if self.metric == "frobenius":
            return targets
        if self.metric == "generic":
            return np.concatenate([self._units**2 * on_torus(generator, len(targets)), targets])
        # The moments of as many data as there are moments, with random weights, are generic.
        moments = np.array(self.loss.moments)
        points = on_sphere(generator, self.circuit.inputs, 2 * len(moments))
        monomials = np.array([np.prod(points ** own[:, None], axis=0) for own in moments])
        sums = monomials @ gaussian(generator, points.shape[1])
        return np.concatenate([sums / np.linalg.norm(monomials, axis=1).max(), targets])

    def solved_by(self, weights: NDArray, parameters: NDArray) -> NDArray[np.complex128]:
        (gradient,), (tangents,) = self._gradients_and_tangents(weights[None], parameters)
        left, singular, right = np.linalg.svd(tangents.T, full_matrices=False)
        rank = self.system.rank
        change = right[:rank].conj().T @ (left[:, :rank].conj().T @ gradient / singular[:rank])
        solved = parameters.copy()
        solved[self.targets] += self._units * change
        return solved

    def are_genuine(self, solutions: NDArray, parameters: NDArray) -> NDArray[np.bool_]:
        """A path may jump to a critical point of a subnetwork, or solve only some equations."""
        gradients, tangents = self._gradients_and_tangents(solutions, parameters)
        singular = np.linalg.svd(tangents, compute_uv=False)
        largest, least = singular[:, 0], singular[:, self.system.rank - 1]
        target = np.linalg.norm(parameters[self.targets] / self._units)
        usual = largest * (target + largest * np.linalg.norm(solutions, axis=1))
        is_critical = np.linalg.norm(gradients, axis=1) < _MOST_GRADIENT * usual
        return is_critical & (least > _LEAST_SINGULAR_VALUE * largest)

    def _gradients_and_tangents(
        self, solutions: NDArray, parameters: NDArray
    ) -> tuple[NDArray, NDArray]:
        """The gradient of the loss, and the Jacobian of the coefficients in Frobenius units."""
        count, size = solutions.shape
        outputs = evaluate(self._first_order, _each_with(solutions, parameters))
        tangents = outputs[:, size:].reshape(count, len(self._units), size)
        return outputs[:, :size], tangents * self._units[:, None]


def random_combinations(system: TapedSystem, generator: np.random.Generator) -> TapedSystem:
    """As many equations as the rank: the first ones, plus random multiples of the others.

    The symmetries make a Hessian singular only on a path, so a choice of its rows that is made
    beside the path may be a dependent one. The combinations have false solutions of their own.
    """
    tape, table = system.tape, []
    for row in system.table[: system.rank]:
        combined = list(row)
        for other in system.table[system.rank :]:
            factor = tape.slot_of(Fraction(round(2**16 * generator.normal()), 2**16))
            combined = list(map(partial(tape.multiply_add, factor), other, combined))
        table.append(combined)
    return TapedSystem(tape, system.inputs, table, system.rank)


def _each_with(rows: NDArray, tail: NDArray) -> NDArray[np.complex128]:
    joined = np.empty((len(rows), rows.shape[1] + len(tail)), complex)
    joined[:, : rows.shape[1]], joined[:, rows.shape[1] :] = rows, tail
    return joined


def _random_samples(
    circuit: Circuit, generator: np.random.Generator, count: int
) -> tuple[NDArray, NDArray]:
    points = on_sphere(generator, circuit.inputs, count)
    return points, on_sphere(generator, len(circuit.outputs), count)

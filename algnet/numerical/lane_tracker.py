"""The compiled path tracker, in complex doubles: the tuned twin of ``precise_tracker``.

Each lane follows one path, with its own time and step, and takes the next path when it is done.
A step is a Runge–Kutta prediction and two Newton corrections, all of least norm, so the symmetries
of a network need no chart. With ``accurate`` residuals, which cost about three times as much,
Newton's method converges up to a condition number of about 10^14, and not only 10^7.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from algnet.linalg.modular.compiling import kernel
from algnet.numerical import step_size
from algnet.numerical.lane_algebra import Factors, empty_factors, factorise, solve
from algnet.numerical.lane_programs import new_registers, run, run_accurately
from algnet.numerical.lanes import (
    LANES,
    REAL,
    LaneRows,
    add,
    allocating_step,
    conjugate,
    everywhere,
    fill_lane,
    kernel_step,
    load,
    multiply_add,
    negative,
    read_lane,
    scaled,
    store,
    zero_rows,
)
from algnet.numerical.recording import RecordedSystem
from algnet.numerical.step_size import (
    ACCEPTED_CONTRACTION,
    FIRST_MOVE,
    MOST_REFUSALS,
    RUNGE_KUTTA_STAGES,
)

_contraction_of = kernel(step_size.contraction_of)
_step_factor = kernel(step_size.step_factor)

# The derivative by time is a difference quotient over this interval.
_INSTANT = 1e-7
# Corrections below this, relative to the point, may be rounding error.
_NOISE, _ACCURATE_NOISE = 1e-8, 4e-13
# After a correction this small, another would gain nothing.
_POLISHED = 1e-12
_MOST_POLISHES, _REFINEMENTS = 5, 3
# A path that needs accurate residuals also has to contract this many times as fast.
_CAUTION = 4.0
_IDLE = -1


class Paths(NamedTuple):
    """A row for each path. At the time t, its parameters are origin + t·velocity + t²·curvature."""

    starts: NDArray[np.complex128]
    origins: NDArray[np.complex128]
    velocities: NDArray[np.complex128]
    curvatures: NDArray[np.complex128]


class Stops(NamedTuple):
    """For each path where it got to, at which time, and whether no step from there succeeds."""

    points: NDArray[np.complex128]
    times: NDArray[np.float64]
    stalled: NDArray[np.bool_]


class _Workspace(NamedTuple):
    system: RecordedSystem
    accurate: bool
    registers: LaneRows
    errors: LaneRows
    unknowns: LaneRows  # the registers that hold the point where the system is evaluated
    parameters: LaneRows  # and those that hold the parameters
    origin: LaneRows
    velocity: LaneRows
    curvature: LaneRows
    factors: Factors
    residuals: LaneRows
    change: LaneRows
    time: LaneRows  # one row, like the two below
    step: LaneRows
    norm: LaneRows


@kernel
def track_in_lanes(system: RecordedSystem, paths: Paths, most_steps: int, accurate: bool) -> Stops:
    """Follow each path from the time 0 towards 1, for at most that many steps."""
    count, unknowns = paths.starts.shape
    stops = Stops(paths.starts.copy(), np.zeros(count), np.zeros(count, np.bool_))
    work = _workspace(system, unknowns, paths.origins.shape[1], accurate)
    noise = _ACCURATE_NOISE if accurate else _NOISE
    point, tangent = zero_rows(unknowns), zero_rows(unknowns)
    slope, total = zero_rows(unknowns), zero_rows(unknowns)
    time, step = work.time[0, REAL], work.step[0, REAL]
    path_in = np.full(LANES, _IDLE)
    steps, refusals = np.zeros(LANES, np.int64), np.zeros(LANES, np.int64)
    size, speed, moved, first, second = np.zeros((5, LANES))
    started = finished = 0
    while finished < count:
        for lane in range(LANES):
            if path_in[lane] == _IDLE and started < count:
                fill_lane(point, lane, paths.starts[started])
                fill_lane(work.origin, lane, paths.origins[started])
                fill_lane(work.velocity, lane, paths.velocities[started])
                fill_lane(work.curvature, lane, paths.curvatures[started])
                # A first step of length zero corrects the start and finds its tangent.
                fill_lane(tangent, lane, np.zeros(unknowns, np.complex128))
                time[lane] = step[lane] = steps[lane] = refusals[lane] = 0
                path_in[lane] = started
                started += 1

        _predict(work, point, tangent, slope, total)
        _find_tangent(work, 1.0, slope)
        _correct(work, total, first)
        _evaluate(work, 1.0, 0.0, work.residuals)
        _correct(work, total, second)
        for row in range(unknowns):
            store(total, row, add(load(work.unknowns, row), negative(load(point, row))))
        _measure(work, total, moved)
        _measure(work, point, size)
        _measure(work, slope, speed)

        for lane in range(LANES):
            path = path_in[lane]
            if path == _IDLE:
                continue
            contraction = _contraction_of(first[lane], second[lane], moved[lane], size[lane], noise)
            contraction *= _CAUTION if accurate else 1.0
            if contraction < ACCEPTED_CONTRACTION:
                _copy_lane(work.unknowns, point, lane)
                _copy_lane(slope, tangent, lane)
                time[lane] = 1.0 if step[lane] == 1 - time[lane] else time[lane] + step[lane]
                refusals[lane] = 0
            else:
                refusals[lane] += 1
            steps[lane] += 1
            if steps[lane] == 1:
                proposal = FIRST_MOVE * size[lane] / speed[lane] if speed[lane] > 0 else 1.0
            else:
                proposal = step[lane] * _step_factor(contraction)
            step[lane] = min(proposal, 1 - time[lane])
            if time[lane] == 1 or refusals[lane] >= MOST_REFUSALS or steps[lane] >= most_steps:
                read_lane(point, lane, stops.points[path])
                stops.times[path] = time[lane]
                stops.stalled[path] = refusals[lane] >= MOST_REFUSALS
                path_in[lane], step[lane] = _IDLE, 0.0
                finished += 1
    return stops


@kernel
def polish_in_lanes(
    system: RecordedSystem, points: NDArray[np.complex128], parameters: NDArray[np.complex128]
) -> NDArray[np.float64]:
    """Move the points in place by Newton's method. Returns each last correction, relative to it."""
    count, unknowns = points.shape
    work = _workspace(system, unknowns, parameters.shape[1], True)
    correction, errors = zero_rows(unknowns), np.empty(count)
    change, size = np.zeros((2, LANES))
    for first in range(0, count, LANES):
        lanes = min(LANES, count - first)
        for lane in range(lanes):
            fill_lane(work.unknowns, lane, points[first + lane])
            fill_lane(work.origin, lane, parameters[first + lane])
        for _ in range(_MOST_POLISHES):
            _linearise(work, 0.0)
            _correct(work, correction, change)
            _measure(work, work.unknowns, size)
            polished = 0
            for lane in range(lanes):
                errors[first + lane] = change[lane] / size[lane]
                polished += errors[first + lane] < _POLISHED
            if polished == lanes:
                break
        for lane in range(lanes):
            read_lane(work.unknowns, lane, points[first + lane])
    return errors


@kernel
def low_parts(
    system: RecordedSystem, points: NDArray[np.complex128], parameters: NDArray[np.complex128]
) -> NDArray[np.complex128]:
    """What polished solutions lack through rounding to doubles. They share their parameters."""
    count, unknowns = points.shape
    work = _workspace(system, unknowns, len(parameters), True)
    low, correction = work.errors[len(system.residuals.constants) :], zero_rows(unknowns)
    found = np.empty_like(points)
    for first in range(0, count, LANES):
        lanes = min(LANES, count - first)
        for lane in range(lanes):
            fill_lane(work.unknowns, lane, points[first + lane])
            fill_lane(work.origin, lane, parameters)
        for row in range(unknowns):
            store(low, row, everywhere(0.0))
        _linearise(work, 0.0)
        for refinement in range(_REFINEMENTS):
            if refinement:
                _evaluate(work, 0.0, 0.0, work.residuals)
            solve(work.factors, work.residuals, correction)
            for row in range(unknowns):
                store(low, row, add(load(low, row), negative(load(correction, row))))
        for lane in range(lanes):
            read_lane(low, lane, found[first + lane])
    return found


@allocating_step
def _workspace(
    system: RecordedSystem, unknowns: int, parameters: int, accurate: bool
) -> _Workspace:
    equations = len(system.residuals.outputs)
    count = max(system.residuals.registers, system.linearise.registers)
    registers = new_registers(system.residuals, count)
    inputs = registers[len(system.residuals.constants) :]
    return _Workspace(
        system,
        accurate,
        registers,
        zero_rows(count),
        inputs[:unknowns],
        inputs[unknowns : unknowns + parameters],
        zero_rows(parameters),
        zero_rows(parameters),
        zero_rows(parameters),
        empty_factors(unknowns, system.rank),
        zero_rows(equations),
        zero_rows(equations),
        zero_rows(1),
        zero_rows(1),
        zero_rows(1),
    )


@kernel_step
def _predict(
    work: _Workspace, point: LaneRows, tangent: LaneRows, slope: LaneRows, total: LaneRows
) -> None:
    """Set the unknowns to the classical Runge–Kutta step. ``slope`` and ``total`` are scratch."""
    for row in range(len(point)):
        store(slope, row, load(tangent, row))
        store(total, row, load(tangent, row))
    for fraction, weight in RUNGE_KUTTA_STAGES:
        _move(work, point, fraction, slope)
        _find_tangent(work, fraction, slope)
        for row in range(len(point)):
            store(total, row, multiply_add(everywhere(weight), load(slope, row), load(total, row)))
    _move(work, point, 1 / 6, total)


@kernel_step
def _move(work: _Workspace, point: LaneRows, fraction: float, direction: LaneRows) -> None:
    """Set the unknowns to the point plus a fraction of the step in that direction."""
    length = scaled(load(work.step, 0), everywhere(fraction))
    for row in range(len(point)):
        store(work.unknowns, row, multiply_add(length, load(direction, row), load(point, row)))


@kernel_step
def _find_tangent(work: _Workspace, fraction: float, tangent: LaneRows) -> None:
    """Write the tangent at the unknowns. The residuals and the Jacobian's factors stay behind."""
    _linearise(work, fraction)
    _evaluate(work, fraction, _INSTANT, work.change)
    for row in range(len(work.residuals)):
        fall = add(load(work.residuals, row), negative(load(work.change, row)))
        store(work.change, row, scaled(fall, everywhere(1 / _INSTANT)))
    solve(work.factors, work.change, tangent)


@kernel_step
def _linearise(work: _Workspace, fraction: float) -> None:
    """Write the residuals at the unknowns, and the factors of the Jacobian."""
    program, table = work.system.linearise, work.factors.table
    unknowns = len(work.unknowns)
    _set_time(work, fraction, 0.0)
    run(program, work.registers)
    for row in range(len(work.residuals)):
        source, target = row * (unknowns + 1), row * (unknowns + work.system.rank)
        for column in range(unknowns):
            store(table, target + column, load(work.registers, program.outputs[source + column]))
        store(work.residuals, row, load(work.registers, program.outputs[source + unknowns]))
    factorise(work.factors)
    if work.accurate:
        run_accurately(work.system.residuals, work.registers, work.errors, work.residuals)


@kernel_step
def _correct(work: _Workspace, correction: LaneRows, sizes: NDArray[np.float64]) -> None:
    """Take a step of Newton's method from the residuals at hand, and write its size."""
    solve(work.factors, work.residuals, correction)
    for row in range(len(correction)):
        store(work.unknowns, row, add(load(work.unknowns, row), negative(load(correction, row))))
    _measure(work, correction, sizes)


@kernel_step
def _evaluate(work: _Workspace, fraction: float, delay: float, residuals: LaneRows) -> None:
    program = work.system.residuals
    _set_time(work, fraction, delay)
    if work.accurate:
        run_accurately(program, work.registers, work.errors, residuals)
    else:
        run(program, work.registers)
        for row, register in enumerate(program.outputs):
            store(residuals, row, load(work.registers, register))


@kernel_step
def _set_time(work: _Workspace, fraction: float, delay: float) -> None:
    """Set the parameters to those that lie a fraction of the step, and a delay, ahead."""
    later = add(load(work.time, 0), everywhere(delay))
    time = multiply_add(load(work.step, 0), everywhere(fraction), later)
    for row in range(len(work.parameters)):
        mean = add(load(work.velocity, row), scaled(load(work.curvature, row), time))
        store(work.parameters, row, add(load(work.origin, row), scaled(mean, time)))


@kernel_step
def _measure(work: _Workspace, vector: LaneRows, sizes: NDArray[np.float64]) -> None:
    total = everywhere(0.0)
    for row in range(len(vector)):
        total = multiply_add(load(vector, row), conjugate(load(vector, row)), total)
    store(work.norm, 0, total)
    for lane in range(LANES):
        sizes[lane] = np.sqrt(work.norm[0, REAL, lane])


@kernel_step
def _copy_lane(source: LaneRows, target: LaneRows, lane: int) -> None:
    for row in range(len(source)):
        for part in range(2):
            target[row, part, lane] = source[row, part, lane]

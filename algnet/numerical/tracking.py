"""Following solutions of a system while its parameters move along a line or a parabola."""

from typing import NamedTuple

import numpy as np
from flint import ctx
from numpy.typing import NDArray

from algnet.numerical.balls import Linearisation, as_balls, norm
from algnet.numerical.lane_tracker import Paths, polish_in_lanes, track_in_lanes
from algnet.numerical.lanes import LANES
from algnet.numerical.precise_tracker import refine, track_precisely
from algnet.numerical.recording import record
from algnet.numerical.systems import System
from algnet.support.progress import Progress

ACCURACY = 1e-9
"""A path has arrived when its last correction is this small, relative to its end."""

# A kernel cannot be interrupted, so one call gets about this many operations on lanes: 0.1 s.
_WORK_OF_A_CALL = 10**8
_USUAL_STEPS = 40
_PRECISIONS = (192, 384, 768)
_STEPS_OF_A_STRETCH = 12


class Ends(NamedTuple):
    """A row for each path. Where ``arrived`` is false, it is where the path stopped."""

    points: NDArray[np.complex128]
    arrived: NDArray[np.bool_]


class _Stretches(NamedTuple):
    """What is left of each path: its point, the parameters there and at its goal, and its bend."""

    points: NDArray[np.complex128]
    reached: NDArray[np.complex128]
    goals: NDArray[np.complex128]
    bends: NDArray[np.complex128]

    def part(self, rows: slice) -> "_Stretches":
        return _Stretches(*(array[rows] for array in self))

    def advance(self, rows: NDArray[np.intp], points: NDArray, times: NDArray) -> None:
        """Take off what lies before those times. The rest of a parabola is a parabola."""
        time = times[:, None]
        self.points[rows] = points
        ahead = self.goals[rows] - self.reached[rows] + (1 - time) * self.bends[rows]
        self.reached[rows] += time * ahead
        self.bends[rows] *= (1 - time) ** 2


class Tracker:
    """Tracks paths of one system, many at once in compiled doubles.

    Nothing proves that a path was not left for a neighbour, only that its end is a numerical
    solution.
    """

    def __init__(self, system: System, unknowns: int, parameters: int) -> None:
        self.system = system
        self.recorded = record(system, unknowns, parameters)
        if len(self.recorded.residuals.outputs) != system.rank:
            raise ValueError("a tracked system must have as many equations as its rank")
        one_stage = len(self.recorded.linearise.instructions) + system.rank**2 * unknowns
        self.work_of_a_path = 4 * one_stage * _USUAL_STEPS // LANES
        """Roughly how many operations on lanes a path takes, each of about a nanosecond."""
        self._steps_of_a_call = max(2 * _STEPS_OF_A_STRETCH, _WORK_OF_A_CALL // (4 * one_stage))

    def track(
        self,
        starts: NDArray,
        origins: NDArray,
        destinations: NDArray,
        most_steps: int = 400,
        rescues: int = 0,
        bends: NDArray | complex = 0,
    ) -> Ends:
        """Follow each row of ``starts``, a solution at the parameters ``origins``, to their end.

        At the time t, the parameters are those on the line plus t·(1 − t)·``bends``. They are one
        vector for all paths, or a row for each. A path that stalls in doubles goes on with accurate
        residuals, and then moves to higher precision for a stretch, at most ``rescues`` times.
        """
        shape = (len(starts), origins.shape[-1])
        rows = (np.broadcast_to(given, shape) for given in (origins, destinations, bends))
        left = _Stretches(*(np.array(array, complex, order="C") for array in (starts, *rows)))
        arrived = np.zeros(len(starts), bool)
        batch = LANES * max(1, self._steps_of_a_call // _USUAL_STEPS)
        with Progress("Tracking paths", len(starts)) as progress:
            for first in range(0, len(starts), batch):
                part = slice(first, first + batch)
                arrived[part] = self._in_doubles(left.part(part), most_steps)
                for path in first + np.flatnonzero(~arrived[part]) if rescues else ():
                    one = left.part(slice(path, path + 1))
                    arrived[path] = self._rescue(one, most_steps, rescues)
                progress.advance(len(arrived[part]))
        return Ends(left.points, arrived)

    def _in_doubles(self, left: _Stretches, most_steps: int) -> NDArray[np.bool_]:
        """Advance the paths in place. Returns which have arrived."""
        starts = _Stretches(*(array.copy() for array in left))
        finished, stalled = self._advance(left, np.arange(len(left.points)), most_steps, False)
        arrived = self._polish(left, finished)
        # An end that Newton's method leaves was reached by too long a step, so its path restarts.
        lost = finished[~arrived[finished]]
        for array, original in zip(left, starts, strict=True):
            array[lost] = original[lost]
        if len(hard := np.concatenate([stalled, lost])):
            arrived |= self._polish(left, self._advance(left, hard, most_steps, True)[0])
        return arrived

    def _advance(
        self, left: _Stretches, moving: NDArray[np.intp], most_steps: int, accurate: bool
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Advance the paths with those numbers. Returns those that finish, and those that stall."""
        finished, stalled = [moving[:0]], [moving[:0]]
        while most_steps > 0 and len(moving):
            steps = min(most_steps, self._steps_of_a_call)
            points, reached, goals, bends = (array[moving] for array in left)
            paths = Paths(points, reached, goals - reached + bends, -bends)
            stops = track_in_lanes(self.recorded, paths, steps, accurate)
            left.advance(moving, stops.points, stops.times)
            finished.append(moving[stops.times == 1])
            stalled.append(moving[stops.stalled])
            moving = moving[(stops.times < 1) & ~stops.stalled]
            most_steps -= steps
        return np.concatenate(finished), np.concatenate(stalled)

    def _polish(self, left: _Stretches, finished: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Polish the ends with those numbers. Returns for every path whether that succeeded."""
        ends, arrived = left.points[finished], np.zeros(len(left.points), bool)
        is_solution = polish_in_lanes(self.recorded, ends, left.goals[finished]) < ACCURACY
        left.points[finished[is_solution]] = ends[is_solution]
        arrived[finished] = is_solution
        return arrived

    def _rescue(self, left: _Stretches, most_steps: int, rescues: int) -> bool:
        """Take one path through its hard stretches in higher precision, and the rest in doubles."""
        precisions = list(_PRECISIONS)
        point, reached, goal, bend = (array[0] for array in left)  # views, which move with the path
        for _ in range(rescues):
            bits = precisions[0]
            precise, time = track_precisely(
                self.system, point, reached, goal, bits, _STEPS_OF_A_STRETCH, bend
            )
            if time == 1:
                point[:] = end = refine(self.system, precise, goal, bits)
                return self._is_solution(end, goal, bits)
            if time == 0 and len(precisions) == 1:
                break
            if time == 0:
                precisions.pop(0)
                continue
            left.advance(np.array([0]), precise, np.array([time]))
            if self._in_doubles(left, most_steps)[0]:
                return True
        return False

    def _is_solution(self, point: NDArray, parameters: NDArray, bits: int) -> bool:
        with ctx.workprec(bits):
            linear = Linearisation(self.system, point, as_balls(parameters))
            return norm(linear.solve(linear.residuals)) < ACCURACY * norm(point)

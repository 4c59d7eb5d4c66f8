"""Finding and verifying whole lists: ``python -m benchmarks.search [DEPTH...]``.

The unit is one run of the Kubjas–Li–Wiesmann script at depth 9. Depth 10 takes over an hour.
"""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import algnet
from benchmarks.harness import print_table, show_ratio, show_time
from benchmarks.sage import klw_dimensions

ONE_ARCHITECTURE = [2, 3, 4, 5, 8, 9, 8, 8, 4, 1]


def measure(depth: int) -> tuple[int, list[float]]:
    """The length of the list, and the seconds to find, certify and verify it on all cores."""
    start = time.perf_counter()
    result = algnet.minimal_filling(2, 1, depth)
    found = time.perf_counter()
    with TemporaryDirectory() as folder:
        path = Path(folder, "list.json")
        result.certificate().save(path)
        certified = time.perf_counter()
        algnet.verify(path)
        verified = time.perf_counter()
    return len(result.architectures), [found - start, certified - found, verified - certified]


def time_peer() -> list[float]:
    """The seconds of three runs of the script, or nothing if it is absent."""
    runs = [klw_dimensions([(ONE_ARCHITECTURE, 2)])[0] for _ in range(3)]
    return [seconds for seconds, _ in runs if seconds is not None]


def main(depths: list[int]) -> None:
    algnet.minimal_filling(2, 1, 7)  # loads the kernels
    rows = []
    for depth in depths:
        # A machine's speed drifts over an hour, so the unit is timed on both sides.
        before, (count, times), after = time_peer(), measure(depth), time_peer()
        peer = median(before + after) if before else None
        runs = [show_ratio(each, peer) if peer else "-" for each in (times[0], times[2])]
        rows.append([depth, f"{count:,}", *map(show_time, [*times, peer]), *runs])
    header = ["Depth", "Minimal", "Search", "Certify", "Verify", "KLW"]
    print_table("minimal_filling(2, 1, depth)", [*header, "Search / KLW", "Verify / KLW"], rows)


if __name__ == "__main__":
    main([int(depth) for depth in sys.argv[1:]] or [9])

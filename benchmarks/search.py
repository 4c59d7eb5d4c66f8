"""Finding and verifying whole lists: ``python -m benchmarks.search [DEPTH...]``.

The unit is one run of the Kubjas–Li–Wiesmann script at depth 9. Depth 10 takes about an hour.
"""

import sys
import time
from pathlib import Path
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


def main(depths: list[int]) -> None:
    algnet.minimal_filling(2, 1, 7)  # loads the kernels
    ((peer, _),) = klw_dimensions([(ONE_ARCHITECTURE, 2)])
    rows = []
    for depth in depths:
        count, times = measure(depth)
        runs = [show_ratio(each, peer) if peer else "-" for each in (times[0], times[2])]
        rows.append([depth, f"{count:,}", *map(show_time, times), *runs])
    header = ["Depth", "Minimal", "Search", "Certify", "Verify", "Search / KLW", "Verify / KLW"]
    print_table(f"minimal_filling(2, 1, depth); KLW takes {show_time(peer)}", header, rows)


if __name__ == "__main__":
    main([int(depth) for depth in sys.argv[1:]] or [9])

"""Large dimensions: against their own elimination, and unproved against proved ones."""

import resource
import sys
import time

from algnet import Architecture
from algnet.dimension.bounds import Method, circuit_bounds
from benchmarks.harness import print_table, seconds, show_ratio, show_time
from benchmarks.rank import flint_seconds, rank_seconds

# Hidden widths of (8, w, w, w, 4) with r = 5, whose dimensions are near 2,000, 4,000 and 8,000.
WIDTHS = [29, 42, 61]


def largest() -> None:
    start = time.perf_counter()
    dimension = Architecture([3, 80, 80, 80, 80, 3], r=6).dimension(proof=True)
    duration = show_time(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    print(f"\n(3, 80, 80, 80, 80, 3), r = 6: {dimension:,} in {duration}, {peak / 1e9:.1f} GB")


def main() -> None:
    Architecture([8, 20, 20, 20, 4], r=5).dimension()
    rank_seconds(1000, 2**42 - 11)
    largest()  # first, while the peak memory is its own
    rows = []
    for width in WIDTHS:
        architecture = Architecture([8, width, width, width, 4], r=5)
        size = architecture.dimension(proof=True)
        proved, elimination = seconds(architecture.dimension, 1), rank_seconds(size)
        # An upper bound that is one too large makes the same architecture an unproved one.
        circuit = architecture.design.circuit()
        unproved = seconds(lambda c=circuit, n=size: circuit_bounds(c, n + 1, Method()), 1)
        flint = flint_seconds(size, 2**62 - 57)
        ratios = [show_ratio(unproved, proved), show_ratio(flint, unproved)]
        times = [show_time(proved), show_ratio(proved, elimination), show_time(unproved)]
        rows.append([f"{size:,}", *times, *ratios])
    header = [
        "n",
        "Proved",
        "Times the elimination",
        "Unproved",
        "Times the proved",
        "Ratio to FLINT, 62 bits",
    ]
    print_table("dimension() of (8, w, w, w, 4), r = 5", header, rows)


if __name__ == "__main__":
    main()

"""What the audit and the second checker cost: ``python -m benchmarks.audit [DEPTH ...]``.

``ALGNET_MACAULAY2`` names the Macaulay2 program.
"""

import subprocess
import sys
from functools import partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import algnet
from algnet.certificates.auditing import audit_steps
from algnet.certificates.steps import steps_of
from algnet.checker.verify import read_document
from benchmarks.harness import peer, print_table, seconds, show_time

# Past this depth Macaulay2 takes many minutes.
_DEEPEST_IN_MACAULAY2 = 8


def measure(depth: int, macaulay2: str | None, path: Path) -> list[object]:
    result = algnet.minimal_filling(2, 1, depth, r=2, seed=1)
    with patch("algnet.experiments.search.result.audit_corners"):
        unaudited = seconds(result.certificate)
    built = seconds(lambda: result.certificate(jobs=1).save(path))
    audited = seconds(lambda: audit_steps(steps_of(read_document(path))))
    second = None
    if macaulay2 and depth <= _DEEPEST_IN_MACAULAY2:
        command = [macaulay2, "--script", str(files("algnet.checker") / "verify.m2"), str(path)]
        second = seconds(partial(subprocess.run, command, check=True, capture_output=True))
    return [depth, *map(show_time, (unaudited, built, audited, second))]


def main() -> None:
    depths, macaulay2 = (
        [int(depth) for depth in sys.argv[1:]] or [8, 9],
        peer("ALGNET_MACAULAY2"),
    )
    with TemporaryDirectory() as folder:
        rows = [measure(depth, macaulay2, Path(folder, "proof.json")) for depth in depths]
    header = ["Depth", "Build, no audit", "Build", "`audit=True` adds", "Macaulay2"]
    print_table("Complete lists for two inputs, one output and r = 2, on one core", header, rows)


if __name__ == "__main__":
    main()

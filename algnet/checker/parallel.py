"""Checking many ranks at once, in further processes that run this same checker.

A worker prints the number of each rank that it has checked. A rank whose number does not come is
checked by the caller, so a worker that fails or is killed costs time and changes no answer.
``multiprocessing`` is not used, since its workers would run the user's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from algnet.checker.evidence import require_rank
from algnet.checker.witness import ForwardPasses, Witness
from algnet.designs.design import Design
from algnet.support.sizes import chosen_limits, limits

Task = tuple[Design, Witness, int]
"""The arguments of :func:`require_rank`."""

# Ranks with fewer entries than this, all together, take less time than starting workers.
_FEWEST_ENTRIES = 2 * 10**6
# Neighbours share most of their forward pass, so a worker gets them in runs of this length.
_RUN = 16


@contextmanager
def checking_ranks(tasks: Sequence[Task], jobs: int | None) -> Iterator[Iterator[Task]]:
    """Start the work, and give an iterator that yields each task once it has passed.

    With one job it is all done in this process. ``None`` takes all cores, if that pays.
    """
    if jobs is None:
        is_long = sum(rank**2 for _, _, rank in tasks) >= _FEWEST_ENTRIES
        jobs = _cores() if is_long else 1
    jobs = min(jobs, len(tasks))
    if jobs <= 1:
        yield _passed(tasks, [BytesIO()] * len(tasks))
        return
    run = min(_RUN, len(tasks) // jobs)
    owners = [number // run % jobs for number in range(len(tasks))]
    shares: list[list[tuple[int, Task]]] = [[] for _ in range(jobs)]
    for number, task in enumerate(tasks):
        shares[owners[number]].append((number, task))
    with ExitStack() as stack:
        reports = [_start_worker(share, stack) for share in shares]
        yield _passed(tasks, [reports[owner] for owner in owners])


def _passed(tasks: Sequence[Task], reports: Sequence[IO[bytes]]) -> Iterator[Task]:
    """``reports`` has, for each task, the output of the worker that was given it."""
    passes = ForwardPasses()
    for number, task in enumerate(tasks):
        if reports[number].readline().strip() != b"%d" % number:
            require_rank(*task, passes)
        yield task


def _start_worker(share: list[tuple[int, Task]], stack: ExitStack) -> IO[bytes]:
    """What the worker prints, which is nothing if it cannot start. The stack kills it."""
    # It must import this very package, and nothing from the current folder.
    folders = [str(Path(__file__).parents[2]), *filter(None, sys.path)]
    with suppress(OSError), TemporaryFile() as orders:
        pickle.dump((share, chosen_limits()), orders)
        orders.seek(0)
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=orders,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, folders))},
        )
        stack.enter_context(worker)
        stack.callback(worker.kill)
        return worker.stdout or BytesIO()
    return BytesIO()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _work() -> None:
    """A worker ends at its first failure, or when the caller is gone and printing fails."""
    share, sizes = pickle.load(sys.stdin.buffer)
    passes = ForwardPasses()
    with limits(**sizes):
        for number, (design, witness, rank) in share:
            require_rank(design, witness, rank, passes)
            print(number, flush=True)


if __name__ == "__main__":
    _work()

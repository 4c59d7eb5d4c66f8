"""Each measurement is a new process, forked from one that has only loaded the code."""

import contextlib
import io
import multiprocessing
import os
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.wide.case import Case, Reported

_BUDGET = 0.04  # a quick job runs on new inputs for this many seconds
_LONGEST = 120
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
# A child's peak memory starts at its parent's, so a small parent stands in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
use = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, use.ru_utime + use.ru_stime, use.ru_maxrss)
"""

_LOADED = "benchmarks.wide.loaded"
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([_LOADED])


class Figure(NamedTuple):
    """A job that was ``stopped`` needs more than its ``seconds``."""

    seconds: float = 0
    memory: int = 0
    stopped: bool = False
    command: str = ""
    error: str = ""


def measure(
    table: str, case: Case, role: str, n: int, cpu: bool, patience: float = _LONGEST
) -> Figure:
    """Time the ``role`` of a case: its job, its baseline or its command."""
    reader, writer = _processes.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder, reader:
        arguments = writer, folder, table, case.name, role, n, cpu, patience
        child = _processes.Process(target=_child, args=arguments)
        child.start()
        writer.close()
        try:
            return reader.recv()
        except EOFError:
            child.join()
            if role == "baseline" and child.exitcode == -signal.SIGPROF:
                return Figure(patience, stopped=True)
            return Figure(error=f"ended by signal {-child.exitcode} at n = {n:,}")
        finally:
            child.join()


def _child(writer: Any, folder: str, table: str, name: str, role: str, *settings: Any) -> None:
    import_module(_LOADED)  # the server would pass over a failed import, and leave every job cold
    (case,) = (c for c in import_module(f"benchmarks.wide.{table}").CASES if c.name == name)
    os.environ["PYTHONPATH"] = os.pathsep.join([os.getcwd(), os.environ.get("PYTHONPATH", "")])
    os.chdir(folder)
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            figure = (_command if role == "command" else _call)(case, role, *settings)
    except Exception as error:
        figure = Figure(error=f"{type(error).__name__}: {error}"[:200])
    writer.send(figure)


def _call(case: Case, role: str, n: int, cpu: bool, patience: float) -> Figure:
    clock = time.thread_time if cpu else time.perf_counter
    job, prepare = (case.job, lambda drawn: drawn) if role == "job" else case.baseline[1:3]
    before, end = _peak(), clock() + _BUDGET
    times: list[float] = []
    # The first run in a forked process pays for copying pages, so a quick job has at least three.
    while not times or clock() < end or (len(times) < 3 and sum(times) < 2 * _BUDGET):
        drawn = prepare(case.draw(n))
        # The signal's default action ends the process, even inside a library.
        signal.setitimer(signal.ITIMER_PROF, patience)
        start = clock()
        result = job(drawn)
        times.append(clock() - start)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if isinstance(result, Reported):
            if result.seconds is None:
                return Figure(error="absent")
            return Figure(result.seconds, stopped=not result.finished)
        del drawn, result
    return Figure(statistics.median_low(times), _peak() - before)


def _command(case: Case, role: str, n: int, cpu: bool, patience: float) -> Figure:
    words = [str(word) for word in case.command(case.draw(n))]
    line = [sys.executable, "-S", "-c", _LAUNCHER, Path(sys.executable).with_name("algnet"), *words]
    done = subprocess.run(line, capture_output=True, text=True)
    if done.returncode:
        return Figure(error=done.stderr[:200])
    wall, used, memory = map(float, done.stdout.split())
    return Figure(used if cpu else wall, int(memory) * _RSS_UNIT, command=words[0])


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _RSS_UNIT

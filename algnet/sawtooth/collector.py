"""Python's search for reference cycles, which can cost more than making small objects does."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def makes_no_cycles(job: Callable[P, T]) -> Callable[P, T]:
    """Put the search off until ``job`` is done."""

    @wraps(job)
    def paused(*arguments: P.args, **options: P.kwargs) -> T:
        collecting = gc.isenabled()
        try:
            gc.disable()
            return job(*arguments, **options)
        finally:
            if collecting:
                gc.enable()

    return paused

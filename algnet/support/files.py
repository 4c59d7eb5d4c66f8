"""Reading users' files, with errors that name the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from algnet.errors import InputError
from algnet.support.sizes import require

FilePath = str | os.PathLike[str]


def read_bytes(path: FilePath) -> bytes:
    with failing_to("read", path):
        require("file_size", os.stat(path).st_size, f"reading {path}")
        return Path(path).read_bytes()


@contextmanager
def failing_to(verb: str, path: FilePath) -> Iterator[None]:
    """Turn what goes wrong with a path into an ``InputError``."""
    try:
        yield
    except InputError:
        raise
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"cannot {verb} {path}: {getattr(error, 'strerror', error)}") from None

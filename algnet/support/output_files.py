"""Writing users' files, so that none is left half written and none is replaced by mistake."""

import os
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from algnet.errors import InputError
from algnet.support.files import FilePath, failing_to


def write_text(path: FilePath, text: str) -> None:
    """Replace the file in one step, so that a failure leaves what was there.

    A store or a read-only file is refused.
    """
    with failing_to("write", path):
        if _is_stream(path):
            Path(path).write_text(text, encoding="utf-8")
            return
        with _draft_for(path) as draft:
            draft.write_text(text, encoding="utf-8", newline="")
            if os.path.exists(path):
                draft.chmod(os.stat(path).st_mode)
            draft.replace(os.path.realpath(path))


def require_output(path: FilePath, **kept: FilePath | None) -> None:
    """Refuse, before the work, a path that :func:`write_text` would refuse after it.

    It is also refused if it names one of the files in ``kept``, as in ``input="rows.csv"``.
    """
    with failing_to("write", path):
        if _is_stream(path):
            return
        for role, other in kept.items():
            if other and _is_same_file(path, os.path.expanduser(other)):
                raise InputError(f"writing {path} would replace the {role}")
        with _draft_for(path) as draft:
            draft.touch()


def is_read_only(path: FilePath) -> bool:
    """Whether a file is protected from writing. The protection holds for root too."""
    return not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222)


def sqlite_application_id(path: FilePath) -> int | None:
    """The number that says which program an SQLite file is for, or ``None`` for other files.

    It is read through SQLite, because closing the file in any other way drops the locks that
    this process holds on it. In the mode ``immutable``, SQLite leaves a journal alone.
    """
    import sqlite3

    address = f"{Path(path).absolute().as_uri()}?immutable=1"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            # This accepts a file that is shorter than its header says, as it is during a commit.
            database.execute("PRAGMA writable_schema = ON")
            (application,) = database.execute("PRAGMA application_id").fetchone()
    except sqlite3.Error:
        return None
    # SQLite takes a file of no or one byte for a new database.
    return application if os.stat(path).st_size > 1 else None


@contextmanager
def _draft_for(path: FilePath) -> Iterator[Path]:
    """A temporary name in the folder of a file that may be written."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if target.exists() and is_read_only(target):
        raise InputError(f"cannot write {path}: it is read-only")
    if target.exists() and sqlite_application_id(target) is not None:
        raise InputError(f"writing {path} would replace a store or another SQLite database")
    draft = target.with_name(f".algnet-{os.urandom(8).hex()}")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _is_stream(path: FilePath) -> bool:
    """Whether it is a pipe or a device, which is written to and not replaced."""
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _is_same_file(first: FilePath, second: FilePath) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)

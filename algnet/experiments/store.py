"""Finished results in one SQLite file, as JSON values under a topic and a key.

Each row must state a fact that is true on its own. Then a lost or outdated row costs only time,
and a checksum exposes any other change. docs/mathematics/store-format.md has the format.
"""

import hashlib
import json
import os
import sqlite3
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Self, TypeVar

from algnet.errors import InputError, LimitError, brief
from algnet.support.files import FilePath
from algnet.support.output_files import is_read_only, sqlite_application_id

T = TypeVar("T")

VERSION = 2
_APPLICATION = int.from_bytes(b"algn")
# The statement at index i takes a store from version i to the next.
_MIGRATIONS = (
    "CREATE TABLE results (topic TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,"
    " UNIQUE (topic, key))",
    "ALTER TABLE results ADD COLUMN checksum BLOB",
)
_LONGEST_WAIT = 600
_KEYS_A_QUERY = 500
_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode


class Store:
    """The file at ``path``, made if it is missing or empty. Processes and threads may share it.

    >>> with Store(getfixture("tmp_path") / "runs.sqlite") as store:
    ...     store.write("squares", {"3": 9, "4": 16})
    ...     store.read("squares"), store.read("squares", ["4", "5"])
    ({'3': 9, '4': 16}, {'4': 16})
    """

    def __init__(self, path: FilePath) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"store must be the name of a file, not {brief(path)}")
        self._name = os.fspath(path)
        # An absolute path is never one of SQLite's special names, such as ":memory:".
        self._path = os.path.abspath(os.path.expanduser(path))

    def __enter__(self) -> Self:
        self._refuse_other_files()
        self.is_read_only = os.path.exists(self._path) and is_read_only(self._path)
        # The default rollback journal keeps the store one file, and works on shared disks.
        self._database = self._patiently(
            lambda: sqlite3.connect(self._path, timeout=0.2, isolation_level=None)
        )
        self._database.text_factory = bytes  # damaged text may not be UTF-8
        try:
            if self._patiently(self._version) == 0:
                self.require_writable()
        except BaseException:
            self._database.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def read(self, topic: str, keys: Iterable[str] | None = None) -> dict[str, Any]:
        """The values whose checksums are right: all of the topic, oldest first, or for ``keys``."""
        found, damaged = {}, 0
        for key, value, checksum in self._rows(topic, keys):
            if checksum == _checksum(topic.encode(), key, value):
                found[key.decode()] = json.loads(value.decode())
            elif checksum is not None:
                damaged += 1
        if damaged:
            warnings.warn(
                f"the store {self._name} has damaged rows ({damaged:,}), which are computed again",
                stacklevel=2,
            )
        return found

    def read_unchecked(self, topic: str, keys: Iterable[str] | None = None) -> dict[str, object]:
        """The values from version 1, which have no checksums. The caller must prove them again."""
        found: dict[str, object] = {}
        for key, value, checksum in self._rows(topic, keys):
            if checksum is None:
                with suppress(ValueError, RecursionError):
                    found[key.decode()] = json.loads(value)
        return found

    def write(self, topic: str, mapping: Mapping[str, object]) -> None:
        """Add or replace values. They are all on disk when this returns, or none is."""
        texts = ((topic, key, _encode(value)) for key, value in mapping.items())
        if rows := [(*row, _checksum(*map(str.encode, row))) for row in texts]:
            self._commit(rows)

    def require_writable(self) -> None:
        """Fail now, and not after the work, if results could not be kept."""
        self._commit([])

    def damaged(self, cause: object) -> InputError:
        """The error to raise about a store that algnet cannot have written so."""
        return InputError(f"the store {self._name} is damaged: {cause}")

    def _rows(self, topic: str, keys: Iterable[str] | None) -> Iterator[tuple[bytes, bytes, bytes]]:
        # The casts give bytes, whatever damage has made of a cell.
        query = (
            "SELECT CAST(ifnull(key, '') AS BLOB), CAST(ifnull(value, '') AS BLOB), {} "
            "FROM results WHERE topic = ?"
        ).format("checksum" if self._patiently(self._version) > 1 else "NULL")
        if keys is None:
            yield from self._select(f"{query} ORDER BY rowid", [topic])
            return
        wanted = list(keys)
        for start in range(0, len(wanted), _KEYS_A_QUERY):
            part = wanted[start : start + _KEYS_A_QUERY]
            marks = ",".join("?" * len(part))
            yield from self._select(f"{query} AND key IN ({marks})", [topic, *part])

    def _select(self, query: str, values: list[str]) -> list[tuple[bytes, bytes, bytes]]:
        return self._patiently(lambda: self._database.execute(query, values).fetchall())

    def _commit(self, rows: list[tuple[str, str, str, bytes]]) -> None:
        """Bring the store to this version and add the rows, in one transaction."""
        if self.is_read_only:
            raise InputError(f"the store {self._name} is read-only, so it cannot keep new results")

        def attempt() -> None:
            with self._database as database:
                database.execute("BEGIN IMMEDIATE")
                for statement in _MIGRATIONS[self._version() :]:
                    database.execute(statement)
                database.execute(f"PRAGMA application_id = {_APPLICATION}")
                database.execute(f"PRAGMA user_version = {VERSION}")
                database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)

        self._patiently(attempt)

    def _refuse_other_files(self) -> None:
        """Look before connecting, which would replay the journal of another program's database."""
        if os.path.exists(self._path) and not os.path.isfile(self._path):
            raise InputError(f"{self._name} is not a file, so it cannot be a store")
        has_content = os.access(self._path, os.R_OK) and os.path.getsize(self._path) > 0
        if has_content and sqlite_application_id(self._path) != _APPLICATION:
            raise InputError(f"{self._name} is not an algnet store; it was left as it is")

    def _version(self) -> int:
        (version,) = self._database.execute("PRAGMA user_version").fetchall()[0]
        if not 0 <= version <= VERSION:
            raise InputError(
                f"{self._name} is a store of version {version}, and this algnet reads up to "
                f"version {VERSION}; it was left as it is"
            )
        return int(version)

    def _patiently(self, action: Callable[[], T]) -> T:
        """Wait for other processes here, not inside SQLite, which would ignore Ctrl-C."""
        deadline = time.monotonic() + _LONGEST_WAIT
        while True:
            try:
                return action()
            except UnicodeDecodeError:  # SQLite's message quotes the broken bytes
                raise self.damaged("its schema is not text") from None
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR):
                    self._require_locks()
                if code == sqlite3.SQLITE_BUSY and time.monotonic() < deadline:
                    time.sleep(0.01)
                elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                    raise LimitError(
                        f"cannot write to the store {self._name}: {error}; "
                        "its earlier results are intact, so make room and run again"
                    ) from None
                elif code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
                    raise self.damaged(error) from None
                else:
                    raise InputError(f"cannot use the store {self._name}: {error}") from None

    def _require_locks(self) -> None:
        """Try to lock a new file, since SQLite reports a lack of locks as a busy or failed disk."""
        folder = os.path.dirname(os.path.realpath(self._path))
        with suppress(ImportError, OSError), tempfile.TemporaryFile(dir=folder) as probe:
            import fcntl

            try:
                fcntl.lockf(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                raise InputError(
                    f"cannot use the store {self._name}: its file system has no file locks "
                    f"({error.strerror}); put the store on a local disk"
                ) from None


def _checksum(*texts: bytes) -> bytes:
    """It covers the topic and the key too, so a value that lands in another row fails it."""
    return hashlib.sha256(b"\0".join(texts)).digest()[:16]

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from algnet import InputError, LimitError
from algnet.experiments.store import Store
from algnet.support.output_files import write_text

WRITER = """
import sys
from algnet.experiments.store import Store

with Store(sys.argv[1]) as store:
    for batch in range(int(sys.argv[3])):
        store.write("t", {f"{sys.argv[2]} {batch} {i}": "x" * 300 for i in range(50)})
        print(batch, flush=True)
"""


def writer(path, name, batches, **options):
    command = [sys.executable, "-c", WRITER, path, name, str(batches)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def count(path):
    with Store(path) as store:
        return len(store.read("t"))


def test_values_outlast_the_block(tmp_path):
    values = {"a'; DROP TABLE results; --": [10**30, None, "≤"], "7": {"x": 0.5}, "07": 1}
    with Store(tmp_path / "s") as store:
        store.write("one", {"7": 0})
        store.write("one", values)
        store.write("two", {str(i): i for i in range(1200)})
    with Store(tmp_path / "s") as store:
        assert store.read("one") == values
        assert store.read("none") == {}
        assert sorted(store.read("two", map(str, range(5, 2000))).values()) == [*range(5, 1200)]
    assert os.listdir(tmp_path) == ["s"]


def test_special_names_are_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Store(":memory:") as store:
        store.write("t", {"a": 1})
    assert count(":memory:") == 1


def test_other_files_are_refused_untouched(tmp_path):
    (tmp_path / "text").write_text("2,3,1\n")
    with Store(tmp_path / "newer"):
        pass
    with closing(sqlite3.connect(tmp_path / "newer")) as database:
        database.execute("PRAGMA user_version = 3")
    with closing(sqlite3.connect(tmp_path / "live")) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE results (x)")
        for end in ("", "-wal"):  # as a crash of that other program leaves it
            shutil.copy(tmp_path / f"live{end}", tmp_path / f"other{end}")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    causes = {
        "text": "not an algnet store",
        "other": "not an algnet store",
        "newer": "version 3",
        ".": "not a file",
        "missing/store": "cannot use",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            count(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_truncated_store_is_called_damaged(tmp_path):
    writer(tmp_path / "s", "a", 3).communicate()
    os.truncate(tmp_path / "s", 9000)
    with pytest.raises(InputError, match="damaged"):
        count(tmp_path / "s")


def test_a_schema_that_is_not_text_is_called_damaged(tmp_path):
    count(tmp_path / "s")
    with closing(sqlite3.connect(tmp_path / "s", isolation_level=None)) as database:
        database.execute("PRAGMA writable_schema = ON")
        database.execute("UPDATE sqlite_master SET sql = 'CREATE ' || x'ff'")
    with pytest.raises(InputError, match="damaged"):
        count(tmp_path / "s")


def test_a_changed_row_is_left_out_with_a_warning(tmp_path):
    with Store(tmp_path / "s") as store:
        store.write("t", {"a": 1, "b": 2})
    with closing(sqlite3.connect(tmp_path / "s", isolation_level=None)) as database:
        database.execute("UPDATE results SET value = '3' WHERE key = 'a'")
    with Store(tmp_path / "s") as store, pytest.warns(UserWarning, match="damaged rows"):
        assert (store.read("t"), store.read_unchecked("t")) == ({"b": 2}, {})


def test_opening_a_store_or_saving_over_it_keeps_the_locks_of_this_process(tmp_path):
    count(path := tmp_path / "s")
    intruder = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("BEGIN IMMEDIATE")
        count(path)
        with pytest.raises(InputError, match="replace a store"):
            write_text(path, "a table")
        outcome = subprocess.run([sys.executable, "-c", intruder, path], capture_output=True)
    assert b"database is locked" in outcome.stderr


def test_a_file_system_without_locks_is_named(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    count(path := tmp_path / "s")
    monkeypatch.setattr(pytest.importorskip("fcntl"), "lockf", refuse)
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")  # SQLite reports both cases as a busy database
        with pytest.raises(InputError, match="no file locks"):
            count(path)


def test_processes_share_a_new_store(tmp_path):
    for process in [writer(tmp_path / "s", name, 20) for name in "abc"]:
        process.communicate()
        assert process.returncode == 0
    assert count(tmp_path / "s") == 3 * 20 * 50


@pytest.mark.parametrize("batches", [1, 4, 11])
def test_a_kill_keeps_whole_batches(tmp_path, batches):
    with writer(tmp_path / "s", "a", 10**4) as process:
        for _ in range(batches):
            process.stdout.readline()
        process.kill()
        batches += len(process.stdout.readlines())
    assert count(tmp_path / "s") in (50 * batches, 50 * (batches + 1))


def test_a_disk_that_takes_no_more_keeps_whole_batches(tmp_path):
    resource = pytest.importorskip("resource")

    def shrink():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    process = writer(tmp_path / "s", "a", 100, preexec_fn=shrink, stderr=subprocess.PIPE)
    finished, error = process.communicate()
    assert f"{LimitError.__name__}: cannot write to the store" in error
    assert count(tmp_path / "s") == 50 * len(finished.split()) > 0

import subprocess
import sys
from pathlib import Path

import pytest

import algnet
from algnet import InputError, InvalidCertificate, LimitError, minimal_filling, verify
from algnet.checker import parallel
from algnet.support.progress import on_progress

SAMPLE = Path(__file__).parent.parent / "samples" / "certificate-v1-complete.json"


@pytest.fixture(scope="module")
def certificate():
    return minimal_filling(2, 1, 7, seed=1).certificate()


@pytest.fixture
def workers(monkeypatch):
    started, popen = [], subprocess.Popen

    def start(*arguments, **options):
        started.append(popen(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", start)
    return started


def test_workers_check_every_rank_and_import_nothing_from_the_folder(
    certificate, workers, monkeypatch, tmp_path
):
    (tmp_path / "flint.py").write_text("raise ImportError")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(parallel, "require_rank")
    assert verify(certificate, jobs=3) == certificate.claim
    assert len(workers) == 3


@pytest.mark.parametrize("place", [0, 7, 12])
def test_one_low_rank_is_found_and_named(certificate, place):
    document = certificate.to_json()
    proof = document["proof"]
    (good,) = proof["witnesses"]
    proof["witnesses"].append({**good, "weights": [1] * len(good["weights"])})
    proof["witness_indices"][place] = 1
    with pytest.raises(InvalidCertificate, match="too small") as caught:
        verify(document, jobs=2)
    assert str(tuple(document["claim"]["architectures"][place])) in str(caught.value)


def test_the_ranks_of_a_killed_worker_are_checked_by_the_caller(certificate, workers, monkeypatch):
    checked = []
    monkeypatch.setattr(parallel, "require_rank", lambda shape, *_: checked.append(shape.widths))
    with on_progress(lambda: workers[0].kill()):
        verify(certificate, jobs=2)
    listed = certificate.claim["architectures"]
    assert list(map(list, checked)) == [*listed[:6], listed[12]]  # the first and third run of six


def test_workers_that_cannot_start_change_nothing(certificate, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    assert verify(certificate, jobs=2) == certificate.claim


def test_ctrl_c_ends_the_workers(certificate, workers):
    def interrupt():
        raise KeyboardInterrupt

    with on_progress(interrupt), pytest.raises(KeyboardInterrupt):
        verify(certificate, jobs=2)
    assert [worker.returncode is None for worker in workers] == [False, False]


def test_limits_hold_in_the_workers(certificate):
    with algnet.limits(work=1000), pytest.raises(LimitError, match="a rank at"):
        verify(certificate, jobs=2)


def test_a_short_list_starts_no_worker(certificate, workers):
    verify(certificate)
    assert not workers


def test_bad_jobs():
    with pytest.raises(InputError, match="jobs must be at least 1"):
        verify(SAMPLE, jobs=0)


@pytest.mark.parametrize("command", [["algnet.checker"], ["algnet", "verify"]])
def test_the_commands_take_jobs(command):
    words = subprocess.check_output([sys.executable, "-m", *command, SAMPLE, "--jobs=2"], text=True)
    assert words.startswith("Verified. For input width")

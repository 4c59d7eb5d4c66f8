import pytest

import algnet
from algnet import InputError, LimitError
from algnet.support.output_files import write_text
from algnet.support.sizes import require


def test_limits_nest_and_end_with_their_block():
    with algnet.limits(work=1e16):
        with algnet.limits(degree=5):
            require("work", 10**16, "a job")
        require("degree", 6, "a job")
    with pytest.raises(LimitError, match=r"a job needs 1\.0e16 operations"):
        require("work", 10**16, "a job")


@pytest.mark.parametrize("values", [{"wrok": 1}, {"work": 0}, {"work": 1.5}, {"work": "1"}])
def test_bad_limits(values):
    with pytest.raises(InputError), algnet.limits(**values):
        pass


def test_a_failed_write_keeps_the_old_file(tmp_path):
    write_text(path := tmp_path / "result.txt", "old")
    with pytest.raises(InputError, match="cannot write"):
        write_text(path, "\ud800")
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_every_public_name_loads():
    assert all(callable(getattr(algnet, name)) for name in algnet.__all__)

import os

import pytest

from samewise.core.errors import InputError
from samewise.core.files import refuse_as_output, write_whole


def test_a_link_and_a_pipe_stay_what_they_are(tmp_path):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to(tmp_path / "real")
    write_whole(link, b"one")
    assert link.is_symlink()
    assert (tmp_path / "real").read_bytes() == b"one"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"two")
        assert reader.read() == b"two"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "pipe", "real"]


def test_an_input_under_another_name_is_refused_as_the_output(tmp_path):
    (tmp_path / "in").write_text("precious")
    (tmp_path / "out").symlink_to(tmp_path / "in")
    with pytest.raises(InputError, match="also an input"):
        refuse_as_output(tmp_path / "out", [None, tmp_path / "missing", tmp_path / "in"])


def test_a_file_that_is_written_again_stays_as_private_as_it_was(tmp_path):
    (tmp_path / "page").touch(0o600)
    write_whole(tmp_path / "page", [b"a", b"b"])
    assert ((tmp_path / "page").read_bytes(), (tmp_path / "page").stat().st_mode & 0o777) == (b"ab", 0o600)

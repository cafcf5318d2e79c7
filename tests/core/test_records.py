import gzip

import pytest

from samewise.core.errors import InputError
from samewise.core.records import read_records

ONE = b'\xef\xbb\xbf{"a": 1}\r\n'


@pytest.mark.parametrize(
    ("name", "data"), [("joined", ONE * 2), ("packed", gzip.compress(ONE * 2, mtime=0)), ("un.gz", ONE * 2)]
)
def test_what_a_file_holds_counts_and_not_its_name(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert [record for _, record in read_records(tmp_path / name)] == [{"a": 1}] * 2


def test_a_line_that_is_cut_short_is_named_once(tmp_path):
    (tmp_path / "in").write_bytes(ONE + b'{"a": \n')
    with pytest.raises(InputError, match=r"line 2: it is not valid JSON \(Expecting value at column 6\)"):
        list(read_records(tmp_path / "in"))

import pytest

from samewise.cli.files import read_program
from samewise.cli.main import main
from samewise.core.errors import InputError

CODE = "def f(n: int):\n    return 'café' * (n % 2)\n"


@pytest.mark.parametrize(
    ("first", "encoding"),
    [("# -*- coding: latin-1 -*-\n", "latin-1"), ("#!/usr/bin/python\n# coding=cp1252\n", "cp1252"), ("", "utf-8-sig")],
)
def test_a_program_is_read_in_the_encoding_that_it_declares(tmp_path, first, encoding):
    (tmp_path / "a.py").write_text(first + CODE, encoding, newline="\r\n")
    (tmp_path / "b.py").write_text(CODE, "utf-8")
    assert read_program(tmp_path / "a.py") == first + CODE
    assert main(["diff", str(tmp_path / "a.py"), str(tmp_path / "b.py"), "--effort", "quick"]) == 0


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"# coding: nothing\n", "unknown encoding"),
        (b"# coding: ascii\n'\xe9'", "not ascii"),
        (b"# coding: hex\n", "not hex"),
    ],
)
def test_a_false_declaration_is_an_error(tmp_path, data, message):
    (tmp_path / "a.py").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_program(tmp_path / "a.py")

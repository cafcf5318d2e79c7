from pathlib import Path

import pytest

import samewise
from samewise.scoring.calibration_file import save, shipped

PROGRAMS = ["def f(x: int): return x", "def f(x: int): return x + 0"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"entry": "f"}, "did you mean entry_point"),
        ({"prompt": Path("task.md")}, "prompt is of type PosixPath; give the text itself"),
        ({"requires": bool}, "a Python expression"),
        ({"programs": dict(enumerate(PROGRAMS))}, "give a list of programs"),
        ({"programs": [samewise.Sample(None)]}, "program 0 is of type NoneType"),
        ({"seed": None}, "whole number"),
        ({"min_confidence": "0.5"}, "give a number"),
        ({"unsafe_no_sandbox": "false"}, "True or False"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(arguments, words):
    with pytest.raises(samewise.InputError, match=words):
        samewise.check(**{"programs": PROGRAMS, **arguments})


def test_a_calibration_and_a_project_are_given_by_their_paths(tmp_path):
    save(shipped(), tmp_path / "mine.json")
    given = samewise.check(PROGRAMS, calibration=tmp_path / "mine.json", project=tmp_path, effort="quick")
    assert given == samewise.check(PROGRAMS, effort="quick")

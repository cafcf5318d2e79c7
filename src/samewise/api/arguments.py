"""Checks what a caller of the library passes, where a wrong type would otherwise be misread."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from samewise.core.calibration import Calibration
from samewise.core.errors import InputError, require
from samewise.core.problem import Problem, Sample
from samewise.core.settings import Effort, Settings


class Options(TypedDict, total=False):
    """The fields of `Settings`, as the library's calls take them."""

    effort: Effort
    seed: int
    time_limit: float | None
    min_confidence: float | None
    calibration: Calibration | Path | str | None
    python: Path | str | None
    project: Path | str | None
    unsafe_no_sandbox: bool
    ignore: Sequence[str] | None


Tests = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
"""Paths of test files or folders, or the text of such files."""


def as_settings(options: Options) -> Settings:
    """Paths are made absolute, since other processes use them. Links are kept: a virtual environment's is one."""
    if unknown := [name for name in options if name not in Options.__annotations__]:
        hint = "; did you mean entry_point?" if unknown[0] == "entry" else ""
        raise InputError(f"there is no argument {unknown[0]!r}{hint}")
    given: dict[str, Any] = dict(options)
    python, project, calibration = map(given.get, ("python", "project", "calibration"))
    require(int, "a whole number", seed=given.get("seed", 0))
    require(bool, "True or False", unsafe_no_sandbox=given.get("unsafe_no_sandbox", False))
    require(int | float | None, "a number", **{name: given.get(name) for name in ("time_limit", "min_confidence")})
    require(str | os.PathLike | None, "a path", python=python, project=project)
    require(Calibration | str | os.PathLike | None, "the path of its file", calibration=calibration)
    if project and not Path(project).is_dir():
        raise InputError(f"the project {project} is not a folder")
    given["project"] = str(Path(project).absolute()) if project else None
    # An interpreter that is no file here is a command, such as python3.12.
    given["python"] = str(Path(python).absolute() if Path(python).exists() else python) if python else None
    if isinstance(calibration, str | os.PathLike):
        from samewise.scoring.calibration_file import load

        given["calibration"] = load(Path(calibration))
    ignore = given.get("ignore") or ()
    require(Iterable, "a list of aspects, such as ['order']", ignore=ignore)
    given["ignore"] = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    return Settings(**given)


def as_problem(
    programs: Sequence[str | Sample],
    prompt: str | None,
    entry_point: str | None,
    starter_code: str | None,
    preamble: str | None,
    examples: Sequence[str],
    requires: str | None,
    compare: str | None,
    tests: Tests = (),
    proposed_tests: Sequence[str] = (),
) -> Problem:
    require(str | None, "the text itself, as a string", prompt=prompt, starter_code=starter_code, preamble=preamble)
    require(str | None, "a name, as a string", entry_point=entry_point)
    require(str | None, "a Python expression, as a string", requires=requires, compare=compare)
    return Problem(
        samples=_as_samples(programs),
        prompt=prompt or "",
        entry_point=entry_point,
        starter_code=starter_code or "",
        preamble=preamble or "",
        examples=_as_texts(examples),
        user_tests=_as_tests(tests),
        proposed_tests=as_proposed_tests(proposed_tests),
        requires=requires,
        compare=compare,
    )


def _as_samples(programs: Sequence[str | Sample]) -> tuple[Sample, ...]:
    if isinstance(programs, str | bytes):
        raise InputError("programs is a single string; give a list of programs")
    if isinstance(programs, Mapping) or not isinstance(programs, Iterable):
        raise InputError(f"programs is of type {type(programs).__name__}; give a list of programs")
    samples = tuple(each if isinstance(each, Sample) else Sample(each) for each in programs)
    require(str, "its source code as a string", **{f"program {n}": each.code for n, each in enumerate(samples)})
    return samples


def _as_tests(tests: Tests | None) -> tuple[str, ...]:
    given = [tests] if isinstance(tests, str | os.PathLike) else list(tests or ())
    if not given:
        return ()
    from samewise.api.test_files import read_test_files

    require(str | os.PathLike, "a path, or the text of a file", **{f"test {n}": each for n, each in enumerate(given)})
    texts = [each for each in given if isinstance(each, str) and ("\n" in each or each.startswith("assert "))]
    return (*read_test_files(each for each in given if each not in texts), *texts)


def as_proposed_tests(tests: str | Sequence[str] | None) -> tuple[str, ...]:
    """A text is never taken for a path, since a model wrote it."""
    require(Iterable | None, "a list of texts", proposed_tests=tests)
    texts = (tests,) if isinstance(tests, str) else tuple(tests or ())
    require(str, "its source text as a string", **{f"proposed test {n}": each for n, each in enumerate(texts)})
    return texts


def _as_texts(examples: str | Sequence[str] | None) -> tuple[str, ...]:
    texts = (examples,) if isinstance(examples, str) else tuple(examples or ())
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"the example {text!r} is not a string; write it as in 'f([1, 2]) == 3'")
    return texts

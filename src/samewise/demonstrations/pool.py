"""Solved problems to choose from: the user's own, a project's functions, a benchmark's, or what `batch` accepted."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import msgspec

from samewise.core.errors import InputError
from samewise.core.limits import MAX_STATEMENT_CHARACTERS, guarded_parsing, parse_python, require_within
from samewise.core.records import Record, read_records
from samewise.demonstrations.copies import Gist, Gists
from samewise.demonstrations.project import project_records
from samewise.demonstrations.protocol import MBPP_SPLITS, Demonstration


@dataclass(frozen=True, slots=True)
class Solved:
    prompt: str
    code: str
    task: str | None
    record: Record = field(compare=False)
    """As a pool's file holds it, with any fields of the user's own. A NaN among them is stored as null."""

    @property
    def function(self) -> str | None:
        """The full name of a project's function. Its `prompt` is its signature and docstring."""
        name = self.record.get("project_function")
        return name if isinstance(name, str) and self.prompt in self.code else None

    @property
    def body(self) -> str:
        """The code that the statement does not already hold."""
        return self.code.partition(self.prompt)[2] if self.function else self.code

    def shown(self) -> Demonstration:
        if not self.function:
            return Demonstration(self.prompt, self.code)
        imports, stub, body = self.code.partition(self.prompt)
        return Demonstration(stub, stub + body, imports.strip())


def read_pool(*paths: Path, split: str | None = None, project: Path | None = None) -> tuple[Solved, ...]:
    """Each distinct pair of statement and code, once. `split` keeps one part of MBPP.

    A folder is a source tree, whose modules are imported from `project` if that holds it.
    """
    pool: dict[tuple[str, str], Solved] = {}
    for path in paths:
        for place, found in project_records(path, project) if path.is_dir() else read_records(path):
            if (record := _in_pool_form(found, split, place)) is not None:
                solved = solved_from(record, place)
                pool.setdefault((solved.prompt, solved.code), solved)
    if not pool and all(path.is_dir() for path in paths):
        raise InputError(
            f"git tracks no documented function in {', '.join(map(str, paths))}; a demonstration is a function "
            "with a docstring, at the top level of a module that is not a test"
        )
    if not pool:
        raise InputError(
            f"no solved problem in {', '.join(map(str, paths))}; a pool needs records with `prompt` and `code`, "
            "or accepted results that have a prompt"
        )
    return tuple(pool.values())


def solved_from(record: Record, place: str) -> Solved:
    try:
        msgspec.json.encode(record)
    except (UnicodeError, RecursionError) as error:
        raise InputError(f"{place} could not be stored: {error}") from error
    task = record.get("task")
    if not isinstance(task, str | int | None):
        raise InputError(f"{place}: `task` is {task!r:.40}; give a name or a whole number")
    name = "" if task is None else str(task).strip()
    return Solved(_text(record, "prompt", place), _text(record, "code", place), name or None, record)


def read_gists(paths: Iterable[Path], split: str | None = None) -> list[Gist]:
    """The problems to hold out of a pool. They need no code."""
    gists = []
    for place, record in chain.from_iterable(map(read_records, paths)):
        if "verdict" in record or "question_content" in record:  # Any result, accepted or not, and LiveCodeBench.
            statement = str(record.get("prompt") or record.get("question_content") or "")
            gists += [Gist(statement, str(record.get("code") or ""))] if statement.strip() else []
        elif found := _in_pool_form(record, split, place):
            gists.append(Gist(_text(found, "prompt", place), str(found.get("code") or "")))
    return gists


def without_copies(pool: Sequence[Solved], problems: Sequence[Gist]) -> tuple[Solved, ...]:
    known = Gists(problems)
    return tuple(solved for solved in pool if not (problems and known.any_near(Gist(solved.prompt, solved.code))))


def _in_pool_form(record: Record, split: str | None, place: str) -> Record | None:
    """None for a record to pass over. A benchmark's tests are left behind, but for the one that names the function."""
    if "verdict" in record or ("error" in record and "code" not in record):
        accepted = record.get("verdict") == "accept" and str(record.get("prompt") or "").strip()
        return {name: record.get(name) for name in ("task_id", "prompt", "code")} if accepted else None
    if "canonical_solution" in record:
        prompt = _text(record, "prompt", place)
        code = f"{prompt}{_text(record, 'canonical_solution', place)}"
        return {"task_id": record.get("task_id"), "prompt": prompt, "code": tidied(code)}
    if isinstance(tests := record.get("test_list"), list) and tests:
        if split is not None and record.get("task_id") not in MBPP_SPLITS[split]:
            return None
        prompt = f"{_text(record, 'text' if 'text' in record else 'prompt', place).strip()}\n{tests[0]}"
        return {"task_id": record.get("task_id"), "prompt": prompt, "code": tidied(_text(record, "code", place))}
    return record


def _text(record: Record, name: str, place: str) -> str:
    text = record.get(name)
    if not isinstance(text, str) or not text.strip():
        found = f"is {text!r:.40}" if name in record else "is missing"
        raise InputError(f"{place}: `{name}` {found}; each record of a pool needs a `prompt` and its `code`, as text")
    require_within(text, MAX_STATEMENT_CHARACTERS, f"{place}: `{name}`")
    return text.replace("\r\n", "\n")


def tidied(code: str) -> str:
    """In one layout, without comments and docstrings. MBPP has many layouts, and models copy what they see."""
    try:
        tree = parse_python(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.FunctionDef) and len(node.body) > 1 and ast.get_docstring(node):
                del node.body[0]
        with guarded_parsing():  # Writing a tree out recurses deeper than reading it in.
            return ast.unparse(tree)
    except SyntaxError:
        return code

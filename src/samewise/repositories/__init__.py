"""Does each changed function of a git repository behave as its earlier self did?"""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.program import Program
from samewise.core.scratch import ScratchFolder
from samewise.core.settings import Settings
from samewise.engine.diffing import compare_programs
from samewise.repositories.calling import Callers, shared_interface
from samewise.repositories.changes import Changes, Pair
from samewise.repositories.git import Files, Repository
from samewise.repositories.modules import Module, place
from samewise.repositories.result import Change, RevisionResult
from samewise.repositories.unseen import unseen_change
from samewise.sandbox.sandbox import shared_sandbox

__all__ = ["Change", "RevisionResult", "compare_revisions"]

_IMPORTABLE = re.compile(r"(?>(?:\w++/)*)\w++\.[^/]++")
_TEST_FILE = re.compile(r"(?:^|/)(?:tests?(?:/|$)|test_[^/]*$|[^/]*_test\.py$|conftest\.py$)")


def compare_revisions(
    revision: str,
    paths: Sequence[str],
    settings: Settings,
    *,
    staged: bool = False,
    folder: Path = Path(),
    problem: Problem | None = None,
    progress: Callable[[Change], None] = lambda change: None,
) -> RevisionResult:
    """`problem` gives the one name to compare, with its examples and its precondition. Tests count only if named."""
    problem = problem or Problem()
    shared_sandbox(settings)  # A wrong interpreter is an error of the whole run.
    repository = Repository.around(folder)
    before, after = repository.versions(revision, staged=staged)
    selected = _selected(repository, paths, [*before, *after])
    changes = []
    with ScratchFolder() as scratch:
        bench = _Bench(repository, (before, after), scratch, problem, settings)
        for found in Changes(before, after):
            homes = {found.path} if isinstance(found, Change) else {found.before.path, found.after.path}
            if homes & selected and problem.entry_point in (None, found.name):
                changes.append(found if isinstance(found, Change) else bench.compare(found))
                progress(changes[-1])
    if problem.entry_point and not changes:
        raise InputError(f"no function or class named {problem.entry_point} has changed")
    return RevisionResult(result=_overall(changes), changes=tuple(changes))


def _selected(repository: Repository, paths: Sequence[str], known: Sequence[str]) -> set[str]:
    selected: set[str] = set()
    for name, files in [repository.select(path, known) for path in paths] or [(".", set(known))]:
        selected |= files if _TEST_FILE.search(name) else {file for file in files if not _TEST_FILE.search(file)}
    return selected


def _overall(changes: Sequence[Change]) -> Literal["differs", "incomplete", "no_difference_found", "unchanged"]:
    statuses = {change.status for change in changes} - {"added", "removed"}
    if "differs" in statuses:
        return "differs"
    if "not_compared" in statuses:
        return "incomplete"
    return "no_difference_found" if statuses else "unchanged"


class _Bench:
    """Runs each version among the other modules of its own time."""

    def __init__(
        self, repository: Repository, versions: Sequence[Files], scratch: Path, problem: Problem, settings: Settings
    ) -> None:
        self._repository, self._versions, self._scratch = repository, versions, scratch
        self._problem, self._settings = problem, settings
        self._callers = Callers(versions[0])
        self._exported: dict[tuple[int, str], Path] = {}
        self._written: dict[tuple[str, bytes], Path] = {}
        project, root = Path(settings.project or "").resolve(), repository.root.resolve()
        if settings.project and not project.is_relative_to(root):
            raise InputError(f"the project {settings.project} is outside the repository {root}")
        self._project = project.relative_to(root).as_posix() if settings.project else None

    def compare(self, pair: Pair) -> Change:
        change = Change(path=pair.after.path, name=pair.name, status="not_compared")
        try:
            interface = shared_interface(pair.name, pair.before, pair.after)
            earlier = replace(self._program(0, pair.before), demo=self._callers.of(pair.name, pair.before))
            prompt = self._problem.prompt or ast.get_docstring(pair.before.definitions[pair.name]) or ""
            problem = replace(self._problem, prompt=prompt, entry_point=pair.name)
            settings = replace(self._settings, project=None)
            found = compare_programs(problem, settings, interface, [earlier, self._program(1, pair.after)])
        except InputError as error:
            return replace(change, reason=str(error))
        if found.result != "differs" and (unseen := unseen_change(pair, interface)):
            return replace(change, reason=f"no difference showed, but {unseen}")
        if found.changed and found.unreached == found.changed:
            return replace(change, reason=f"no input reached what changed: {found.changed[0]}")
        return replace(
            change,
            status="not_compared" if found.result == "incomplete" else found.result,
            differences=found.differences,
            inputs_compared=found.inputs_compared,
            domain=found.domain,
        )

    @cached_property
    def _generated(self) -> Files:
        return self._repository.generated()

    def _program(self, side: int, module: Module) -> Program:
        root, name = place(module, self._versions[side], self._project)
        if (side, root) not in self._exported:
            self._exported[side, root] = self._scratch / str(len(self._exported))
            self._export(self._generated | self._versions[side], root, self._exported[side, root])
        return Program(module.outline.source, str(side), project=str(self._exported[side, root]), module=name)

    def _export(self, files: Files, root: str, target: Path) -> None:
        """Writes what can be imported from `root`, and nothing else: the programs may read all that is there."""
        prefix = "" if root == "." else f"{root}/"
        inside = [path.removeprefix(prefix) for path in files if path.startswith(prefix)]
        names = list(filter(_IMPORTABLE.fullmatch, inside))
        for folder in {"", *(name.rpartition("/")[0] for name in names)}:
            (target / folder).mkdir(parents=True, exist_ok=True)
        for name in names:
            file, data = target / name, files[prefix + name]
            if (first := self._written.setdefault((name, data), file)) is file:
                file.write_bytes(data)
            else:  # Nearly all files are the same in both versions.
                file.hardlink_to(first)

"""The pipeline of `diff --git`: the project's tests and their mutants first, then a search on single functions."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Literal

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.settings import Settings
from samewise.repositories.changes import TOP_LEVEL
from samewise.repositories.edits import AFTER, BEFORE, Edit
from samewise.repositories.fallback import BEFORE_AND_AFTER, Fallback
from samewise.repositories.git import Repository
from samewise.repositories.intent import is_meant_to_differ
from samewise.repositories.memory import Memory, Recollection
from samewise.repositories.modules import is_test_file
from samewise.repositories.project import Project, Version
from samewise.repositories.result import Change, RevisionResult
from samewise.repositories.search.pacing import LIMITS
from samewise.repositories.search.rounds import Search
from samewise.repositories.search.splits import Judge
from samewise.repositories.search.witnesses import Witness
from samewise.repositories.suite.usage import Usage, facts
from samewise.repositories.unreached import Propose, propose_nothing, unreached_in
from samewise.sandbox.sandbox import shared_sandbox

_MOST_IMPORTED = 40


def compare_revisions(
    revision: str,
    paths: Sequence[str],
    settings: Settings,
    *,
    staged: bool = False,
    folder: Path = Path(),
    problem: Problem | None = None,
    tests: Sequence[str] = (),
    proposed_tests: Sequence[str] = (),
    propose: Propose = propose_nothing,
    memory: Memory | None = None,
) -> RevisionResult:
    """`problem` gives the one name to compare, with its examples and its precondition. `tests` narrows the suite.

    `proposed_tests` are test modules as text, of which only the calls count. `propose` is asked once for more of them,
    if changed lines have not run.
    """
    problem = problem or Problem()
    shared_sandbox(settings)  # A wrong interpreter is an error of the whole run.
    repository = Repository.around(folder)
    before, after = repository.versions(revision, staged=staged)
    selected = repository.selected(paths, [*before, *after])
    version = Version(before, after, selected.__contains__)
    suite = repository.selected(tests, [*before, *after], tests=True)
    test_files = {
        path: data
        for path, data in (before | after).items()
        if is_test_file(path) and not (path in selected and path.endswith(".py"))
    }
    with Project(repository, [Version(before, before), version], test_files, settings) as project:
        setting = before, test_files, suite, settings, problem
        comparison = _Comparison(project, problem, memory.recall(setting) if memory else Recollection())
        changes = comparison.changes(suite.__contains__, proposed_tests, propose)
        if memory and comparison.search:
            memory.keep(setting, comparison.search)
        has_tests = any(each.test for change in changes for each in change.differences)
        roots = project.roots_by_module() if has_tests else {}
    if problem.entry_point and not changes:
        raise InputError(f"no function or class named {problem.entry_point} has changed")
    return RevisionResult(
        result=_overall(changes),
        changes=tuple(changes),
        untested=tuple(sentence for change in changes for sentence in change.untested),
        import_roots=roots,
        tests_run=comparison.search.tests_run if comparison.search else 0,
    )


def _overall(changes: Sequence[Change]) -> Literal["differs", "incomplete", "no_difference_found", "unchanged"]:
    statuses = {change.status for change in changes} - {"added", "removed"}
    if "differs" in statuses:
        return "differs"
    if "not_compared" in statuses:
        return "incomplete"
    return "no_difference_found" if statuses else "unchanged"


class _Comparison:
    def __init__(self, project: Project, problem: Problem, recalled: Recollection) -> None:
        self._project, self._problem, self._version = project, problem, project.versions[AFTER]
        self._recalled = recalled
        self.search: Search | None = None
        """If there was anything to search."""

    def changes(
        self,
        is_in_suite: Callable[[str], bool],
        proposed: Sequence[str],
        propose: Propose,
    ) -> list[Change]:
        version, entry = self._version, self._problem.entry_point
        settled = [each for each in version.found.settled if version.keeps(each.path) and entry in (None, each.name)]
        if entry:
            named = [each for each in version.edits if each.name == entry]
            version.edits = named or [
                version.found.whole(each)
                for each in version.found.dependents
                if each.name == entry and version.keeps(each.after.path)
            ]
        doubtful = [each for each in settled if each.status == "not_compared"]
        if not version.edits and not doubtful:
            return settled
        deadline = monotonic() + LIMITS[self._project.settings.effort].wall_seconds
        self.search = self._search = search = self._project.search(
            Judge(self._project.settings.ignore, frozenset(version.found.new_names))
        )
        search.leads.goals, search.leads.every_cause = [BEFORE_AND_AFTER], True
        search.expects_a_difference = all(map(is_meant_to_differ, version.edits))
        search.leads.only_through_changes = version.edits != version.found.edits
        # What the user says of one function holds for direct calls, and a test's calls need not keep to it.
        if not (self._problem.requires or self._problem.compare or self._problem.examples):
            search.offer(self._imports())
            self._recalled.replay(search)
            search.offer(self._project.proposed(proposed))
            suites = (self._project.tests(side, is_in_suite) for side in (BEFORE, AFTER))
            search.run(heapq.merge(*suites, key=lambda test: -test.score))
        self._fallback = Fallback(self._project, self._problem, search, deadline)
        explained = set(map(self._edit_behind, search.leads.witnesses))
        samples = [usage for edit in version.edits if edit not in explained for usage in self._fallback.attempt(edit)]
        if samples:
            search.offer(samples)
            search.run(briefly=True)
        unsettled = ((AFTER, edit) for edit in version.edits if edit not in self._fallback.settled)
        unreached = [] if search.leads.witnesses else list(unreached_in(self._project, search.targets, unsettled))
        if unreached and (texts := propose(unreached)):
            search.offer(self._project.proposed(texts))
            search.run(briefly=True)
        changes = self._assembled(settled)
        changes.sort(key=lambda change: min((each.gravity for each in change.differences), default=99))
        return list(self._with_compatible_tests(changes))

    def _with_compatible_tests(self, changes: Sequence[Change]) -> Iterator[Change]:
        """Tests share a file, so one that fails on what the earlier ones leave behind is left out."""
        tests: list[str] = []
        for change in changes:
            differences = []
            for each in change.differences:
                if each.test and (not tests or self._search.leads.maker.passes(BEFORE, [*tests, each.test])):
                    tests.append(each.test)
                differences.append(each if each.test in tests else replace(each, test=""))
            yield replace(change, differences=tuple(differences))

    def _imports(self) -> Iterator[Usage]:
        """Each module that has changed, or that imports what has, must still load."""
        changes = self._version.changes
        for path in [path for path in changes.touched() if self._version.keeps(path)][:_MOST_IMPORTED]:
            if (module := changes.module(BEFORE, path)) and path in self._version.files:
                name = self._project.place(BEFORE, module)[1]
                if all(part.isidentifier() and part != "__main__" for part in name.split(".")):
                    yield Usage((f"import {name}",), path)

    def _edit_behind(self, witness: Witness) -> Edit | None:
        if witness.cause:
            return witness.cause[0]
        if facts(witness.usage.steps[-1]).is_import:
            return None
        named = {name for step in witness.usage.steps for name in facts(step).mentions}
        edits = self._version.edits
        return max(edits, key=lambda edit: (edit.name in named, bool(edit.around)), default=None)

    def _assembled(self, settled: list[Change]) -> list[Change]:
        differences: dict[Edit | None, list[Witness]] = {}
        for witness in sorted(self._search.leads.witnesses, key=lambda each: each.split.gravity):
            differences.setdefault(self._edit_behind(witness), []).append(witness)
        changes = [self._change(edit, differences.get(edit, [])) for edit in self._version.edits]
        for witness in differences.get(None, ()):
            path = witness.usage.origin.partition("::")[0]
            words = {word for version in (BEFORE, AFTER) for word in witness.outcome(version).replace("'", " ").split()}
            gone = next(
                (
                    each
                    for each in settled
                    if each.status == "not_compared" and (each.name in words or each.path == path)
                ),
                None,
            )
            settled = [each for each in settled if each is not gone]
            change = replace(gone or Change(path=path, name=TOP_LEVEL, status="differs"), status="differs", reason=None)
            changes.append(replace(change, differences=(witness.difference(),)))
        return [
            *changes,
            *(
                replace(each, untested=(f"{each.path} {each.name}: {each.reason}.",)) if each.reason else each
                for each in settled
            ),
        ]

    def _change(self, edit: Edit, witnesses: list[Witness]) -> Change:
        targets = self._search.targets
        change = Change(
            path=edit.path, name=edit.name, status="differs", inputs_compared=targets.times_compared(AFTER, edit)
        )
        if witnesses:
            return replace(change, differences=tuple(each.difference() for each in witnesses))
        fallback = self._fallback
        doubt = self._search.leads.doubt_about(AFTER, edit) or fallback.doubts.get(edit)
        is_proved = edit in fallback.settled and fallback.settled[edit].status == "proved"
        if self._search.expects_a_difference and not (doubt or is_proved or targets.unreached(AFTER, edit)):
            doubt = f"it looks meant to change behaviour, but no scenario showed how: {edit.first_line}"
        if edit in fallback.settled and (fallback.settled[edit].differences or not doubt):
            return fallback.settled[edit]
        if doubt:
            return replace(
                change, status="not_compared", reason=doubt, untested=(f"{edit.path} {edit.name}: {doubt}.",)
            )
        if not (unreached := targets.unreached(AFTER, edit)):
            return replace(change, status="no_difference_found")
        if self._version.changes.is_unused(edit.pair):
            return replace(change, status="no_difference_found", reason="nothing uses it")
        reason = None if change.inputs_compared else fallback.reasons.get(edit)
        return replace(
            change,
            status="not_compared",
            reason=reason or f"no input reached what changed: {unreached[0]}",
            untested=tuple(f"No compared scenario ran {line}" for line in unreached),
        )

"""The pipeline of `diff --git`: the project's tests and their mutants first, then a search on single functions."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.result import DiffResult
from samewise.core.settings import Settings
from samewise.repositories.changes import TOP_LEVEL, Pair
from samewise.repositories.direct import DirectSearch, is_typed
from samewise.repositories.edits import AFTER, BEFORE, Edit
from samewise.repositories.git import Repository
from samewise.repositories.modules import is_test_file
from samewise.repositories.project import Project, Version
from samewise.repositories.result import Change, RevisionDifference, RevisionResult
from samewise.repositories.search.splits import Judge
from samewise.repositories.search.witnesses import Goal, Witness
from samewise.repositories.suite.usage import Usage, facts
from samewise.repositories.unseen import unseen_change
from samewise.sandbox.sandbox import shared_sandbox

_BEFORE_AND_AFTER = Goal(BEFORE, (AFTER,))
_MOST_CALLERS, _MOST_IMPORTED = 3, 40


class Unreached(NamedTuple):
    """A changed function or class that no scenario has run all of."""

    module: str
    source: str
    """Of the whole module, after the change."""
    name: str
    lines: tuple[str, ...]
    """Each with its file and number."""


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
    propose: Callable[[Sequence[Unreached]], Sequence[str]] = lambda unreached: (),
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
        comparison = _Comparison(project, problem)
        changes = comparison.changes(suite.__contains__, proposed_tests, propose)
        has_tests = any(each.test for change in changes for each in change.differences)
        roots = project.roots_by_module() if has_tests else {}
    if problem.entry_point and not changes:
        raise InputError(f"no function or class named {problem.entry_point} has changed")
    changes.sort(key=lambda change: min((each.gravity for each in change.differences), default=99))
    return RevisionResult(
        result=_overall(changes),
        changes=tuple(changes),
        untested=tuple(sentence for change in changes for sentence in change.untested),
        import_roots=roots,
        tests_run=comparison.tests_run,
    )


def _overall(changes: Sequence[Change]) -> Literal["differs", "incomplete", "no_difference_found", "unchanged"]:
    statuses = {change.status for change in changes} - {"added", "removed"}
    if "differs" in statuses:
        return "differs"
    if "not_compared" in statuses:
        return "incomplete"
    return "no_difference_found" if statuses else "unchanged"


class _Comparison:
    def __init__(self, project: Project, problem: Problem) -> None:
        self._project, self._problem, self._version = project, problem, project.versions[AFTER]
        self._direct = DirectSearch(project, problem)
        self._settled: dict[Edit, Change] = {}
        self._reasons: dict[Edit, str] = {}
        self.tests_run = 0

    def changes(
        self,
        is_in_suite: Callable[[str], bool],
        proposed: Sequence[str],
        propose: Callable[[Sequence[Unreached]], Sequence[str]],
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
        self._search = search = self._project.search(
            Judge(self._project.settings.ignore, frozenset(version.found.new_names))
        )
        search.leads.goals, search.leads.every_cause = [_BEFORE_AND_AFTER], True
        search.leads.only_through_changes = version.edits != version.found.edits
        # What the user says of one function holds for direct calls, and a test's calls need not keep to it.
        if not (self._problem.requires or self._problem.compare or self._problem.examples):
            search.offer(self._imports())
            search.offer(self._project.proposed(proposed))
            suites = (self._project.tests(side, is_in_suite) for side in (BEFORE, AFTER))
            search.run(heapq.merge(*suites, key=lambda test: -test.score))
        samples = [usage for edit in version.edits for usage in self._beyond_the_tests(edit)]
        if samples:
            search.offer(samples)
            search.run(briefly=True)
        if not search.leads.witnesses and (unreached := list(self._unreached())) and (texts := propose(unreached)):
            search.offer(self._project.proposed(texts))
            search.run(briefly=True)
        self.tests_run = search.tests_run
        return self._assembled(settled)

    def _unreached(self) -> Iterator[Unreached]:
        for edit in self._version.edits:
            if edit not in self._settled and (lines := self._search.targets.unreached(AFTER, edit)):
                module = edit.pair.after
                yield Unreached(self._project.place(AFTER, module)[1], module.outline.source, edit.name, tuple(lines))

    def _imports(self) -> Iterator[Usage]:
        """Each module that has changed, or that imports what has, must still load."""
        changes = self._version.changes
        for path in [path for path in changes.touched() if self._version.keeps(path)][:_MOST_IMPORTED]:
            if (module := changes.module(BEFORE, path)) and path in self._version.files:
                name = self._project.place(BEFORE, module)[1]
                if all(part.isidentifier() and part != "__main__" for part in name.split(".")):
                    yield Usage((f"import {name}",), path)

    def _beyond_the_tests(self, edit: Edit) -> list[Usage]:
        """Settles the edit by direct calls if it can, and otherwise gives calls that lead to it."""
        search, pair = self._search, edit.pair
        if any(self._edit_behind(each) is edit for each in search.leads.witnesses):
            return []
        is_exercised = not search.targets.unreached(AFTER, edit)
        is_public = self._problem.entry_point or self._project.is_public(BEFORE, pair.before, pair.name)
        is_known_to_tests = search.tests_near and search.targets.has_entered(AFTER, edit)
        if (is_exercised or is_known_to_tests) and not (is_public and is_typed(pair)):
            return []
        if search.leads.witnesses and search.tests_near:
            return []  # The answer is known, and invented inputs would add little to it.
        if is_public and self._settle(edit, pair, is_exercised=is_exercised):
            return []
        if is_exercised or self._problem.entry_point:
            return []
        callers = self._project.public_callers(AFTER, edit)
        for caller in callers[:_MOST_CALLERS]:
            if self._settle(edit, caller, is_only_way=len(callers) == 1 and not is_public):
                return []
        return [
            each
            for caller in [*([pair] if is_public else []), *callers[:_MOST_CALLERS]]
            for each in self._direct.samples(caller)
        ]

    def _settle(self, edit: Edit, pair: Pair, *, is_exercised: bool = False, is_only_way: bool = False) -> bool:
        """By direct calls of `pair`, which is the edited definition or one that calls it."""
        is_own = pair is edit.pair
        try:
            interface, found = self._direct.compare(pair)
        except InputError as error:
            self._reasons.setdefault(edit, str(error) if is_own else f"through {pair.name}, {error}")
            return False
        change = Change(
            path=edit.path, name=edit.name, status="differs", inputs_compared=found.inputs_compared, domain=found.domain
        )
        if found.result == "differs":
            if differences := tuple(self._confirmed(found, pair, edit)):
                self._settled[edit] = replace(change, differences=differences)
        elif unseen := is_own and unseen_change(pair, interface):
            self._reasons[edit] = f"no difference showed, but {unseen}"
        elif found.result == "proved" and (is_own or is_only_way):
            self._settled[edit] = replace(change, status="proved", domain=found.bounds)
        elif found.result == "no_difference_found" and is_own and not is_exercised and not self._leaves_its_file(edit):
            self._settled[edit] = replace(change, status="no_difference_found")
        return edit in self._settled

    @staticmethod
    def _leaves_its_file(edit: Edit) -> bool:
        """The search on one function watches no lines in other files."""
        return any(line.function.module.path not in (edit.path, edit.pair.before.path) for line in edit.required)

    def _confirmed(self, found: DiffResult, pair: Pair, edit: Edit) -> Iterator[RevisionDifference]:
        """Where tests show how the code is used, a difference on invented inputs has to pass their judge as well."""
        search = self._search
        has_tests = bool(search.tests_near and search.targets.has_entered(AFTER, edit))
        for each in found.differences:
            usages = (self._direct.usage(each.input, pair, with_sharing=sharing) for sharing in (False, True))
            trusted = (usage if has_tests else replace(usage, trust="test") for usage in usages if usage)
            witnesses = (search.leads.witness_of(usage, _BEFORE_AND_AFTER, as_it_is=not has_tests) for usage in trusted)
            plain = RevisionDifference(input=each.input, outcomes=each.outcomes, answers=each.answers)
            if witness := next(filter(None, witnesses), None):
                own = witness.difference()
                yield own if has_tests else replace(plain, cause=own.cause, gravity=own.gravity, test=own.test)
            elif not has_tests:
                yield replace(plain, cause=str(next(iter([*edit.required, *edit.readers]), "")))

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
        if edit in self._settled:
            return self._settled[edit]
        if failure := self._search.leads.doubt_about(AFTER, edit):
            return replace(
                change, status="not_compared", reason=failure, untested=(f"{edit.path} {edit.name}: {failure}.",)
            )
        unreached = targets.unreached(AFTER, edit)
        reason = self._reasons.get(edit) if not self._search.tests_near or not change.inputs_compared else None
        if not unreached and not (reason or "").startswith("no difference showed"):
            return replace(change, status="no_difference_found")
        if self._version.changes.is_unused(edit.pair):
            return replace(change, status="no_difference_found", reason="nothing uses it")
        untested = tuple(f"No compared scenario ran {line}" for line in unreached) or (
            f"{edit.path} {edit.name}: {reason}.",
        )
        reason = reason or f"no input reached what changed: {unreached[0]}"
        return replace(change, status="not_compared", reason=reason, untested=untested)

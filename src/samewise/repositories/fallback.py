"""What the tests leave open in a change is searched with inputs made from signatures: its own, or its callers'."""

from collections.abc import Iterator
from dataclasses import replace
from time import monotonic

from samewise.core.display import shorten
from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.result import DiffResult
from samewise.repositories.changes import Pair
from samewise.repositories.direct import DirectSearch, is_typed
from samewise.repositories.edits import AFTER, BEFORE, Edit
from samewise.repositories.project import Project
from samewise.repositories.result import Change, RevisionDifference
from samewise.repositories.search.rounds import Search
from samewise.repositories.search.witnesses import Goal
from samewise.repositories.suite.usage import Usage
from samewise.repositories.unseen import unseen_change

BEFORE_AND_AFTER = Goal(BEFORE, (AFTER,))
_MOST_CALLERS = 3
_MOST_BESIDE_TESTS = 16
"""Searches, in a change that the tests do come near."""


class Fallback:
    def __init__(self, project: Project, problem: Problem, search: Search, deadline: float) -> None:
        """After the `deadline`, by the monotonic clock, a change that tests come near gets no more searches."""
        self._deadline = deadline
        self._project, self._search, self._is_named = project, search, bool(problem.entry_point)
        self._direct = DirectSearch(project, problem)
        self._searches = 0
        self.settled: dict[Edit, Change] = {}
        self.reasons: dict[Edit, str] = {}
        """Why an edit could not be called."""
        self.doubts: dict[Edit, str] = {}
        """Why an edit is not to be called alike, even if all of it has run."""

    def attempt(self, edit: Edit) -> list[Usage]:
        """Settles the edit by direct calls if it can, and otherwise gives calls that lead to it."""
        search, pair = self._search, edit.pair
        is_spent = self._searches >= _MOST_BESIDE_TESTS or monotonic() > self._deadline
        if search.tests_near and (search.leads.witnesses or is_spent):
            return []
        is_public = self._is_named or self._project.is_public(BEFORE, pair.before, pair.name)
        if self._is_known_to_tests(edit):
            # Invented objects add nothing to those that the tests build, but plain values do.
            if is_public and (is_typed(pair) or self._direct.is_called_with_literals(pair)):
                self._settle(edit, pair)
            return []
        if (is_public and self._settle(edit, pair)) or self._is_named:
            return []
        callers = self._project.public_callers(AFTER, edit)
        for caller in callers[:_MOST_CALLERS]:
            if self._settle(edit, caller, is_only_way=len(callers) == 1 and not is_public):
                return []
        entries = [pair, *callers[:_MOST_CALLERS]] if is_public else callers[:_MOST_CALLERS]
        return [usage for each in entries for usage in self._direct.samples(each)]

    def _is_known_to_tests(self, edit: Edit) -> bool:
        targets = self._search.targets
        return bool(self._search.tests_near) and (
            targets.has_entered(AFTER, edit) or not targets.unreached(AFTER, edit)
        )

    def _settle(self, edit: Edit, pair: Pair, *, is_only_way: bool = False) -> bool:
        """By direct calls of `pair`, which is the edited definition or one that calls it."""
        is_own = pair is edit.pair
        self._searches += 1
        try:
            interface, found = self._direct.compare(pair)
        except InputError as error:
            self.reasons.setdefault(edit, str(error) if is_own else f"through {pair.name}, {error}")
            return False
        count = max(found.inputs_compared, self._search.targets.times_compared(AFTER, edit))
        change = Change(path=edit.path, name=edit.name, status="differs", inputs_compared=count, domain=found.domain)
        # That search watches no lines in other files.
        is_watched = all(line.function.module.path in (edit.path, pair.before.path) for line in edit.required)
        if found.result == "differs":
            if differences := tuple(self._confirmed(found, pair, edit)):
                self.settled[edit] = replace(change, differences=differences)
        elif unseen := is_own and unseen_change(pair, interface):
            if not self._is_known_to_tests(edit):
                self.doubts[edit] = f"no difference showed, but {unseen}"
        elif found.result == "proved" and (is_own or is_only_way):
            self.settled[edit] = replace(change, status="proved", domain=found.bounds)
        elif found.result == "no_difference_found" and is_own and is_watched:
            self.settled[edit] = replace(change, status="no_difference_found")
        return edit in self.settled

    def _confirmed(self, found: DiffResult, pair: Pair, edit: Edit) -> Iterator[RevisionDifference]:
        """In a project that has tests, a difference on invented inputs has to pass the judge of mutants as well."""
        leads = self._search.leads
        is_judged = self._is_known_to_tests(edit) or (bool(self._search.tests_run) and not is_typed(pair))
        for each in found.differences:
            usages = [self._direct.usage(each.input, pair, with_sharing=sharing) for sharing in (False, True)]
            trusted = (usage if is_judged else replace(usage, trust="test") for usage in usages if usage)
            witnesses = (leads.witness_of(usage, BEFORE_AND_AFTER, as_it_is=not is_judged) for usage in trusted)
            plain = RevisionDifference(input=each.input, outcomes=each.outcomes, answers=each.answers)
            if witness := next(filter(None, witnesses), None):
                own = witness.difference()
                yield own if is_judged else replace(plain, cause=own.cause, gravity=own.gravity, test=own.test)
            elif not self._search.tests_run:
                yield replace(plain, cause=str(next(iter([*edit.required, *edit.readers]), "")))
            elif usages[0] is None or not is_judged or (is_typed(pair) and not leads.gives_code(usages[0])):
                shown = shorten("; ".join(each.input.split("\n")))
                self.doubts[edit] = f"a difference showed on an invented input, but not as a test: {shown}"

"""Follows up the scenarios on which versions seem to differ, and keeps what comes of them: witnesses, and doubts."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

from samewise.core.display import shorten
from samewise.repositories.edits import Edit
from samewise.repositories.search.bench import Bench
from samewise.repositories.search.splits import Judge
from samewise.repositories.search.targets import Probe, Targets
from samewise.repositories.search.witnesses import PATIENT, Goal, Witness, Witnesses
from samewise.repositories.suite.usage import Usage
from samewise.worker.project.protocol import Run
from samewise.worker.project.views import UNNAMED

_MOST_FALSE_LEADS = 25
_HANGING, _QUICK = 1.2, 0.15
"""A version hangs if it takes more than the first, in CPU seconds, where another takes less than the second."""


class Leads:
    def __init__(self, bench: Bench, targets: Targets, judge: Judge) -> None:
        self._bench, self._targets, self._judge = bench, targets, judge
        self.maker = Witnesses(bench, judge, targets)
        self.goals: list[Goal] = []
        self.every_cause = False
        """A goal stays open while some changed function is behind no witness."""
        self.only_through_changes = False
        """A difference counts only if a changed line ran, since other changes are not being asked about."""
        self.witnesses: list[Witness] = []
        self.searched: set[tuple[Edit, str]] = set()
        """Changed functions that keep no goal open once there is a witness."""
        self.shrunk: set[tuple[str, ...]] = set()
        """The steps of scenarios that are as small as they can be."""
        self._unfinished: dict[tuple[int, Edit], Usage] = {}
        self._unwritten: dict[Edit, Usage] = {}
        self._guesses: dict[Probe, deque[tuple[Usage, Sequence[Run]]]] = defaultdict(lambda: deque(maxlen=3))
        self._false_leads = 0

    def open_goals(self) -> list[Goal]:
        if self.every_cause:
            functions = {(edit, line.function.name) for edit, line in self._targets.changed.values()}
            return self.goals if not self.witnesses or functions - self.searched - self._explained() else []
        found = self.witnesses
        return [goal for goal in self.goals if not any(goal.split(self._judge, e.usage, e.runs) for e in found)]

    def tells_apart(self, one: int, other: int, witnesses: Iterable[Witness] | None = None) -> bool:
        found = self.witnesses if witnesses is None else witnesses
        return any(self._judge.split(each.usage, each.runs[one], each.runs[other]) for each in found)

    def follow(self, results: Iterable[tuple[Usage, Sequence[Run]]], limit: float) -> None:
        """The surest and the shortest first."""
        differing = [each for each in results if len({(run.failure, run.seen) for run in each[1]}) > 1]
        goals = self.open_goals() if differing else []
        unrun = self._targets.never_run() if differing and self.every_cause else set()
        for usage, runs in sorted(differing, key=lambda each: (each[0].trust == "guess", len("".join(each[0].steps)))):
            if usage.trust == "guess" and '"crash"' not in runs[-1].seen:
                for probe in self._targets.hit(runs) & unrun:
                    self._guesses[probe].append((usage, runs))
            for version in (at for at, run in enumerate(runs) if run.failure and not all(e.failure for e in runs)):
                for edit in self._edits_run(runs):
                    self._unfinished.setdefault((version, edit), usage)
            for goal in goals if self._false_leads < _MOST_FALSE_LEADS else ():
                if goal in goals and self._is_news(runs) and goal.split(self._judge, usage, runs):
                    self._confirm(goal, usage, limit)
                    goals = self.open_goals()

    def follow_guesses(self) -> None:
        """A value of a guessed type makes sense after all, if new code runs for it and for nothing else."""
        unrun = self._targets.never_run()
        guesses = {usage: runs for probe, own in self._guesses.items() if probe in unrun for usage, runs in own}
        self._guesses.clear()
        self.follow([(replace(usage, trust="kept"), runs) for usage, runs in guesses.items()], PATIENT / 3)

    def witness_of(self, usage: Usage, goal: Goal, *, as_it_is: bool) -> Witness | None:
        """For a scenario that is known to show a difference."""
        [runs] = self._bench.run([usage.closed()], PATIENT, every=1)
        split = goal.split(self._judge, usage, runs)
        return split and self.maker.make(goal, usage, split, PATIENT, as_it_is=as_it_is)

    def gives_code(self, usage: Usage) -> bool:
        """Whether its last step gives a function or the like, whose insides are no caller's business."""
        [runs] = self._bench.run([usage.steps], PATIENT)
        last = len(usage.steps) - 1
        return all((last, 0, 0, "{}", "object", UNNAMED, "") in run.observations() for run in runs)

    def doubt_about(self, version: int, edit: Edit) -> str | None:
        """In words, a scenario through the edit that settles nothing, and so forbids calling it alike."""
        if usage := self._unwritten.get(edit):
            return f"a difference showed, but not as a test: {shorten('; '.join(usage.steps))}"
        if self._false_leads >= _MOST_FALSE_LEADS:
            return "the versions often seemed to differ, but never in a way that could be repeated"
        if usage := self._unfinished.get((version, edit)):
            [runs] = self._bench.run([usage.closed()], _HANGING, every=1)
            if runs[version].failure and any(not run.failure and run.busy < _QUICK for run in runs):
                return f"unlike another version, it {runs[version].failure} on: {shorten('; '.join(usage.steps))}"
        return None

    def _confirm(self, goal: Goal, usage: Usage, limit: float) -> None:
        [again] = self._bench.run([usage.closed()], PATIENT, every=1)
        twin = self._bench.run_twin(goal.one, usage.closed(), PATIENT, seed=0)
        has_learnt = self._judge.learn_what_varies(usage, again[goal.one], twin)
        split = goal.split(self._judge, usage, again)
        limit, witness = max(limit, 4 * max(run.busy for run in again)), None
        if split and usage.steps in self.shrunk:
            witness = self.maker.make(goal, usage, split, limit, as_it_is=True)
        witness = witness or (split and self.maker.make(goal, usage, split, limit))
        if witness and not (self.every_cause and _function_behind(witness) in self._explained()):
            self.witnesses.append(witness)
        elif not has_learnt:
            self._false_leads += 1
            if split and not witness and usage.trust != "guess" and (goal.one or self.every_cause):
                edits = self._edits_run(again) or [edit for _, edit in self._targets.numbered()]
                self._unwritten |= dict.fromkeys(edits, usage)

    def _is_news(self, runs: Sequence[Run]) -> bool:
        """A scenario that runs a known cause would most likely show that one again."""
        changed = self._targets.changed
        lines = [changed[each] for each in self._targets.hit(runs) if each in changed]
        if self.only_through_changes and changed and not lines:
            return False
        functions: set[object] = {(edit, line.function.name) for edit, line in lines} or {None}
        return not self.every_cause or functions.isdisjoint(self._explained())

    def _edits_run(self, runs: Sequence[Run]) -> set[Edit]:
        return {self._targets.changed[each][0] for each in self._targets.hit(runs) if each in self._targets.changed}

    def _explained(self) -> set[object]:
        return set(map(_function_behind, self.witnesses))


def _function_behind(witness: Witness) -> object:
    return witness.cause and (witness.cause[0], witness.cause[1].function.name)

"""From a scenario that seems to tell versions apart to one that is small, that replays, and that names its cause."""

import ast
import builtins
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from samewise.core.display import shorten
from samewise.core.trace import IN_THE_SCENARIO
from samewise.emitted_tests.differences import subject_of, write_test
from samewise.repositories.edits import Edit, Line
from samewise.repositories.functions import heads, plain_name
from samewise.repositories.modules import is_test_file
from samewise.repositories.result import RevisionDifference
from samewise.repositories.search.bench import Bench
from samewise.repositories.search.shrinking import shrink
from samewise.repositories.search.splits import Judge, Split, by_key
from samewise.repositories.search.targets import Targets
from samewise.repositories.suite.usage import Usage, facts
from samewise.worker.project.protocol import EFFECT, RAISED, Observation, Run

PATIENT = 3.0
"""CPU seconds for a test, and for a replay."""
_THREADED_REPLAYS = 10
_SHRINKING_SECONDS = 4.0
_SEEDING = ("import random", "random.seed(0)")
_EFFECT_WORDS = {"out": "prints", "err": "prints to stderr", "logs": "logs", "warnings": "warns"}


class Goal(NamedTuple):
    """To tell one version from each of some others, which are to agree among themselves."""

    one: int
    others: tuple[int, ...]

    def split(self, judge: Judge, usage: Usage, runs: Sequence[Run]) -> Split | None:
        first, *rest = self.others
        split = judge.split(usage, runs[self.one], runs[first])
        for other in rest if split else ():
            assert split is not None
            theirs = judge.split(usage, runs[self.one], runs[other])
            if not theirs or theirs.key != split.key or not judge.agree(split.second, theirs.second):
                return None
        return split


@dataclass(frozen=True, slots=True)
class Witness:
    goal: Goal
    usage: Usage
    """Its last step shows the difference."""
    split: Split
    runs: tuple[Run, ...]
    cause: tuple[Edit, Line] | None
    test: str
    """A pytest function that `goal.one` passes and the others fail."""

    @property
    def code(self) -> str:
        """The steps, ending with the expression whose value differs."""
        *steps, last = self.usage.steps
        _, site, _, view = self.split.key
        if "itertools." in view and "import itertools" not in steps:
            steps.insert(0, "import itertools")
        if site >= 0 and not hasattr(facts(last).tree, "body"):
            last = subject_of(last, site, view)
        elif site >= 0:
            last += f"\n# the value of {subject_of(last, site, view)}"
        elif site == RAISED and view:
            last += f"\n# the value of {subject_of(last, 0, view, 'error')}"
        return "\n".join([*steps, last]).replace("\n\n    def ", "\n    def ").replace("\n\n    @", "\n    @")

    def difference(self, versions: Mapping[str, int] = {"0": 0, "1": 1}) -> RevisionDifference:
        """With the outcome of each of those versions under its key."""
        return RevisionDifference(
            input=self.code,
            outcomes={key: shorten(self.outcome(version)) for key, version in versions.items()},
            cause=str(self.cause[1]) if self.cause else "",
            origin=self.usage.origin
            if is_test_file(self.usage.origin.partition("::")[0]) or "::" in self.usage.origin
            else "",
            gravity=self.split.gravity,
            test=self.test,
        )

    def outcome(self, version: int) -> str:
        """What a version gives there, in words."""
        if failure := self.runs[version].failure:
            return failure
        step, site, _, view = self.split.key
        seen = by_key(self.runs[version])
        own = seen.get(self.split.key)
        if site == EFFECT:
            return f"{_EFFECT_WORDS[view]} {(own.text or 'something') if own else 'nothing'}"
        is_expression = isinstance(facts(self.usage.steps[-1]).tree, ast.Expr)
        own = own or seen.get((step, RAISED, 0, "")) or (seen.get((step, 0, 0, "{}")) if is_expression else None)
        return in_words(own) if own else "raises nothing"


def in_words(seen: Observation) -> str:
    if seen.is_exception:
        return f"raises {seen.name}" + (f": {seen.detail.removeprefix(IN_THE_SCENARIO)}" if seen.detail else "")
    return seen.text if seen.kind == "value" or " " in seen.text else f"an instance of {seen.text}"


class Witnesses:
    def __init__(self, bench: Bench, judge: Judge, targets: Targets) -> None:
        self._bench, self._judge, self._targets = bench, judge, targets

    def make(self, goal: Goal, usage: Usage, split: Split, limit: float, *, as_it_is: bool = False) -> Witness | None:
        """None if it does not show again in a fresh project, or if the test that is written for it does not."""
        deadline = self._bench.seconds + _SHRINKING_SECONDS

        def check(usages: Sequence[Usage], every: int = 0) -> list[Usage | None]:
            if self._bench.seconds > deadline:
                return [None] * len(usages)
            found = []
            for each, runs in zip(
                usages, self._bench.run([e.closed() for e in usages], limit, every=every), strict=True
            ):
                again = goal.split(self._judge, each, runs)
                is_sound = again and again.nature == split.nature and _is_sound(again, runs[goal.one])
                found.append(each.with_steps(each.closed()[: again.step + 1]) if again and is_sound else None)
            return found

        whole = usage.with_steps(usage.closed()[: split.step + 1])
        [runs] = self._bench.run([whole.steps], limit)
        crashed = {each.step for each in runs[goal.one].observations() if each.site == RAISED and each.kind == "crash"}
        if crashed - {split.step}:
            rest = whole.with_steps(e for at, e in enumerate(whole.steps) if at not in crashed or at == split.step)
            whole = check([rest])[0] or whole
        if as_it_is:
            return self._replayed(goal, whole)
        # A smaller scenario may show it only thanks to what an earlier one left behind. Starting afresh is slower.
        for every in (0, 1):
            small = shrink(whole, lambda usages, every=every: check(usages, every))  # type: ignore[misc]
            for each in (small, small.with_steps([*_SEEDING, *small.steps])):
                if witness := self._replayed(goal, each):
                    return witness
            if check([small], 1)[0] or small == whole:
                break
        return None

    def _replayed(self, goal: Goal, usage: Usage) -> Witness | None:
        [runs] = self._bench.run([usage.steps], PATIENT, seed=1, every=1)
        split = goal.split(self._judge, usage, runs)
        if split is None or split.step != len(usage.steps) - 1 or not _is_sound(split, runs[goal.one]):
            return None
        cause = self._cause(goal, usage, runs)
        try:
            test = write_test(
                _name(usage, split, cause), usage.steps, split.key, runs[goal.one].observations(), split.second
            )
            witness = Witness(goal, usage, split, runs, cause, test)
            steps = _as_steps(test)
            facts(witness.code)
        except (SyntaxError, LookupError, ValueError, TypeError):
            return None
        results = list(self._bench.run([steps], PATIENT, seed=2, every=1)[0])
        results[goal.one] = self._bench.run_twin(goal.one, steps, PATIENT, seed=2)
        failed = [{each.step for each in run.observations() if each.site == RAISED} for run in results]
        if steps[0] == "import pytest" and 0 in failed[goal.one]:  # There is none to run it with.
            again = list(runs)
            again[goal.one] = self._bench.run_twin(goal.one, usage.steps, PATIENT, seed=2)
            return witness if goal.split(self._judge, usage, again) == split else None
        passes = not failed[goal.one] and not results[goal.one].failure
        return witness if passes and all(failed[each] for each in goal.others) and self._is_steady(witness) else None

    def _is_steady(self, witness: Witness) -> bool:
        """Threads take their turns in any order, so what they show must show every time."""
        if "thread" not in witness.code.lower():
            return True
        goal, usage = witness.goal, witness.usage
        again = (self._bench.run([usage.steps], PATIENT, seed=seed, every=1)[0] for seed in range(_THREADED_REPLAYS))
        return all(goal.split(self._judge, usage, runs) == witness.split for runs in again)

    def passes(self, version: int, tests: Sequence[str]) -> bool:
        """Whether they pass one after another in one process. With no pytest to run them, they are taken to."""
        steps = tuple(step for test in tests for step in _as_steps(test))
        run = self._bench.run_twin(version, steps, PATIENT, seed=2)
        failed = {
            steps[each.step] for each in run.observations() if each.site == RAISED and 0 <= each.step < len(steps)
        }
        return "import pytest" in failed or not (failed or run.failure)

    def turned(self, witness: Witness, version: int) -> Witness:
        """With a test that this version passes and some other fails; or with none."""
        goals = (Goal(version, (other,)) for other in range(len(witness.runs)) if other != version)
        telling = [goal for goal in goals if goal.split(self._judge, witness.usage, witness.runs)]
        found = self._replayed(telling[-1], witness.usage) if telling else None
        return replace(witness, test=found.test if found else "")

    def _cause(self, goal: Goal, usage: Usage, runs: Sequence[Run]) -> tuple[Edit, Line] | None:
        """Of the changed lines that ran last, the one that the fewest alike scenarios ran."""
        targets, versions = self._targets, (goal.one, *goal.others)
        for step in reversed(range(len(usage.steps))):
            if hit := [each for each in targets.hit(runs, step) & targets.changed.keys() if each[0] in versions]:
                ranks = {e: (_is_only_renamed(*targets.changed[e]), targets.times_run[e], not e[0], e) for e in hit}
                return targets.changed[min(hit, key=ranks.__getitem__)]
        return None


def _as_steps(test: str) -> tuple[str, ...]:
    """Its definition and its call, with fresh fixtures."""
    *outer, function = ast.parse(test).body
    assert isinstance(function, ast.FunctionDef)
    names = [each.arg for each in function.args.args]
    call = f"{function.name}({', '.join(names)})"
    first = ["import pytest"] if "pytest" in test else []
    return *first, *map(ast.unparse, (*outer, function)), call, *(f"del {name}" for name in names)


def _is_only_renamed(edit: Edit, line: Line) -> bool:
    """Whether the other side of the function has the same statement but for the names of variables."""

    def shape(node: ast.stmt) -> list[object]:
        return [
            (type(each), getattr(each, "attr", None), isinstance(each, ast.Constant) and each.value)
            for each in ast.walk(node)
        ]

    others = (each for each in edit.watched if each.name == line.function.name and each.side != line.function.side)
    return any(shape(head.bare) == shape(line.head.bare) for each in others for head in heads(each.node))


def _is_sound(split: Split, run: Run) -> bool:
    """Whether no earlier step crashed, and the last is not just a failed assertion."""
    errors = [each for each in run.observations() if each.site == RAISED and each.kind == "crash"]
    return not any(
        each.step < split.step
        or each.name == "Failed"
        or (each.name == "NameError" and each.detail.startswith(IN_THE_SCENARIO))
        for each in errors
        if each.step <= split.step
    )


def _name(usage: Usage, split: Split, cause: tuple[Edit, Line] | None) -> str:
    """Tells what is called and what it is expected to do."""
    last = facts(usage.steps[-1]).tree
    if isinstance(last, ast.Import | ast.ImportFrom):
        return f"test_{_snake(last.names[0].name)}_imports"
    called = [node.func for node in ast.walk(last) if isinstance(node, ast.Call)]
    names = [name for each in called if (name := getattr(each, "attr", getattr(each, "id", ""))) not in vars(builtins)]
    subject = plain_name(cause[1].function.name) if cause else ""
    if not subject or subject.startswith("_"):
        subject = names[0] if names else cause[0].name if cause else "scenario"
    own = split.first
    if split.key[1] == EFFECT:
        behaviour = _EFFECT_WORDS[split.key[3]] + ("" if own else " nothing")
    elif own is None:
        behaviour = "does not raise"
    else:
        behaviour = f"raises {own.name}" if own.is_exception else f"gives {own.text[:24]}"
    return f"test_{_snake(f'{subject} {behaviour}')}"


def _snake(text: str) -> str:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+", re.sub(r"-(?=\d)", " minus ", text), re.ASCII)
    return "_".join(words).lower().removesuffix("_gives") or "scenario"

"""The statements that a search steers towards, and which of them have run."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from samewise.core.trace import IN_THE_SCENARIO, WRONG_TYPE
from samewise.programs.outline import Function
from samewise.repositories.edits import BEFORE, Condition, Edit, Line, Watched
from samewise.repositories.functions import heads
from samewise.repositories.suite.usage import Usage, facts
from samewise.worker.project.protocol import Position, Run, Span, span

Probe = tuple[int, int]
"""A version, and a statement's number. A statement that two versions share has one number."""

_NONSENSE = (*WRONG_TYPE, "NameError")


class Targets:
    def __init__(self, edits: Sequence[Sequence[Edit]], callers: Sequence[Sequence[Watched]]) -> None:
        """Both have an entry for each version. The first version is the base, which has neither."""
        self.edits = edits
        self.probes: list[dict[str, dict[Position, int]]] = [{} for _ in edits]
        self.condition_probes: list[dict[str, dict[Span, tuple[int, int]]]] = [{} for _ in edits]
        self._ways: dict[tuple[int, Edit], list[tuple[Probe, Probe, str]]] = {}
        """For each way of a new condition: its probe, that of its statement, and words for it."""
        self.changed: dict[Probe, tuple[Edit, Line]] = {}
        self.near: set[Probe] = set()
        """All the statements of the changed functions."""
        self.times_run: Counter[Probe] = Counter()
        self._named: Counter[tuple[int, str]] = Counter()
        self._numbers: dict[tuple[str, str, str, int], int] = {}
        for version, own in enumerate(edits):
            for edit in own:
                self.near.update(probe for each in edit.watched for probe in self._watch(version, each))
                self.changed |= {self.probe(version, line): (edit, line) for line in (*edit.readers, *edit.required)}
                # No earlier caller passes a new parameter, but patches may differ in what they do with one.
                conditions = [*edit.conditions(), *(edit.new_parameters() if len(edits) > 2 else ())]
                self._ways[version, edit] = [way for each in conditions for way in self._watch_ways(version, each)]
            for function in callers[version]:
                self._watch(version, function)
        self._probed = [{number for file in each.values() for number in file.values()} for each in self.probes]

    def probe(self, version: int, line: Line) -> Probe:
        key = line.function.home, line.function.name, line.head.text, line.head.repeat
        return 0 if line.function.side == BEFORE else version, self._numbers.setdefault(key, len(self._numbers))

    def hit(self, runs: Sequence[Run], step: int | None = None) -> set[Probe]:
        return {
            (version, number)
            for version, run in enumerate(runs)
            for place, counts in run.hits.items()
            if step in (None, place)
            for number in counts
        }

    def diverged(self, runs: Sequence[Run]) -> bool:
        """Whether versions took different ways through statements that they share, which a difference often follows."""
        first = 1 if len(runs) > 2 else 0  # Patches are all meant to leave the base.
        for version in range(first + 1, len(runs)):
            shared = self._probed[first] & self._probed[version]
            for step, counts in runs[first].hits.items():
                theirs = runs[version].hits.get(step, {})
                if any(counts.get(number) != theirs.get(number) for number in shared & {*counts, *theirs}):
                    return True
        return False

    def record(self, usage: Usage, runs: Sequence[Run], *, is_test: bool) -> None:
        """Counts a scenario that was compared. A step in which a mutant crashes shows only that it made no sense."""
        for version, run in enumerate(runs):
            if run.failure:
                continue
            crashes = [each for each in run.observations() if each.kind == "crash"] if '"crash"' in run.seen else []
            spoilt = {
                each.step
                for each in crashes
                if each.name in _NONSENSE and not (is_test or each.detail.startswith(IN_THE_SCENARIO))
            }
            numbers = {number for step, counts in run.hits.items() if step not in spoilt for number in counts}
            self.times_run.update(self.near.intersection((version, number) for number in numbers))
            if version and not crashes:
                named = {name for step in usage.steps if not facts(step).is_import for name in facts(step).mentions}
                self._named.update((version, name) for name in named.union(*run.classes.values()))

    def times_compared(self, version: int, edit: Edit) -> int:
        """A class whose attributes or bases changed is exercised by any use of it or of a subclass."""
        counts = [self.times_run[self.probe(version, line)] for line in (*edit.required, *edit.readers)]
        is_class = not isinstance(edit.pair.after.definitions.get(edit.name), Function)
        if any(counts) or edit.required or not is_class:
            return max(counts, default=0)
        return max(self._named[version, name] for name in _with_subclasses(edit))

    def unreached(self, version: int, edit: Edit) -> list[str]:
        """In words. Empty if the edit has been exercised."""
        lines = [line for line in dict.fromkeys(edit.required) if not self.times_run[self.probe(version, line)]]
        if lines or self.times_compared(version, edit):
            ways = self._ways.get((version, edit), ())
            untaken = [words for way, line, words in ways if self.times_run[line] and not self.times_run[way]]
            return list(map(str, lines)) or untaken
        return [str(edit.readers[0]) if edit.readers else f"{edit.path}: {edit.name}"]

    def has_entered(self, version: int, edit: Edit) -> bool:
        """Whether each function with a new statement has run, if not that statement."""
        functions = {line.function for line in edit.required} or set(edit.watched)
        firsts = [Line(each, head) for each in functions for head in heads(each.node)[:1]]
        return bool(firsts) and all(self.times_run[self.probe(version, line)] for line in firsts)

    def never_run(self) -> set[Probe]:
        """The new statements, and the ways of conditions, that no compared scenario has run."""
        lines = (self.probe(version, line) for version, edit in self.numbered() for line in edit.required)
        ways = (way for own in self._ways.values() for way, _, _ in own)
        return {probe for probe in (*lines, *ways) if probe[0] and not self.times_run[probe]}

    def all_reached(self) -> bool:
        return not any(self.unreached(version, edit) for version, edit in self.numbered())

    def numbered(self) -> Iterator[tuple[int, Edit]]:
        return ((version, edit) for version, own in enumerate(self.edits) for edit in own)

    def _watch(self, version: int, function: Watched) -> Iterable[Probe]:
        probes = {head.node: self.probe(version, Line(function, head)) for head in heads(function.node)}
        for node, (holder, number) in probes.items():
            self.probes[holder].setdefault(function.module.path, {})[node.lineno, node.col_offset] = number
        return probes.values()

    def _watch_ways(self, version: int, condition: Condition) -> list[tuple[Probe, Probe, str]]:
        (function, head), node = condition
        keys = [
            (function.home, function.name, f"{head.text} {ast.unparse(node)} {e}", head.repeat) for e in (True, False)
        ]
        true, false = (self._numbers.setdefault(key, len(self._numbers)) for key in keys)
        holder, _ = line = self.probe(version, condition.line)
        self.condition_probes[holder].setdefault(function.module.path, {})[span(node)] = true, false
        self.near |= {(holder, true), (holder, false)}
        return [((holder, true), line, condition.when(True)), ((holder, false), line, condition.when(False))]


def _with_subclasses(edit: Edit) -> set[str]:
    names = {edit.name}
    for name, node in edit.pair.after.definitions.items():
        if isinstance(node, ast.ClassDef) and not names.isdisjoint(map(ast.unparse, node.bases)):
            names.add(name)
    return names

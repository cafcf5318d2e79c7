"""The scenarios that are worth mutating, weighed by how near they came to a difference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from samewise.core.trace import IN_THE_SCENARIO
from samewise.repositories.search.targets import Probe, Targets
from samewise.repositories.suite.usage import Usage, facts
from samewise.worker.project.protocol import Run

_MOST_TESTS, _MOST_ENTRIES = 400, 1500
_SLOW, _SLOWEST = 0.05, 1.5
"""Only beyond the first does time weigh in, so that one seed mostly gives one result."""
_BROKEN = f'NameError", "{IN_THE_SCENARIO}'
"""A step uses a variable that no step has set."""


@dataclass(slots=True)
class Entry:
    usage: Usage
    anchors: list[int]
    """The steps that came nearest to the change."""
    classes: dict[str, list[str]]
    """For the expressions that gave the project's objects."""
    ways: dict[Probe, float]
    """The statements that it ran and the ways that conditions went, with how much each matters."""
    closeness: float
    operands: list[list[tuple[Any, Any]]]
    """What it compared, by statement. A changed statement is there several times."""
    seconds: float = 0.0
    rarity: float = 0.0
    picks: int = 0


class Corpus:
    def __init__(self, targets: Targets, rng: Random) -> None:
        self._targets, self._rng = targets, rng
        self.entries: list[Entry] = []
        self.has_diverged = False
        self._is_stale = False
        self._features: set[object] = set()
        self._holders: Counter[Probe] = Counter()
        self._classes = {each.name.partition(".")[0] for _, edit in targets.numbered() for each in edit.watched}
        self._classes |= {edit.name for _, edit in targets.numbered()}

    def comes_near(self, runs: Sequence[Run]) -> bool:
        return any(run.hits or any(self._classes.intersection(each) for each in run.classes.values()) for run in runs)

    def offer(self, usage: Usage, runs: Sequence[Run], *, is_test: bool) -> bool:
        """Keeps a test that comes near, and a mutant that does something new. Says whether it did."""
        if not usage.steps or not self.comes_near(runs) or all(run.failure or run.busy > _SLOWEST for run in runs):
            return False
        if not is_test and (any(run.failure for run in runs) or all(_BROKEN in run.seen for run in runs)):
            return False
        targets, steps = self._targets, usage.closed()
        hit, diverged = targets.hit(runs), targets.diverged(runs)
        self.has_diverged |= diverged
        features = self._features_of(runs, diverged)
        # Patches can differ only in what they change.
        leaves_the_base = len(runs) > 2 and runs[0].seen != runs[1].seen
        if leaves_the_base:
            features |= {("beyond the base", each) for each in features}
        is_new = not features <= self._features
        self._features |= features
        if len(self.entries) >= (_MOST_ENTRIES if is_new else _MOST_TESTS if is_test else 0):
            return is_new
        ranks = {place: self._rank(targets.hit(runs, place)) for run in runs for place in run.hits}
        ranks = {place: rank for place, rank in ranks.items() if 0 <= place < len(usage.steps)}
        best = max(ranks.values(), default=0)
        anchors = [place for place, rank in ranks.items() if rank == best] or [len(usage.steps) - 1]
        classes = {
            steps[at]: names for at, names in runs[-1].classes.items() if 0 <= at < len(steps) and "\n" not in steps[at]
        }
        ways = {way: 3.0 if way in targets.changed else 1.0 for way in hit & targets.near}
        ways |= {(version, ~bit): 0.7 for version, run in enumerate(runs) for bit in _bits(run.conditions)}
        self._holders.update(ways.keys())
        cost = (
            1
            + sum(len(step) for step in usage.steps if not facts(step).is_import) / 500
            + sum(sum(e.values()) for e in runs[-1].hits.values()) / 1000
        )
        seconds = min(run.busy for run in runs if not run.failure)
        cost *= 1 + 30 * (seconds // _SLOW)
        closeness = (
            (0.02, 0.05, 0.3, 1)[self._rank(hit)] * (6 if diverged else 1) * (15 if leaves_the_base else 1) / cost
        )
        self.entries.append(
            Entry(
                usage,
                anchors,
                classes,
                ways,
                closeness * (0.4 if usage.trust == "guess" else 1),
                self._operands(runs),
                seconds,
            )
        )
        self._is_stale = True
        return is_new

    def choose(self, count: int) -> list[Entry]:
        """Those that went a way that few others went are favoured, and those that were chosen less often."""
        for each in self.entries if self._is_stale else ():
            each.rarity = max((weight / self._holders[way] for way, weight in each.ways.items()), default=0) + 0.003
        self._is_stale = False
        weights = [each.closeness * each.rarity / (1 + each.picks / 30) for each in self.entries]
        chosen = self._rng.choices(self.entries, weights, k=count) if weights else []
        for each in chosen:
            each.picks += 1
        return chosen

    def _operands(self, runs: Sequence[Run]) -> list[list[tuple[Any, Any]]]:
        pairs: dict[Probe, list[tuple[Any, Any]]] = {}
        for version, run in enumerate(runs):
            for number, one, other in run.operands:
                pairs.setdefault((version, number), []).append((one, other))
        return [own for probe, own in pairs.items() for _ in range(6 if probe in self._targets.changed else 1)]

    def _rank(self, hit: set[Probe]) -> int:
        return 3 if hit & self._targets.changed.keys() else 2 if hit & self._targets.near else 1 if hit else 0

    def _features_of(self, runs: Sequence[Run], diverged: bool) -> set[object]:
        features: set[object] = set()
        for version, run in enumerate(runs):
            features.update((version, ~bit) for bit in _bits(run.conditions))
            for counts in run.hits.values():
                near = {number: count for number, count in counts.items() if (version, number) in self._targets.near}
                features.update((version, number, diverged, min(count, 4)) for number, count in near.items())
                features.update((version, number) for number in counts)
                features.add((version, frozenset(near)))
        return features


def _bits(mask: int) -> list[int]:
    return [place for place, digit in enumerate(reversed(bin(mask))) if digit == "1"]

"""The tests as they are written: which existing ones a patch breaks, and how it does on the patches' new ones."""

from collections import defaultdict
from collections.abc import Sequence

from samewise.core.display import shorten
from samewise.core.result import Finding
from samewise.repositories.search.bench import Bench
from samewise.repositories.search.witnesses import PATIENT, in_words
from samewise.repositories.suite.usage import Usage, facts
from samewise.worker.project.protocol import RAISED, Run

_MOST_REPLAYS = 5
"""For each patch. One broken test is enough to name it."""


class Tally:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self.existing = self.unrunnable = 0
        """Of the base's tests: how many were run, and how many of those no version passes in the sandbox."""
        self._suspects: dict[int, list[tuple[Usage, int]]] = defaultdict(list)
        """For each patch, the base's tests that it fails, each with the first version that passes it."""
        self._votes: dict[int, list[tuple[str, set[int]]]] = defaultdict(list)
        """For each patch, its new tests with the versions that pass them."""

    def add(self, usage: Usage, runs: Sequence[Run], *, is_fair: bool) -> None:
        """`is_fair`: it uses no name that is its author's alone."""
        passing = {version for version, run in enumerate(runs) if _failure(usage, run) is None}
        if usage.author:
            if is_fair and usage.author in passing:
                self._votes[usage.author].append((usage.origin, passing))
            return
        self.existing += 1
        self.unrunnable += not passing
        for version in set(range(len(runs))) - passing if passing else ():
            self._suspects[version].append((usage, min(passing)))

    def failure_of(self, version: int, sample: int) -> Finding | None:
        """An existing test that fails again in a fresh project. One that the base fails counts if a patch passes it."""
        for usage, passer in self._suspects[version][:_MOST_REPLAYS]:
            [runs] = self._bench.run([usage.steps], PATIENT, every=1)
            again = self._bench.run_twin(version, usage.steps, PATIENT, seed=0)
            how = _failure(usage, runs[version])
            if how and _failure(usage, again) and not _failure(usage, runs[passer]):
                others = len({each.origin for each, _ in self._suspects[version]}) - 1
                tests = usage.origin + (f" and {others:,} more" if others else "")
                return Finding(
                    sample=sample,
                    kind="fails_test" if passer else "breaks_test",
                    input="\n".join(usage.steps),
                    detail=f"{'still fails' if passer else 'breaks'} {tests}: {how}",
                )
        return None

    @property
    def authors(self) -> list[int]:
        """The patches that bring tests."""
        return sorted(self._votes)

    def failed(self, version: int, author: int) -> list[str]:
        return list(dict.fromkeys(name for name, passing in self._votes[author] if version not in passing))


def _failure(usage: Usage, run: Run) -> str | None:
    if run.failure:
        return f"it {run.failure}"
    for each in run.observations() if f", {RAISED}, " in run.seen else ():
        if each.site == RAISED and not each.view and 0 <= each.step < len(usage.steps):
            step = usage.steps[each.step]
            is_assertion = each.name in ("AssertionError", "Failed") and not facts(step).is_import
            return shorten(f"{' '.join(step.split())} {'fails' if is_assertion else in_words(each)}")
    return None

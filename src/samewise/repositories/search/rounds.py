"""The search itself: rounds of tests and of mutants, until its goals are met or nothing new has shown for a while."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from samewise.repositories.search.bench import Bench
from samewise.repositories.search.corpus import Corpus
from samewise.repositories.search.folding import folded
from samewise.repositories.search.leads import Leads
from samewise.repositories.search.mutation import Mutator
from samewise.repositories.search.pacing import LIMITS, Limits, Pace
from samewise.repositories.search.splits import Judge
from samewise.repositories.search.surface import Surface
from samewise.repositories.search.targets import Targets
from samewise.repositories.search.turns import SuiteQueue
from samewise.repositories.search.witnesses import PATIENT
from samewise.repositories.suite.ranking import Ranked
from samewise.repositories.suite.relaxing import relaxed
from samewise.repositories.suite.usage import Usage, facts
from samewise.worker.project.protocol import Run

_TESTS_A_ROUND, _MUTANTS_A_ROUND = 40, 80
_MUTANT_SECONDS = 0.15
_ROUNDS_BETWEEN_RELOADS = 6
_MOST_FOLDED = 40
_ABOUT_MESSAGES = frozenset(["raises", "warns", "assertRaises", "assertRaisesRegex", "assertWarns", "assertWarnsRegex"])

OnTest = Callable[[Usage, Sequence[Run]], None]


class Search:
    def __init__(
        self,
        bench: Bench,
        targets: Targets,
        judge: Judge,
        surface: Surface,
        mutator: Mutator,
        corpus: Corpus,
        limits: Limits,
    ) -> None:
        self.bench, self.targets, self.judge = bench, targets, judge
        self._surface, self._mutator, self._corpus, self._limits = surface, mutator, corpus, limits
        self.leads = Leads(bench, targets, judge)
        self.tests_run = self.tests_near = self.tried = 0
        self.expects_a_difference = False
        self._folds_left = _MOST_FOLDED
        self._queue = SuiteQueue(iter(()))
        self._seen: set[tuple[str, ...]] = set()
        self._until_reload = _ROUNDS_BETWEEN_RELOADS

    def run_as_written(self, tests: Iterator[Ranked], on_test: OnTest) -> None:
        """Gives `on_test` each test's runs with its assertions in, and then compares it as `run` would."""
        self._queue, deadline = SuiteQueue(tests), self._clock() + self._limits.most_seconds
        while self._clock() < deadline and self.tests_run < self._limits.tests and self._round_of_tests(on_test):
            pass

    def run(self, tests: Iterator[Ranked] | None = None, *, briefly: bool = False) -> None:
        self._queue = SuiteQueue(tests) if tests else self._queue
        limits = LIMITS["quick"] if briefly and self._limits.mutants < LIMITS["thorough"].mutants else self._limits
        pace = Pace(limits, len({line.function.name for _, line in self.targets.changed.values()}))
        corpus, has_tests, found = self._corpus, True, 0
        while self.leads.open_goals():
            started, is_reached = self._clock(), self.targets.all_reached()
            if has_tests and pace.wants_tests(has_seeds=bool(corpus.entries), is_reached=is_reached):
                run, near = self.tests_run, self.tests_near
                has_tests = self._round_of_tests(None)
                pace.tests += self.tests_run - run
                pace.idle_tests = 0 if self.tests_near > near else pace.idle_tests + self.tests_run - run
                pace.test_seconds += self._clock() - started
            elif corpus.entries:
                pace.mutants += _MUTANTS_A_ROUND
                pace.idle_mutants = 0 if self._round_of_mutants() else pace.idle_mutants + _MUTANTS_A_ROUND
                pace.mutant_seconds += self._clock() - started
            else:
                break
            if self.leads.every_cause and len(self.leads.witnesses) > found:
                pace.last_find, found = pace.mutants, len(self.leads.witnesses)
            is_promising = corpus.has_diverged or self.expects_a_difference
            if pace.is_over(seeds=len(corpus.entries), is_reached=is_reached, is_promising=is_promising):
                break
        self.leads.follow_guesses()

    def offer(self, usages: Iterable[Usage]) -> list[bool]:
        """Compares scenarios that are no mutants, and keeps those that come near the change. Says which did."""
        results = self._run(list(usages), PATIENT / 2)
        are_near = [self._corpus.comes_near(runs) for _, runs in results]
        results += self._run(self._folded(results), PATIENT / 2)
        for usage, runs in results:
            self._count(usage, runs, is_test=usage.trust != "guess")
            self._corpus.offer(usage, runs, is_test=True)
            if self._corpus.comes_near(runs):
                self._mutator.learn(usage)
            else:
                self._mutator.pool.add(usage)
        self.leads.follow(results, PATIENT / 3)
        return are_near

    def best_scenarios(self) -> list[Usage]:
        """A few that together run what has changed, and then those that came nearest to a difference."""
        entries, left, covering = self._corpus.entries, set(self.targets.changed), []
        for each in sorted(entries, key=lambda each: -each.closeness * len(left & each.ways.keys())):
            if not left.isdisjoint(each.ways):
                left -= each.ways.keys()
                covering.append(each)
        return [each.usage for each in (*covering, *sorted(entries, key=lambda each: -each.closeness * each.rarity))]

    def _folded(self, results: Iterable[tuple[Usage, Sequence[Run]]]) -> list[Usage]:
        entering = (each for each in results if not self.targets.hit(each[1]).isdisjoint(self.targets.near))
        usages = list(islice(filter(None, (folded(usage, runs[0]) for usage, runs in entering)), self._folds_left))
        self._folds_left -= len(usages)
        return usages

    def _clock(self) -> float:
        return time.process_time() + self.bench.seconds

    def _round_of_tests(self, on_test: OnTest | None) -> bool:
        """Says whether there were any left."""
        chosen = written = self._queue.take(_TESTS_A_ROUND)
        self.tests_run += len(written)
        if on_test:
            chosen = []
            results = self.bench.run([each.steps for each in written], PATIENT, every=self._reloading(len(written)))
            for usage, runs in zip(written, results, strict=True):
                on_test(usage, runs)
                if self._corpus.comes_near(runs) or len({run.seen for run in runs}) > 1:
                    chosen.append(usage)
        are_near = self.offer(relaxed(self._surface.public_part(each)) for each in chosen)
        near = [each for each, is_near in zip(chosen, are_near, strict=True) if is_near]
        self.tests_near += len(near)
        self._queue.put_back(set(near))
        # A message counts only where a test that passes pins it.
        pinning = [each for each in near if any(facts(step).mentions & _ABOUT_MESSAGES for step in each.steps)]
        pinned = self._run(list(filter(self._surface.is_public, pinning)), PATIENT)
        self.leads.follow(
            [each for each in pinned if not any(e.is_exception for e in each[1][0].observations())], PATIENT / 3
        )
        return bool(written)

    def _round_of_mutants(self) -> bool:
        """Says whether any did something new."""
        entries = self._corpus.choose(_MUTANTS_A_ROUND)
        mutants = {self._mutator.mutant(each): each for each in entries}
        limit = max(_MUTANT_SECONDS, 2 * max(each.seconds for each in entries))
        results = self._run([each for each in mutants if each.steps not in self._seen], limit)
        gains, has_news = {}, False
        for usage, runs in results:
            self._count(usage, runs, is_test=False)
            if any(run.failure and run.busy > limit / 2 for run in runs):  # It has cost as much as a whole round.
                self._mutator.literals.timeouts += 1
                mutants[usage].closeness /= 4
            is_new = self._corpus.offer(usage, runs, is_test=False)
            is_fruitful = '"crash"' not in runs[-1].seen and not self.targets.hit(runs).isdisjoint(self.targets.changed)
            gains[usage], has_news = 10.0 * is_new + is_fruitful, has_news or is_new
        self._mutator.reward(gains)
        self.leads.follow(results, 2 * limit)
        return has_news

    def _run(self, usages: list[Usage], limit: float) -> list[tuple[Usage, tuple[Run, ...]]]:
        self._seen.update(each.steps for each in usages)
        self.tried += len(usages)
        every = self._reloading(len(usages))
        results = self.bench.run([each.closed() for each in usages], limit, every=every)
        if every:  # The first scenario has paid for it, which in a large project is too much to pay often.
            self._until_reload *= 1 + int(results[0][0].seconds / 0.15) * 10
        return list(zip(usages, results, strict=True))

    def _reloading(self, count: int) -> int:
        """Now and then the project starts afresh, since a scenario may have changed its modules."""
        self._until_reload -= 1
        if self._until_reload >= 0 or not count:
            return 0
        self._until_reload = _ROUNDS_BETWEEN_RELOADS
        return count

    def _count(self, usage: Usage, runs: Sequence[Run], *, is_test: bool) -> None:
        """Two versions have been compared only where they did not differ; a patch, only where another could follow."""
        if self.leads.every_cause:
            if self.judge.are_comparable(usage, *runs):
                self.targets.record(usage, runs, is_test=is_test)
            return
        base, *patches = runs

        def was_followed(run: Run) -> bool:
            others = [each for each in patches if each is not run] or [base]
            others.sort(key=lambda each: each.seen != run.seen)
            return any(self.judge.is_fair(usage, run, each) for each in others)

        followed = [run if was_followed(run) else Run("has no peer") for run in patches]
        if not all(run.failure for run in followed):
            self.targets.record(usage, [base, *followed], is_test=is_test)

"""The search itself: rounds of tests and of mutants, until its goals are met or nothing new has shown for a while."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from samewise.core.display import shorten
from samewise.repositories.edits import Edit
from samewise.repositories.search.bench import Bench
from samewise.repositories.search.corpus import Corpus
from samewise.repositories.search.mutation import Mutator
from samewise.repositories.search.pacing import LIMITS, Limits, Pace
from samewise.repositories.search.splits import Judge
from samewise.repositories.search.surface import Surface
from samewise.repositories.search.targets import Probe, Targets
from samewise.repositories.search.witnesses import PATIENT, Goal, Witness, Witnesses
from samewise.repositories.suite.ranking import Ranked
from samewise.repositories.suite.relaxing import relaxed
from samewise.repositories.suite.usage import Usage, facts
from samewise.worker.project.protocol import Run

_TESTS_A_ROUND, _MUTANTS_A_ROUND = 40, 80
_FIRST_SETS = 3
"""Of a test's parameters. The rest wait until all tests have had a turn, unless these come near the change."""
_MUTANT_SECONDS = 0.15
_ROUNDS_BETWEEN_RELOADS = 6
_MOST_FALSE_LEADS = 25
_ABOUT_MESSAGES = frozenset(["raises", "warns", "assertRaises", "assertRaisesRegex", "assertWarns", "assertWarnsRegex"])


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
        self.maker = Witnesses(bench, judge, targets)
        self.goals: list[Goal] = []
        self.every_cause = False
        """A goal stays open while some changed function is behind no witness."""
        self.only_through_changes = False
        """A difference counts only if a changed line ran, since other changes are not being asked about."""
        self.witnesses: list[Witness] = []
        self.tests_run = self.tests_near = self.tried = 0
        self._failures: dict[Probe, tuple[Usage, int]] = {}
        """For a changed line, a scenario that ran it, and a version that did not finish it though another did."""
        self._doubts: dict[Edit, Usage] = {}
        """Scenarios that show a difference twice, and yet could not be written as a test that shows it."""
        self._tests: Iterator[Ranked] = iter(())
        self._waiting: deque[Iterator[Usage]] = deque()
        self._later: deque[Iterator[Usage]] = deque()
        self._seen: set[tuple[str, ...]] = set()
        self._false_leads, self._until_reload = 0, _ROUNDS_BETWEEN_RELOADS

    def run_as_written(self, tests: Iterator[Ranked], on_test: Callable[[Usage, Sequence[Run]], None]) -> None:
        """Gives `on_test` each test's runs with its assertions in, and then compares it as `run` would."""
        self._tests, started = tests, self._clock()
        while self._clock() - started < self._limits.most_seconds and self._round_of_tests(on_test):
            pass

    def run(self, tests: Iterator[Ranked] | None = None, *, briefly: bool = False) -> None:
        self._tests = tests or self._tests
        limits = LIMITS["quick"] if briefly and self._limits is not LIMITS["thorough"] else self._limits
        pace = Pace(limits, len({line.function.name for _, line in self.targets.changed.values()}))
        corpus, has_tests, found = self._corpus, True, len(self.witnesses)
        while self._open_goals():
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
            if self.every_cause and len(self.witnesses) > found:
                pace.last_find, found = pace.mutants, len(self.witnesses)
            if pace.is_over(seeds=len(corpus.entries), is_reached=is_reached, is_promising=corpus.has_diverged):
                break

    def offer(self, usages: Iterable[Usage]) -> None:
        """Scenarios from elsewhere, which are compared and may be mutated as tests are."""
        self._compare(list(usages), PATIENT, is_test=True)

    def witness_of(self, usage: Usage, goal: Goal, *, as_it_is: bool) -> Witness | None:
        """For a scenario that is known to show a difference."""
        [runs] = self.bench.run([usage.closed()], PATIENT, every=1)
        split = goal.split(self.judge, usage, runs)
        return split and self.maker.make(goal, usage, split, PATIENT, as_it_is=as_it_is)

    def tells_apart(self, one: int, other: int, witnesses: Sequence[Witness] | None = None) -> bool:
        found = self.witnesses if witnesses is None else witnesses
        return any(self.judge.split(each.usage, each.runs[one], each.runs[other]) for each in found)

    def failure_in(self, version: int, edit: Edit) -> str | None:
        """In words, a scenario through the edit that settles nothing, and so forbids calling it alike."""
        if edit in self._doubts:
            return f"a difference showed, but not as a test: {shorten('; '.join(self._doubts[edit].steps))}"
        for probe, (usage, failed) in list(self._failures.items()):
            if failed == version and self.targets.changed[probe][0] is edit:
                [runs] = self.bench.run([usage.closed()], 8 * _MUTANT_SECONDS, every=1)
                is_quick_elsewhere = min(run.seconds for run in runs) < _MUTANT_SECONDS
                if is_quick_elsewhere and runs[version].failure and not all(run.failure for run in runs):
                    return f"unlike another version, it {runs[version].failure} on: {shorten('; '.join(usage.steps))}"
                return None
        return None

    def _clock(self) -> float:
        return time.process_time() + self.bench.seconds

    def _next_tests(self) -> list[tuple[Usage, Iterator[Usage]]]:
        batch: list[tuple[Usage, Iterator[Usage]]] = []
        while len(batch) < _TESTS_A_ROUND and self.tests_run + len(batch) < self._limits.tests:
            if self._waiting and len(batch) < _TESTS_A_ROUND / 2:
                sets = self._waiting.popleft()
            elif test := next(self._tests, None):
                sets = test.usages
            elif self._waiting or self._later:
                sets = (self._waiting or self._later).popleft()
            else:
                break
            batch += [(each, sets) for each in islice(sets, _FIRST_SETS)]
        return batch

    def _round_of_tests(self, on_test: Callable[[Usage, Sequence[Run]], None] | None) -> bool:
        """Says whether there were any left."""
        batch = self._next_tests()
        self.tests_run += len(batch)
        written = [usage for usage, _ in batch]
        chosen = written
        if on_test:
            results = self.bench.run([each.steps for each in written], PATIENT, every=len(batch))
            for usage, runs in zip(written, results, strict=True):
                on_test(usage, runs)
            chosen = [
                u
                for u, runs in zip(written, results, strict=True)
                if self._corpus.comes_near(runs) or len({r.seen for r in runs}) > 1
            ]
        open_forms = [relaxed(self._surface.public_part(each)) for each in chosen]
        near = {
            each
            for each, is_near in zip(chosen, self._compare(open_forms, PATIENT, is_test=True), strict=True)
            if is_near
        }
        self.tests_near += len(near)
        for sets in dict.fromkeys(sets for _, sets in batch):
            own = [usage for usage, its in batch if its is sets]
            if len(own) >= _FIRST_SETS:
                (self._later if near.isdisjoint(own) else self._waiting).append(sets)
        # A message counts only where a test pins it.
        pinning = [
            each for each in chosen if each in near and any(facts(e).mentions & _ABOUT_MESSAGES for e in each.steps)
        ]
        self._compare([each for each in pinning if self._surface.is_public(each)], PATIENT, as_written=True)
        return bool(batch)

    def _round_of_mutants(self) -> bool:
        """Says whether any did something new."""
        mutants = [self._mutator.mutant(each) for each in self._corpus.choose(_MUTANTS_A_ROUND)]
        return any(self._compare([each for each in mutants if each.steps not in self._seen], _MUTANT_SECONDS))

    def _compare(
        self, usages: list[Usage], limit: float, *, is_test: bool = False, as_written: bool = False
    ) -> list[bool]:
        """For each test, whether it came near the change; for each mutant, whether it did something new."""
        self._until_reload -= 1
        every = len(usages) if self._until_reload < 0 else 0
        results = self.bench.run([each.closed() for each in usages], limit, every=every)
        if every:  # The first scenario has paid for it, which in a large project is too much to pay often.
            self._until_reload = _ROUNDS_BETWEEN_RELOADS * (1 + int(results[0][0].seconds / 0.15) * 10)
        self._seen.update(each.steps for each in usages)
        self.tried += len(usages)
        answers, leads, gains = [], [], {}
        for usage, runs in zip(usages, results, strict=True):
            answers.append(is_test and self._corpus.comes_near(runs))
            gains[usage] = 0.0
            if any(run.failure for run in runs):
                self._note_failure(usage, runs)
                self._mutator.literals.timeouts += not is_test and not any(
                    run.failure.startswith("is blocked") for run in runs
                )
                if sum(not run.failure for run in runs) < 2:
                    continue
            if as_written and any(each.is_exception for each in runs[0].observations()):
                continue
            if any(goal.split(self.judge, usage, runs) for goal in self._goals_for(runs)):
                leads.append((usage, runs))
            if not as_written:
                self._keep(usage, runs, is_test)
                answers[-1] |= self._corpus.offer(usage, runs, is_test=is_test) and not is_test
                gains[usage] = 10 * answers[-1] + _is_fruitful(self.targets, runs)
        self._mutator.reward(gains)
        self._follow(sorted(leads, key=lambda lead: (lead[0].trust == "guess", sum(map(len, lead[0].steps)))), limit)
        return answers

    def _keep(self, usage: Usage, runs: Sequence[Run], is_test: bool) -> None:
        if is_test:
            self._mutator.learn(usage) if self._corpus.comes_near(runs) else self._mutator.pool.add(usage)
        # Between patches, what they change from the base is the point. For two versions, it is what has to be absent.
        if not self.every_cause or self.judge.are_comparable(usage, *runs):
            self.targets.record(usage, runs, is_test=is_test and usage.trust != "guess")

    def _note_failure(self, usage: Usage, runs: Sequence[Run]) -> None:
        if not all(run.failure for run in runs):
            version = next(place for place, run in enumerate(runs) if run.failure)
            for probe in self.targets.hit(runs) & self.targets.changed.keys():
                self._failures.setdefault(probe, (usage, version))

    def _follow(self, leads: list[tuple[Usage, tuple[Run, ...]]], limit: float) -> None:
        for usage, runs in leads:
            for goal in self._goals_for(runs):
                if self._false_leads >= _MOST_FALSE_LEADS or goal not in self._open_goals():
                    continue
                if not goal.split(self.judge, usage, runs):
                    continue
                [again] = self.bench.run([usage.closed()], 2 * limit, every=1)
                twin = self.bench.run_twin(goal.one, usage.closed(), PATIENT, seed=0)
                is_news = self.judge.learn_what_varies(usage, again[goal.one], twin)
                split = goal.split(self.judge, usage, again)
                witness = split and self.maker.make(goal, usage, split, 2 * limit)
                if witness and not any(self._is_a_repeat(witness, each) for each in self.witnesses):
                    self.witnesses.append(witness)
                elif not is_news:
                    self._false_leads += 1
                    if split and not witness and usage.trust != "guess" and not twin.failure:
                        hit = self.targets.hit(again) & self.targets.changed.keys() or self.targets.changed
                        self._doubts |= {
                            self.targets.changed[each][0]: usage for each in hit if goal.one or self.every_cause
                        }

    def _is_a_repeat(self, one: Witness, other: Witness) -> bool:
        return self.every_cause and _function_behind(one) == _function_behind(other)

    def _open_goals(self) -> list[Goal]:
        if self.every_cause:
            explained = set(map(_function_behind, self.witnesses))
            functions = {(edit, line.function.name) for edit, line in self.targets.changed.values()}
            return self.goals if not self.witnesses or functions - explained else []
        return [goal for goal in self.goals if not any(goal.split(self.judge, e.usage, e.runs) for e in self.witnesses)]

    def _goals_for(self, runs: Sequence[Run]) -> list[Goal]:
        """A scenario that runs a known cause would most likely show that one again."""
        if len({run.seen for run in runs}) == 1:
            return []
        if (
            self.only_through_changes
            and self.targets.changed
            and self.targets.hit(runs).isdisjoint(self.targets.changed)
        ):
            return []
        if self.every_cause and self.witnesses:
            hit = (self.targets.changed[each] for each in self.targets.hit(runs) & self.targets.changed.keys())
            functions: set[object] = {(edit, line.function.name) for edit, line in hit} or {None}
            if functions & set(map(_function_behind, self.witnesses)):
                return []
        return self._open_goals()


def _is_fruitful(targets: Targets, runs: Sequence[Run]) -> bool:
    """Whether it ran a changed line, and nothing crashed."""
    return '"crash"' not in runs[-1].seen and not targets.hit(runs).isdisjoint(targets.changed)


def _function_behind(witness: Witness) -> object:
    return witness.cause and (witness.cause[0], witness.cause[1].function.name)

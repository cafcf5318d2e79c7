"""Decides which runs of steps to put an object through next."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from samewise.core.observation import RAISED
from samewise.core.program import Args
from samewise.core.values import Source
from samewise.engine.specification import Specification
from samewise.engine.table import Table
from samewise.inputs.constants import DRAWN_ANYWAY, around_constants
from samewise.inputs.drawing import draw
from samewise.inputs.membership import contains
from samewise.inputs.mutation import mutate
from samewise.inputs.steps import member_domains

Step = tuple[Any, ...]

_LENGTHS = (2, 4, 6, 8, 12, 16, 24)


class HistoryProposer:
    """State shows only in a run that keeps to a few members, and keeps coming back to the same few values.

    Every beginning of a run is a scenario of its own, so that each compares one answer of one member.
    """

    def __init__(self, spec: Specification, table: Table, rng: Random) -> None:
        self._spec, self._table, self._rng = spec, table, rng
        self._domains = [member_domains(table.prior.usual_domain()), member_domains(table.domain)]
        self._runs = list(spec.shown)
        self._shown = [step for steps, *_ in spec.shown for step in steps]
        self._shown_given = [tuple(given) for _, *given in spec.shown]
        self._silent = {each.template for each in spec.interface.members if not each.has_answer}
        self._refusing: set[object] = set()
        """The members that have been seen to raise on purpose."""
        self._rounds = self._read = 0

    def keep(self, args: Args) -> None:
        self._runs.append(args)

    def propose(self, count: int) -> list[Args]:
        self._rounds += 1
        self._learn()
        inputs = [*islice(self._first_steps(), count)] if self._rounds == 1 else []
        while len(inputs) < count and (run := self._run()) is not None:
            inputs += self._beginnings(run) or [run]
        return inputs

    def at_constants(self) -> Iterator[Args]:
        constants = [value for value in self._spec.pool.ints if abs(value) > DRAWN_ANYWAY][:6]
        for key, domain in self._domains[0][1].items():
            bases = [values for _ in range(2) if (values := draw(domain, self._rng, 3, self._spec.pool))]
            for values in around_constants(domain, bases, [*constants, *self._spec.pool.disputed[:6]], self._rng):
                if run := self._run():
                    yield [*run[0][:4], (key, False, *values)], *run[1:]

    def _learn(self) -> None:
        for case in self._table.cases[self._read :]:
            if case.plain and case.plain[0] and min(case.labels) <= RAISED:
                self._refusing.add(case.plain[0][-1][0])
        self._read = len(self._table.cases)

    def _first_steps(self) -> Iterator[Args]:
        """What the examples do, the constructor alone, and each member on a new object."""
        for run in self._spec.shown:
            yield from self._beginnings(run)
        for usual in (0, 0, 0, 1, 1, 1):
            if (given := self._given(usual)) is not None:
                yield [], *given
                yield from (([step], *given) for key in self._domains[0][1] if (step := self._step(key, usual, [])))

    def _beginnings(self, run: Args) -> list[Args]:
        steps, *given = run
        guarded = [(key, key in self._refusing, *values) for key, _, *values in steps]
        ends = (end for end, (key, *_) in enumerate(steps) if key.text not in self._silent or end == len(steps) - 1)
        return [([*guarded[:end], (steps[end][0], False, *steps[end][2:])], *given) for end in ends]

    def _run(self) -> Args | None:
        rng, which = self._rng, int(self._rng.random() < 0.25)
        steps: list[Step] = []
        if self._runs and rng.random() < 0.4:
            earlier, *given = rng.choice(self._runs)
            steps = earlier[: rng.randint(len(earlier) // 2, len(earlier))]
        elif (drawn := self._given(which)) is not None:
            given = list(drawn)
        else:
            return None
        keys = list(self._domains[which][1])
        few = rng.sample(keys, min(len(keys), rng.randint(2, 5)))
        used = [leaf for _, _, *values in steps for leaf in _reusable(values)] + _reusable(given)
        for _ in range(rng.choice(_LENGTHS[: 1 + 2 * self._rounds]) if few else 0):
            if step := self._step(rng.choice(few), which, used):
                steps.append(step)
        return steps, *given

    def _given(self, which: int) -> Args | None:
        rng, domain = self._rng, self._domains[which][0]
        if self._shown_given and rng.random() < 0.6:
            given = rng.choice(self._shown_given)
            return mutate(domain, given, rng, self._spec.pool) or given if rng.random() < 0.4 else given
        drawn = draw(domain, rng, rng.choice((1, 1, 2, 4)), self._spec.pool)
        required = sum(not variable.optional for variable in domain.variables)
        return drawn and drawn[: rng.choice((required, len(drawn), len(drawn)))]

    def _step(self, key: Source, which: int, used: list[Any]) -> Step | None:
        """`used` are the values that the run has passed so far. This step's are added."""
        rng, domain, pool = self._rng, self._domains[which][1][key], self._spec.pool
        shown = [step[2:] for step in self._shown if step[0] == key]
        if not domain.variables:
            return key, False
        if shown and rng.random() < 0.7:
            values: Args | None = rng.choice(shown)
            values = mutate(domain, values or (), rng, pool) or values if rng.random() < 0.6 else values
        else:
            values = draw(domain, rng, rng.choice((1, 1, 2, 4)), pool)
        if values is None:
            return None
        again = list(values)
        for place, value in enumerate(values):
            others = [each for each in used[-12:] if type(each) is type(value)]
            if others and rng.random() < 0.5:
                changed = [*again[:place], rng.choice(others), *again[place + 1 :]]
                again = changed if contains(domain, tuple(changed)) else again
        used += _reusable(again)
        return key, False, *again


def _reusable(values: list[Any]) -> list[Any]:
    """The arguments, and what dictionaries among them hold, such as a record's name."""
    inner = [part for value in values if isinstance(value, dict) for pair in value.items() for part in pair]
    return [*inner[:6], *values]

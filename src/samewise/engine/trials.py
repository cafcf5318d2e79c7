"""Chooses among guesses at a function's types by seeing which the programs can run, and learns from their errors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from samewise.core.domain import Domain
from samewise.core.trace import WRONG_TYPE, Trace, share_covered
from samewise.engine.candidate import Candidate
from samewise.engine.effort import Budget
from samewise.engine.oracle import Oracle
from samewise.engine.specification import Specification
from samewise.engine.worlds import Worlds
from samewise.inputs.drawing import draw
from samewise.inputs.guessing.lessons import Lessons
from samewise.inputs.guessing.readings import Reading
from samewise.inputs.prior import read_prior
from samewise.worker.libraries import among
from samewise.worker.protocol import Limits

_MOST_GUESSES, _GUESSES_PAST_THE_BEST = 40, 6
_MOST_COSTLY_GUESSES, _MOST_LESSONS = 8, 3
_INPUTS, _PROGRAMS = 6, 4
# In log-odds, to be added to those of the clues.
_RUNS, _VARIES, _COVERS = 14.0, 2.0, 4.0
_WORKS = 0.6
"""The share of inputs that must be answered for the types to be taken as right."""


class _Trial(NamedTuple):
    reading: Reading
    score: float
    answered: list[float]
    """For each program, the share of the inputs that it answered."""
    errors: list[tuple[str, str]]
    """The names and messages of the exceptions."""
    inputs: str


def choose_reading(
    spec: Specification,
    candidates: Sequence[Candidate],
    oracle: Oracle,
    worlds: Worlds,
    budget: Budget,
    rng: Random,
    *,
    exact: bool,
) -> tuple[Specification, Domain]:
    """The specification, with the forms that were chosen, and its domain. The oracle is left building those."""
    readings = spec.readings(exact=exact)
    first = list(islice(readings, 2))
    chosen = first[0]
    if len(first) > 1 or (spec.interface.kind == "function" and spec.is_guessed and not spec.shown):
        trials = _Trials(spec, candidates[:_PROGRAMS], oracle, worlds, budget, rng, exact)
        chosen = trials.taught(chain(first, readings)).reading
    spec = spec.as_read(chosen)
    oracle.realised = spec.realised
    return spec, chosen.domain


@dataclass
class _Trials:
    spec: Specification
    candidates: Sequence[Candidate]
    oracle: Oracle
    worlds: Worlds
    budget: Budget
    rng: Random
    exact: bool

    def __post_init__(self) -> None:
        self._is_costly = any(among(each.facts.imports) for each in self.candidates)

    def taught(self, readings: Iterator[Reading]) -> _Trial:
        """The likeliest reading is mended by what its errors say, for as long as that helps. Then others are tried."""
        lessons, best = Lessons(), self._run(next(readings))
        latest = best
        for _ in range(_MOST_LESSONS):
            more = lessons.after(latest.errors, latest.inputs)
            if max(latest.answered) >= _WORKS:  # Then the others' complaints about its shape are their own fault.
                more = replace(lessons, keys=more.keys)
            if fmean(latest.answered) >= _WORKS or more == lessons:
                break
            lessons = more
            mended = self.spec.readings(exact=self.exact, lessons=lessons)
            reading = next(mended)
            if reading.domain == latest.reading.domain:
                break
            latest = self._run(reading)
            if latest.score > best.score:
                best, readings = latest, mended
        return self._best(best, readings)

    def _best(self, best: _Trial, readings: Iterator[Reading]) -> _Trial:
        best_place = 0
        for place, reading in enumerate(
            islice(readings, _MOST_COSTLY_GUESSES if self._is_costly else _MOST_GUESSES), 1
        ):
            is_good_enough = best.score > _RUNS and place > best_place + _GUESSES_PAST_THE_BEST
            is_hopeless = reading.odds + _RUNS + _VARIES + _COVERS <= best.score
            if is_good_enough or is_hopeless or (self._is_costly and max(best.answered) >= _WORKS):
                break
            if (trial := self._run(reading)).score > best.score:
                best, best_place = trial, place
        return best

    def _run(self, reading: Reading) -> _Trial:
        spec = self.spec.as_read(reading)
        self.oracle.realised = spec.realised
        usual = read_prior(reading.domain, spec.shown, spec.prompt).usual_domain()
        draws = (draw(usual, self.rng, 2 + size, spec.pool, typical=self._is_costly) for size in range(_INPUTS))
        drawn = [args for args in draws if args is not None]
        inputs = [spec.realised(args) for args in self.oracle.allowed(drawn) or drawn]
        rows = self.worlds.try_out(self.candidates, inputs, self._limits)
        ran = [[trace for trace in row if trace.kind != "skipped"] for row in rows]
        shares = [fmean(map(_mark, row)) if row else 0 for row in ran]
        varies = [len({trace.behaviour for trace in row if trace.kind == "value"}) > 1 for row in rows]
        runs = (max(shares) + fmean(shares)) / 2
        score = _RUNS * runs + _VARIES * fmean(varies) + _COVERS * runs * fmean(map(share_covered, rows))
        errors = [(each.text, each.detail) for row in rows for each in row if each.kind in ("crash", "raises")]
        answered = [fmean(_mark(trace) == 1 for trace in row) if row else 0 for row in ran]
        return _Trial(
            reading, reading.odds + score, answered, list(dict.fromkeys(errors)), repr(inputs) if errors else ""
        )

    def _limits(self, each: Candidate) -> Limits:
        """A call into a large library may outlast a hundred plain ones. It gets the time, but few such calls."""
        if self._is_costly:
            return each.patient_limits(self.budget)._replace(total=self.budget.call)
        return each.limits(self.budget)


def _mark(trace: Trace) -> float:
    """A failure other than one of type shows that the types were taken, though perhaps not the values."""
    if trace.kind == "timeout":  # It got to work, where a wrong type might have let it return at once.
        return 0.9
    return 1 if trace.kind in ("value", "opaque") else 0 if trace.text in WRONG_TYPE else 0.5

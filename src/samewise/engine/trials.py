"""Chooses among guesses at a function's types, by seeing which the programs can run."""

from collections.abc import Sequence
from itertools import chain, islice
from random import Random
from statistics import fmean

from samewise.core.domain import Domain
from samewise.core.trace import WRONG_TYPE, share_covered
from samewise.engine.candidate import Candidate
from samewise.engine.effort import Budget
from samewise.engine.oracle import Oracle
from samewise.engine.specification import Specification
from samewise.inputs.drawing import draw
from samewise.inputs.prior import read_prior
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import pack

_MOST_GUESSES, _GUESSES_PAST_THE_BEST = 40, 6
_INPUTS, _PROGRAMS = 6, 4
# In log-odds, to be added to those of the clues.
_RUNS, _VARIES, _COVERS = 14.0, 2.0, 4.0


def choose_domain(
    spec: Specification, candidates: Sequence[Candidate], oracle: Oracle, budget: Budget, rng: Random
) -> Domain:
    guesses = spec.domains()
    first = list(islice(guesses, 2))
    if len(first) == 1:
        return first[0][0]
    best, best_score, best_place = first[0][0], float("-inf"), 0
    for place, (domain, odds) in enumerate(islice(chain(first, guesses), _MOST_GUESSES)):
        is_good_enough = best_score > _RUNS and place > best_place + _GUESSES_PAST_THE_BEST
        if is_good_enough or odds + _RUNS + _VARIES + _COVERS <= best_score:
            break
        score = odds + _trial(domain, spec, candidates[:_PROGRAMS], oracle, budget, rng)
        if score > best_score:
            best, best_score, best_place = domain, score, place
    return best


def _trial(
    domain: Domain, spec: Specification, candidates: Sequence[Candidate], oracle: Oracle, budget: Budget, rng: Random
) -> float:
    usual = read_prior(domain, spec.shown, spec.prompt).usual_domain()
    drawn = [args for size in range(_INPUTS) if (args := draw(usual, rng, 2 + size, spec.pool)) is not None]
    inputs = [pack(spec.realised(args)) for args in oracle.allowed(drawn) or drawn]
    rows = run_all([Run(each.runner, inputs, each.limits(budget)) for each in candidates])
    shares = []
    for row in rows:
        # Other failures show that the types were taken, though perhaps not the values.
        marks = [1 if o.kind == "value" else 0 if o.text in WRONG_TYPE else 0.5 for o in row if o.kind != "skipped"]
        shares.append(sum(marks) / len(marks) if marks else 0)
    varies = [len({o.behaviour for o in row if o.kind == "value"}) > 1 for row in rows]
    runs = (max(shares) + fmean(shares)) / 2
    return _RUNS * runs + _VARIES * fmean(varies) + _COVERS * runs * fmean(map(share_covered, rows))

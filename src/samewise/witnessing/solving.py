"""`solve` with a witness: the first of its models, asked afresh."""

from collections.abc import Callable
from dataclasses import replace

from samewise.core.problem import Problem
from samewise.solving.loop import Examine, Judged, Solver
from samewise.solving.result import Testimony
from samewise.witnessing.checking import examine
from samewise.witnessing.witness import Witness


def with_witness(solver: Solver) -> Solver:
    def examiner(progress: Callable[[str], None]) -> Examine:
        witness = Witness(solver.models[0], solver.plan.decoding, solver.settings.seed, progress)

        def examined(judged: Judged, judge: Callable[[Problem], Judged]) -> tuple[Judged, Testimony]:
            return examine(witness, judged, judge), witness.testimony()

        return examined

    return replace(solver, examiner=examiner)

"""Judges programs that have already been written."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from samewise.api.arguments import Options, Tests, as_problem, as_settings
from samewise.core.problem import Problem, Sample
from samewise.core.program import Args
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.engine.checking import study

if TYPE_CHECKING:
    from samewise.models.loading import ModelLike


def check(
    programs: Sequence[str | Sample],
    *,
    prompt: str | None = None,
    entry_point: str | None = None,
    starter_code: str | None = None,
    preamble: str | None = None,
    examples: Sequence[str] = (),
    tests: Tests = (),
    proposed_tests: Sequence[str] = (),
    model: "ModelLike | None" = None,
    requires: str | None = None,
    compare: str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Runs programs written for one task in the sandbox, and says which of them to trust, if any.

    Each program is source code, or a model's raw reply. See `Problem` and `Settings` for the other arguments.
    `model`, anything that `load_model` takes, is a witness: it is sent the task, and only if the verdict is in doubt.
    """
    problem = as_problem(
        programs, prompt, entry_point, starter_code, preamble, examples, requires, compare, tests, proposed_tests
    )
    settings = as_settings(options)
    if model is None:
        return judge(problem, settings)
    from samewise.witnessing.checking import study_with_witness
    from samewise.witnessing.witness import load_witness

    return study_with_witness(problem, settings, load_witness(model, settings))[0]


def judge(problem: Problem, settings: Settings, *, extra_inputs: Sequence[Args] = ()) -> Result:
    """`check`, for a problem that is already put together. Extra inputs are tried if they lie inside the domain."""
    return study(problem, settings, extra_inputs)[0]

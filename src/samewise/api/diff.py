"""Do two programs behave alike?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from samewise.api.arguments import Options, Tests, as_problem, as_settings
from samewise.core.result import DiffResult
from samewise.engine.modules import compare_pair

if TYPE_CHECKING:
    from samewise.models.loading import ModelLike


def diff(
    a: str,
    b: str,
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
) -> DiffResult:
    """Searches for an input on which two programs differ. Examples serve only as inputs to start from.

    Raises InputError if they cannot be compared at all, since finding no difference would then mean nothing.
    If nothing is settled, a `model` is sent the second program, and writes scenarios for it.
    """
    problem = as_problem(
        [a, b], prompt, entry_point, starter_code, preamble, examples, requires, compare, tests, proposed_tests
    )
    settings = as_settings(options)
    if model is None:
        return compare_pair(problem, settings)
    from samewise.witnessing.diffing import compare_with_witness
    from samewise.witnessing.witness import load_witness

    return compare_with_witness(problem, settings, load_witness(model, settings))

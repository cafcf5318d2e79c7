"""Do two programs behave alike?"""

from collections.abc import Sequence
from typing import Unpack

from samewise.api.arguments import Options, Tests, as_problem, as_settings
from samewise.core.result import DiffResult
from samewise.engine.modules import compare_pair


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
    requires: str | None = None,
    compare: str | None = None,
    **options: Unpack[Options],
) -> DiffResult:
    """Searches for an input on which two programs differ. Examples serve only as inputs to start from.

    Raises InputError if they cannot be compared at all, since finding no difference would then mean nothing.
    """
    problem = as_problem([a, b], prompt, entry_point, starter_code, preamble, examples, requires, compare, tests)
    return compare_pair(problem, as_settings(options))

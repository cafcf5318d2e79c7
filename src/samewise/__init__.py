"""Tells you whether to trust Python code that a language model wrote, when there are no tests for it."""

import importlib

from samewise.core import forks as _forks

_forks.guard()  # It must be in place before the first lazy import.

TYPE_CHECKING = False  # Importing `typing` for this would cost more than all the rest of `import samewise`.
if TYPE_CHECKING:
    from samewise.api.check import check as check
    from samewise.api.check import judge as judge
    from samewise.api.check_git import check_git as check_git
    from samewise.api.diff import diff as diff
    from samewise.api.diff_git import diff_git as diff_git
    from samewise.api.solve import solve as solve
    from samewise.core.errors import InputError as InputError
    from samewise.core.errors import ModelError as ModelError
    from samewise.core.errors import SamewiseError as SamewiseError
    from samewise.core.errors import SandboxError as SandboxError
    from samewise.core.problem import Problem as Problem
    from samewise.core.problem import Sample as Sample
    from samewise.core.result import DiffResult as DiffResult
    from samewise.core.result import Result as Result
    from samewise.core.settings import Settings as Settings
    from samewise.models.loading import load_model as load_model
    from samewise.repositories import RevisionResult as RevisionResult
    from samewise.solving.asking import Query as Query
    from samewise.solving.asking import next_query as next_query
    from samewise.solving.result import SolveResult as SolveResult

_HOMES = {
    "check": "api.check",
    "judge": "api.check",
    "check_git": "api.check_git",
    "diff": "api.diff",
    "diff_git": "api.diff_git",
    "solve": "api.solve",
    "next_query": "solving.asking",
    "load_model": "models.loading",
    "Query": "solving.asking",
    "SolveResult": "solving.result",
    "RevisionResult": "repositories",
    "InputError": "core.errors",
    "ModelError": "core.errors",
    "SamewiseError": "core.errors",
    "SandboxError": "core.errors",
    "Problem": "core.problem",
    "Sample": "core.problem",
    "DiffResult": "core.result",
    "Result": "core.result",
    "Settings": "core.settings",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    """Each name is imported when it is first used, so that importing the package costs nothing."""
    if name not in _HOMES:
        raise AttributeError(f"module 'samewise' has no attribute {name!r}")
    return getattr(importlib.import_module(f"samewise.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)

"""Paths among a scenario's arguments that make no sense. What programs do with those says nothing about them."""

import os
import re

from samewise.core.program import Args
from samewise.core.scenario import Scenario
from samewise.inputs.worlds.furnishing import texts_in, wanted_paths
from samewise.inputs.worlds.wants import Wants

_STEP = r"\w[\w -]*(?:\.\w+)*"
_ORDINARY = re.compile(rf"(?:\./)?(?:{_STEP}/)*{_STEP}")
_OUTSIDE = r"""(?:^|['"])(?:/|\.\.)"""


def lead_outside(scenario: Scenario, wants: Wants | None, statement: str) -> bool:
    """Whether the scenario itself sends programs out of their folder, or the statement sends them to a real one."""
    if any(re.search(_OUTSIDE, text) or not text for text in texts_in(scenario.args)) or re.search(
        _OUTSIDE, scenario.code
    ):
        return True
    folders = (path for path in wanted_paths(wants or Wants()) if path.startswith("/") and path in statement)
    return any(map(os.path.isdir, folders))


def are_odd(args: Args, wants: Wants, *, exact: bool) -> bool:
    """Whether an argument that is used as a path is ill-formed, or is given for two parameters."""
    paths = wanted_paths(wants)
    given = [text for text in texts_in(args) if any(_is_part(text, path) for path in paths)]
    if exact:  # Whatever names a file is something that a caller may pass.
        return not all(given)
    if not all(map(_ORDINARY.fullmatch, given)):
        return True
    whole = [os.path.normpath(text) for text in args if isinstance(text, str) and text in given]
    return len(set(whole)) < len(whole)


def _is_part(text: str, path: str) -> bool:
    return f"/{os.path.normpath(text).strip('/')}/" in f"/{path}/"

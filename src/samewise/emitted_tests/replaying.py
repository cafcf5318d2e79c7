"""Which scenarios a test can replay, with no sandbox around it."""

import ast

from samewise.core.limits import parse_python
from samewise.core.scenario import Scenario
from samewise.core.trace import AMBIENT, DRAWS, Trace
from samewise.core.world import World
from samewise.inputs.worlds.wants import wants_in

_ONLY_IN_A_COROUTINE = (ast.AsyncWith, ast.AsyncFor)


def can_be_replayed(scenario: Scenario, trace: Trace, *, is_script: bool) -> bool:
    """A test must stay in its own folder. And one draw of many is not worth stating."""
    world, wants = scenario.world or World(), wants_in(trace)
    kinds = {want[0] for want in wants}
    if "chance" in kinds or trace.aspect(DRAWS) or world.varies_own_seeds or world.places:
        return False
    paths = [path for path, _ in world.files] + [want[1] for want in wants if len(want) == 2]
    if not all(map(is_inside, paths)) or (uses_folder(world, trace) and "/home" in trace.text):
        return False
    if world.replies and "socket" in world.libraries:
        return False  # A test has stand-ins for HTTP only.
    if is_script:
        return not (world.replies or world.outcomes or "clock" in kinds)
    return not scenario.code or _fits_in_a_function(scenario.code)


def uses_folder(world: World | None, trace: Trace) -> bool:
    looks = any(want[0] not in AMBIENT for want in wants_in(trace))
    return looks or bool(trace.aspect("files") or (world and world.files))


def is_inside(path: str) -> bool:
    return not path.startswith("/") and ".." not in path.split("/")


def _fits_in_a_function(code: str) -> bool:
    """Code that was written for the top of the program's own module may not."""
    body = parse_python(code).body
    nodes = [node for statement in body for node in ast.walk(statement)]
    is_tied = any(isinstance(node, ast.Global) or getattr(node, "id", "") == "__name__" for node in nodes)
    return not is_tied and not any(isinstance(statement, _ONLY_IN_A_COROUTINE) for statement in body)

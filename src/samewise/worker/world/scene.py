"""The world of the scenario that is running, and what the stand-ins have noted in it so far."""

from collections import Counter
from typing import Any

from samewise.core.world import Reply, World
from samewise.worker import threads

_MOST_WANTS, _MOST_EFFECTS = 40, 200

world = World()
wants: dict[tuple[str, ...], None] = {}
"""What the program looked for and did not find, in order: each a kind, such as `read`, then its particulars."""
effects: dict[str, list[Any]] = {}
"""By aspect."""
is_threaded = False
"""Then the order of the effects means nothing."""
_attempts: Counter[str] = Counter()


def begin(new: World) -> None:
    global world, is_threaded
    world, is_threaded = new, False
    wants.clear()
    effects.clear()
    _attempts.clear()


def want(*what: str) -> None:
    if len(wants) < _MOST_WANTS:
        wants[what] = None


def record(aspect: str, effect: Any) -> None:
    global is_threaded
    is_threaded |= threads.are_left()
    if len(seen := effects.setdefault(aspect, [])) < _MOST_EFFECTS:
        seen.append(effect)


def next_reply(replies: tuple[Reply, ...], address: str) -> Reply:
    """Attempts are counted for each address, so the order in which a program visits them changes nothing."""
    _attempts[address] += 1
    return replies[min(_attempts[address], len(replies)) - 1]

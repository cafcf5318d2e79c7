"""A program's threads. The server does without `threading`, whose handler for forks is a sixth of a child's start."""

import sys

_errors: list[BaseException] = []


def watch() -> None:
    """From now on, keeps what threads die of."""
    _errors.clear()
    if threading := sys.modules.get("threading"):
        vars(threading)["excepthook"] = lambda failure: _errors.append(failure.exc_value or Exception())


def join() -> None:
    """Waits as the interpreter does at its end, and raises the first error of a thread."""
    if threading := sys.modules.get("threading"):
        while others := [t for t in threading.enumerate() if not t.daemon and t is not threading.main_thread()]:
            others[0].join()
    if failures := [error for error in _errors if not isinstance(error, SystemExit)]:
        raise failures[0]


def let_finish(seconds: float) -> None:
    """Gives the threads that a call has left running a moment, so that their effects do not depend on luck."""
    if are_left():
        threading = sys.modules["threading"]
        others = [each for each in threading.enumerate() if each is not threading.main_thread()]
        for each in others:
            each.join(seconds / len(others))


def are_left() -> bool:
    return "threading" in sys.modules and sys.modules["threading"].active_count() > 1

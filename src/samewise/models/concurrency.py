"""Waiting for several slow calls at once."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from samewise.core.errors import InputError

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


def checked_concurrency(limit: int) -> int:
    if limit < 1:
        raise InputError(f"the concurrency is {limit}; give a whole number from 1 up")
    return limit


def side_by_side(function: Callable[[_Item], _Answer], items: Sequence[_Item], limit: int) -> list[_Answer]:
    """After a failure no more calls start, but those in flight are waited for, since they are paid for."""
    if min(len(items), limit) <= 1:
        return [function(item) for item in items]
    answers: dict[int, _Answer] = {}
    failures: list[Exception] = []

    def attempt(place: int) -> None:
        try:
            if not failures:
                answers[place] = function(items[place])
        except Exception as error:
            failures.append(error)

    # Unlike an executor's threads, this pool's do not keep Ctrl-C waiting for a slow server.
    with ThreadPool(min(len(items), limit)) as pool:
        pool.map(attempt, range(len(items)), chunksize=1)
    if failures:
        raise failures[0]
    return [answers[place] for place in range(len(items))]

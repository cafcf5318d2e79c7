"""The order in which tests, and their sets of parameters, get their turns."""

from collections import deque
from collections.abc import Container, Iterator
from itertools import islice

from samewise.repositories.suite.ranking import Ranked
from samewise.repositories.suite.usage import Usage

_FIRST_SETS = 3
"""Of a test's parameters. The rest wait until all tests have had a turn, unless these come near the change."""


class SuiteQueue:
    def __init__(self, tests: Iterator[Ranked]) -> None:
        self._tests = tests
        self._soon: deque[Iterator[Usage]] = deque()
        self._later: deque[Iterator[Usage]] = deque()
        self._begun: set[Iterator[Usage]] = set()
        self._out: dict[Iterator[Usage], list[Usage]] = {}

    def take(self, count: int) -> list[Usage]:
        """About so many, or none once all have been taken."""
        batch: list[Usage] = []
        while len(batch) < count:
            if self._soon and len(batch) < count / 2:
                sets = self._soon.popleft()
            elif test := next(self._tests, None):
                sets = test.usages
            elif self._soon or self._later:
                sets = (self._soon or self._later).popleft()
            else:
                break
            size = 4 * _FIRST_SETS if sets in self._begun else _FIRST_SETS
            self._begun.add(sets)
            self._out[sets] = list(islice(sets, size))
            batch += self._out[sets]
        return batch

    def put_back(self, near: Container[Usage]) -> None:
        """The tests that were last taken, for their remaining parameters. `near` came near the change."""
        for sets, usages in self._out.items():
            if len(usages) >= _FIRST_SETS:
                (self._soon if any(each in near for each in usages) else self._later).append(sets)
        self._out.clear()

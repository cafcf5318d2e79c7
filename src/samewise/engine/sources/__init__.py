"""Where scenarios come from. The engine runs whatever a `ScenarioSource` gives, and knows none by name."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.table import Table


class ScenarioSource(Protocol):
    def __call__(self, investigation: Investigation, table: Table, /) -> Iterator[Iterable[Case]]:
        """Gives batches of cases. Each is run, and is in the table, before the next is asked for."""

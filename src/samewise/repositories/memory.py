"""What one comparison leaves for the next, in a process that serves many edits to one project."""

from collections.abc import Iterable

from samewise.repositories.suite.usage import Usage

_MOST_SCENARIOS = 24


class Memory:
    """It keeps scenarios and no outcomes, so nothing that it gives can be stale: they are only tried first."""

    def __init__(self) -> None:
        self._kept: tuple[object, list[Usage]] = None, []

    def recall(self, setting: object) -> list[Usage]:
        """`setting` is what the scenarios were made for, such as the base and its tests."""
        known, scenarios = self._kept
        return scenarios if known == setting else []

    def keep(self, setting: object, scenarios: Iterable[Usage]) -> None:
        """The most telling first."""
        self._kept = setting, list(dict.fromkeys([*scenarios, *self.recall(setting)]))[:_MOST_SCENARIOS]

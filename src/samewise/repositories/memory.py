"""What one comparison leaves for the next, in a process that serves many edits to one project."""

import ast
from collections import Counter
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from samewise.repositories.edits import Edit
from samewise.repositories.search.rounds import Search
from samewise.repositories.suite.usage import Usage

_MOST_SCENARIOS = 24


class Recollection(NamedTuple):
    """It holds no outcomes, so nothing in it can be stale: it only says what to try first, and where to look less."""

    witnesses: Sequence[Usage] = ()
    """Shrunk already."""
    scenarios: Sequence[Usage] = ()
    """The most telling first."""
    unrun: Mapping[str, int] = MappingProxyType({})
    """By the code of each changed function that was searched, how many of its changed statements never ran."""
    tests_near: int = 0

    def replay(self, search: Search) -> None:
        """Once a difference has shown, functions that were searched as they stand are not searched again."""
        search.leads.shrunk = {each.steps for each in self.witnesses}
        search.offer(dict.fromkeys([*self.witnesses, *self.scenarios]))
        if search.leads.witnesses:
            search.tests_near += self.tests_near
        search.leads.searched = {
            function for function, count in _unrun(search).items() if count <= self.unrun.get(_code_of(*function), -1)
        }


class Memory:
    def __init__(self) -> None:
        self._kept: tuple[object, Recollection] = None, Recollection()

    def recall(self, setting: object) -> Recollection:
        """`setting` is what the scenarios were made for, such as the base, its tests and the effort."""
        known, recollection = self._kept
        return recollection if known == setting else Recollection()

    def keep(self, setting: object, search: Search) -> None:
        earlier = self.recall(setting)
        witnesses = [each.usage for each in search.leads.witnesses]
        scenarios = dict.fromkeys([*search.best_scenarios(), *earlier.witnesses, *earlier.scenarios])
        unrun = {_code_of(*function): count for function, count in _unrun(search).items()}
        self._kept = setting, Recollection(witnesses, list(scenarios)[:_MOST_SCENARIOS], unrun, search.tests_near)


def _unrun(search: Search) -> Counter[tuple[Edit, str]]:
    counts: Counter[tuple[Edit, str]] = Counter()
    for probe, (edit, line) in search.targets.changed.items():
        counts[edit, line.function.name] += not search.targets.times_run[probe]
    return counts


def _code_of(edit: Edit, name: str) -> str:
    """Of both sides of the function, and of what changed around it."""
    own = (each.node for each in edit.watched if each.name == name)
    return "\n".join([edit.path, name, *map(ast.dump, (*own, *edit.around))])

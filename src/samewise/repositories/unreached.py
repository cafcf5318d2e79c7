"""What a search has left unrun of a change, for one who may be able to write scenarios for it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from samewise.repositories.edits import Edit
from samewise.repositories.project import Project
from samewise.repositories.search.targets import Targets


class Unreached(NamedTuple):
    """A changed function or class that no scenario has run all of."""

    module: str
    source: str
    """Of the whole module, after the change."""
    name: str
    lines: tuple[str, ...]
    """Each with its file and number."""


Propose = Callable[[Sequence[Unreached]], Sequence[str]]
"""Gives the texts of test modules, of which only the calls count."""


def propose_nothing(unreached: Sequence[Unreached]) -> Sequence[str]:
    return ()


def unreached_in(project: Project, targets: Targets, edits: Iterable[tuple[int, Edit]]) -> Iterator[Unreached]:
    """Each edit comes with the number of its version."""
    for version, edit in edits:
        if lines := targets.unreached(version, edit):
            module = edit.pair.after
            yield Unreached(project.place(version, module)[1], module.outline.source, edit.name, tuple(lines))

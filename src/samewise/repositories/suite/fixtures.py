"""Which fixtures a test uses, in the order in which pytest would set them up."""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from samewise.programs.outline import Function
from samewise.repositories.suite.collecting import CollectedTest
from samewise.repositories.suite.inlining import parameters
from samewise.repositories.suite.modules import Found, SuiteModule, fixture_marks
from samewise.repositories.suite.usage import last_name

_MODULE_SET_UP = ("setUpModule", "setup_module", "setup_function")


class Fixture(NamedTuple):
    name: str
    found: Found
    is_automatic: bool = False
    params: ast.expr | None = None
    is_unnamed: bool = False
    """It is there for its effect, and no one takes its value."""


def marks_of(test: CollectedTest) -> list[tuple[SuiteModule, ast.expr]]:
    """The decorators of the test and of its classes, and the module's `pytestmark`."""
    owners = (test.function, *test.classes)
    marks = [(each.module, mark) for each in owners for mark in getattr(each.node, "decorator_list", ())]
    for node in test.module.bindings.get("pytestmark", ()):
        if isinstance(node, ast.Assign):
            marks += [(test.module, mark) for mark in getattr(node.value, "elts", [node.value])]
    return marks


def fixtures_of(test: CollectedTest, asked: Iterable[str], given: set[str]) -> list[Fixture]:
    """Each after those that it needs. `given` are parameters, which outrank a fixture that takes no `request`."""
    visible = [each for module in (*test.module.conftests, test.module) for each in _in_module(module)]
    visible += [each for found in test.members.values() for each in _as_fixture(found[0])]
    marked = [
        str(name.value)
        for _, mark in marks_of(test)
        if isinstance(mark, ast.Call) and last_name(mark) == "usefixtures"
        for name in mark.args
        if isinstance(name, ast.Constant)
    ]
    order: dict[Fixture, None] = {}
    entered: set[Fixture] = set()
    named = set(asked)

    def add(name: str, below: int) -> None:
        """A fixture that asks for its own name gets the one that it overrides."""
        places = [place for place, each in enumerate(visible[:below]) if each.name == name]
        if not places or (fixture := visible[places[-1]]) in entered:
            return
        assert isinstance(fixture.found.node, Function)
        needs = parameters(fixture.found.node)
        if name not in given or "request" in needs:
            entered.add(fixture)
            named.update(needs)
            for each in needs:
                add(each, places[-1] if each == name else len(visible))
            order[fixture] = None

    for name in (*(each.name for each in visible if each.is_automatic), *marked, *asked):
        add(name, len(visible))
    return [each._replace(is_unnamed=each.name not in named) for each in order]


@lru_cache(maxsize=64)
def _in_module(module: SuiteModule) -> list[Fixture]:
    found = (module.resolve(ast.Name(name)) for name in module.bindings)
    return [fixture for each in found if each for fixture in _as_fixture(each)]


def _as_fixture(found: Found) -> Iterator[Fixture]:
    if not isinstance(found.node, Function) or "doctest_namespace" in parameters(found.node):
        return
    if found.node.name in _MODULE_SET_UP:
        yield Fixture(found.node.name, found, is_automatic=True)
    for mark in fixture_marks(found.node):
        options = {each.arg: each.value for each in getattr(mark, "keywords", ())}
        name = str(getattr(options.get("name"), "value", found.node.name))
        if name.isidentifier():
            yield Fixture(name, found, getattr(options.get("autouse"), "value", False) is True, options.get("params"))

"""Which fixtures a test uses, in the order in which pytest would set them up."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from samewise.programs.outline import Function
from samewise.repositories.suite.collecting import CollectedTest
from samewise.repositories.suite.inlining import parameters
from samewise.repositories.suite.marks import Mark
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
    needs: tuple[str, ...] = ()
    """Its parameters."""
    needs_by_name: tuple[str, ...] = ()


def fixtures_of(test: CollectedTest, asked: Iterable[str], given: set[str], marks: Sequence[Mark]) -> list[Fixture]:
    """Each after those that it needs. `given` are parameters, which outrank a fixture that takes no `request`."""
    visible = _visible(test)
    marked = [
        str(name.value)
        for _, mark in marks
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
        if name not in given or "request" in fixture.needs:
            entered.add(fixture)
            by_name = tuple(each for each in asked_by_name(test, [fixture.found.node]) if each != name)
            needs = (*fixture.needs, *by_name)
            named.update(needs)
            for each in needs:
                add(each, places[-1] if each == name else len(visible))
            order[fixture._replace(needs_by_name=by_name)] = None

    for name in (*(each.name for each in visible if each.is_automatic), *marked, *asked):
        add(name, len(visible))
    return [each._replace(is_unnamed=each.name not in named) for each in order]


def asked_by_name(test: CollectedTest, code: Sequence[ast.AST]) -> list[str]:
    """The fixtures that the code may get from `getfixturevalue`: those that it names in text."""
    if not any(last_name(each) == "getfixturevalue" for each in ast.walk(code[0])):
        return []
    texts = {each.value for node in code for each in ast.walk(node) if isinstance(each, ast.Constant)}
    return list(dict.fromkeys(each.name for each in _visible(test) if each.name in texts))


def _visible(test: CollectedTest) -> list[Fixture]:
    """A later one overrides an earlier one."""
    visible = [each for module in (*test.module.conftests, test.module) for each in _in_module(module)]
    return visible + [each for found in test.members.values() for each in _as_fixture(found[0])]


@lru_cache(maxsize=64)
def _in_module(module: SuiteModule) -> list[Fixture]:
    found = (module.resolve(ast.Name(name)) for home in (*module.starred, module) for name in home.bindings)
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
            is_automatic = getattr(options.get("autouse"), "value", False) is True
            yield Fixture(name, found, is_automatic, options.get("params"), needs=tuple(parameters(found.node)))

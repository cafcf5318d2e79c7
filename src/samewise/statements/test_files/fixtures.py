"""Writes out the fixtures that a test asks for, before its body or around it."""

import ast
from collections.abc import Mapping, Sequence

from samewise.core.limits import parse_python
from samewise.statements.test_files.trees import (
    Body,
    Function,
    UnusableError,
    assignment,
    bound_names,
    in_scope,
    keyword,
    last_name,
    rewritten,
    statements,
    without_docstring,
)

_BUILT_IN = """
def tmp_path():
    tmp_path = pathlib.Path("tmp_path").absolute()
    tmp_path.mkdir()
    return tmp_path

def monkeypatch():
    import pytest
    with pytest.MonkeyPatch.context() as patcher:
        yield patcher

def caplog():
    import logging
    class Captured(logging.Handler):
        records = []
        emit, clear = records.append, records.clear
        messages = property(lambda self: [each.getMessage() for each in self.records])
        text = property(lambda self: "".join(f"{r.levelname:8} {r.name} {r.getMessage()}\\n" for r in self.records))
        record_tuples = property(lambda self: [(r.name, r.levelno, r.getMessage()) for r in self.records])
        def set_level(self, level, logger=None):
            stack.callback(logging.getLogger(logger).setLevel, logging.getLogger(logger).level)
            logging.getLogger(logger).setLevel(level)
            return contextlib.nullcontext()
        at_level = set_level
    with contextlib.ExitStack() as stack:
        logging.root.addHandler(handler := Captured())
        stack.callback(logging.root.removeHandler, handler)
        yield handler

def capsys():
    captured = collections.namedtuple("captured", "out err")(io.StringIO(), io.StringIO())
    def readouterr():
        texts = type(captured)(*(stream.getvalue() for stream in captured))
        for stream in captured:
            stream.truncate(stream.seek(0))
        return texts
    with contextlib.redirect_stdout(captured.out), contextlib.redirect_stderr(captured.err):
        yield types.SimpleNamespace(readouterr=readouterr)
"""
Fixtures = Mapping[str, Function]


def built_in_fixtures() -> dict[str, Function]:
    return {each.name: each for each in parse_python(_BUILT_IN).body if isinstance(each, Function)}


def fixtures_in(body: Sequence[ast.stmt]) -> dict[str, Function]:
    found = {}
    for each in body:
        if isinstance(each, Function) and marker(each):
            found[getattr(keyword(marker(each), "name"), "value", each.name)] = each
    return found


def marker(function: Function) -> ast.expr | None:
    return next((each for each in function.decorator_list if last_name(each) == "fixture"), None)


def asked_for(function: Function) -> list[str]:
    """pytest leaves alone a parameter that has a default."""
    return [each.arg for each in function.args.args[: len(function.args.args) - len(function.args.defaults)]]


def in_order(wanted: Sequence[str], fixtures: Fixtures, given: Sequence[str]) -> list[str]:
    """The automatic fixtures and the wanted ones, each after those that it needs. `given` names need none."""
    ordered: list[str] = []

    def add(name: str, waiting: tuple[str, ...]) -> None:
        if name in given or name in ordered or (name == "request" and waiting):
            return
        if name not in fixtures or name in waiting:
            raise UnusableError(f"it needs the fixture {name}")
        for needed in asked_for(fixtures[name]):
            add(needed, (*waiting, name))
        ordered.append(name)

    automatic = [name for name, each in fixtures.items() if getattr(keyword(marker(each), "autouse"), "value", False)]
    for name in [*automatic, *wanted]:
        add(name, ())
    return ordered


def around(name: str, fixture: Fixtures, rest: Body) -> Body:
    """The fixture's statements, with the rest of the test in the place where it gives its value."""

    def with_param(node: ast.AST) -> ast.AST:
        is_param = isinstance(node, ast.Attribute) and ast.unparse(node) == "request.param"
        return ast.Name(f"{name}_param", ast.Load()) if is_param else node

    body = rewritten(without_docstring(fixture[name].body), with_param)
    body = _apart_from(body, bound_names(rest) | fixture.keys() - {name} - set(asked_for(fixture[name])), name)
    exits = [node for node in in_scope(body) if isinstance(node, ast.Return | ast.Yield)]
    if not exits:
        return [*body, *rest]
    if len(exits) == 1 and isinstance(exits[0], ast.Yield):
        return _at_the_yield(body, name, rest)
    if exits == body[-1:] and not any(isinstance(node, ast.Nonlocal) for each in body for node in ast.walk(each)):
        return [*body[:-1], *_giving(name, exits[0].value), *rest]
    if any(isinstance(node, ast.Yield) for node in exits):
        raise UnusableError(f"the fixture {name} ends in more than one way")
    [function, call] = statements(f"def make_{name}(): pass\n{name} = make_{name}()")
    assert isinstance(function, ast.FunctionDef)
    function.body = body
    return [function, call, *rest]


def _apart_from(body: Body, taken: set[str], fixture: str) -> Body:
    """With other names for the fixture's variables that the test or another fixture also uses."""
    stored = {node.id for node in in_scope(body) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    shared = {name for each in body if isinstance(each, ast.Global) for name in each.names}
    clashes = stored & taken - shared

    def renamed(node: ast.AST) -> ast.AST:
        is_clash = isinstance(node, ast.Name) and node.id in clashes
        return ast.Name(f"{fixture}_{node.id}", node.ctx) if is_clash and isinstance(node, ast.Name) else node

    return rewritten(body, renamed)


def _at_the_yield(body: Body, name: str, rest: Body) -> Body:
    def filled(node: ast.AST) -> ast.AST | Body:
        match node:
            case ast.Expr(ast.Yield(value)):
                return [*_giving(name, value), *rest]
        return node

    # Each scenario starts afresh, so what a fixture does after the test can go.
    last = next((at for at, each in enumerate(body) if isinstance(getattr(each, "value", None), ast.Yield)), len(body))
    return rewritten(body[: last + 1], filled)


def _giving(name: str, value: ast.expr | None) -> Body:
    return [] if value is None or getattr(value, "id", None) == name else [assignment(name, value)]

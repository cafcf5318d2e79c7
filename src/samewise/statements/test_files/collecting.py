"""Finds the tests of a module as pytest does, and writes each case of each as statements that stand alone."""

import ast
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from samewise.core.limits import MAX_TESTS
from samewise.statements.test_files.fixtures import (
    Fixtures,
    around,
    asked_for,
    built_in_fixtures,
    fixtures_in,
    in_order,
    marker,
)
from samewise.statements.test_files.test_cases import SET_UP, members_of
from samewise.statements.test_files.trees import (
    Body,
    Function,
    UnusableError,
    as_top_level,
    assignment,
    bound_names,
    keyword,
    last_name,
    read_names,
    rewritten,
    statements,
    walk,
)

_SKIPS = ("skip", "skipif", "skipIf", "skipUnless", "xfail", "expectedFailure")
_SET_UP = ("setup_module", "setUpModule", "setup_function", *SET_UP)


@dataclass(frozen=True)
class _Scope:
    """A module, or a class in one."""

    body: Body
    fixtures: Fixtures
    marks: Sequence[ast.expr] = ()


@dataclass(frozen=True)
class _Table:
    """The cases of one `parametrize`."""

    target: ast.expr
    cases: ast.expr


def collect(body: Body) -> Iterator[tuple[str, Body | str]]:
    """Each test's name, with its statements or with why it cannot be used."""
    module = _Scope(body, built_in_fixtures() | fixtures_in(body))
    classes = {each.name: each for each in body if isinstance(each, ast.ClassDef)}
    yield from _tests(module, body)
    for each in classes.values():
        if _is_test_class(each, classes):
            members = members_of(each, classes)
            scope = _Scope([*body, *members], {**module.fixtures, **fixtures_in(members)}, each.decorator_list)
            yield from _tests(scope, members)
    if any(isinstance(each, ast.Assert) for each in body):
        last = max(place for place, each in enumerate(body) if isinstance(each, ast.Assert))
        script = [
            each
            for each in body[: last + 1]
            if not isinstance(each, Function | ast.ClassDef | ast.Import | ast.ImportFrom)
        ]
        yield "the module's own asserts", _with_definitions(script, [each for each in body if each not in script])


def _is_test_class(node: ast.ClassDef, classes: dict[str, ast.ClassDef]) -> bool:
    others = {name: each for name, each in classes.items() if each is not node}
    bases = list(map(last_name, node.bases))
    inherits = any(
        name.endswith("TestCase") or (name in others and _is_test_class(others[name], others)) for name in bases
    )
    return inherits or node.name.startswith("Test")


def _tests(scope: _Scope, members: Body) -> Iterator[tuple[str, Body | str]]:
    for test in members:
        if isinstance(test, Function) and test.name.startswith("test") and not marker(test):
            try:
                yield from ((test.name, case) for case in _cases(test, scope))
            except UnusableError as error:
                yield test.name, str(error)


def _cases(test: Function, scope: _Scope) -> Iterator[Body]:
    marks = [*reversed(test.decorator_list), *reversed(scope.marks)]
    if any(last_name(each) in _SKIPS for each in marks):
        raise UnusableError("it is marked to be skipped, or to fail")
    tables = [_table(each) for each in marks if isinstance(each, ast.Call) and last_name(each) == "parametrize"]
    given = [name for table in tables for name in bound_names([table.target])]
    wanted = [name for name in asked_for(test) if name not in given]
    body = as_top_level(test)
    for mark in marks:
        if isinstance(mark, ast.Call) and "patch" in ast.unparse(mark.func).split("."):
            body = [_patched(mark, wanted, body)]
        elif isinstance(mark, ast.Call) and last_name(mark) == "usefixtures":
            wanted += [str(each.value) for each in mark.args if isinstance(each, ast.Constant)]
        elif "mark" not in ast.unparse(getattr(mark, "func", mark)).split("."):
            raise UnusableError(f"it is decorated with {last_name(mark)}")
    set_up = [each for name in _SET_UP for each in scope.body if isinstance(each, Function) and each.name == name]
    body = [*(statement for each in set_up for statement in as_top_level(each)), *body]
    for name in reversed(in_order(wanted, scope.fixtures, given)):
        body = around(name, scope.fixtures, body)
        if params := keyword(marker(scope.fixtures[name]), "params"):
            tables.append(_Table(ast.Name(f"{name}_param", ast.Store()), params))
    for case in _with_tables(body, tables, scope):
        yield _with_definitions([each for each in case if not isinstance(each, ast.Global)], scope.body)


def _table(mark: ast.Call) -> _Table:
    names, cases = [*mark.args, *filter(None, (keyword(mark, "argnames"), keyword(mark, "argvalues"))), None, None][:2]
    spelled = getattr(names, "value", None) or ",".join(
        str(getattr(n, "value", "")) for n in getattr(names, "elts", ())
    )
    parts = [part.strip() for part in str(spelled).split(",") if part.strip()]
    if keyword(mark, "indirect") or cases is None or not parts or not all(map(str.isidentifier, parts)):
        raise UnusableError("its parameters are given indirectly")
    targets: list[ast.expr] = [ast.Name(part, ast.Store()) for part in parts]
    is_single = len(parts) == 1 and isinstance(names, ast.Constant)
    return _Table(targets[0] if is_single else ast.Tuple(targets, ast.Store()), cases)


def _patched(mark: ast.Call, wanted: list[str], body: Body) -> ast.stmt:
    """`mock.patch` as a `with`. It passes its mock as the first parameter that is left, unless it was given one."""
    is_given = keyword(mark, "new") or len(mark.args) > (2 if last_name(mark) == "object" else 1)
    passes = wanted and last_name(mark) in ("patch", "object") and not is_given
    target = ast.Name(wanted.pop(0), ast.Store()) if passes else None
    return ast.fix_missing_locations(ast.With([ast.withitem(mark, target)], body))


def _with_tables(body: Body, tables: Sequence[_Table], scope: _Scope) -> Iterator[Body]:
    """Cases that are listed become a test each. Those that are computed become a loop."""
    listed = []
    for table in tables:
        if (cases := _listed(table.cases, scope.body)) is None:
            body = [ast.fix_missing_locations(ast.For(table.target, table.cases, body, []))]
        else:
            listed.append([_bound(table.target, case) for case in cases if not _is_skipped(case)])
    for bindings in itertools.islice(itertools.product(*listed), MAX_TESTS + 1):
        for case in _unrolled([*itertools.chain(*bindings), *body], scope):
            yield rewritten(case, lambda node: node)


def _unrolled(body: Body, scope: _Scope) -> list[Body]:
    """A test that is only a loop over listed cases is a table too."""
    match body:
        case [*lists, ast.For(target, source, inner, [])] if bound_names(lists) <= {getattr(source, "id", "")}:
            cases = _listed(source, [*scope.body, *lists])
            is_simple = all(isinstance(each, ast.Assign) for each in lists) and all(
                isinstance(each, ast.Assert | ast.Assign | ast.With) for each in inner
            )
            if cases and is_simple and not any(isinstance(node, ast.Break | ast.Continue) for node in walk(inner)):
                return [[*_bound(target, case), *inner] for case in cases[: MAX_TESTS + 1]]
    return [body]


def _listed(cases: ast.expr, body: Body) -> list[ast.expr] | None:
    if isinstance(cases, ast.Name):
        uses = [
            each
            for each in body
            if not isinstance(each, Function | ast.ClassDef) and cases.id in (*bound_names([each]), *read_names([each]))
        ]
        if len(uses) == 1 and isinstance(uses[0], ast.Assign | ast.AnnAssign) and uses[0].value:
            cases = uses[0].value
    if isinstance(cases, ast.List | ast.Tuple) and not any(isinstance(each, ast.Starred) for each in cases.elts):
        return cases.elts
    return None


def _is_skipped(case: ast.expr) -> bool:
    marks = keyword(case, "marks") if last_name(case) == "param" else None
    return marks is not None and any(getattr(node, "attr", "") in _SKIPS for node in ast.walk(marks))


def _bound(target: ast.expr, case: ast.expr) -> Body:
    if isinstance(case, ast.Call) and last_name(case) == "param":
        case = ast.Tuple(case.args, ast.Load()) if isinstance(target, ast.Tuple) else case.args[0]
    is_spelled = isinstance(case, ast.Tuple | ast.List) and not any(isinstance(e, ast.Starred) for e in case.elts)
    if is_spelled and isinstance(target, ast.Tuple) and len(target.elts) == len(parts := getattr(case, "elts", ())):
        return list(map(assignment, target.elts, parts))
    return [assignment(target, case)]


def _with_definitions(test: Body, module: Body) -> Body:
    """The test, after those of the module's statements that it rests on."""
    needed, kept = {"*", *read_names(test)} - _bound_first(test), set()
    available = [each for each in module if not isinstance(each, ast.Assert) and not _is_collected(each)]
    while fresh := [each for each in available if each not in kept and _defines(each) & needed]:
        kept.update(fresh)
        needed.update(read_names(fresh))
    return [*(part for each in available if each in kept for part in _needed_of(each, needed)), *test]


def _bound_first(test: Body) -> set[str]:
    """The names that the test binds before it reads them, and so does not take from the module."""
    read: set[str] = set()
    own: set[str] = set()
    for statement in test:
        if isinstance(statement, ast.Assign):
            read.update(read_names([statement]))
            own |= bound_names([statement]) - read
        else:
            read.update(set(read_names([statement])) - bound_names([statement]))
    return own


def _is_collected(statement: ast.stmt) -> bool:
    is_main = isinstance(statement, ast.If) and "__name__" in read_names([statement.test])
    return is_main or (isinstance(statement, Function) and bool(marker(statement)))


def _defines(statement: ast.stmt) -> set[str]:
    """The names that it binds or, as `CASES.append(...)` does, may change."""
    if isinstance(statement, Function | ast.ClassDef):
        return {statement.name}
    changed = set()
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) | ast.Subscript(ast.Name(name), ctx=ast.Store()):
                changed.add(name)
            case ast.alias("*"):
                return {"*"}
    return bound_names([statement]) | changed


def _needed_of(statement: ast.stmt, needed: set[str]) -> Body:
    """Of an import, only the names that are used."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return [statement]
    names = [alias for alias in statement.names if alias.name == "*" or bound_names([alias]) & needed]
    start = f"from {'.' * statement.level}{statement.module or ''} " if isinstance(statement, ast.ImportFrom) else ""
    return statements(f"{start}import {', '.join(map(ast.unparse, names))}")

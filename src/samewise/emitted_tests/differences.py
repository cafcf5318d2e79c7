"""Writes a scenario on which two versions of a project differ as a pytest test that only one of them passes."""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping, Sequence

from samewise.core.imports import free_names
from samewise.core.limits import parse_expression, parse_python
from samewise.worker.project.fixtures import FIXTURES
from samewise.worker.project.protocol import EFFECT, RAISED, Observation, sites
from samewise.worker.project.views import ITERATOR, UNNAMED

_OURS = ("asyncio", "itertools", "numpy", "pandas", "pytest", "warnings")
_CAPTURING = frozenset(["capsys", "capfd", "capsysbinary", "capfdbinary"])
_FRAME, _ARRAY = ".to_dict('split')", ".tolist()"
_VIEW_NAMES = frozenset(["each", "dict", "itertools", "len", "list", "map", "repr", "sorted", "str"])
_VIEW_METHODS = frozenset(["getvalue", "islice", "iterdir", "read_bytes", "to_dict", "tolist"])
_EFFECTS = {
    "out": ("capsys.readouterr()", "capsys.readouterr().out", "''"),
    "err": ("capsys.readouterr()", "capsys.readouterr().err", "''"),
    "logs": ("caplog.clear()", "[(each.levelname, each.getMessage()) for each in caplog.records]", "[]"),
    "warnings": ("", "sorted({each.category.__name__ for each in caught})", "[]"),
}


def subject_of(step: str, site: int, view: str, value: str | None = None) -> str:
    """The expression that shows an observation. `value` stands in for the expression at the site."""
    if not all(map(_only_looks, ast.walk(parse_expression(view.replace("{}", "each", 1))))):
        raise ValueError("that is no view")
    if value is None:
        value = ast.unparse(sites(parse_python(step))[site][0])
    return ast.unparse(parse_expression(view.replace("{}", f"({value})", 1)))


def _only_looks(node: ast.AST) -> bool:
    """A view comes from the sandbox and goes into the user's file, so it may do nothing but read the value."""
    if isinstance(node, ast.Name):
        return node.id in _VIEW_NAMES
    if isinstance(node, ast.Call) and not isinstance(node.func, ast.Name):
        return getattr(node.func, "attr", "") in _VIEW_METHODS
    return not getattr(node, "attr", "").startswith("_") and not isinstance(node, ast.Lambda | ast.NamedExpr)


def write_test(
    name: str,
    steps: Sequence[str],
    place: tuple[int, int, int, str],
    expected: Sequence[Observation],
    other: Observation | None,
) -> str:
    """A function with its imports inside. It asserts what one version gave at a `place` in the last step.

    `expected` is all that this version gave, and `other` what the other gave there. Raises SyntaxError, LookupError or
    ValueError if those do not fit the steps, since they come from the sandbox.
    """
    errors = {each.step: each for each in expected if each.site == RAISED and not each.view}
    own = next((each for each in expected if each[:4] == place), None)
    body = [_raising(step, errors.get(at)) for at, step in enumerate(steps[:-1])]
    body += _last(steps[-1], place, own, other, errors.get(place[0]), expected)
    code = "\n".join(body)
    tree = parse_python(code)
    free = free_names(list(ast.walk(tree)))
    if len(free & _CAPTURING) > 1:
        raise ValueError("pytest allows a test only one of them")
    stars = [step for step in steps if step.endswith("import *")]
    imports = [f"import {each}" for each in _OURS if each in free]
    nodes = [node for node in parse_python("\n".join([*imports, code])).body if ast.unparse(node) not in stars]
    rescope(nodes, as_function=True)
    if any(isinstance(node, ast.Await | ast.AsyncWith | ast.AsyncFor) for node in _outside_functions(nodes)):
        outer = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        inner = _function("async def scenario()", [node for node in nodes if node not in outer])
        nodes = [*parse_python("import asyncio").body, *outer, inner, *parse_python("asyncio.run(scenario())").body]
    function = _function(f"def {name}({', '.join(each for each in FIXTURES if each in free)})", nodes)
    if any(each.site == EFFECT and each.view == "warnings" and each[:4] != place for each in expected):
        stars.append("import pytest\n@pytest.mark.filterwarnings('ignore')")  # A project may make errors of them.
    return "\n".join([*stars, ast.unparse(function)])


def write_file(tests: Sequence[tuple[str, str]], roots: Mapping[str, str]) -> str:
    """`tests` have a description each. `roots` gives the folder of each top-level module that is not on the path."""
    imports: dict[str, str] = {}
    functions, names = [], set()
    trees = [parse_python(text) for _, text in tests]
    for (description, _), tree in zip(tests, trees, strict=True):
        *outer, function = tree.body
        assert isinstance(function, ast.FunctionDef)
        imports |= {text: text for text in map(ast.unparse, outer)}
        while len(function.body) > 1 and _is_hoisted(function.body[0], function, imports):
            del function.body[0]
        function.name = next(
            e for e in (function.name, *(f"{function.name}_{n}" for n in range(2, 999))) if e not in names
        )
        names.add(function.name)
        if description:
            function.body.insert(0, ast.Expr(ast.Constant(description)))
        functions.append(ast.unparse(function).replace(":\n\n", ":\n"))
    modules = {name for _, text in tests for name in _imported(parse_python(text))}
    folders = list(dict.fromkeys(roots[name] for name in sorted(modules) if name in roots))
    path = [f"import sys\n\nsys.path[:0] = {folders!r}  # From the repository's root."] if folders else []
    header = ['"""Where two versions of the project behave differently. Written by samewise."""', *path]
    return "\n\n\n".join(["\n\n".join([*header, *filter(None, [_merged(set(imports.values()))])]), *functions]) + "\n"


def _is_hoisted(node: ast.stmt, function: ast.FunctionDef, imports: dict[str, str]) -> bool:
    """An import moves to the top of the file, unless it is the thing tested or its name is taken there."""
    if not isinstance(node, ast.Import | ast.ImportFrom) or function.name.endswith("_imports"):
        return False
    alias, text = node.names[0], ast.unparse(node)
    name = alias.asname or alias.name
    is_rebound = any(
        getattr(e, "id", "") == name and isinstance(getattr(e, "ctx", None), ast.Store) for e in ast.walk(function)
    )
    return not is_rebound and imports.setdefault(name, text) == text


def _merged(imports: set[str]) -> str:
    names: dict[str, list[str]] = {}
    for text in sorted(imports, key=lambda text: (text.startswith("from"), text)):
        head, _, name = text.partition(" import ") if text.startswith("from") and text[-1] != "*" else (text, "", "")
        names.setdefault(head, []).append(name)
    return "\n".join(f"{head} import {', '.join(each)}" if each[0] else head for head, each in names.items())


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield (getattr(node, "module", None) or node.names[0].name).partition(".")[0]


def rescope(nodes: Sequence[ast.stmt], *, as_function: bool) -> None:
    """Has the functions among the statements say `nonlocal` or `global`, to suit a function or a module."""
    bound, functions = set(), []
    waiting: list[ast.AST] = list(nodes)
    for node in waiting:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            functions.append(node)
        elif isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), ast.Store):
            bound.add(node.id)
        else:
            waiting += ast.iter_child_nodes(node)
    for body in (each.body for each in functions):
        for place, each in enumerate(body):
            if isinstance(each, ast.Global | ast.Nonlocal):
                is_local = as_function and bound.issuperset(each.names)
                body[place] = ast.Nonlocal(each.names) if is_local else ast.Global(each.names)


def _function(heading: str, body: list[ast.stmt]) -> ast.stmt:
    function = parse_python(f"{heading}: pass").body[0]
    assert isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef)
    function.body = body
    return function


def _outside_functions(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        if not isinstance(node, ast.AsyncFunctionDef):
            yield node
            yield from _outside_functions(list(ast.iter_child_nodes(node)))


def _last(
    step: str,
    place: tuple[int, int, int, str],
    own: Observation | None,
    other: Observation | None,
    error: Observation | None,
    expected: Sequence[Observation],
) -> list[str]:
    number, site, turn, view = place
    tree = parse_python(step)
    is_simple = not hasattr(tree.body[0], "body")
    if site == EFFECT:
        first, subject, nothing = _EFFECTS[view]
        step = _raising(step, error)
        if view == "warnings":
            step = _within("warnings.catch_warnings(record=True) as caught", f"warnings.simplefilter('always')\n{step}")
        is_shown = own is None or own.kind == "value"
        return [
            first,
            step,
            f"assert {subject} == {_literal(own.text if own else nothing)}" if is_shown else f"assert {subject}",
        ]
    if site == RAISED and error:
        if view and own:
            return [
                _raising(step, error, named=True),
                _assertion(subject_of(step, 0, view, "raised.value"), own, other),
            ]
        return [_raising(step, error, named=bool(other))]
    if site == RAISED:
        whole = next((each for each in expected if each[:5] == (number, 0, 0, "{}", "value")), None)
        is_expression = isinstance(tree.body[0], ast.Expr)
        return [_assertion(subject_of(step, 0, "{}"), whole, None) if whole and is_expression else step]
    if own is None:
        raise LookupError("nothing was seen there")
    if is_simple:
        return [_assertion(subject_of(step, site, view), own, other)]
    node = sites(tree)[site][0]
    kept = parse_expression(f"seen.append({ast.unparse(node)}) or seen[-1]")
    if sites(tree)[site][1]:
        kept = parse_expression(f"seen.append({ast.unparse(node)})")
    node.__class__, node.__dict__ = kept.__class__, kept.__dict__
    return [
        "seen = []",
        _raising(ast.unparse(tree), error),
        _assertion(subject_of(step, 0, view, f"seen[{turn}]"), own, other),
    ]


def _assertion(subject: str, own: Observation, other: Observation | None) -> str:
    if own.is_exception:
        return _raising(subject, own, named=bool(other and other.is_exception))
    if own.kind == "object":
        if own.text == ITERATOR:
            return f"assert hasattr({subject}, '__next__')"
        if own.text != UNNAMED:
            return f"assert type({subject}).__name__ == {own.text!r}"
        return f"assert not isinstance({subject}, (type(None), int, float, str, bytes, list, tuple, dict, set))"
    text = _literal(own.text)
    if text in ("None", "True", "False"):
        return f"assert ({subject}) is {text}"
    if other and other.kind == "value" and ast.literal_eval(text) == ast.literal_eval(_literal(other.text)):
        return f"assert repr({subject}) == {own.text!r}"  # They differ in their types, or in the order of keys.
    if own.view.endswith(_FRAME):
        loose = "check_exact=True, check_dtype=False, check_index_type=False, check_column_type=False"
        frame = f"pandas.DataFrame({', '.join(f'{key}={rows!r}' for key, rows in _split_frame(text))})"
        return f"pandas.testing.assert_frame_equal({subject.removesuffix(_FRAME)}, {frame}, {loose})"
    if own.view.endswith(_ARRAY):
        return f"numpy.testing.assert_array_equal({subject.removesuffix(_ARRAY)}, {text})"
    return f"assert ({subject}) == {text}"


def _split_frame(text: str) -> list[tuple[str, object]]:
    parts = ast.literal_eval(text)
    return [(key, parts[key]) for key in ("data", "index", "columns")]


def _literal(text: str) -> str:
    """Text from the sandbox goes into the file only as a literal."""
    tree = parse_expression(text)
    ast.literal_eval(tree)
    return ast.unparse(tree)


def _raising(code: str, error: Observation | None, *, named: bool = False) -> str:
    """`named`: the exception is kept as `raised`, and a subclass of the expected one does not pass."""
    if error is None:
        return code
    module, _, name = error.text.rpartition(".")
    lines = []
    if module == "builtins" and isinstance(getattr(builtins, name, None), type):
        kind = name
    elif re.fullmatch(r"(?:[a-z]\w*\.)+[A-Za-z]\w*", error.text, re.ASCII) and not module.startswith("samewise"):
        kind, lines = name, [f"from {module} import {name}"]
    else:
        kind, named = "Exception", True
    lines.append(_within(f"pytest.raises({kind})" + (" as raised" if named else ""), code))
    if named:
        lines.append(f"assert raised.type is {name}" if kind == name else f"assert raised.typename == {name!r}")
    return "\n".join(lines)


def _within(manager: str, code: str) -> str:
    block = parse_python(f"with {manager}: pass").body[0]
    assert isinstance(block, ast.With)
    block.body = parse_python(code).body
    return ast.unparse(block)

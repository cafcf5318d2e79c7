"""What a program's syntax tree says about it. It is read once, and comments and strings play no part."""

import ast
import functools
from typing import Any, NamedTuple

from samewise.core.limits import parse_python

_CHANCE = frozenset(["random", "secrets", "uuid", "urandom", "default_rng", "rvs", "sample", "faker", "tempfile"])
_CLOCK = frozenset(["time", "now", "today", "utcnow", "sched", "timeit"])
_PROCESS = frozenset(["id", "getpid"])
_REFLECTION = frozenset(
    "globals locals f_globals vars getattr setattr delattr exec eval modules setrecursionlimit stdin stdout stderr "  # noqa: SIM905
    "__dict__ __globals__ __defaults__ __kwdefaults__ __annotations__ __setattr__".split()
)
_UNMODELLED_NAMES = _REFLECTION | {"BaseException", "open", "print", "input", "breakpoint", "help", "id", "hash", "dir"}
_PURE_MODULES = frozenset(
    "__future__ bisect collections collections.abc functools heapq itertools math operator re string typing".split()  # noqa: SIM905
)
_UNMODELLED_NODES = (ast.AsyncFunctionDef, ast.Await, ast.Nonlocal)
_ARITHMETIC = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LARGE_TABLE = range(10**6, 10**8)


class Facts(NamedTuple):
    """The defaults are for a program that cannot be read, of which nothing may be assumed."""

    imports: tuple[str, ...] = ()
    """Modules, by their full names, wherever they are imported."""
    members: tuple[str, ...] = ()
    """What it imports from modules, as `module.name`."""
    names: frozenset[str] = frozenset()
    """Every variable, attribute and part of an import that it mentions."""
    uses: frozenset[str] = frozenset()
    """The variables and attributes alone."""
    constants: frozenset[object] = frozenset()
    defines: frozenset[str] = frozenset()
    """Its top-level functions and classes."""
    keeps_state: bool = True
    """One call may leave something behind for the next."""
    only_imports: bool = False
    """Its top level binds no name in any other way."""
    rebinds_globals: bool = False
    """It does so on purpose, with `global`."""
    is_async: bool = False
    is_recursive: bool = False
    has_handlers: bool = True
    fills_large_table: bool = False
    is_modelled: bool = False
    """All that a caller can see of it is what it returns, raises or does to its arguments, as the solver sees them."""

    @property
    def uses_chance(self) -> bool:
        return not self.names.isdisjoint(_CHANCE)

    @property
    def reads_clock(self) -> bool:
        return not self.names.isdisjoint(_CLOCK)

    @property
    def uses_libraries(self) -> bool:
        """Beyond the standard library's collections, arithmetic and text."""
        return not _PURE_MODULES.issuperset(self.imports)

    @property
    def may_vary(self) -> bool:
        """Whether two runs on one input have a reason to differ."""
        return self.uses_chance or self.reads_clock or not self.names.isdisjoint(_PROCESS)


@functools.lru_cache(maxsize=256)
def facts_of(source: str) -> Facts:
    try:
        tree = parse_python(source)
    except SyntaxError:
        return Facts()
    by_kind = _nodes_by_kind(tree)
    imports = [alias.name for node in by_kind.get(ast.Import, ()) for alias in node.names]
    imports += ["." * node.level + (node.module or "") for node in by_kind.get(ast.ImportFrom, ())]
    attributes = by_kind.get(ast.Attribute, [])
    uses = {node.id for node in by_kind.get(ast.Name, ())} | {node.attr for node in attributes}
    names = uses | {
        part for name in (*imports, *(a.name for a in by_kind.get(ast.alias, ()))) for part in name.split(".")
    }
    keeps_state = (
        ast.Global in by_kind
        or not all(map(_is_inert, tree.body))
        or not names.isdisjoint(_REFLECTION)
        or any(type(node.ctx) is not ast.Load for node in attributes)
    )
    # A handler that catches everything would swallow the solver's own exceptions.
    catches_all = any(node.type is None for node in by_kind.get(ast.ExceptHandler, ()))
    catches_all = catches_all or any(node.finalbody for node in by_kind.get(ast.Try, ()))
    return Facts(
        imports=tuple(dict.fromkeys(imports)),
        members=tuple(f"{node.module}.{each.name}" for node in by_kind.get(ast.ImportFrom, ()) for each in node.names),
        names=frozenset(names),
        uses=frozenset(uses),
        constants=frozenset(node.value for node in by_kind.get(ast.Constant, ())),
        defines=frozenset(node.name for node in tree.body if isinstance(node, _DEFINITIONS)),
        keeps_state=keeps_state,
        only_imports=ast.NamedExpr not in by_kind
        and all(isinstance(node, ast.Import | ast.ImportFrom | ast.Expr) for node in tree.body),
        rebinds_globals=ast.Global in by_kind,
        is_async=ast.AsyncFunctionDef in by_kind,
        is_recursive=_is_recursive(by_kind),
        has_handlers=ast.ExceptHandler in by_kind,
        fills_large_table=any(map(_is_table_size, (*by_kind.get(ast.Constant, ()), *by_kind.get(ast.BinOp, ())))),
        is_modelled=not (keeps_state or catches_all or any(kind in by_kind for kind in _UNMODELLED_NODES))
        and _PURE_MODULES.issuperset(imports)
        and names.isdisjoint(_UNMODELLED_NAMES)
        and not any(name.startswith("__") for name in names - {"__future__"}),
    )


def _nodes_by_kind(tree: ast.AST) -> dict[type, list[Any]]:
    """Every node of every program passes here, and this takes a third of the time of `ast.walk`."""
    by_kind: dict[type, list[Any]] = {}
    queue: list[Any] = [tree]
    for node in queue:
        kind = type(node)
        if kind is list:
            queue += node
        elif isinstance(node, ast.AST):
            by_kind.setdefault(kind, []).append(node)
            if kind is not ast.Name and kind is not ast.Constant:
                queue += [getattr(node, field, None) for field in kind._fields]
    return by_kind


def _is_inert(statement: ast.stmt) -> bool:
    """Whether it makes nothing that a call could fill in, such as a list, a cache or a mutable default."""
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.FunctionDef(args=given, decorator_list=[]) | ast.AsyncFunctionDef(args=given, decorator_list=[]):
            return all(map(_is_constant, filter(None, [*given.defaults, *given.kw_defaults])))
        case ast.ClassDef(bases=[], keywords=[], decorator_list=[]):
            return all(map(_is_inert, statement.body))
        case ast.Assign([ast.Name()], value):
            return _is_constant(value)
    return False


def _is_constant(value: ast.expr) -> bool:
    return all(isinstance(node, _ARITHMETIC) for node in ast.walk(value))


def _is_recursive(by_kind: dict[type, list[Any]]) -> bool:
    """Whether a function calls itself, or one that is defined further down, as one of a pair must."""
    functions = [*by_kind.get(ast.FunctionDef, ()), *by_kind.get(ast.AsyncFunctionDef, ())]
    ends = {function.name: function.end_lineno for function in functions}
    callees = [call.func for call in by_kind.get(ast.Call, ())]
    return any(each.lineno <= ends.get(getattr(each, "id", None) or getattr(each, "attr", ""), 0) for each in callees)


def _is_table_size(node: ast.Constant | ast.BinOp) -> bool:
    match node:
        case ast.Constant(int(size) | float(size)):
            return _LARGE_TABLE.start <= size < _LARGE_TABLE.stop
        case ast.BinOp(ast.Constant(10), ast.Pow(), ast.Constant(6 | 7)):
            return True
        case ast.BinOp(ast.Constant(1), ast.LShift(), ast.Constant(20 | 21 | 22 | 23 | 24)):
            return True
    return False

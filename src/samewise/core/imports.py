"""The imports that make a few lines of code stand alone, for the well-known names that people leave undefined."""

import ast
import builtins
import sys
from collections.abc import Container

from samewise.core.limits import parse_python

_HOMES = {
    **dict.fromkeys(("date", "datetime", "time", "timedelta", "timezone", "UTC"), "datetime"),
    **dict.fromkeys(("Counter", "OrderedDict", "defaultdict", "deque", "namedtuple"), "collections"),
    **dict.fromkeys(("chain", "count", "cycle", "islice", "repeat"), "itertools"),
    **dict.fromkeys(("BytesIO", "StringIO"), "io"),
    **dict.fromkeys(("inf", "isclose", "nan", "pi"), "math"),
    "Decimal": "decimal",
    "Fraction": "fractions",
    "Path": "pathlib",
    "UUID": "uuid",
    "ZoneInfo": "zoneinfo",
    "partial": "functools",
}
_ALIASES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
_LIBRARIES = ("numpy", "pandas", "pytz")
_IN_THE_DATETIME_MODULE = ("date", "datetime", "time", "timedelta", "timezone", "UTC")


def with_imports(code: str, own: Container[str] = ()) -> str:
    """`own` are the program's names. What it imports is not relied on, since its rivals may import otherwise."""
    nodes = list(ast.walk(parse_python(code)))
    owners = {
        node.value.id
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
        if node.value.id != "datetime" or node.attr in _IN_THE_DATETIME_MODULE
    }
    lines = []
    for name in sorted(name for name in free_names(nodes) if name not in own):
        if name in _ALIASES:
            lines.append(f"import {_ALIASES[name]} as {name}")
        elif name in owners and (name in sys.stdlib_module_names or name in _LIBRARIES):
            lines.append(f"import {name}")
        elif name in _HOMES:
            lines.append(f"from {_HOMES[name]} import {name}")
    return "\n".join([*lines, code])


def free_names(nodes: list[ast.AST]) -> set[str]:
    """The names that these nodes read and do not bind, without Python's own."""
    read, bound = set(), set(vars(builtins))
    for node in nodes:
        match node:
            case ast.Name(name, ast.Load()):
                read.add(name)
            case (
                ast.Name(name) | ast.arg(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name)
            ):
                bound.add(name)
            case ast.alias(imported, alias):
                bound.add(alias or imported.partition(".")[0])
    return read - bound

"""How a program is written, in a form that shows how far two were written apart."""

import ast
import re

from samewise.core.limits import parse_python
from samewise.programs.outline import is_bare_constant

_TOKEN = re.compile(r"\w+|[^\w\s]")


def phrases_of(source: str) -> frozenset[str]:
    """Each run of three tokens, whatever the layout, comments and docstrings."""
    tree = parse_python(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and is_bare_constant(node):
            node.value = ast.Constant(0)
    try:
        tokens = _TOKEN.findall(ast.unparse(tree))
    except (RecursionError, ValueError):  # It is nested too deeply, or holds too long a number.
        return frozenset()
    return frozenset(map(" ".join, zip(tokens, tokens[1:], tokens[2:], strict=False)))

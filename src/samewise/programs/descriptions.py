"""What the programs say of themselves: the names that they define, and their docstrings."""

import ast
from collections import Counter
from collections.abc import Sequence

from samewise.core.facts import facts_of
from samewise.core.limits import parse_python
from samewise.programs.outline import Definition


def defined_names(sources: Sequence[str]) -> frozenset[str]:
    return frozenset(name for source in sources for name in facts_of(source).defines)


def shared_docstring(sources: Sequence[str], name: str) -> str:
    """That of the entry point, if most programs have the same. One program's own does not bind its rivals."""
    docstrings = Counter(_docstring(source, name) for source in sources)
    return next((text for text, count in docstrings.items() if 2 * count > len(sources)), "")


def _docstring(source: str, name: str) -> str:
    definitions = (node for node in ast.walk(parse_python(source)) if isinstance(node, Definition))
    return next((ast.get_docstring(node) or "" for node in definitions if node.name == name), "")

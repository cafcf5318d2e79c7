"""Makes real objects of the stand-ins in an input."""

import importlib
import sys
from collections.abc import Iterator
from typing import Any

from samewise.core import nodes
from samewise.core.imports import with_imports
from samewise.core.values import Drained, Record, Source

SCENARIO = "<scenario>"
"""The file name of code that is ours, or an example's."""


def build(value: Any, names: dict[str, Any]) -> Any:
    """`names` are the program's, so that each object is of the program's own class."""
    if isinstance(value, Record):
        maker = find_class(value.name, names)
        if value.name in (nodes.LINKED_LIST, nodes.BINARY_TREE):
            return nodes.link(value.name, value.fields["values"], maker)
        return maker(**build(value.fields, names))
    if isinstance(value, Source):
        *imports, expression = with_imports(value.text).split("\n")
        scope = dict(names)
        exec("\n".join(imports), scope)
        return eval(compile(expression, SCENARIO, "eval"), scope)
    if isinstance(value, Drained):
        return iter(build(list(value.items), names))
    if isinstance(value, dict):
        return {build(key, names): build(item, names) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return type(value)(build(item, names) for item in value)
    return value


def find_class(name: str, names: dict[str, Any]) -> Any:
    module, _, attribute = name.rpartition(".")
    if module:
        return getattr(importlib.import_module(module), attribute)
    if name in names:
        return names[name]
    for found in _defined_elsewhere(name):
        return found
    raise NameError(f"name {name!r} is not defined")


def _defined_elsewhere(name: str) -> Iterator[type]:
    """The class of a field need not have been imported by the program. The project's modules were imported last."""
    for module in reversed(list(sys.modules.values())):
        if isinstance(found := getattr(module, "__dict__", {}).get(name), type):
            yield found

"""Keeps scenarios to the project's public side. What only a private name can show is no difference."""

import ast
import re
from functools import lru_cache

from samewise.programs.outline import Definition
from samewise.repositories.functions import is_private
from samewise.repositories.git import Files
from samewise.repositories.modules import is_test_file
from samewise.repositories.suite.usage import Usage, facts

_DOCUMENTED = frozenset(["_asdict", "_replace", "_fields", "_make", "_field_defaults", "_"])


class Surface:
    def __init__(self, files: Files) -> None:
        self._offered = {
            path: data for path, data in files.items() if path.endswith("/__init__.py") and not is_test_file(path)
        }
        self._is_hidden = lru_cache(maxsize=None)(self._is_hidden_import)

    def is_public(self, usage: Usage) -> bool:
        return len(self.public_part(usage).steps) == len(usage.steps)

    def public_part(self, usage: Usage) -> Usage:
        """Without the steps that use a private name of the project's, or anything that those steps bound."""
        own = {name for step in usage.steps for name in _defined(step)}
        steps: list[str] = []
        lost: set[str] = set()
        for step in usage.steps:
            each = facts(step)
            if _private_attributes(step) - own or (each.is_import and self._is_hidden(step)) or each.uses & lost:
                lost |= each.binds
            else:
                lost -= each.binds
                steps.append(step)
        return usage.with_steps(steps)

    def offers(self, module: str, name: str) -> bool:
        """Whether a name is public: in a public module, or handed on by a package above a private one."""
        if is_private(name):
            return False
        parts = module.split(".")
        hidden = next((place for place, part in enumerate(parts) if is_private(part)), None)
        if hidden is None:
            return True
        packages = tuple(f"/{'/'.join(parts[:end])}/__init__.py" for end in range(1, hidden + 1))
        word = re.compile(rf"\b{re.escape(name)}\b|import \*".encode())
        return any(word.search(data) for path, data in self._offered.items() if f"/{path}".endswith(packages))

    def _is_hidden_import(self, step: str) -> bool:
        node = facts(step).tree
        if isinstance(node, ast.ImportFrom):
            module = node.module or ""
            return not is_test_file(module.replace(".", "/")) and not self.offers(module, node.names[0].name)
        return any(is_private(part) for alias in getattr(node, "names", ()) for part in alias.name.split(".")[1:])


@lru_cache(maxsize=20_000)
def _private_attributes(step: str) -> frozenset[str]:
    """Also those that are named in text, for `getattr` or a patch."""
    if "_" not in step:
        return frozenset()
    names = set()
    for node in ast.walk(facts(step).tree):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") not in ("self", "cls"):
            names.add(node.attr)
        elif isinstance(node, ast.Call) and re.search(r"patch|attr$|spy$", ast.unparse(node.func)):
            texts = [each.value for each in node.args[:2] if isinstance(each, ast.Constant)]
            names.update(part for text in texts if isinstance(text, str) for part in text.split("."))
    return frozenset(name for name in names if is_private(name) or name == "__dict__") - _DOCUMENTED


@lru_cache(maxsize=20_000)
def _defined(step: str) -> frozenset[str]:
    """The methods and attributes of the scenario's own classes."""
    if not isinstance(tree := facts(step).tree, ast.ClassDef):
        return frozenset()
    stored = (each for each in ast.walk(tree) if isinstance(getattr(each, "ctx", None), ast.Store))
    methods = (each.name for each in ast.walk(tree) if isinstance(each, Definition))
    return frozenset([*methods, *(getattr(each, "attr", None) or getattr(each, "id", "") for each in stored)])

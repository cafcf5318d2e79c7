"""How to call both versions of a definition alike, and the calls of it that the project already holds."""

import ast
import os
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath

from samewise.core.errors import InputError
from samewise.core.program import Interface, Parameter
from samewise.programs.classes import class_interface
from samewise.programs.entry import EntryPoint
from samewise.programs.outline import Definition, Function
from samewise.programs.signatures import signature
from samewise.repositories.git import Files
from samewise.repositories.modules import Module

_MOST_CALLERS, _MOST_CALLS = 10, 30


def shared_interface(name: str, before: Module, after: Module) -> Interface:
    """The earlier one, since that is what callers use. Raises InputError if the new version cannot be called so."""
    old, new = before.definitions[name], after.definitions.get(name)
    if new and isinstance(old, ast.ClassDef) != isinstance(new, ast.ClassDef):
        raise InputError("it was a class and is a function, or the reverse")
    if isinstance(old, ast.ClassDef):
        return _class(old, new, before)
    interface = signature(EntryPoint("function", name), old)
    if not isinstance(new, Function):
        return interface
    _require_compatible(old, new, "its parameters")
    # A refactoring often adds the types.
    types = {each.name: each.annotation for each in signature(EntryPoint("function", name), new).parameters}
    typed = (replace(each, annotation=each.annotation or types.get(each.name)) for each in interface.parameters)
    return replace(interface, parameters=tuple(typed))


def _class(old: ast.ClassDef, new: Definition | None, before: Module) -> Interface:
    theirs = _methods(new) if new else {}
    for name, method in _methods(old).items():
        if name in theirs and (name == "__init__" or not name.startswith("_")):
            _require_compatible(method, theirs[name], f"the parameters of {name}")
    if old not in before.outline.tree.body:
        raise InputError("it is defined under a condition")
    interface = class_interface(old.name, [before.outline])
    if interface.kind == "class" and not interface.members:
        raise InputError("it has no public method to call")
    return interface


def _methods(node: Definition) -> dict[str, Function]:
    return {each.name: each for each in node.body if isinstance(each, Function)}


def _require_compatible(old: Function, new: Function, what: str) -> None:
    """Parameters may be renamed, and optional ones added at the end."""
    if type(old) is not type(new):
        raise InputError(f"{old.name} {'is no longer' if isinstance(old, ast.AsyncFunctionDef) else 'is now'} async")
    for stars, had, has in (("*", old.args.vararg, new.args.vararg), ("**", old.args.kwarg, new.args.kwarg)):
        if had and not has:
            raise InputError(f"{what} no longer include {stars}{had.arg}")
    ours, theirs = (signature(EntryPoint("function"), each).parameters for each in (old, new))
    (was, was_named), (now, now_named) = _sorted(ours), _sorted(theirs)
    is_reordered = any(each in now and now.index(each) != place for place, each in enumerate(was))
    has_room = len(was) <= len(now) or new.args.vararg
    keeps_names = set(was_named) <= {*now[len(was) :], *now_named} or new.args.kwarg
    required = [
        each.name for each in theirs if each.default is None and each.name not in (*now[: len(was)], *was_named)
    ]
    if is_reordered or not has_room or not keeps_names or required:
        raise InputError(f"{what} changed from ({_listed(ours)}) to ({_listed(theirs)})")


def _sorted(parameters: tuple[Parameter, ...]) -> tuple[list[str], list[str]]:
    return [p.name for p in parameters if not p.keyword_only], [p.name for p in parameters if p.keyword_only]


def _listed(parameters: tuple[Parameter, ...]) -> str:
    positional, named = _sorted(parameters)
    return ", ".join([*positional, *["*"] * bool(named), *named])


class Callers:
    """Calls in the project's tests and other modules show what real inputs look like. Only literal ones are read."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._calls: dict[str, list[ast.Call]] = {}
        self._users: dict[str, list[str]] = {}

    def of(self, name: str, module: Module) -> str:
        word = f"{name}(".encode()
        paths = (path for path in self._users_of(module.path) if word in self._files[path])
        calls = (
            ast.unparse(ast.Call(ast.Name(name), call.args, call.keywords))
            for path in islice(paths, _MOST_CALLERS)
            for call in self._in(path)
            if name in (getattr(call.func, "id", None), getattr(call.func, "attr", None))
        )
        return "".join(f"{call}\n" for call in islice(dict.fromkeys(calls), _MOST_CALLS))

    def _users_of(self, home: str) -> list[str]:
        """The files that name the module or its package. Tests come first, as they hold the most literal calls."""
        if home not in self._users:
            parts = PurePosixPath(home.removesuffix("/__init__.py")).parts[-2:]
            words = [os.fsencode(part.removesuffix(".py")) for part in parts]
            users = (path for path, data in self._files.items() if path == home or any(w in data for w in words))
            self._users[home] = sorted(users, key=lambda path: "test" not in path)
        return self._users[home]

    def _in(self, path: str) -> list[ast.Call]:
        if path not in self._calls:
            self._calls[path] = []
            with suppress(ValueError):
                nodes = ast.walk(Module(path, self._files[path]).outline.tree)
                self._calls[path] = [node for node in nodes if isinstance(node, ast.Call) and _is_literal(node)]
        return self._calls[path]


def _is_literal(call: ast.Call) -> bool:
    parts = (node for each in (*call.args, *call.keywords) for node in ast.walk(each))
    return bool(call.args or call.keywords) and not any(isinstance(node, ast.Name) for node in parts)

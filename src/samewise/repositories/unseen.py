"""Changes that comparing calls cannot show. Where there is one, finding no difference is no evidence."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from samewise.core.program import Interface
from samewise.programs.outline import Definition, Function, Statement, fingerprint
from samewise.repositories.changes import Pair

_Members = dict[str, list[ast.stmt]]


def unseen_change(pair: Pair, interface: Interface) -> str | None:
    """In words that follow "no difference showed, but"."""
    old, new = pair.before.definitions[pair.name], pair.after.definitions.get(pair.name)
    if not isinstance(old, ast.ClassDef):
        return _of_function(old, pair)
    if not isinstance(new, ast.ClassDef):
        return None
    if _heading(old) != _heading(new):
        return "its bases or decorators changed"
    called = [member.name for member in interface.members]
    left = dict.fromkeys(_unused_changes(_members(old), _members(new), called, pair))
    return f"none of its methods uses {', '.join(left)}" if left else None


def _of_function(function: Function, pair: Pair) -> str | None:
    nodes = list(_walk(function.body))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    for stars, extra in (("*", function.args.vararg), ("**", function.args.kwarg)):
        if extra and extra.arg in names:
            return f"nothing was passed as {stars}{extra.arg}"
    if any(isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) and node.value for node in nodes):
        return None
    imported = {name for each in pair.before.statements if each.is_import for name in each.binds}
    variables = pair.before.names - imported - {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    changed = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    changed |= Statement([ast.If(ast.Constant(True), function.body, [])], "").changes & variables
    return f"what it does to the module's {min(changed)} was not compared" if changed else None


def _heading(node: ast.ClassDef) -> list[str]:
    return [text for text in map(ast.unparse, (*node.bases, *node.keywords, *node.decorator_list)) if text != "object"]


def _members(node: ast.ClassDef) -> _Members:
    """Methods and attributes by name, which a property's getter and setter share."""
    members: _Members = defaultdict(list)
    for statement in node.body:
        match statement:
            case _ if isinstance(statement, Definition):
                members[statement.name].append(statement)
            case ast.Assign([ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name), value=ast.expr()):
                members[name].append(statement)
    return dict(members)


def _unused_changes(old: _Members, new: _Members, called: Sequence[str], pair: Pair) -> Iterator[str]:
    """Changed members, and public attributes that changed members set, which no sequence of calls reads."""
    read = _read_from(old, called)
    run = _read_from(old, ["__init__", "__post_init__", *called])
    # A new operator replaces an inherited one.
    for name in (*old, *(each for each in new if each not in old and each.endswith("__"))):
        was, now = old.get(name, []), new.get(name, [])
        used = {node.id for node in _walk(was) if isinstance(node, ast.Name)} & pair.before.names - {pair.name}
        is_edited = fingerprint([Statement(was, "")]) != fingerprint([Statement(now, "")])
        if name in run and is_edited:
            yield from (each for each in _attributes(was, ast.Store) if each not in read and each[0] != "_")
        elif name not in run and (is_edited or any(pair.before.digests(n) != pair.after.digests(n) for n in used)):
            yield name


def _read_from(members: _Members, first: Sequence[str]) -> set[str]:
    reached, waiting = set(first), list(first)
    while waiting:
        found = set(_attributes(members.get(waiting.pop(), []), ast.Load)) - reached
        waiting += found
        reached |= found
    return reached


def _attributes(statements: Iterable[ast.stmt], use: type[ast.expr_context]) -> list[str]:
    return [node.attr for node in _walk(statements) if isinstance(node, ast.Attribute) and isinstance(node.ctx, use)]


def _walk(statements: Iterable[ast.stmt]) -> Iterator[ast.AST]:
    return (node for statement in statements for node in ast.walk(statement))

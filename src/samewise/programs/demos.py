"""Telling the statements that a function needs from those that only try it out."""

import ast
from collections.abc import Sequence

from samewise.programs.outline import Statement, reach

_SHOWING = frozenset(
    ["print", "pprint", "input", "stdin", "exit", "quit", "unittest", "doctest", "pytest", "argparse", "timeit"]
)
_SHOWING_ATTRIBUTES = frozenset(["stdin", "stdout", "argv", "exit"])


def demonstrations(statements: Sequence[Statement], entry: str, tested: frozenset[str] = frozenset()) -> set[Statement]:
    """Prints, asserts, tests and main blocks, with what only they use. `entry` is the global that gets called."""
    if all(each.is_import or (each.is_definition and entry in each.binds) for each in statements):
        return set()
    guards = {each for each in statements if _is_main_guard(each)}
    others = [each for each in statements if each not in guards]
    # Calling a module's function, as in `sys.exit()`, does not fill the module in.
    modules = {name for each in others if each.is_import for name in each.binds}

    def provides(statement: Statement) -> frozenset[str]:
        return statement.binds | (statement.changes - modules)

    defined = {name for each in others if each.is_definition and not each.is_import for name in each.binds}
    needed = reach(
        [entry, *(name for name in sorted(defined & tested) if not name.startswith("test"))], others, provides, _uses
    )
    spare = [each for each in others if each not in needed]
    showing = guards | {each for each in spare if entry in each.uses or _shows(each)}
    shown = [name for each in showing - guards for name in each.binds]
    showing |= reach(shown, spare, _uses, lambda each: each.binds)

    quiet = [each for each in spare if each not in showing]
    variables = [each for each in quiet if not each.is_definition]
    props = reach([name for each in showing for name in each.uses], variables, provides, _uses)
    still_used = reach([name for each in quiet if each not in props for name in each.uses], quiet, provides, _uses)
    return showing | (props - still_used)


def _uses(statement: Statement) -> frozenset[str]:
    return statement.uses


def _is_main_guard(statement: Statement) -> bool:
    match statement.nodes[0]:
        case ast.If(ast.Compare(left, [ast.Eq()], [right]), orelse=[]):
            return any(isinstance(side, ast.Name) and side.id == "__name__" for side in (left, right))
    return False


def _shows(statement: Statement) -> bool:
    if statement.uses & _SHOWING:
        return True
    return not statement.is_definition and any(
        isinstance(node, ast.Assert) or (isinstance(node, ast.Attribute) and node.attr in _SHOWING_ATTRIBUTES)
        for top in statement.nodes
        for node in ast.walk(top)
    )

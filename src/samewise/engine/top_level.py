"""What `diff` of two files finds outside functions and classes: changed constants, and code that runs on import."""

import ast
from contextlib import suppress
from dataclasses import replace

from samewise.core.display import shorten, show_value
from samewise.core.result import Difference, DiffResult
from samewise.programs.outline import Outline, Statement, fingerprint, is_bare_constant
from samewise.programs.statements import basis_of

_MOST_LISTED = 5


def with_top_level(found: DiffResult, first: Outline, second: Outline, names: list[str]) -> DiffResult:
    """`names` are the functions and classes that `found` is about."""
    old, new = _constants(first), _constants(second)
    differences = tuple(
        Difference(input=name, outcomes={"0": shorten(show_value(value)), "1": shorten(show_value(new[name]))})
        for name, value in old.items()
        if name in new and type(value) is type(new[name]) and value != new[name]
    )
    if differences:
        return replace(found, result="differs", differences=found.differences + differences, bounds=())
    ours, theirs = (_loose_statements(outline, names) for outline in (first, second))
    changed = [each for key, each in (ours | theirs).items() if (key in ours) != (key in theirs)]
    lines = [shorten(ast.unparse(each.nodes[0]).partition("\n")[0]) for each in changed[:_MOST_LISTED]]
    return replace(found, untested=(*found.untested, *(f"This top-level code was not compared: {e}" for e in lines)))


def _constants(outline: Outline) -> dict[str, object]:
    """The public names in capitals that are bound once, to a literal that is not empty, as a cache would be."""
    constants = {}
    for statement in outline.statements:
        for name in statement.binds | statement.changes:
            constants[name] = None if name in constants else _literal(statement)
    return {name: value for name, value in constants.items() if name.isupper() and name[0] != "_" and value is not None}


def _literal(statement: Statement) -> object:
    match statement.nodes:
        case [ast.Assign([ast.Name()], ast.expr() as node) | ast.AnnAssign(ast.Name(), value=ast.expr() as node)]:
            with suppress(ValueError, TypeError):
                value = ast.literal_eval(node)
                return None if value in ([], {}) else value
    return None


def _loose_statements(outline: Outline, names: list[str]) -> dict[str, Statement]:
    """Those that do something on import, and on which none of the names rests, by their fingerprints."""
    used = {each for name in names for each in basis_of(outline, name)}
    return {
        fingerprint([each]): each
        for each in outline.statements
        if not (each in used or each.is_definition or each.is_import or is_bare_constant(each.nodes[0]))
    }

"""Recognises an edit that is plainly meant to change behaviour. To see no difference there is to have missed it."""

import ast
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from samewise.repositories.edits import AFTER, BEFORE, Edit
from samewise.repositories.functions import bare, heads, is_message

_OPERATORS = (ast.cmpop, ast.operator, ast.boolop)
_EFFECTS = (ast.Expr, ast.AugAssign, ast.Delete, ast.Assign)


def is_meant_to_differ(edit: Edit) -> bool:
    """Whether it only adds statements that do something or entries to a table, or replaces one constant or operator."""
    was, now = (_statements(edit, side) for side in (BEFORE, AFTER))
    texts = [list(map(ast.dump, side)) for side in (was, now)]
    changes = [
        each for each in SequenceMatcher(None, texts[0], texts[1], autojunk=False).get_opcodes() if each[0] != "equal"
    ]
    verdicts = [
        _has_an_effect(now[first:last]) if tag == "insert" else _is_tweaked(was[start:end], now[first:last])
        for tag, start, end, first, last in changes
    ]
    return bool(verdicts) and all(verdicts) and sum(each[0] != "insert" for each in changes) <= 1


def _statements(edit: Edit, side: int) -> list[ast.stmt]:
    """Those of the variables that changed around it, and those of its functions that both sides have."""
    module = edit.pair.after if side else edit.pair.before
    own = [*module.outline.tree.body, *getattr(module.definitions.get(edit.name), "body", ())]
    variables = [bare(node) for node in own if isinstance(node, ast.Assign | ast.AnnAssign) and node in edit.around]
    shared = {each.name for each in edit.watched if each.side == BEFORE}
    functions = [each.node for each in edit.watched if each.side == side and each.name in shared]
    return [*variables, *(node for each in functions for node in (bare(each), *(head.bare for head in heads(each))))]


def _has_an_effect(added: Sequence[ast.stmt]) -> bool:
    """A new variable has none, and nor has a statement that leaves early, which may only save time."""
    is_early_way = any(isinstance(each, ast.Return | ast.Continue | ast.Break) for each in added)
    return not is_early_way and any(
        isinstance(each, _EFFECTS)
        and not (isinstance(each, ast.Expr) and is_message(each.value))
        and not (isinstance(each, ast.Assign) and all(isinstance(target, ast.Name) for target in each.targets))
        for each in added
    )


def _is_tweaked(was: Sequence[ast.stmt], now: Sequence[ast.stmt]) -> bool:
    if len(was) != 1 or len(now) != 1:
        return False
    old, new = list(_tokens(was[0])), list(_tokens(now[0]))
    if len(old) == len(new):
        pairs = [(one, other) for one, other in zip(old, new, strict=True) if one != other]
        return len(pairs) == 1 and pairs[0][0][0] == pairs[0][1][0] != "syntax"
    rest = iter(new)
    is_extended = all(each in rest for each in old)
    return is_extended and _count_of_syntax(old) == _count_of_syntax(new) and _is_in_tables(was[0], now[0])


def _count_of_syntax(tokens: Sequence[tuple[str, str]]) -> int:
    return sum(kind != "constant" for kind, _ in tokens)


def _is_in_tables(old: ast.stmt, new: ast.stmt) -> bool:
    """Rather than in a call, where it may spell out a default."""
    sizes = [[len(node.args) for node in ast.walk(each) if isinstance(node, ast.Call)] for each in (old, new)]
    return sizes[0] == sizes[1] and not isinstance(new, ast.FunctionDef | ast.AsyncFunctionDef)


def _tokens(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.Constant):
        yield "constant", repr(node.value)
    elif isinstance(node, _OPERATORS):  # `is` for `==` is a matter of style.
        yield "operator", {ast.Is: "Eq", ast.IsNot: "NotEq"}.get(type(node), type(node).__name__)  # type: ignore[arg-type]
    elif not is_message(node):
        yield "syntax", f"{type(node).__name__} {[getattr(node, each, '') for each in ('id', 'attr', 'arg')]}"
        for child in ast.iter_child_nodes(node):
            yield from _tokens(child)

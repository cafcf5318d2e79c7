"""The code that a problem itself brings: starter code, or a prompt that is or holds code."""

import ast
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass

from samewise.core.limits import MAX_BLOCKS
from samewise.core.problem import Problem
from samewise.core.text import plain_statement
from samewise.programs.markup import between_prose, fenced
from samewise.programs.outline import SOLUTION, Function, Outline, Statement, is_bare_constant, is_stub

_BRACKETS = r"\[(?>(?:[^][\n]|\[(?>(?:[^][\n]|\[[^][\n]{0,99}\]){0,99})\]){0,99})\]"
_TYPE = rf"[\w.]*\w(?:{_BRACKETS})?"
_PARAMETERS = rf"\((?>(?:[^()]|\([^()]{{0,100}}\)){{0,1000}})\)(?: *-> *{_TYPE}(?: ?\| ?{_TYPE})*)?"
_SIGNATURE = rf"\bdef \w++{_PARAMETERS}"
_ANNOTATED_MENTION = rf"\b\w++(?=\((?:\w++, ?){{0,9}}\w++ ?:){_PARAMETERS}"
_MISSING_BODY = " " * 16 + "..."


@dataclass(frozen=True, slots=True)
class Opening:
    """The function that a problem leaves to be written."""

    function: Function
    is_method: bool
    headers: tuple[str, ...]
    """The texts that a bare body may continue, the fullest first."""


@dataclass(frozen=True, slots=True)
class Context:
    outlines: tuple[Outline, ...]
    """The starter code's, then the prompt's."""
    opening: Opening | None
    support: tuple[Statement, ...]
    """The imports, constants and helpers that programs may rely on."""
    tested: frozenset[str] = frozenset()
    """The words of the user's tests. A function or class that they name is no demonstration."""


def read_context(problem: Problem) -> Context:
    starter = _completed(plain_statement(problem.starter_code))
    prompt = plain_statement(problem.prompt)
    whole = _completed(prompt) if "def " in prompt else None
    given = [outline for outline in (starter, whole) if outline]
    quoted = _quoted_code(prompt) if "def " in prompt and whole is None else []
    wanted = (problem.entry_point or "").rpartition(".")[2]
    openings = [_opening(outline, wanted, unfinished=outline in quoted) for outline in (*given, *quoted)]
    opening = next(filter(None, openings), None)
    # A finished function that a statement quotes may be the very code to mend, so only unfinished code lends helpers.
    lenders = given + [outline for outline, its in zip(quoted, openings[len(given) :], strict=True) if its]
    support = [statement for outline in lenders for statement in outline.statements if _is_support(statement)]
    # `Write f(xs: list[int])` gives the types of f, should that be the entry point, but may as well speak of a helper.
    mentions = re.findall(_ANNOTATED_MENTION, prompt)[:MAX_BLOCKS] if whole is None else []
    mentioned = filter(None, (_completed(f"def {mention}") for mention in mentions))
    tested = frozenset(word for text in problem.user_tests for word in re.findall(r"\w+", text))
    return Context((*given, *quoted, *mentioned), opening, tuple(support), tested)


def _completed(code: str) -> Outline | None:
    """Code whose last function may lack a body."""
    code = code.rstrip()
    if not code:
        return None
    for attempt in (code, f"{code}\n{_MISSING_BODY}", f"{code}:\n{_MISSING_BODY}"):
        with suppress(SyntaxError):
            return Outline(textwrap.dedent(attempt))
    return None


def _quoted_code(prompt: str) -> list[Outline]:
    """The code inside a statement in words, the last first: in fences, on lines of its own, or in a sentence."""
    texts = [stretch.text for stretch in fenced(prompt, lambda _: False)] or list(between_prose(prompt))
    outlines = list(filter(None, map(_completed, [text for text in texts if "def " in text][-MAX_BLOCKS:])))
    outlines = outlines or list(filter(None, map(_completed, re.findall(_SIGNATURE, prompt)[-MAX_BLOCKS:])))
    return outlines[::-1]


def _opening(outline: Outline, wanted: str, *, unfinished: bool) -> Opening | None:
    found = [(node, False) for node in outline.functions.values()] + [(node, True) for node in outline.methods.values()]
    functions = [(node, is_method) for node, is_method in found if isinstance(node, Function)]
    if wanted:
        functions = [(node, is_method) for node, is_method in functions if node.name == wanted]
    stubs = [(node, is_method) for node, is_method in functions if is_stub(node) and node.name != "__init__"]
    candidates = stubs if stubs or unfinished else functions
    if not candidates:
        return None
    function, is_method = max(candidates, key=lambda candidate: candidate[0].lineno)
    return Opening(function, is_method, _headers(outline, function))


def _headers(outline: Outline, function: Function) -> tuple[str, ...]:
    holder = next(each for each in outline.tree.body if (each.end_lineno or 0) >= function.lineno)
    start = min(node.lineno for node in (holder, *getattr(holder, "decorator_list", ()))) - 1
    first, last = function.body[0], function.body[-1]
    ends = [first.lineno - 1]
    if not is_stub(function):
        ends.insert(0, last.end_lineno or 0)
    elif is_bare_constant(first) and ast.get_docstring(function):
        ends.insert(0, first.end_lineno or 0)
    lines = outline.source.split("\n")
    headers = ["\n".join(lines[start:end]) for end in ends if end >= function.lineno]
    if not headers:  # `def f(x): ...` on one line
        before_body = lines[first.lineno - 1].encode()[: first.col_offset].decode()
        headers = ["\n".join([*lines[start : first.lineno - 1], before_body])]
    return tuple(header.rstrip() + "\n" for header in headers)


def _is_support(statement: Statement) -> bool:
    match statement.nodes[0]:
        case ast.FunctionDef() | ast.AsyncFunctionDef() as function:
            return not is_stub(function)
        case ast.ClassDef(name):
            return name != SOLUTION
    return bool(statement.is_import or statement.binds or statement.changes)

"""Deciding what kind of program a problem asks for, and which function to call."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.program import Kind
from samewise.programs.blocks import ParsedReply
from samewise.programs.context import Context
from samewise.programs.outline import SOLUTION, Function, Outline, is_stub

_MENTIONED = r"\b(\w++(?=[(`])|[^\W_]++_\w++)"
_REQUESTED = (
    r"(?im)(?:\b(?:write|implement|define|complete|fix)|\b(?:function|method)(?: named| called)?) [`*'\"]*+"
    r"(\w++(?=[(`*'\"])|[^\W_]++_\w++)|(?:>>> |\bassert |^[ \t*`-]*+)(\w++)\([-\d\[({'\"]"
)
"""Named as the thing to write, or called in an example; not merely used, as `gcd(a, b)` may be."""
_PLAIN_CALL = r"\s*+(?:assert )?([^\W\d]\w*+)\(.*\) ?(?:==|raises )"
_WANTS_FUNCTION = r"(?i)\b(?:write|implement|create|define) an? (?:\w+ ){0,2}function\b"
_SPEAKS_OF_STDIN = r"(?im)\bstdin\b|\bstandard input\b|^\W{0,9}(?:sample )?input\b(?! ?: ?\S)"


@dataclass(frozen=True, slots=True)
class EntryPoint:
    kind: Kind
    name: str = ""
    any_name: bool = False
    """The statement leaves the name open, so a sample's only function counts under whatever name it has."""

    def defined_in(self, outline: Outline) -> bool:
        return self.name in outline.methods if self.kind == "method" else outline.binds(self.name)

    def function_in(self, outline: Outline) -> Function | ast.Lambda | None:
        return (outline.methods if self.kind == "method" else outline.functions).get(self.name)


SCRIPT = EntryPoint("script")


def find_entry(problem: Problem, context: Context, replies: Sequence[ParsedReply]) -> EntryPoint | None:
    """By the given name, the starter code, the statement or the user's examples, and last by the samples."""
    if not any(reply.blocks or reply.broken for reply in replies):
        return None
    if problem.entry_point:
        return _named(problem.entry_point, context, replies)
    coded = [reply for reply in replies if reply.blocks]
    defined = {name for reply in coded for block in reply.blocks for name in (*block.functions, *block.methods)}
    opening = context.opening
    if opening and not is_stub(opening.function) and opening.function.name not in defined:
        opening = None  # Only a helper was given.
    if opening and (opening.is_method or opening.function.args.args):
        return EntryPoint("method" if opening.is_method else "function", opening.function.name)
    called = {name for example in problem.examples for name in re.findall(_MENTIONED, example)[:2]} & defined
    requested = called or {one or other for one, other in re.findall(_REQUESTED, problem.prompt)} & defined
    tested = Counter(name for text in problem.user_tests for name in re.findall(r"\b(\w++)\(", text) if name in defined)
    if tested and not requested:
        requested = {name for name, count in tested.items() if count == max(tested.values())}
    if not called and not problem.user_tests and _is_script(problem.prompt, coded, names_function=bool(requested)):
        return _shown_by(problem.examples)
    if opening:
        return EntryPoint("function", opening.function.name)
    if not defined:
        return _shown_by(problem.examples)
    mentioned = set(re.findall(_MENTIONED, problem.prompt))
    return _most_defined(coded, requested, mentioned, any_name=bool(problem.prompt.strip()))


def _shown_by(examples: Sequence[str]) -> EntryPoint:
    """For samples that look like scripts. If the user's example is plainly a call, it is they that are at fault."""
    call = re.match(_PLAIN_CALL, examples[0]) if examples else None
    return EntryPoint("function", call[1]) if call and "=>" not in examples[0] else SCRIPT


def _is_script(prompt: str, replies: Sequence[ParsedReply], *, names_function: bool) -> bool:
    """A function's demonstration may read stdin too, so the statement has the first word."""
    readers = sum(any(block.reads_stdin for block in reply.blocks) for reply in replies)
    if readers and re.search(_SPEAKS_OF_STDIN, prompt):
        return True
    has_functions = all(any(block.functions for block in reply.blocks) for reply in replies)
    wants_function = names_function or (has_functions and re.search(_WANTS_FUNCTION, prompt))
    return 2 * readers > len(replies) and not wants_function


def outermost(reply: ParsedReply) -> list[EntryPoint]:
    """The functions, or methods of `class Solution`, that no other calls, leaving out tests and demonstrations."""
    methods = {name: node for block in reply.blocks for name, node in block.methods.items()}
    functions = methods or {name: node for block in reply.blocks for name, node in block.functions.items()}
    mentions = {name: _names_in(node) - {name} for name, node in functions.items()}
    drivers = {name for name, node in functions.items() if _is_driver(name, node, mentions[name] & functions.keys())}
    real = [name for name in functions if name not in drivers] or list(functions)
    called = {other for name in real for other in mentions[name]}
    roots = [name for name in real if name not in called] or real
    public = [name for name in roots if not name.startswith("_")] or roots
    return [EntryPoint("method" if methods else "function", name) for name in public]


def _named(entry_point: str, context: Context, replies: Sequence[ParsedReply]) -> EntryPoint:
    owner, _, name = entry_point.strip().rpartition(".")
    if not name.isidentifier() or owner.removesuffix("()") not in ("", SOLUTION):
        raise InputError(f"the entry point is {entry_point!r}; give the name of a function, or of a method of Solution")
    if owner or context.opening:
        return EntryPoint("method" if owner or (context.opening and context.opening.is_method) else "function", name)
    methods = sum(any(name in block.methods for block in reply.blocks) for reply in replies)
    functions = sum(any(name in block.functions for block in reply.blocks) for reply in replies)
    return EntryPoint("method" if methods > functions else "function", name)


def _most_defined(
    replies: Sequence[ParsedReply], requested: set[str], mentioned: set[str], *, any_name: bool
) -> EntryPoint:
    distinct = {reply.blocks: reply for reply in replies}
    roots = {blocks: outermost(reply) for blocks, reply in distinct.items()}
    votes = Counter(entry for reply in replies for entry in roots[reply.blocks])
    named = Counter({entry: count for entry, count in votes.items() if entry.name in (requested or mentioned)})
    named = named or Counter(
        EntryPoint("method" if name in block.methods else "function", name)
        for reply in replies
        for block in reply.blocks
        for name in sorted(requested & {*block.functions, *block.methods})
    )
    votes = named or votes
    most = max(votes.values())
    leaders = [entry for entry, count in votes.items() if count == most]
    any_name = any_name and not named
    if len(leaders) == 1 or (any_name and all(len(entries) <= 1 for entries in roots.values())):
        return EntryPoint(leaders[0].kind, leaders[0].name, any_name)
    if len({entry.name for entry in leaders}) == 1:
        return leaders[0]
    names = sorted({entry.name for entry in leaders})
    listed = ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
    raise InputError(f"cannot tell which function to call: it could be {listed}; name it with --entry (entry_point)")


def _names_in(function: Function | ast.Lambda) -> set[str]:
    nodes = list(ast.walk(function))
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    names -= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names -= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own = [node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)]
    return names | {node.attr for node in own if getattr(node.value, "id", "") in ("self", "cls", SOLUTION)}


def _is_driver(name: str, function: Function | ast.Lambda, calls: set[str]) -> bool:
    required = [*function.args.posonlyargs, *function.args.args][: -len(function.args.defaults) or None]
    if name == "main":
        return all(parameter.arg in ("argv", "args") for parameter in required)
    is_test = re.match(r"_?(?:run_)?(?:test|demo|example)", name) or not (function.args.args or function.args.vararg)
    return name == "__init__" or bool(is_test and calls and not required)

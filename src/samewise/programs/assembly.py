"""Putting a reply's blocks together into one self-contained program, or saying why there is none."""

import ast
import re
from collections.abc import Sequence

from samewise.core.program import Program
from samewise.programs.blocks import ParsedReply
from samewise.programs.context import Context
from samewise.programs.demos import demonstrations
from samewise.programs.entry import EntryPoint, outermost
from samewise.programs.outline import (
    SOLUTION,
    Outline,
    Statement,
    fingerprint,
    is_stub,
    joined,
    reach,
)


def assemble(reply: ParsedReply, entry: EntryPoint | None, context: Context) -> Program:
    if entry is None or not (reply.blocks or reply.broken):
        return Program("", flaw=reply.absence)
    return _script(reply, context) if entry.kind == "script" else _function(reply, entry, context)


def _function(reply: ParsedReply, entry: EntryPoint, context: Context) -> Program:
    """The last finished definition wins, since a reply that corrects itself does so further down."""
    defining = [block for block in reply.blocks if entry.defined_in(block)]
    if not defining:
        return _under_another_name(reply, entry, context) or _without_entry(reply, entry)
    finished = [block for block in defining if not ((function := entry.function_in(block)) and is_stub(function))]
    if not finished and (broken := _broken_definition(reply, entry.name)):
        return broken
    main = (finished or defining)[-1]
    called = SOLUTION if entry.kind == "method" else entry.name
    demo = demonstrations(main.statements, called, context.tested)
    own = [statement for statement in main.statements if statement not in demo]
    borrowed = _borrowed(own, main, reply, context)
    tries = [block.source for block in reply.blocks if block not in defining and f"{entry.name}(" in block.source]
    return Program(
        _source(borrowed, own),
        fingerprint([*borrowed, *own]),
        flaw=None if finished else f"{entry.name} is only a stub",
        demo="".join([joined(statement for statement in main.statements if statement in demo), *tries]),
    )


def _under_another_name(reply: ParsedReply, entry: EntryPoint, context: Context) -> Program | None:
    candidates = outermost(reply) if entry.any_name and entry.kind == "function" else []
    if len(candidates) != 1:
        return None
    program = _function(reply, candidates[0], context)
    owner = f"{SOLUTION}()." if candidates[0].kind == "method" else ""
    alias = f"\n\n{entry.name} = {owner}{candidates[0].name}\n"
    return Program(program.source + alias, program.fingerprint, program.flaw, program.demo)


def _without_entry(reply: ParsedReply, entry: EntryPoint) -> Program:
    if broken := _broken_definition(reply, entry.name):
        return broken
    if not reply.blocks:
        return _flawed(*reply.broken[-1])
    wanted = f"method {SOLUTION}.{entry.name}" if entry.kind == "method" else f"function {entry.name}"
    names = [name for block in reply.blocks for name in (*block.functions, *(f"{SOLUTION}.{m}" for m in block.methods))]
    instead = f" (it has {', '.join(names[:5])})" if names else ""
    return _flawed(reply.blocks[-1].source, f"it defines no {wanted}{instead}")


def _broken_definition(reply: ParsedReply, name: str) -> Program | None:
    pattern = rf"\bdef {re.escape(name)}\b"
    return next((_flawed(text, why) for text, why in reversed(reply.broken) if re.search(pattern, text)), None)


def _script(reply: ParsedReply, context: Context) -> Program:
    readers = [block for block in reply.blocks if len(reply.blocks) == 1 or block.reads_stdin]
    if reply.broken and not any(block.reads_stdin for block in readers):
        return _flawed(*max(reply.broken, key=lambda broken: len(broken[0])))
    # A reply often quotes single lines of its program to explain them, so a later block must be of some size to win.
    longest = max(len(block.source) for block in readers or reply.blocks)
    main = [block for block in readers or reply.blocks if _is_whole(block, longest)][-1]
    own = list(main.statements)
    for block in reply.blocks[reply.blocks.index(main) + 1 :]:
        if not _prints(own) or not _runs(own):  # The program goes on in the next block.
            own += block.statements
    borrowed = _borrowed(own, main, reply, context)
    flaw = None if _runs(own) else "it defines things but never runs them"
    return Program(_source(borrowed, own), fingerprint([*borrowed, *own]), flaw)


def _is_whole(block: Outline, longest: int) -> bool:
    return len(block.source) == longest or (_prints(block.statements) and _runs(block.statements))


def _prints(statements: Sequence[Statement]) -> bool:
    return any("print" in statement.text or "write" in statement.text for statement in statements)


def _runs(statements: Sequence[Statement]) -> bool:
    actions = [node for each in statements if not each.is_definition for node in each.nodes]
    return any(isinstance(node, ast.Call) for action in actions for node in ast.walk(action))


def _borrowed(own: Sequence[Statement], main: Outline, reply: ParsedReply, context: Context) -> list[Statement]:
    """What the program uses but leaves to the reply's other blocks, or to the problem's own code."""
    place = reply.blocks.index(main)
    nearest_first = [*reversed(reply.blocks[:place]), *reply.blocks[place + 1 :]]
    sources = [*(block.statements for block in nearest_first), context.support]
    if not any(sources):
        return []
    bound = {name for statement in own for name in statement.binds}
    taken = set(bound)
    offered: list[Statement] = []
    for statements in sources:
        fresh = [each for each in statements if each.is_import or not (_provides(each) & taken or _talks(each))]
        taken |= {name for each in fresh for name in each.binds}
        offered = fresh + offered
    missing = {name for statement in own for name in statement.uses} - bound
    wanted = reach(missing, offered, _provides, lambda each: each.uses)
    borrowed = [each for each in offered if each in wanted or _is_blanket(each)]
    return sorted(borrowed, key=lambda each: not each.is_import)


def _provides(statement: Statement) -> frozenset[str]:
    return statement.binds | statement.changes


def _talks(statement: Statement) -> bool:
    return not statement.is_definition and bool(statement.uses & {"print", "__name__"})


def _is_blanket(statement: Statement) -> bool:
    """An import whose effect shows in no name."""
    node = statement.nodes[0]
    return isinstance(node, ast.ImportFrom) and (node.module == "__future__" or node.names[0].name == "*")


def _source(borrowed: Sequence[Statement], own: Sequence[Statement]) -> str:
    if not borrowed:
        return joined(own)
    future = [each for each in (*borrowed, *own) if getattr(each.nodes[0], "module", None) == "__future__"]
    parts = (joined(each for each in group if each not in future) for group in (borrowed, own))
    return joined(future) + "\n\n".join(parts).lstrip("\n")


def _flawed(source: str, flaw: str) -> Program:
    return Program(source, flaw=flaw)

"""The examples that a user types. Unlike a statement's, one that cannot be read is an error."""

import ast
import re
import textwrap
from contextlib import suppress
from dataclasses import replace

from samewise.core.display import show_value
from samewise.core.errors import InputError
from samewise.core.imports import free_names
from samewise.core.limits import MAX_STATEMENT_CHARACTERS, parse_python, require_within
from samewise.core.program import Example, Interface
from samewise.core.values import Source
from samewise.statements.examples.calls import RAISES, SEPARATOR, read_called
from samewise.statements.examples.code import Session, typed_steps
from samewise.statements.examples.labelled import read_labelled
from samewise.statements.examples.literals import (
    STRING,
    UnfitError,
    UnreadableError,
    arguments,
    closing,
    evaluate,
    expression,
)
from samewise.statements.examples.samples import read_samples
from samewise.statements.examples.sessions import read_sessions

_CALL = r"\s*+(?:>>> *|assert +)?(?:\w+(?:\(\))?\.)?(\w++) ?(?=\()"
_MOST_STEPS = 200
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\\": "\\"}


def parse_typed_examples(text: str, interface: Interface, own: frozenset[str]) -> list[Example]:
    """`f([1, 2]) == 3`, `f(0) raises ValueError`, a statement's spelling, or code. For a script, `INPUT => OUTPUT`."""
    require_within(text, MAX_STATEMENT_CHARACTERS, "an example")
    try:
        examples = [_for_script(text)] if interface.kind == "script" else _for_calls(text.strip(), interface, own)
    except UnreadableError as error:
        shown = text if len(text) <= 80 else text[:77] + "..."
        raise InputError(f"cannot read the example {shown!r}: {error}; write it as {_form(interface)}") from None
    return [replace(example, from_user=True) for example in examples]


def _for_calls(text: str, interface: Interface, own: frozenset[str]) -> list[Example]:
    """Literals are kept as values, from which other inputs can be made."""
    try:
        return [_exact_call(text, interface)]
    except UnreadableError as error:
        if isinstance(error, UnfitError):
            raise
        if examples := _as_code(text, interface.name, own):
            return [_plain_if_possible(example, interface) for example in examples]
        if interface.kind != "class" and (example := _as_a_statement_has_it(text, interface)):
            return [example]
        raise


def _as_code(text: str, entry: str, own: frozenset[str]) -> list[Example]:
    try:
        steps = [step for session in read_sessions(text) for step in session] or typed_steps(textwrap.dedent(text))
        session = Session(steps[:_MOST_STEPS], entry, own, is_stateful=True)
        examples = list(filter(None, map(session.example, range(len(steps[:_MOST_STEPS])))))
    except (SyntaxError, RecursionError):
        return []
    for example in examples:
        expected = example.expected.text if isinstance(example.expected, Source) and not example.expected_text else ""
        names = free_names(list(ast.walk(parse_python(f"{example.code}\n{expected}")))) - own - {entry}
        # Only the sandbox can tell whether the program has a class or a constant of some name.
        if unknown := sorted(name for name in names if name.islower()):
            raise UnreadableError(f"{unknown[0]} is a name that nothing defines")
    return examples


def _plain_if_possible(example: Example, interface: Interface) -> Example:
    with suppress(UnreadableError):
        if not isinstance(example.expected, Source):
            outcome = f"raises {example.raises}" if example.raises else f"== {show_value(example.expected)}"
            return _exact_call(f"{example.code} {outcome}", interface)
    return example


def _form(interface: Interface) -> str:
    if interface.kind == "script":
        return r"INPUT => OUTPUT, such as '1 2\n => 3'"
    if interface.kind == "class":
        return f"it = {interface.name}(...); it.first(1); it.second() == 1"
    return f"{interface.name}({', '.join(parameter.name.upper() for parameter in interface.parameters)}) == VALUE"


def _as_a_statement_has_it(text: str, interface: Interface) -> Example | None:
    found = [*read_labelled(text, interface)]
    found += read_called(text, interface, has_other_examples=False) if interface.name in text else []
    if len(found) > 1:
        raise UnreadableError("it holds more than one example") from None
    return found[0] if found and isinstance(found[0], Example) else None


def _exact_call(text: str, interface: Interface) -> Example:
    if interface.kind == "class":
        raise UnreadableError("it claims nothing of an object of the class")
    start = re.match(_CALL, text)
    if start is None or start[1] != interface.name:
        raise UnreadableError(f"it does not start with a call of {interface.name}")
    end = closing(text, start.end(), typed=True)
    call = expression("f" + text[start.end() : end])
    assert isinstance(call, ast.Call)
    args = arguments(call, interface, {}, typed=True)
    if raised := re.fullmatch(RAISES, text[end:]):
        return Example(args, raises=raised[1])
    separator = re.compile(SEPARATOR).match(text, end)
    if separator is None or separator.end() == len(text) or text.startswith("\n", end):
        raise UnreadableError("no expected value follows the call")
    return Example(args, evaluate(expression(text[separator.end() :]), typed=True))


def _for_script(text: str) -> Example:
    quoted = re.fullmatch(rf"(?s)\s*+({STRING})\s*+=>(.*)|(.*)=>\s*+({STRING})\s*+", text)
    sides = [side for side in quoted.groups() if side is not None] if quoted else text.split("=>")
    if len(sides) > 2:
        raise UnreadableError("it holds => more than once, so put each side in quotes")
    if len(sides) == 2:
        stdin, stdout = map(_side, sides)
        return Example((stdin if stdin.endswith("\n") or not stdin else stdin + "\n",), stdout)
    match read_samples(_side(text)):
        case [Example() as example]:
            return example
    raise UnreadableError("it has no =>")


def _side(text: str) -> str:
    if re.fullmatch(STRING, text.strip()):
        with suppress(UnreadableError):
            return str(evaluate(expression(text), typed=True))
    return re.sub(r"\\[nt\\]", lambda escape: _ESCAPES[escape[0]], text.strip(" ")).removeprefix("\n")

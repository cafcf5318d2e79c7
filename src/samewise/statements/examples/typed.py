"""The examples that a user types. Unlike a statement's, one that cannot be read is an error."""

import ast
import re
from contextlib import suppress
from dataclasses import replace

from samewise.core.errors import InputError
from samewise.core.limits import MAX_STATEMENT_CHARACTERS, require_within
from samewise.core.program import Example, Interface
from samewise.statements.examples.calls import RAISES, SEPARATOR, read_called
from samewise.statements.examples.labelled import read_labelled
from samewise.statements.examples.literals import STRING, UnreadableError, arguments, closing, evaluate, expression
from samewise.statements.examples.samples import read_samples
from samewise.statements.examples.steps import parse_steps

_CALL = r"\s*+(?:>>> *|assert +)?(?:\w+(?:\(\))?\.)?(\w++) ?(?=\()"
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\\": "\\"}


def parse_typed_example(text: str, interface: Interface) -> Example:
    """`f([1, 2]) == 3`, `f(0) raises ValueError` or a statement's spelling; for a script, `INPUT => OUTPUT`."""
    require_within(text, MAX_STATEMENT_CHARACTERS, "an example")
    try:
        if interface.kind in ("function", "method"):
            example = _for_function(text.strip(), interface)
        else:
            example = _for_script(text) if interface.kind == "script" else parse_steps(text)
    except UnreadableError as error:
        shown = text if len(text) <= 80 else text[:77] + "..."
        raise InputError(f"cannot read the example {shown!r}: {error}; write it as {_form(interface)}") from None
    return replace(example, from_user=True)


def _form(interface: Interface) -> str:
    if interface.kind == "script":
        return r"INPUT => OUTPUT, such as '1 2\n => 3'"
    if interface.kind == "class":
        return f"[(it := {interface.name}(...)).first(1), it.second()] == [None, 1]"
    return f"{interface.name}({', '.join(parameter.name.upper() for parameter in interface.parameters)}) == VALUE"


def _for_function(text: str, interface: Interface) -> Example:
    try:
        return _exact_call(text, interface)
    except UnreadableError:
        found = [*read_labelled(text, interface)]
        found += read_called(text, interface, has_other_examples=False) if interface.name in text else []
        if len(found) > 1:
            raise UnreadableError("it holds more than one example") from None
        if found and isinstance(found[0], Example):
            return found[0]
        raise


def _exact_call(text: str, interface: Interface) -> Example:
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
    if separator is None or separator.end() == len(text):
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

"""Examples that name no function: `Input: ... Output: ...`, and `For x = ..., the output should be ...`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from samewise.core.limits import MAX_MENTIONS
from samewise.core.program import Args, Example, Interface
from samewise.statements.examples.answers import answer_at, fits
from samewise.statements.examples.literals import UnreadableError, affordable, bind, value_at

_START = re.compile(
    r"(?i)\b(?:(?P<label>inputs?)(?: \d+)?[*_]*+ ?(?::|(?=\n))[*_]*+|(?:for|given|with|when|if) (?=`?\w+ ?= ?[^=]))"
)
_FILLER = r"(?>(?:[\s`*,;]++|(?<=``)\w++|- (?=\w+ ?[=:])|and\b){0,12})"
_ARGUMENT = rf"{_FILLER}(?:(?!(?i:output)\b)(?P<name>[^\W\d]\w*+)`? *+[=:]\s*+`?)?"
_OUTPUT = (
    rf"(?i){_FILLER}(?:[-=]?> *|→ *|- )?[*_]*+(?:expected |sample |example )?(?:outputs?|returns?|result)(?: \d+)?"
    r"[*_]*+ ?(?::|(?=\n))[*_]*+\s*+(?:```\w*+\s*+)?"
)
_SHOULD_BE = (
    r"(?i)`?[^\n=]{0,60}?\b(?:(?:output|result|answer|return value) (?:should|must|will|would) be"
    r"|the (?:output|result|answer) is|(?:should|must) return|(?:it|function) returns):? *+"
)


def read_labelled(text: str, interface: Interface) -> list[Example | Args]:
    return list(affordable(_labelled(text, interface)))


def _labelled(text: str, interface: Interface) -> Iterator[Example | Args]:
    has_blocks = False
    for start in islice(_START.finditer(text), MAX_MENTIONS):
        is_block = bool(start["label"])
        # The explanation under a block speaks of other values in the same words, as in "for k = 2 the answer is 3".
        if has_blocks and not is_block:
            continue
        with suppress(UnreadableError):
            args, answer_start = _input_at(text, start.end(), interface, is_block=is_block)
            if is_block or _opens_sentence(text, start.start()):
                has_blocks |= is_block
                yield _answered(args, text, answer_start, interface)


def _opens_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 40) : start].rpartition("\n")[2].strip(" \t*-\"'").lower()
    return not before or before.endswith((".", ":", "example,", "example", "instance,", "e.g.,"))


def _answered(args: Args, text: str, start: int, interface: Interface) -> Example | Args:
    with suppress(UnreadableError):
        value = answer_at(text, start, interface, bare_words=True)
        if fits(value, interface.returns):
            return Example(args, value)
    return args


def _input_at(text: str, position: int, interface: Interface, *, is_block: bool) -> tuple[Args, int]:
    """The arguments that start there, and where their answer starts."""
    argument_at, output_at, verb_at = (re.compile(pattern).match for pattern in (_ARGUMENT, _OUTPUT, _SHOULD_BE))
    values: list[tuple[str | None, Any]] = []
    while len(values) < len(interface.parameters) and (argument := argument_at(text, position)):
        value, position = value_at(text, argument.end())
        values.append((argument["name"], value))
        if is_block and (output := output_at(text, position)):
            return _bound(values, interface, by_place=True), output.end()
        following = argument_at(text, position)
        if not (following and following["name"]) and (output := verb_at(text, position)):
            if re.match(r"`? *(?:or\b|[-+*/^<>]|,? *\d|to\b|\.\.)", text[position : position + 9]):
                break
            return _bound(values, interface, by_place=is_block), output.end()
    raise UnreadableError("no answer follows the input")


def _bound(values: list[tuple[str | None, Any]], interface: Interface, *, by_place: bool) -> Args:
    """By name. Where the statement's names are its own, by place, if that leaves no doubt."""
    spelled = {parameter.name.lower(): parameter.name for parameter in interface.parameters}
    spelled |= {parameter.name: parameter.name for parameter in interface.parameters}
    named = {spelled.get(name, spelled.get(name.lower())): value for name, value in values if name}
    if None not in named and len(named) == len(values):
        return bind(interface, [], {name or "": value for name, value in named.items()})
    pairs = list(zip(values, interface.parameters, strict=False))
    if not by_place or any(name in spelled and spelled[name] != parameter.name for (name, _), parameter in pairs):
        raise UnreadableError("the names are not those of the parameters")
    if not all(fits(value, parameter.annotation) for (_, value), parameter in pairs):
        raise UnreadableError("the values are not of the parameters' types")
    return bind(interface, [value for _, value in values], {})

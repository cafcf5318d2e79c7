"""Assertions on what a call does besides giving its answer."""

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from samewise.core.comparison import counted_aspects, differing_aspects, same_value
from samewise.core.display import show_value
from samewise.core.encoding import decode
from samewise.core.limits import parse_expression
from samewise.core.trace import Trace
from samewise.core.values import Drained, Record
from samewise.emitted_tests.choosing import Pin
from samewise.emitted_tests.expressions import Writer, holds, parts_of
from samewise.emitted_tests.worlds import file_asserts

RESULT = "result"
_STEPS_OF_A_PATH = (
    ast.Compare,
    ast.Is,
    ast.Name,
    ast.Subscript,
    ast.Attribute,
    ast.Constant,
    ast.Load,
    ast.UnaryOp,
    ast.USub,
)


@dataclass(frozen=True)
class Aspects:
    writer: Writer
    pin: Pin

    def wanted(self) -> list[str]:
        """Those that count under the rules, and in which there is something to see here or in a rival."""
        own, rules = self.pin.trace, self.writer.rules
        names = dict.fromkeys(name for name in counted_aspects(own, rules) if name != "types")
        for rival in self._answered():
            names |= dict.fromkeys(differing_aspects(own, rival, rules))
        return list(names)

    def before(self) -> Iterator[str]:
        """Only what the last statement says is compared, so what earlier ones said is dropped."""
        wanted, has_earlier = self.wanted(), bool(self.pin.case.scenario.code)
        if "logs" in wanted:
            yield "caplog.set_level(1)"
        clearing = {"output": "capsys.readouterr()", "logs": "caplog.clear()", "warnings": "recwarn.clear()"}
        yield from (clearing[name] for name in wanted if name in clearing and has_earlier)

    def asserts(self, variables: Mapping[str, tuple[int, str]]) -> Iterator[str]:
        """`variables` holds, for each parameter whose argument can change, its place and the test's name for it."""
        ways: dict[str, Callable[[Any, list[Any]], Iterator[str]]] = {
            "sharing": lambda own, theirs: self._sharing(own, theirs, variables),
            "arguments": lambda own, theirs: self._arguments(own, theirs, variables),
            "output": self._output,
            "logs": self._logs,
            "warnings": self._warnings,
            "files": lambda own, theirs: file_asserts(self.writer, self.pin, own, theirs),
            "requests": lambda own, theirs: self.writer.asserts("world.requests", own or [], theirs),
            "commands": lambda own, theirs: self.writer.asserts("world.commands", own or [], theirs),
            "figures": self._figures,
            "waits": lambda own, _: self.writer.asserts("world.waited", own or 0, []),
        }
        for name in self.wanted():
            if name in ways:
                own, *theirs = (_seen(each, name) for each in (self.pin.trace, *self._answered()))
                yield from ways[name](own, [each for each in theirs if each is not None])

    def of_form(self, again: str) -> Iterator[str]:
        """The types and the order of keys, which `==` overlooks. `again` gives an iterator anew."""
        value, rules = decode(self.pin.trace.text), self.writer.rules
        actual = again if holds(value, Drained) else RESULT
        equal = [
            each for each in self._answered() if each.kind == "value" and same_value(decode(each.text), value, rules)
        ]
        is_respelt = any(each.text != self.pin.trace.text for each in equal)
        ordered = [part for part in parts_of(value) if isinstance(part, dict) and len(part) > 1]
        if "types" in self.wanted():
            types = _texts(_seen(self.pin.trace, "types"))
            yield f"assert {self.writer.names.helper('exact_types')}({actual}) == {types!r}"
        if "order" in rules.aspects and isinstance(value, dict) and len(value) > 1:
            yield f"assert list({actual}) == {self.writer.argument(list(value))}"
            ordered = ordered[1:]
        if (
            is_respelt
            and "types" in rules.aspects
            and type(value) in (bool, int, float)
            and not self.pin.trace.aspect("types")
        ):
            yield f"assert type({actual}) is {type(value).__name__}"
        elif is_respelt and ("types" in rules.aspects or ("order" in rules.aspects and ordered)):
            yield f"assert {self.writer.described(actual)} == {show_value(value)!r}"

    def _answered(self) -> list[Trace]:
        return [each for each in self.pin.rivals.values() if each.answered]

    def _sharing(self, own: Any, theirs: Sequence[Any], variables: Mapping[str, tuple[int, str]]) -> Iterator[str]:
        names = {parameter: name for parameter, (_, name) in variables.items()} | {RESULT: RESULT}
        ours = _texts(own)
        if holds(decode(self.pin.trace.text), Drained):
            return
        for sentence in dict.fromkeys([*ours, *(each for seen in theirs for each in _texts(seen))]):
            if claim := _identity(sentence, names, is_true=sentence in ours):
                # A rival's path need not lead anywhere in another answer.
                is_there = sentence in ours or any(
                    sentence in _texts(_seen(each, "sharing")) and each.text == self.pin.trace.text
                    for each in self._answered()
                )
                yield from [f"assert {claim}"] if is_there else []

    def _arguments(self, own: Any, theirs: Sequence[Any], variables: Mapping[str, tuple[int, str]]) -> Iterator[str]:
        for place, name in variables.values():
            given, rivals = self.pin.case.args[place], [each[place] for each in theirs if each[place:]]
            if isinstance(own, list):
                yield from self.writer.asserts(name, own[place], rivals)
            elif holds(given, Record):
                yield f"assert {self.writer.described(name)} == {self.writer.described(self.writer.argument(given))}"
            else:
                yield f"assert {name} == {self.writer.argument(given)}"

    def _output(self, own: Any, theirs: Sequence[Any]) -> Iterator[str]:
        parts = own if isinstance(own, list) else [own]
        printed = next((each for each in parts if isinstance(each, str)), "")
        errors = next((each.get("stderr") for each in parts if isinstance(each, dict)), "")
        if all(isinstance(each, str | None) for each in (own, *theirs)):
            yield f"assert capsys.readouterr().out == {printed!r}"
        else:
            yield f"assert tuple(capsys.readouterr()) == {show_value((printed, errors))}"

    def _figures(self, own: Any, _: Sequence[Any]) -> Iterator[str]:
        drawn = self.writer.described(f"{self.writer.names.helper('open_figures')}()")
        yield f"assert {drawn} == {show_value(own or [])!r}"

    def _logs(self, own: Any, _: Sequence[Any]) -> Iterator[str]:
        yield f"assert [f'{{each.levelname}}: {{each.getMessage()}}' for each in caplog.records] == {_texts(own)!r}"

    def _warnings(self, own: Any, _: Sequence[Any]) -> Iterator[str]:
        yield f"assert [f'{{each.category.__name__}}: {{each.message}}' for each in recwarn] == {_texts(own)!r}"


def _seen(trace: Trace, aspect: str) -> Any:
    return decode(trace.aspect(aspect)) if trace.aspect(aspect) else None


def _texts(seen: Any) -> list[str]:
    return [each for each in seen if isinstance(each, str)] if isinstance(seen, list) else []


def _identity(sentence: str, names: Mapping[str, str], *, is_true: bool) -> str | None:
    """`result[0] is xs` comes from the sandbox, so it becomes code only if it is no more than two paths."""
    with suppress(SyntaxError, KeyError):
        claim = parse_expression(sentence)
        nodes = list(ast.walk(claim))
        is_plain = all(
            isinstance(node, _STEPS_OF_A_PATH) and not getattr(node, "attr", "").startswith("_") for node in nodes
        )
        if isinstance(claim, ast.Compare) and len(claim.ops) == 1 and is_plain and "..." not in sentence:
            for node in nodes:
                if isinstance(node, ast.Name):
                    node.id = names[node.id]
            claim.ops = [ast.Is() if is_true else ast.IsNot()]
            return ast.unparse(claim)
    return None

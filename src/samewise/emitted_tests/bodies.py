"""The statements of one test, for each kind of program."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from samewise.core.display import show_input, show_value
from samewise.core.encoding import decode
from samewise.core.program import Interface
from samewise.core.trace import Trace
from samewise.core.values import Record
from samewise.emitted_tests.choosing import Pin
from samewise.emitted_tests.expressions import Writer, holds
from samewise.engine.candidate import Candidate

_TAKEN_NAMES = ("program", "result", "capsys", "approx", "pytest", "described", "class_of", "asyncio")
_RAISES = re.compile(r"raises (\w+)")


@dataclass(frozen=True)
class Bodies:
    writer: Writer
    interface: Interface
    chosen: Candidate

    def of(self, pin: Pin) -> list[str]:
        write = {"script": self._script, "class": self._steps}.get(self.interface.kind, self._call)
        return list(write(pin, list(pin.rivals.values())))

    def _call(self, pin: Pin, rivals: Sequence[Trace]) -> Iterator[str]:
        call = self.writer.expression(show_input(self.interface, pin.case.args))
        assert isinstance(call, ast.Call)
        if _effect(pin.trace) or (pin.trace[:2] == ("value", "null") and any(map(_effect, rivals))):
            yield from self._effects(call, pin, rivals)
            return
        text, name = ast.unparse(call), self.interface.name
        # A generator does nothing, and so raises nothing, until it is used up.
        is_lazy = any(each.text.startswith('{"drained"') for each in self.chosen.traces)
        is_lazy_and_async = is_lazy and self._is_async(name)
        used = self.writer.described(text) if is_lazy_and_async else self._awaited(text, name)
        if pin.trace.kind != "value":
            used = f"list({used})" if is_lazy and not is_lazy_and_async else used
            yield from _raising(used, pin.trace.text, exactly=any(each.kind != "value" for each in rivals))
        elif is_lazy_and_async:
            yield f"assert {used} == {show_value(decode(pin.trace.text))!r}"
        else:
            value, any_order = decode(pin.trace.text), self.writer.rules.any_order
            yield from self.writer.asserts(used, value, _values(rivals), any_order=any_order)

    def _effects(self, call: ast.Call, pin: Pin, rivals: Sequence[Trace]) -> Iterator[str]:
        """What a function that returns None does to its arguments, or else what it prints, is its answer."""
        own, *theirs = (decode(_effect(each)) if _effect(each) else None for each in (pin.trace, *rivals))
        changed = [each for each in theirs if isinstance(each, list)]
        names = self._variables(pin) if changed or isinstance(own, list) else {}
        for place, name in names.items():
            yield f"{name} = {self.writer.argument(pin.case.args[place])}"
            if place < len(call.args):
                call.args[place] = ast.Name(name)
            else:
                call.keywords[place - len(call.args)].value = ast.Name(name)
        yield f"assert {self._awaited(ast.unparse(call), self.interface.name)} is None"
        for place, name in names.items():
            given = pin.case.args[place]
            if isinstance(own, list):
                yield from self.writer.asserts(name, own[place], [each[place] for each in changed if each[place:]])
            elif holds(given, Record):
                yield f"assert {self.writer.described(name)} == {self.writer.described(self.writer.argument(given))}"
            else:
                yield from self.writer.asserts(name, frozenset(given) if isinstance(given, set) else given, changed)
        if not isinstance(own, list) and any(isinstance(each, str) for each in (own, *theirs)):
            yield f"assert capsys.readouterr().out == {str(own or '')!r}"

    def _variables(self, pin: Pin) -> dict[int, str]:
        """A name for each argument that can be changed."""
        taken = {*_TAKEN_NAMES, *self.writer.modules, *vars(builtins)}
        return {
            place: parameter.name + "_" * (parameter.name in taken)
            for place, (parameter, value) in enumerate(zip(self.interface.parameters, pin.case.args, strict=False))
            if holds(value, list, dict, set, bytearray, Record)
        }

    def _steps(self, pin: Pin, rivals: Sequence[Trace]) -> Iterator[str]:
        *given, steps = pin.case.args
        constructor = replace(self.interface, kind="function")
        created = ast.unparse(self.writer.expression(show_input(constructor, tuple(given))))
        if pin.trace.kind != "value":
            yield from _raising(created, pin.trace.text, exactly=bool(rivals))
            return
        yield f"it = {created}"
        others = [each for each in _values(rivals) if isinstance(each, list) and len(each) == len(steps)]
        for place, ((method, *values), value) in enumerate(zip(steps, decode(pin.trace.text), strict=False)):
            call = self._awaited(f"it.{method}({', '.join(map(self.writer.argument, values))})", method)
            if isinstance(value, str) and (raised := _RAISES.fullmatch(value)):
                yield from _raising(call, raised[1], exactly=bool(rivals))
            elif value == "itself":
                yield f"assert {call} is it"
            else:
                yield from self.writer.asserts(call, value, [each[place] for each in others if each[place] != value])

    def _script(self, pin: Pin, rivals: Sequence[Trace]) -> Iterator[str]:
        run = f"run({pin.case.args[0]!r})"
        if pin.trace.kind == "value":
            yield f"assert {run}.split() == {str(decode(pin.trace.text)).strip()!r}.split()"
        else:
            yield "with pytest.raises(subprocess.CalledProcessError) as failure:"
            yield f"    {run}"
            if pin.trace.text != "SystemExit":
                yield f"assert {pin.trace.text!r} in failure.value.stderr"

    def _is_async(self, name: str) -> bool:
        return bool(re.search(rf"\basync\s+def\s+{re.escape(name)}\b", self.chosen.program.source))

    def _awaited(self, call: str, name: str) -> str:
        if not self._is_async(name):
            return call
        self.writer.modules.add("asyncio")
        return f"asyncio.run({call})"


def _effect(trace: Trace) -> str:
    return trace.aspect("arguments") or trace.aspect("output") if trace.text == "null" else ""


def _raising(call: str, exception: str, *, exactly: bool) -> Iterator[str]:
    """`pytest.raises` takes a subclass too, and needs the class itself."""
    kind = getattr(builtins, exception, None)
    is_built_in = isinstance(kind, type) and issubclass(kind, BaseException)
    named = f"with pytest.raises({exception if is_built_in else 'Exception'})"
    yield f"{named}:" if is_built_in and not exactly else f"{named} as raised:"
    yield f"    {call}"
    if exactly or not is_built_in:
        yield f"assert raised.typename == {exception!r}"


def _values(traces: Sequence[Trace]) -> list[Any]:
    return [decode(each.text) for each in traces if each.kind == "value"]

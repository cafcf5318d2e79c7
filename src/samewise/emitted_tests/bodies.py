"""The statements of one test, for each kind of scenario."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from samewise.core.display import show_input, show_value
from samewise.core.encoding import decode
from samewise.core.program import Interface
from samewise.core.trace import Trace
from samewise.core.values import Record
from samewise.core.world import World
from samewise.emitted_tests.aspects import RESULT, Aspects
from samewise.emitted_tests.choosing import Pin
from samewise.emitted_tests.expressions import Writer, holds
from samewise.emitted_tests.worlds import set_up, stand_ins
from samewise.engine.candidate import Candidate

FIXTURES = ("program", "monkeypatch", "capsys", "caplog", "recwarn")
_TAKEN_NAMES = (*FIXTURES, RESULT, "expected", "world", "approx", "pytest", "described", "asyncio", "np", "pd", "json")
_Variables = dict[str, tuple[int, str]]


@dataclass(frozen=True)
class Bodies:
    writer: Writer
    interface: Interface
    chosen: Candidate

    def of(self, pin: Pin) -> list[str]:
        is_script = self.interface.kind == "script"
        write = self._script if is_script else self._call
        lines = list(write(pin, list(pin.rivals.values())))
        if not is_script and (around := stand_ins(self.writer, pin)):
            is_asked = any("world." in line for line in lines)
            lines = [f"{around} as world:" if is_asked else f"{around}:", *(f"    {line}" for line in lines)]
        return [*set_up(self.writer, pin, is_script=is_script), *lines]

    def _call(self, pin: Pin, rivals: Sequence[Trace]) -> Iterator[str]:
        """One call, or code whose last statement gives the answer."""
        aspects = Aspects(self.writer, pin)
        code = pin.case.scenario.code or show_input(self.interface, pin.case.args)
        *earlier, last = (_Running(self.writer).visit(each) for each in self.writer.names.statements(code))
        yield from (line for each in earlier for line in ast.unparse(each).split("\n"))
        variables: _Variables = {}
        is_one_call = not pin.case.scenario.code and self.interface.kind != "class"
        if is_one_call and {"arguments", "sharing"} & set(aspects.wanted()):
            variables = self._variables(pin)
            yield from _bound_first(last, variables)
        yield from aspects.before()
        text, others = ast.unparse(last), list(aspects.asserts(variables))
        # A generator does nothing, and so raises nothing, until it is used up.
        is_lazy = any(each.text.startswith('{"drained"') for each in self.chosen.traces) and isinstance(last, ast.Expr)
        if pin.trace.kind != "value":
            used = f"list({text})" if is_lazy else text
            yield from self._raising(used, pin.trace.text, exactly=any(each.kind != "value" for each in rivals))
        elif not isinstance(last, ast.Expr):
            yield from text.split("\n")
        elif self.interface.kind == "class" and getattr(decode(pin.trace.text), "name", None) == "it":
            kind = self.writer.names.resolved(self.interface.name)
            yield f"assert isinstance(it, {kind})" if text == "it" else f"assert {text} is it"
        elif not isinstance(last.value, ast.Constant):
            value, any_order = decode(pin.trace.text), self.writer.rules.any_order
            claims = [*self.writer.asserts(RESULT, value, _values(rivals), any_order=any_order), *aspects.of_form(text)]
            if len(claims) == 1 and not any(RESULT in each for each in others) and claims[0].count(RESULT) == 1:
                yield claims[0].replace(RESULT, text if _is_a_term(last.value) else f"({text})")
            else:
                yield from (f"{RESULT} = {text}", *claims)
        yield from others

    def _variables(self, pin: Pin) -> _Variables:
        taken = {*_TAKEN_NAMES, *self.writer.names.own, *vars(builtins)}
        return {
            parameter.name: (place, parameter.name + "_" if parameter.name in taken else parameter.name)
            for place, (parameter, value) in enumerate(zip(self.interface.parameters, pin.case.args, strict=False))
            if holds(value, list, dict, set, bytearray, Record) and not (parameter.stars or parameter.call)
        }

    def _script(self, pin: Pin, rivals: Sequence[Trace]) -> Iterator[str]:
        given = (pin.case.args[0], *(pin.case.scenario.world or World()).argv)
        run = f"run({', '.join(map(repr, given))})"
        if pin.trace.kind != "value":
            yield "with pytest.raises(subprocess.CalledProcessError) as failure:"
            yield f"    {run}"
            if pin.trace.text != "SystemExit":
                yield f"assert {pin.trace.text!r} in failure.value.stderr"
            return
        printed = str(decode(pin.trace.text))
        if self.writer.rules.lines:
            lines = [line.split() for line in printed.strip().splitlines()]
            yield f"assert [line.split() for line in {run}.strip().splitlines()] == {show_value(lines)}"
        else:
            yield f"assert {run}.split() == {printed.strip()!r}.split()"
        if "files" in (aspects := Aspects(self.writer, pin)).wanted():
            yield from (line for line in aspects.asserts({}) if "capsys" not in line)

    def _raising(self, call: str, exception: str, *, exactly: bool) -> Iterator[str]:
        """`pytest.raises` takes a subclass too, and needs the class itself."""
        kind = getattr(builtins, exception, None)
        is_built_in = isinstance(kind, type) and issubclass(kind, BaseException)
        is_known = is_built_in or exception in self.writer.names.classes
        named = exception if is_built_in else self.writer.names.resolved(exception) if is_known else "Exception"
        yield f"with pytest.raises({named}):" if is_known and not exactly else f"with pytest.raises({named}) as raised:"
        yield from (f"    {line}" for line in call.split("\n"))
        if exactly or not is_known:
            yield f"assert raised.typename == {exception!r}"


class _Running(ast.NodeTransformer):
    """Runs what the sandbox would await: an `await` at the top, and a coroutine that a line gives."""

    def __init__(self, writer: Writer) -> None:
        self._names = writer.names

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return node

    def visit_Await(self, node: ast.Await) -> ast.AST:
        return self._run(self.visit(node.value))

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        called = getattr(node.value, "func", None)
        is_async = called is not None and ast.unparse(called).rpartition(".")[2] in self._names.coroutines
        is_returned = isinstance(called, ast.Call) or getattr(called, "id", "") == "returned"
        self.generic_visit(node)
        if is_async or (is_returned and self._names.coroutines):
            return ast.Expr(self._run(node.value, is_sure=is_async))
        return node

    def _run(self, value: ast.expr, *, is_sure: bool = True) -> ast.expr:
        is_plain = is_sure and not self._names.has_async_generator
        runner = f"{self._names.module('asyncio')}.run" if is_plain else self._names.helper("awaited")
        return ast.Call(ast.Name(runner), [value], [])


def _bound_first(statement: ast.stmt, variables: _Variables) -> Iterator[str]:
    """Moves these arguments out of the statement's call, into variables."""
    call = next(node for node in ast.walk(statement) if isinstance(node, ast.Call) and not _is_a_runner(node))
    while isinstance(call.func, ast.Call) and not ast.unparse(call.func).startswith("class_of"):
        call = call.func
    by_name = {each.arg: each for each in call.keywords}
    for parameter, (place, name) in variables.items():
        if parameter in by_name:
            yield f"{name} = {ast.unparse(by_name[parameter].value)}"
            by_name[parameter].value = ast.Name(name)
        else:
            yield f"{name} = {ast.unparse(call.args[place])}"
            call.args[place] = ast.Name(name)


def _is_a_runner(call: ast.Call) -> bool:
    return ast.unparse(call.func) in ("asyncio.run", "awaited")


def _is_a_term(node: ast.expr) -> bool:
    return isinstance(
        node, ast.Call | ast.Name | ast.Attribute | ast.Subscript | ast.List | ast.Dict | ast.ListComp | ast.Tuple
    )


def _values(traces: Sequence[Trace]) -> list[Any]:
    return [decode(each.text) for each in traces if each.kind == "value"]

"""Says whether an input is allowed and whether two answers are alike. The user's expressions run in the sandbox."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from samewise.core.comparison import DEFAULT_ABSOLUTE, alike, scale_of
from samewise.core.encoding import decode
from samewise.core.errors import InputError
from samewise.core.limits import parse_python
from samewise.core.problem import Problem
from samewise.core.program import Args, Interface
from samewise.core.trace import WRONG_TYPE, Trace
from samewise.core.values import Drained, Record
from samewise.engine.specification import Specification
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.protocol import Limits, Subject

_LIMITS = Limits(call=2, halt=True)
_LITERAL = re.compile(r"True|False|-?[\d.]+|'[^'\\]*'|\(\)|\[\]")


class Oracle:
    def __init__(
        self, sandbox: Sandbox, problem: Problem, spec: Specification, model: Subject, stack: ExitStack, *, exact: bool
    ) -> None:
        """`model` is one of the programs, which lends its classes where the arguments are objects."""
        self.rules, self.realised = spec.rules, spec.realised
        model = replace(model, source=model.source if spec.forms else "", coverage=None, all_aspects=False)
        self._exact, self.is_guessed = exact, spec.is_guessed
        self._has_own_tolerance = spec.rules.absolute != DEFAULT_ABSOLUTE
        self._any_path = not exact and not re.search(r"(?i)absolute|relative|full (?:file )?path", spec.prompt)
        self._requires = self._compare = None
        if problem.requires is not None:
            source = expression_as_function("requires", problem.requires, spec.interface)
            self._requires = stack.enter_context(_runner(sandbox, model, "requires", source))
        if problem.compare is not None:
            source = expression_as_function("compare", problem.compare, spec.interface, "a", "b")
            self._compare = stack.enter_context(_runner(sandbox, model, "compare", source))

    def close(self) -> None:
        """Ends the children that run the user's expressions. A later question starts fresh ones."""
        for runner in filter(None, (self._requires, self._compare)):
            runner.close()

    def allowed(self, inputs: Sequence[Args]) -> list[Args]:
        if self._requires is None:
            return list(inputs)
        verdicts = _ask(self._requires, "requires", [self.realised(args) for args in inputs])
        return [args for args, verdict in zip(inputs, verdicts, strict=True) if verdict]

    def alike(self, args: Args, first: Trace, second: Trace) -> bool:
        if self._compare is None or (first.kind, second.kind) != ("value", "value"):
            if alike(first, second, self.rules):
                return True
            return (
                self._any_path
                and "/" in first.text + second.text
                and alike(_relative(first), _relative(second), self.rules)
            )
        return first.behaviour == second.behaviour or self.user_accepts(args, answer_of(first), answer_of(second))

    def crashes_differ(self, traces: Sequence[Trace]) -> bool:
        """A caller who catches one exception notices another. With guessed types, the old one may be our doing."""
        if not self._exact or not all(each.kind == "crash" and each.text and not each.exhausted for each in traces):
            return False
        is_our_doing = self.is_guessed and traces[0].text in WRONG_TYPE
        return len({each.text for each in traces}) > 1 and not is_our_doing

    def learn_scale(self, rows: Sequence[Sequence[Trace]], start: int) -> bool:
        """Where answers are mostly tiny, what passes for rounding shrinks with them. Says whether the rules changed."""
        if self._has_own_tolerance or not any("e-" in trace.text for row in rows for trace in row[start:]):
            return False
        absolute = DEFAULT_ABSOLUTE * scale_of(trace.text for row in rows for trace in row if trace.kind == "value")
        is_changed = absolute != self.rules.absolute
        self.rules = replace(self.rules, absolute=absolute)
        return is_changed

    @property
    def has_comparison(self) -> bool:
        return self._compare is not None

    def user_accepts(self, args: Args, first: Any, second: Any) -> bool:
        assert self._compare is not None
        return _ask(self._compare, "compare", [(_plain(first), _plain(second), *args)])[0]


def _relative(trace: Trace) -> Trace:
    """Where a program leaves files, a path that it gives names the same one whether or not it is absolute."""
    return trace._replace(text=re.sub(r'"(?:/home|\.)/', '"', trace.text)) if trace.aspect("files") else trace


def expression_as_function(name: str, expression: str, interface: Interface, *first: str) -> str:
    try:
        parse_python(f"lambda: (\n{expression}\n)")
    except SyntaxError as error:
        raise InputError(f"{name} is {expression!r}, which is not a Python expression ({error.msg})") from error
    if not expression.strip():
        raise InputError(f"{name} is empty; give a Python expression, or leave it out")
    # A parameter that has the name of an answer is still there, with an underscore after it.
    names = [each.name + "_" * (each.name in first) for each in interface.parameters]
    optional_from = next((i for i, each in enumerate(interface.parameters) if each.default), len(names))
    defaults = [f"={_literal(each.default)}" for each in interface.parameters]
    own = [name + defaults[i] * (i >= optional_from) for i, name in enumerate(names)]
    parameters = ", ".join([*first, *(["stdin"] if interface.kind == "script" else own)])
    return f"import math, re\ndef {name}({parameters}):\n    return bool(\n{expression}\n)\n"


def _literal(default: str | None) -> str:
    """Any other default may name something that only the program has."""
    return default if default and _LITERAL.fullmatch(default) else "None"


def _runner(sandbox: Sandbox, model: Subject, name: str, source: str) -> Runner:
    return Runner(sandbox, replace(model, source=f"{model.source}\n{source}", interface=Interface("function", name)))


def _ask(runner: Runner, name: str, inputs: Sequence[Args]) -> list[bool]:
    """An expression that trips over a value, as `xs[0]` does over an empty list, says no to it."""
    traces = runner.run(inputs, _LIMITS)
    for trace in traces:
        if trace.text == "NameError" or trace.kind in ("timeout", "blocked"):
            raise InputError(f"the {name} expression cannot be run: {trace.detail or 'it does not finish'}")
    return [trace.text == "true" for trace in traces]


def answer_of(trace: Trace) -> Any:
    """The value, or for a function that works in place, the first argument as it was left."""
    value = decode(trace.text)
    if value is None and isinstance(arguments := decode(trace.aspect("arguments")), list) and arguments:
        return arguments[0]
    return value


def _plain(value: Any) -> Any:
    """A `Record` names what to call, and that choice must not be left to an untrusted program."""
    match value:
        case Record():
            return Record("types.SimpleNamespace", _plain(value.fields))
        case Drained():
            return _plain(list(value.items))
        case dict():
            return {_plain(key): _plain(item) for key, item in value.items()}
        case list() | tuple() | frozenset():
            return type(value)(map(_plain, value))
    return value

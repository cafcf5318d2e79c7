"""Says whether an input is allowed and whether two answers are alike. The user's expressions run in the sandbox."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Literal

from samewise.core.comparison import Rules, alike, same_answer
from samewise.core.encoding import decode
from samewise.core.errors import InputError
from samewise.core.limits import parse_python
from samewise.core.problem import Problem
from samewise.core.program import Args, Example, Interface
from samewise.core.trace import Trace
from samewise.core.values import Drained, Record
from samewise.engine.specification import Specification
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.protocol import Limits, Subject

_LIMITS = Limits(call=2, halt=True)
_ROUNDED_EXAMPLE = 1e-5
"""Statements round the floats that they show."""
_LITERAL = re.compile(r"True|False|-?[\d.]+|'[^'\\]*'|\(\)|\[\]")
_YES_OR_NO = re.compile(r"(?i)yes|no|true|false|none|-1|(?:im)?possible")


class Oracle:
    def __init__(
        self, sandbox: Sandbox, problem: Problem, spec: Specification, model: Subject, stack: ExitStack
    ) -> None:
        """`model` is one of the programs, which lends its classes where the arguments are objects."""
        self.rules, self.realised = spec.rules, spec.realised
        model = replace(model, source=model.source if spec.forms else "", coverage=None, always_effects=False)
        self._requires = self._compare = None
        if problem.requires is not None:
            source = expression_as_function("requires", problem.requires, spec.interface)
            self._requires = stack.enter_context(_runner(sandbox, model, "requires", source))
        if problem.compare is not None:
            source = expression_as_function("compare", problem.compare, spec.interface, "a", "b")
            self._compare = stack.enter_context(_runner(sandbox, model, "compare", source))

    def allowed(self, inputs: Sequence[Args]) -> list[Args]:
        if self._requires is None:
            return list(inputs)
        verdicts = _ask(self._requires, "requires", [self.realised(args) for args in inputs])
        return [args for args, verdict in zip(inputs, verdicts, strict=True) if verdict]

    def alike(self, args: Args, first: Trace, second: Trace) -> bool:
        if self._compare is None or (first.kind, second.kind) != ("value", "value") or first[:3] == second[:3]:
            return alike(first, second, self.rules)
        return self._user_accepts(args, _answer(first), _answer(second))

    def check_example(self, example: Example, trace: Trace) -> Literal["passed", "failed", "unsettled"]:
        if example.raises:
            raised = trace.kind in ("raises", "crash") and example.raises in (trace.text, "Exception")
            return "passed" if raised else "failed"
        if trace.kind != "value":
            return "failed"
        answer = decode(trace.text) if example.expected is None else _answer(trace)
        if self._compare is not None:
            matches = answer == example.expected or self._user_accepts(
                self.realised(example.args), answer, example.expected
            )
            return "passed" if matches else "failed"
        if same_answer(answer, example.expected, _for_examples(self.rules)):
            return "passed"
        several = self.rules.several_answers and not example.from_user
        return "unsettled" if several and _verdicts(answer) == _verdicts(example.expected) else "failed"

    def _user_accepts(self, args: Args, first: Any, second: Any) -> bool:
        assert self._compare is not None
        return _ask(self._compare, "compare", [(_plain(first), _plain(second), *args)])[0]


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


def _answer(trace: Trace) -> Any:
    """The value, or for a function that works in place, the first argument as it was left."""
    value = decode(trace.text)
    if value is None and trace.effects and isinstance(effects := decode(trace.effects), list) and effects:
        return effects[0]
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


def _for_examples(rules: Rules) -> Rules:
    return rules if rules.absolute >= _ROUNDED_EXAMPLE else rules.with_tolerance(_ROUNDED_EXAMPLE)


def _verdicts(answer: Any) -> list[str]:
    """Whatever else may vary, answers must agree on whether there is a solution."""
    words = answer.split() if isinstance(answer, str) else [answer] if isinstance(answer, int | None) else []
    found = [str(word).lower() for word in words if not isinstance(word, int) or -2 < word < 2]
    return [word for word in found if _YES_OR_NO.fullmatch(word)] + ["nothing"] * (not answer)

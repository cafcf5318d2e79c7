"""Inputs that a model proposes, by writing a generator of them. The generator is as untrusted as any program."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from samewise.core.encoding import decode
from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.program import Args, Interface
from samewise.core.settings import Settings
from samewise.programs import extract
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import shared_sandbox
from samewise.solving.panel import Panel
from samewise.solving.prompts import FENCE, describe
from samewise.worker.protocol import Limits, Subject, pack

MOST_INPUTS = 100
_LARGEST_INPUT_BYTES = 10_000
_LIMITS = Limits(call=2.0)

_INSTRUCTION = """{task}

Do not solve this task. Write test inputs for it, all of them valid, that would expose a subtly wrong solution.
Reply with one code block that defines a generator `inputs()`. In it, name each kind of input in a comment, and
then yield a few small inputs of that kind. You may use `random`. Give no expected outputs.
Yield each input as {form}."""

# What was yielded before a crash is kept. It is copied, since generators often yield one list and go on changing it.
_HARNESS = """

def _samewise_collect(most):
    import copy, itertools
    found = []
    try:
        for each in itertools.islice(inputs(), most):
            found.append(copy.deepcopy(each))
    except Exception:
        pass
    return found
"""


def propose_inputs(panel: Panel, problem: Problem, interface: Interface, settings: Settings) -> tuple[Args, ...]:
    """Inputs of the right form, which the domain has yet to filter. A useless reply gives none."""
    names = ", ".join(parameter.name for parameter in interface.parameters)
    form = "one string, the whole of standard input"
    if interface.kind != "script":
        form = f"a tuple of the arguments of `{interface.name}`: ({names}{',' * (len(interface.parameters) == 1)})"
    instruction = _INSTRUCTION.format(task=describe(problem), form=form)
    reply = panel.consult(instruction, lead=f"{FENCE}import random\n\n\ndef inputs():", stop=("\n```",))
    shaped = (_as_arguments(value, interface) for value in _generated(reply, problem, settings) if _is_plain(value))
    distinct = {pack(args): args for args in shaped if args is not None}
    return tuple(args for packed, args in distinct.items() if len(packed) <= _LARGEST_INPUT_BYTES)


def _generated(reply: str, problem: Problem, settings: Settings) -> list[Any]:
    with suppress(InputError):
        _, (program,) = extract(Problem(samples=(Sample(reply),), entry_point="inputs"))
        if not program.flaw:
            subject = Subject(source=program.source + _HARNESS, interface=Interface("function", "_samewise_collect"))
            with Runner(shared_sandbox(settings), replace(subject, preamble=problem.preamble)) as runner:
                (outcome,) = runner.run([(MOST_INPUTS,)], _LIMITS, settings.seed)
            if outcome.kind == "value" and isinstance(values := decode(outcome.text), list):
                return values[:MOST_INPUTS]
    return []


def _as_arguments(value: Any, interface: Interface) -> Args | None:
    if interface.kind == "script":
        return (value.removesuffix("\n") + "\n",) if isinstance(value, str) else None
    most = len(interface.parameters)
    least = sum(parameter.default is None for parameter in interface.parameters)
    if isinstance(value, tuple) and least <= len(value) <= most:
        return value
    # A lone argument is often yielded bare.
    return (value,) if least <= 1 <= most and not isinstance(value, tuple) else None


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple | frozenset):
        return all(map(_is_plain, value))
    if isinstance(value, dict):
        return all(map(_is_plain, value.items()))
    return value is None or isinstance(value, int | float | str | bytes)

"""What must hold of each parser, whatever text it is given. A target raises if it does not hold.

A target takes one text, whose fields are parted by `SEPARATOR`. Nothing here runs a program.
"""

import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, product
from pathlib import Path
from random import Random

from samewise.core.comparison import Rules, alike, same_value
from samewise.core.display import MAX_SHOWN, show_answer, show_input, show_trace, show_value
from samewise.core.domain import Domain
from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.core.program import STEPS, Args, Interface, Parameter
from samewise.core.trace import Trace
from samewise.engine.specification import Specification, read_specification
from samewise.inputs.cases import is_opaque, pack, unpack
from samewise.inputs.description import describe
from samewise.inputs.drawing import draw, small_cases
from samewise.inputs.membership import contains
from samewise.inputs.shrinking import simpler
from samewise.programs import extract
from samewise.statements.examples import parse_example, read_shown
from samewise.worker.protocol import read_trace

SEPARATOR = "\x1e"

_FUNCTION = Interface("function", "f", (Parameter("xs"), Parameter("k", "int", "1")))
_SCRIPT = Interface("script")
_CLASS = Interface("class", "Box", (Parameter(STEPS), Parameter("size", "int")))
_RULES = (Rules(), Rules(any_order=True), Rules(script=True, any_order=True, any_case=True))


def replies(text: str) -> None:
    """A prompt, an entry point, and two replies."""
    prompt, entry, *codes = _fields(text, 4)
    problem = Problem(prompt=prompt, entry_point=entry or None, samples=tuple(map(Sample, codes)))
    with suppress(InputError):
        _, programs = extract(problem)
        for program in programs:
            assert program.flaw or (program.fingerprint and compile(program.source, "<program>", "exec"))
        if "\r" not in text and "\ufeff" not in text:
            saved = tuple(Sample("\ufeff" + code.replace("\n", "\r\n")) for code in codes)
            assert extract(replace(problem, samples=saved))[1] == programs
        _task(problem)


def examples(text: str) -> None:
    """A statement, which is also tried as an example that the user typed."""
    for interface in (_FUNCTION, _SCRIPT, _CLASS):
        found = list(read_shown(text, interface).examples)
        with suppress(InputError):
            found.append(parse_example(text, interface))
        for example in [each for each in found if not each.code][:3]:
            call = show_input(interface, example.args)
            if interface is _FUNCTION:  # What is shown can be pasted back.
                again = parse_example(f"{call} == {show_value(example.expected)}", interface)
                assert same_value(again.args, example.args, Rules())


def constraints(text: str) -> None:
    """A method's parameters, its statement, and the user's precondition."""
    parameters, prompt, requires = _fields(text, 3)
    code = f"class Solution:\n    def f(self, {parameters}):\n        return 0\n"
    with suppress(InputError):
        _try_inputs(Problem(prompt=prompt, requires=requires or None, samples=(Sample(code),)))


def layouts(text: str) -> None:
    """A script's statement, and some text for its stdin."""
    prompt, stdin = _fields(text, 2)
    with suppress(InputError):
        for domain, inputs in _try_inputs(Problem(prompt=prompt, samples=(Sample("print(input())"),))):
            for args in inputs if not is_opaque(domain) else ():
                assert pack(domain, unpack(domain, args) or []) == args
            if contains(domain, (stdin,)):
                _shrink(domain, (stdin,))


def annotations(text: str) -> None:
    """The type of a function's one parameter."""
    with suppress(InputError):
        _try_inputs(Problem(samples=(Sample(f"def f(x: {text!r}):\n    return x\n"),)))


def traces(text: str) -> None:
    """Two encoded values and a whole line, as a program that has taken over its worker could send them."""
    first, second, line = _fields(text, 3)
    sent = [
        Trace("value", first),
        Trace("value", second),
        Trace("value", "null", (("arguments", first),)),
        read_trace(line),
    ]
    for (one, other), rules in product(pairwise(sent), _RULES):
        assert alike(one, other, rules) == alike(other, one, rules)
    for trace, interface in product(sent, (_FUNCTION, _SCRIPT)):
        assert len(show_trace(interface, trace).encode(errors="replace")) < 10 * MAX_SHOWN
        show_answer(interface, trace)


TARGETS: dict[str, Callable[[str], None]] = {
    target.__name__: target for target in (replies, examples, constraints, layouts, annotations, traces)
}


def seeds(target: str) -> list[str]:
    listed = tomllib.loads(Path(__file__).with_name("seeds.toml").read_text(encoding="utf-8"))
    return [SEPARATOR.join(fields) for fields in listed[target]]


def words() -> list[str]:
    """Fragments that mean something to a parser, for a fuzzer to splice in."""
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))["words"]


def _fields(text: str, count: int) -> list[str]:
    return [*text.split(SEPARATOR, count - 1), *[""] * count][:count]


def _task(problem: Problem) -> tuple[Specification, list[Domain]] | None:
    interface, programs = extract(problem)
    valid = [program for program in programs if not program.flaw]
    if not interface or not valid:
        return None
    task = read_specification(problem, interface, valid)
    return task, [domain for domain, _ in islice(task.domains(), 2)]


def _try_inputs(problem: Problem) -> list[tuple[Domain, list[Args]]]:
    """A few inputs of each domain that is read, which must lie inside it."""
    tried = []
    if read := _task(problem):
        task, domains = read
        for domain in domains:
            describe(domain)
            drawn = [draw(domain, Random(size), size, task.pool) for size in (2, 6)]
            inputs = [args for args in (*islice(small_cases(domain), 2), *drawn) if args is not None]
            for args in inputs:
                assert contains(domain, args)
                show_input(task.interface, task.realised(args))
            if inputs:
                _shrink(domain, inputs[-1])
            tried.append((domain, inputs))
    return tried


def _shrink(domain: Domain, args: Args) -> None:
    assert all(contains(domain, smaller) for smaller in islice(simpler(domain, args), 2))

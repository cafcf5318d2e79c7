"""What must hold of each parser, whatever text it is given. A target raises if it does not hold.

A target takes one text, whose fields are parted by `SEPARATOR`. Nothing here runs a program.
"""

import json
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, product
from pathlib import Path
from random import Random

from samewise.core.comparison import Rules, alike, same_value
from samewise.core.display import MAX_SHOWN, show_answer, show_input, show_trace, show_value
from samewise.core.domain import Domain, Format
from samewise.core.errors import InputError
from samewise.core.facts import facts_of
from samewise.core.limits import guarded_parsing, parse_python
from samewise.core.problem import Problem, Sample
from samewise.core.program import Args, Interface, Parameter
from samewise.core.scenario import Scenario
from samewise.core.trace import WANTS, Trace
from samewise.core.world_code import set_up_code
from samewise.engine.specification import Specification, read_specification
from samewise.engine.worlds import Worlds
from samewise.inputs.cases import is_opaque, pack, unpack
from samewise.inputs.description import describe
from samewise.inputs.drawing import draw, small_cases
from samewise.inputs.formats import KINDS, is_well_formed, near_miss, sample, simpler_texts, varied
from samewise.inputs.membership import contains
from samewise.inputs.shrinking import simpler
from samewise.inputs.worlds.contents import STYLES
from samewise.inputs.worlds.variations import mishaps, simpler_worlds
from samewise.inputs.worlds.wants import Wants
from samewise.programs import extract
from samewise.statements.demands import read_demands
from samewise.statements.examples import parse_example, parse_examples, read_shown, read_statement
from samewise.statements.test_files import read_tests
from samewise.worker.compiling import compile_subject
from samewise.worker.protocol import Subject, read_trace

SEPARATOR = "\x1e"

_BOX = "class Box:\n    def __init__(self, size: int): ...\n    def put(self, word): ...\n    def get(self, k=0): ..."
_FUNCTION = Interface("function", "f", (Parameter("xs"), Parameter("k", "int", "1")))
_SCRIPT = Interface("script")
_CLASS = extract(Problem(samples=(Sample(_BOX),), entry_point="Box"))[0]
_OWN = frozenset({"f", "Box"})
_WITH_NAMES = ("csv", "json")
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


def sessions(text: str) -> None:
    """A statement with doctests, which is also tried as code that the user typed."""
    for interface, is_stateful in ((_FUNCTION, False), (_FUNCTION, True), (_CLASS, True)):
        found, _, calls = read_statement(text, interface, _OWN, is_stateful=is_stateful)
        with suppress(InputError):
            found += tuple(parse_examples(text, interface, _OWN))
        _require_python(*(each.code for each in found), *calls)


def tests(text: str) -> None:
    """A file of the user's tests."""
    for interface in (_FUNCTION, _CLASS):
        with suppress(InputError):
            found = read_tests([text], interface, _OWN, is_stateful=interface is _CLASS)
            _require_python(*(each.code for each in found.examples), *found.calls)


def demands(text: str) -> None:
    """A statement."""
    assert all(isinstance(outcome, str) and outcome for outcome in read_demands(text).outcomes)


def facts(text: str) -> None:
    """A program. If Python can compile it, then so it can with probes."""
    facts_of(text)
    try:
        with guarded_parsing():
            compile(text, "<program>", "exec", dont_inherit=True)
    except SyntaxError:
        return
    for coverage in ("conditions", "lines"):
        with guarded_parsing():
            compile_subject(Subject(source=text, interface=_FUNCTION, coverage=coverage))


def formats(text: str) -> None:
    """A text, which every format judges, and the names of some columns or keys."""
    content, *details = text.split(SEPARATOR)[:5]
    rng = Random(text.encode(errors="replace"))
    for name in KINDS:
        kind = Format(name, tuple(filter(None, details)) if name in _WITH_NAMES else ())
        if is_well_formed(kind, content):
            near_miss(content, rng)
            assert is_well_formed(kind, varied(kind, content, rng))
            if rng.random() < 0.1:  # This is the costly part.
                assert all(is_well_formed(kind, each) for each in islice(simpler_texts(kind, content), 5))
        if kind.details:
            sample(kind, rng)


def worlds(text: str) -> None:
    """A statement, a program, and what it claims to have looked for: a want on each line, its parts between tabs."""
    prompt, code, lines = _fields(text, 3)
    wants = Wants()
    wants.add([Trace("value", "null", ((WANTS, json.dumps([line.split("\t") for line in lines.split("\n")])),))] * 2)
    with suppress(InputError):
        interface, [program] = extract(Problem(prompt=prompt, samples=(Sample(code),)))
        if interface and not program.flaw:
            furnisher = Worlds(
                read_specification(Problem(prompt=prompt), interface, [program]), 0, exact=True
            ).furnisher
            world = furnisher.furnish(Scenario(("a.txt",)), wants, len(text) % STYLES, 0)
            for each in (world, *islice(mishaps(world, furnisher.expected, exact=True), 8), *simpler_worlds(world)):
                _require_python("\n".join(set_up_code(each)))
                for path, _ in each.files:  # Nothing is laid out beyond the program's folder.
                    assert ".." not in path.split("/")
                    assert not path.startswith("/") or path.startswith(each.places)


_PARSERS = (replies, examples, constraints, layouts, annotations, traces, sessions, tests, demands, facts, formats)
TARGETS: dict[str, Callable[[str], None]] = {target.__name__: target for target in (*_PARSERS, worlds)}


def seeds(target: str) -> list[str]:
    listed = tomllib.loads(Path(__file__).with_name("seeds.toml").read_text(encoding="utf-8"))
    return [SEPARATOR.join(fields) for fields in listed[target]]


def words() -> list[str]:
    """Fragments that mean something to a parser, for a fuzzer to splice in."""
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))["words"]


def _require_python(*codes: str) -> None:
    for code in codes:
        parse_python(code)


def _fields(text: str, count: int) -> list[str]:
    return [*text.split(SEPARATOR, count - 1), *[""] * count][:count]


def _task(problem: Problem) -> tuple[Specification, list[Domain]] | None:
    interface, programs = extract(problem)
    valid = [program for program in programs if not program.flaw]
    if not interface or not valid:
        return None
    task = read_specification(problem, interface, valid)
    return task, [reading.domain for reading in islice(task.readings(exact=False), 2)]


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

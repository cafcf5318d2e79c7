"""The file around the tests: how it loads the program, and what it says of each test."""

import math
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from samewise.core.display import show_trace
from samewise.core.nodes import BINARY_TREE, LINKED_LIST
from samewise.emitted_tests.bodies import Bodies
from samewise.emitted_tests.choosing import Pin
from samewise.emitted_tests.expressions import Writer
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.worker.loading import LEETCODE_PREAMBLE

_DOCSTRING = '''"""What the program did when samewise chose it, right or wrong. Read each test marked CONFIRM.

These tests run the program with no sandbox. To try another, put its path in SAMEWISE_PROGRAM.
"""'''
_MOST_RIVAL_ANSWERS = 3
_FEWEST_SECONDS = 2


@dataclass(frozen=True)
class Setup:
    investigation: Investigation
    chosen: Candidate
    program_file: str
    project: str | None

    @property
    def preamble(self) -> str:
        is_method = self.investigation.spec.interface.kind == "method"
        return LEETCODE_PREAMBLE * is_method + self.investigation.problem.preamble


def write_module(setup: Setup, pins: Sequence[Pin]) -> str:
    spec = setup.investigation.spec
    writer = Writer(spec.rules, setup.chosen.program.source, spec.interface.name)
    tests = list(_tests(setup, Bodies(writer, spec.interface, setup.chosen), pins))
    # Enough for the chosen program on a much slower machine.
    seconds = max(_FEWEST_SECONDS, math.ceil(20 * max(pin.trace.seconds for pin in pins)))
    loader = _runner(setup, writer, seconds) if spec.interface.kind == "script" else _fixture(setup, writer, seconds)
    blocks = ["\n".join(loader), *tests]
    head = "\n\n".join(
        [_DOCSTRING, *_imports(writer, "pytest." in "".join(blocks)), "\n".join(_constants(setup, writer))]
    )
    return "\n\n\n".join([head, *blocks]) + "\n"


def _tests(setup: Setup, bodies: Bodies, pins: Sequence[Pin]) -> Iterator[str]:
    numbers = {name: count(1) for name in ("confirm", "example", "pinned")}
    for pin in sorted(pins, key=lambda pin: (not pin.is_disputed(), not pin.example)):
        name = "confirm" if pin.is_disputed() else "example" if pin.example else "pinned"
        body = bodies.of(pin)
        fixtures = ["program"] * (bodies.interface.kind != "script") + ["capsys"] * body[-1].startswith("assert capsys")
        lines = [*(_doubts(setup, pin) if pin.is_disputed() else ()), *body]
        yield "\n    ".join([f"def test_{name}_{next(numbers[name])}({', '.join(fixtures)}):", *lines])


def _doubts(setup: Setup, pin: Pin) -> Iterator[str]:
    if pin.example:
        yield "# CONFIRM: this is not the answer that the example gives."
    answers: Counter[str] = Counter()
    for rival, trace in pin.rivals.items():
        answers[show_trace(setup.investigation.spec.interface, trace)] += len(rival.samples)
    if answers:
        yield "# CONFIRM: other programs do otherwise."
    for answer, samples in answers.most_common(_MOST_RIVAL_ANSWERS):
        # A line break would end the comment, and make code of the rest.
        text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in answer)
        text = text if len(text) <= 80 else f"{text[:77]}..."
        yield f"#   {samples} of them: {text}"


def _imports(writer: Writer, uses_pytest: bool) -> Iterator[str]:
    modules = sorted({*writer.modules, "os", "pathlib", *["pytest"] * uses_pytest})
    yield "\n".join(f"import {name}" for name in modules if name in sys.stdlib_module_names)
    others = [f"import {name}" for name in modules if name not in sys.stdlib_module_names]
    if helpers := sorted(writer.helpers - {"approx"}):
        others.append(f"from samewise.testing import {', '.join(helpers)}")
    if others:
        yield "\n".join(others)


def _constants(setup: Setup, writer: Writer) -> Iterator[str]:
    yield "HERE = pathlib.Path(__file__).resolve().parent"
    yield f"PROGRAM = pathlib.Path(os.environ.get('SAMEWISE_PROGRAM') or HERE / {setup.program_file!r})"
    if setup.project:
        yield f"PROJECT = HERE / {setup.project!r}"
        yield "FOLDERS = [str(PROJECT / 'src'), str(PROJECT)]"
    if setup.preamble:
        yield "PREAMBLE = ("
        yield from (f"    {part!r}" for part in _pieces(setup.preamble))
        yield ")"
    if "approx" in writer.helpers:
        yield "\n\ndef approx(value):"
        yield f"    return pytest.approx(value, rel={writer.rules.relative}, abs={writer.rules.absolute}, nan_ok=True)"


def _pieces(text: str) -> list[str]:
    wrapper = textwrap.TextWrapper(100, expand_tabs=False, replace_whitespace=False, drop_whitespace=False)
    return wrapper.wrap(text)


def _fixture(setup: Setup, writer: Writer, seconds: int) -> Iterator[str]:
    writer.modules |= {"sys", "types"}
    yield "@pytest.fixture"
    yield "def program(monkeypatch):"
    yield "    module = types.ModuleType('solution')"
    yield "    module.__file__ = str(PROGRAM)"
    yield "    monkeypatch.setitem(sys.modules, 'solution', module)"
    if setup.project:
        yield "    monkeypatch.setattr(sys, 'path', FOLDERS + sys.path)"
    for name in (LINKED_LIST, BINARY_TREE):
        if name in setup.chosen.program.source + str(setup.investigation.spec.interface):
            writer.helpers.add(name)
            yield f"    module.{name} = {name}"
    if setup.preamble:
        yield "    exec(PREAMBLE, vars(module))"
    yield "    exec(compile(PROGRAM.read_bytes(), PROGRAM, 'exec'), vars(module))"
    if not any(each.hangs for each in setup.investigation.table.candidates):
        yield "    return module"
        return
    writer.modules.add("signal")
    yield "    signal.signal(signal.SIGPROF, lambda *_: pytest.fail('the program does not finish'))"
    yield f"    signal.setitimer(signal.ITIMER_PROF, {seconds})"
    yield "    yield module"
    yield "    signal.setitimer(signal.ITIMER_PROF, 0)"


def _runner(setup: Setup, writer: Writer, seconds: int) -> Iterator[str]:
    writer.modules |= {"subprocess", "sys"}
    start = "'-c', PREAMBLE + '\\n' + PROGRAM.read_text('utf-8-sig')" if setup.preamble else "PROGRAM"
    path = ", 'PYTHONPATH': os.pathsep.join(FOLDERS)" if setup.project else ""
    yield "def run(stdin):"
    yield f"    env = os.environ | {{'PYTHONHASHSEED': '0', 'PYTHONUTF8': '1'{path}}}"
    yield f"    options = dict(env=env, capture_output=True, encoding='utf-8', check=True, timeout={10 * seconds})"
    yield f"    return subprocess.run([sys.executable, {start}], input=stdin, **options).stdout"

"""The file around the tests: its imports and fixtures, and what it says of each test."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from samewise.core.display import show_traces
from samewise.emitted_tests import loading
from samewise.emitted_tests.bodies import FIXTURES, Bodies
from samewise.emitted_tests.choosing import Pin
from samewise.emitted_tests.expressions import TASK, Writer
from samewise.emitted_tests.libraries import BY_VALUE, by_value
from samewise.emitted_tests.loading import Setup
from samewise.emitted_tests.names import Names
from samewise.emitted_tests.replaying import uses_folder
from samewise.emitted_tests.titles import titles

_DOCSTRING = '''"""What the program did when samewise chose it, right or wrong. Read each test marked CONFIRM.

These tests run the program with no sandbox. To try another, put its path in SAMEWISE_PROGRAM.
"""'''
_EMPTY_FOLDER = """@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv('HOME', str(tmp_path))"""
_NO_FIGURES = """@pytest.fixture(autouse=True)
def no_figures():
    plt.switch_backend('agg')
    plt.close('all')"""
_ADAPTED = frozenset(["matplotlib", "seaborn", "pandas", "sklearn", "scipy"])
_TIME_LIMIT = """@pytest.fixture(autouse=True)
def time_limit():
    signal.signal(signal.SIGPROF, lambda *_: pytest.fail('the program does not finish'))
    signal.setitimer(signal.ITIMER_PROF, {seconds})
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)"""
_MOST_RIVAL_ANSWERS = 3
_FEWEST_SECONDS = 2


def write_module(setup: Setup, pins: Sequence[Pin]) -> str:
    is_script = setup.investigation.spec.interface.kind == "script"
    is_imported = setup.can_be_imported and not is_script
    return (is_imported and _module(setup, pins, is_imported=True)) or _module(setup, pins, is_imported=False)


def _module(setup: Setup, pins: Sequence[Pin], *, is_imported: bool) -> str:
    """Empty, if importing names from the program turns out not to be enough."""
    spec = setup.investigation.spec
    entry = "Solution" if spec.interface.kind == "method" else spec.interface.name
    names = Names(setup.chosen.program.source, [entry], is_imported=is_imported)
    is_adapted = not _ADAPTED.isdisjoint(name.partition(".")[0] for name in setup.chosen.facts.imports)
    writer = Writer(spec.rules, names, setup.chosen.subject.statement if is_adapted else "")
    tests = list(_tests(setup, Bodies(writer, spec.interface, setup.chosen), pins))
    if is_imported and (names.needs_module or names.used & {*FIXTURES, "run", "other", "path", "Path", "approx"}):
        return ""
    top = list(loading.imported(setup, names) if is_imported else loading.constants(setup, names))
    if any(BY_VALUE in test for test in tests):
        top += ["", *by_value(spec.rules)]
    if writer.uses_task:
        top += ["", *loading.long_text(TASK, writer.task)]
    blocks = [*_helpers(setup, writer, pins), *tests]
    if "pytest." in "".join(blocks):
        names.module("pytest")
    head = "\n\n".join([_DOCSTRING, *_imports(names), "\n".join(top)])
    return "\n\n\n".join([head, *blocks]) + "\n"


def _helpers(setup: Setup, writer: Writer, pins: Sequence[Pin]) -> Iterator[str]:
    names, candidates = writer.names, setup.investigation.table.candidates
    # Enough for the chosen program on a much slower machine.
    seconds = max(_FEWEST_SECONDS, math.ceil(20 * max(pin.trace.seconds for pin in pins)))
    if writer.uses_approx:
        tolerance = f"rel={writer.rules.relative}, abs={writer.rules.absolute}"
        yield f"def approx(value):\n    return pytest.approx(value, {tolerance}, nan_ok=True)"
    if any(uses_folder(pin.case.scenario.world, each) for pin in pins for each in (pin.trace, *pin.rivals.values())):
        yield _EMPTY_FOLDER
    if setup.investigation.spec.interface.kind == "script":
        yield "\n".join(loading.runner(setup, names, seconds))
        return
    draws = not {"matplotlib", "seaborn"}.isdisjoint(setup.chosen.facts.names)
    if draws or any(pin.trace.aspect("figures") for pin in pins):
        names.module("matplotlib.pyplot", "plt")
        yield _NO_FIGURES
    if not names.is_imported:
        yield "\n".join(loading.fixture(setup, names))
    if any(each.hangs for each in candidates):
        names.module("signal")
        yield _TIME_LIMIT.format(seconds=seconds)


def _tests(setup: Setup, bodies: Bodies, pins: Sequence[Pin]) -> Iterator[str]:
    pins = sorted(pins, key=lambda pin: (not pin.is_disputed(), not pin.example))
    for pin, title in zip(pins, titles(bodies.interface, pins), strict=True):
        body = bodies.of(pin)
        words = set(re.findall(r"\w+", re.sub(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""", "", "\n".join(body))))
        fixtures = [name for name in FIXTURES if name in words]
        lines = [*(_doubts(setup, pin) if pin.is_disputed() else ()), *body]
        yield "\n    ".join([f"def {title}({', '.join(fixtures)}):", *lines])


def _doubts(setup: Setup, pin: Pin) -> Iterator[str]:
    if pin.example:
        yield "# CONFIRM: this is not the answer that the example gives."
    spec = setup.investigation.spec
    answers: Counter[str] = Counter()
    for rival, trace in pin.rivals.items():
        answers[show_traces(spec.interface, [pin.trace, trace], spec.rules)[1]] += len(rival.samples)
    if answers:
        yield "# CONFIRM: other programs do otherwise."
    for answer, samples in answers.most_common(_MOST_RIVAL_ANSWERS):
        # A line break would end the comment, and make code of the rest.
        text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in answer)
        text = text if len(text) <= 80 else f"{text[:77]}..."
        yield f"#   {samples} of them: {text}"


def _imports(names: Names) -> Iterator[str]:
    """In the groups and the order that isort gives them."""
    plain = sorted(line for line in names.imports if line.startswith("import "))
    members: dict[str, set[str]] = {}
    for line in sorted(names.imports.difference(plain)):
        start, _, listed = line.partition(" import ")
        members.setdefault(start, set()).update(listed.split(", "))
    lines = plain + [f"{start} import {', '.join(sorted(listed))}" for start, listed in members.items()]
    standard = [line for line in lines if line.split()[1].partition(".")[0] in sys.stdlib_module_names]
    yield from ("\n".join(group) for group in (standard, [line for line in lines if line not in standard]) if group)

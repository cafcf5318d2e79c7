"""How the file gets at the program: by an ordinary import where that will do, or else by its path."""

import keyword
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from samewise.core.nodes import BINARY_TREE, LINKED_LIST
from samewise.emitted_tests.names import Names
from samewise.engine.candidate import Candidate
from samewise.engine.investigation import Investigation
from samewise.worker.loading import LEETCODE_PREAMBLE

OTHER = "os.environ.get('SAMEWISE_PROGRAM')"


@dataclass(frozen=True)
class Setup:
    investigation: Investigation
    chosen: Candidate
    program_file: str
    project: str | None
    is_on_path: bool
    """Whether pytest by itself puts the folder of the tests on the path."""
    keeps_state: bool
    """Whether one test could leave something in the program's module for the next."""

    @property
    def preamble(self) -> str:
        is_method = self.investigation.spec.interface.kind == "method"
        return LEETCODE_PREAMBLE * is_method + self.investigation.problem.preamble

    @property
    def nodes(self) -> list[str]:
        """The classes that the program takes for granted."""
        text = self.chosen.program.source + str(self.investigation.spec.interface)
        return [name for name in (LINKED_LIST, BINARY_TREE) if name in text and name not in self.chosen.facts.defines]

    @property
    def can_be_imported(self) -> bool:
        path = PurePath(self.program_file)
        is_name = path.suffix == ".py" and path.stem.isidentifier() and not keyword.iskeyword(path.stem)
        is_free = path.stem not in sys.stdlib_module_names and path.stem not in self.chosen.facts.imports
        return is_name and is_free and not (self.preamble or self.nodes or self.keeps_state)


def imported(setup: Setup, names: Names) -> Iterator[str]:
    """What follows the file's other imports."""
    path, used = PurePath(setup.program_file), sorted(names.used)
    folders = [] if setup.is_on_path and path.parent == PurePath() else [str(path.parent)]
    folders += _project_folders(setup)
    if folders:
        yield f"HERE = {names.member('pathlib', 'Path')}(__file__).resolve().parent"
        yield f"{names.module('sys')}.path[:0] = [{', '.join(f'str({_from_here(each)})' for each in folders)}]"
        yield ""
    yield f"from {path.stem} import {', '.join(used)}{'  # noqa: E402' if folders else ''}"
    yield ""
    names.module("os")
    yield f"if path := {OTHER}:"
    yield f"    other = {names.module('runpy')}.run_path(path)"
    yield from (f"    {name} = other[{name!r}]  # noqa: F811" for name in used)


def constants(setup: Setup, names: Names) -> Iterator[str]:
    """For a program that is loaded by its path."""
    names.module("os")
    yield f"HERE = {names.member('pathlib', 'Path')}(__file__).resolve().parent"
    yield f"PROGRAM = Path({OTHER} or HERE / {setup.program_file!r}).resolve()"
    if setup.project:
        yield f"FOLDERS = [{', '.join(f'str({_from_here(each)})' for each in _project_folders(setup))}]"
    if setup.preamble:
        yield from long_text("PREAMBLE", setup.preamble)


def long_text(name: str, text: str) -> list[str]:
    wrapper = textwrap.TextWrapper(100, expand_tabs=False, replace_whitespace=False, drop_whitespace=False)
    return [f"{name} = (", *(f"    {part!r}" for part in wrapper.wrap(text)), ")"]


def fixture(setup: Setup, names: Names) -> Iterator[str]:
    names.module("sys")
    yield "@pytest.fixture"
    yield "def program(monkeypatch):"
    yield '    """The program\'s module, fresh for each test."""'
    yield f"    loader = {names.member('importlib.machinery', 'SourceFileLoader')}('solution', str(PROGRAM))"
    util = names.module("importlib.util")
    yield f"    module = {util}.module_from_spec({util}.spec_from_loader('solution', loader))"
    yield "    monkeypatch.setitem(sys.modules, 'solution', module)"
    if setup.project:
        yield "    monkeypatch.setattr(sys, 'path', FOLDERS + sys.path)"
    yield from (f"    module.{name} = {names.helper(name)}" for name in setup.nodes)
    if setup.preamble:
        yield "    exec(PREAMBLE, vars(module))"
    yield "    loader.exec_module(module)"
    yield "    return module"


def runner(setup: Setup, names: Names, seconds: int) -> Iterator[str]:
    names.module("subprocess")
    names.module("sys")
    start = "'-c', PREAMBLE + '\\n' + PROGRAM.read_text('utf-8-sig')" if setup.preamble else "PROGRAM"
    path = ", 'PYTHONPATH': os.pathsep.join(FOLDERS)" if setup.project else ""
    yield "def run(stdin, *arguments):"
    yield f"    env = os.environ | {{'PYTHONHASHSEED': '0', 'PYTHONUTF8': '1'{path}}}"
    yield f"    options = dict(env=env, capture_output=True, encoding='utf-8', check=True, timeout={10 * seconds})"
    yield f"    return subprocess.run([sys.executable, {start}, *arguments], input=stdin, **options).stdout"


def _project_folders(setup: Setup) -> list[str]:
    return [str(PurePath(setup.project, "src")), setup.project] if setup.project else []


def _from_here(folder: str) -> str:
    return "HERE" if folder == "." else f"HERE / {folder!r}"

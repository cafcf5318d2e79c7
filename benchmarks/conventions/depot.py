"""Makes a project of the families, and problems of the tasks that are held out of it."""

import random
import subprocess
import textwrap
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samewise.core.problem import Problem
from samewise.evaluation.benchmarks.task import Assertions, Check, Task

IN_THE_POOL = 12
"""Of each family's twenty tasks. The other eight are held out."""
WRONG = MISMATCHED = 2
"""In each family of the noisy pool."""

_ERRORS = """\
class OutOfRange(Exception):
    pass


def require_positive(*values):
    if min(values) <= 0:
        raise OutOfRange(values)
"""
_OUTCOME = """\
def outcome(function, args):
    try:
        return function(*args)
    except Exception as error:
        return f"raises {type(error).__name__}"
"""


@dataclass(frozen=True)
class Function:
    family: str
    name: str
    parameters: str
    docstring: str
    expression: str

    @property
    def stub(self) -> str:
        return f'def {self.name}({self.parameters}):\n    """{self.docstring}"""\n'

    def written(self, body: str) -> str:
        first = self.parameters.partition(",")[0]
        lines = body.format(expression=self.expression, first=first, parameters=self.parameters)
        return f"{self.stub}{textwrap.indent(lines, '    ')}\n"


class Depot:
    """Chance, not the author, decides which tasks are held out and which are spoiled."""

    def __init__(self) -> None:
        self.families: dict[str, dict[str, Any]] = tomllib.loads(Path(__file__).with_name("families.toml").read_text())
        self.pool: dict[str, list[Function]] = {}
        self.held_out: dict[str, list[Function]] = {}
        for name, family in self.families.items():
            functions = [
                Function(name, *signature.removesuffix(")").split("("), docstring, expression)
                for signature, docstring, expression in family["tasks"]
            ]
            random.Random(name).shuffle(functions)
            self.pool[name], self.held_out[name] = functions[:IN_THE_POOL], functions[IN_THE_POOL:]

    def write(self, folder: Path, *, noisy: bool) -> None:
        package = folder / "depot"
        package.mkdir(parents=True, exist_ok=True)
        (package / "__init__.py").write_text("")
        (package / "errors.py").write_text(_ERRORS)
        for name in self.families:
            (package / f"{name}.py").write_text(self._module(name, noisy))
        for command in (["init", "--quiet"], ["add", "."]):
            subprocess.run(["git", *command], cwd=folder, check=True)

    def tasks(self, functions: dict[str, list[Function]]) -> list[Task]:
        """The families take turns, so that a run that is cut short has as much of each."""
        return [self._task(each) for turn in zip(*functions.values(), strict=True) for each in turn]

    def _module(self, name: str, noisy: bool) -> str:
        """A wrong function ignores the convention. A mismatched one has the code of another family's function."""
        family, chance = self.families[name], random.Random(f"spoil {name}")
        functions, imports = self.pool[name], []
        texts = [each.written(family["body"]) for each in functions]
        if noisy:
            places = chance.sample(range(IN_THE_POOL), WRONG + MISMATCHED)
            for place in places[:WRONG]:
                texts[place] = functions[place].written("return {expression}")
            others = chance.sample([other for other in self.families if other != name], MISMATCHED)
            for place, other in zip(places[WRONG:], others, strict=True):
                own, donor = functions[place], chance.choice(self.pool[other])
                mixed = Function(name, own.name, donor.parameters, own.docstring, donor.expression)
                texts[place] = mixed.written(self.families[other]["body"])
                imports.append(self._imports(other))
        # The helpers come first, since two modules may import each other's.
        return "\n\n".join(filter(None, [family["header"], "".join(imports), *texts]))

    def _imports(self, family: str) -> str:
        header = self.families[family]["header"]
        if header.startswith("def "):
            return f"from depot.{family} import {header.removeprefix('def ').partition('(')[0]}\n"
        return header

    def _task(self, function: Function) -> Task:
        """A program passes if it does what the house's version does on each of the family's inputs."""
        family = self.families[function.family]
        reference = f"{self._imports(function.family)}\n\n{function.written(family['body'])}".lstrip()
        steps = f"candidate = {function.name}\n{_OUTCOME}\nhouse = {{}}\nexec({reference!r}, house)"
        inputs = (args[: function.parameters.count(",") + 1] for args in family["inputs"])
        checks = (
            Check(steps, f"outcome(candidate, {args!r})", f"outcome(house[{function.name!r}], {args!r})")
            for args in inputs
        )
        problem = Problem(task_id=f"{function.family}/{function.name}", prompt=function.stub, entry_point=function.name)
        return Task(problem=problem, benchmark="HumanEval", reference=reference, tests=Assertions(tuple(checks)))

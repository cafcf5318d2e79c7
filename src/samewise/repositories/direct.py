"""The search on one function or class, with inputs made from its signature: for what the project's tests leave out."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from samewise.core.display import show_scenario
from samewise.core.errors import InputError
from samewise.core.imports import free_names, with_imports
from samewise.core.limits import parse_python
from samewise.core.problem import Problem
from samewise.core.program import Interface, Program
from samewise.core.result import DiffResult
from samewise.engine.diffing import compare_programs
from samewise.engine.examples import run_examples
from samewise.engine.exploring import explore
from samewise.engine.investigation import investigate
from samewise.programs.outline import Function
from samewise.repositories.calling import Callers, shared_interface
from samewise.repositories.changes import Pair
from samewise.repositories.project import Project
from samewise.repositories.suite.usage import Usage, assignment, names_in
from samewise.sandbox.sandbox import shared_sandbox

_MOST_SAMPLES = 60


class DirectSearch:
    def __init__(self, project: Project, problem: Problem) -> None:
        self._project, self._problem = project, problem
        self._settings = replace(project.settings, project=None)
        self._callers = Callers(
            {path: data for path, data in project.versions[0].files.items() if path.endswith(".py")}
        )

    def compare(self, pair: Pair, versions: tuple[int, int] = (0, 1)) -> tuple[Interface, DiffResult]:
        """Raises InputError if the two cannot be called alike, or give nothing to compare."""
        problem, interface, programs = self._prepared(pair, versions)
        return interface, compare_programs(problem, self._settings, interface, programs)

    def is_called_with_literals(self, pair: Pair) -> bool:
        """Whether it is a function, and the project's own calls of it show what to pass."""
        is_function = isinstance(pair.before.definitions[pair.name], Function)
        return is_function and bool(self._callers.of(pair.name, pair.before))

    def samples(self, pair: Pair, versions: tuple[int, int] = (0, 1)) -> list[Usage]:
        """Calls that the later version answers, some for each way through it."""
        try:
            problem, interface, programs = self._prepared(pair, versions)
            sandbox = shared_sandbox(self._settings)
            both = [(program, [number]) for number, program in enumerate(programs)]
            with investigate(sandbox, problem, self._settings, interface, both, exact=True) as study:
                run_examples(study)
                explore(study)
        except InputError:
            return []
        ways: dict[object, list[str]] = {}
        for case, trace in zip(study.table.cases, study.table.candidates[1].traces, strict=True):
            if (
                trace.answered
                and not case.scenario.world
                and len(code := show_scenario(interface, case.scenario)) < 2000
            ):
                ways.setdefault((trace.kind, trace.covered), []).append(code)
        codes = [way[at] for at in range(_MOST_SAMPLES) for way in ways.values() if at < len(way)]
        return [usage for code in codes[:_MOST_SAMPLES] if (usage := self.usage(code, pair, versions[1]))]

    def usage(self, code: str, pair: Pair, version: int = 1, *, with_sharing: bool = False) -> Usage | None:
        """One of its inputs as steps. Arguments become variables, so that a change to one shows.

        `with_sharing` adds steps that show whether the result is an argument, or holds one object twice.
        """
        try:
            *body, last = parse_python(with_imports(code, pair.after.names)).body
        except (SyntaxError, ValueError):
            return None
        free = free_names([node for each in (*body, last) for node in ast.walk(each)])
        imports = [self._project.import_step(version, pair.after, name) for name in sorted(free & pair.after.names)]
        patches = (
            node
            for each in body
            for node in ast.walk(each)
            if isinstance(node, ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and getattr(node.value, "id", "") != "self"
        )
        if None in imports or any(patches):  # A stand-in for the clock or the network would outlast its test.
            return None
        if not names_in(body).isdisjoint(("open", "os", "Path", "pathlib")):
            imports.append("monkeypatch.chdir(tmp_path)")
        steps = [*filter(None, imports), *map(ast.unparse, (*body, *_taken_apart(last)))]
        if with_sharing and isinstance(last, ast.Expr):
            arguments = [f"result is {name}" for name in sorted(names_in([last])) if name.startswith("argument")]
            parts = "result.values() if isinstance(result, dict) else result"
            distinct = f"len({{id(each) for each in ({parts}) if isinstance(each, (list, dict, set))}})"
            steps[-1:] = [f"result = {steps[-1]}", *arguments, distinct]
        return Usage(tuple(steps), trust="kept" if is_typed(pair) else "guess")

    def _prepared(self, pair: Pair, versions: tuple[int, int]) -> tuple[Problem, Interface, list[Program]]:
        interface = shared_interface(pair.name, pair.before, pair.after)
        first, second = map(self._project.program, versions, (pair.before, pair.after))
        demo = self._callers.of(pair.name, pair.before)
        prompt = self._problem.prompt or ast.get_docstring(pair.before.definitions[pair.name]) or ""
        problem = replace(self._problem, prompt=prompt, entry_point=pair.name)
        return problem, interface, [replace(first, demo=demo), replace(second, demo=demo)]


def is_typed(pair: Pair) -> bool:
    """Whether it is a function whose signature says what to pass."""
    for node in (pair.before.definitions[pair.name], pair.after.definitions.get(pair.name)):
        if isinstance(node, Function) and all(
            each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)
        ):
            return True
    return False


def _taken_apart(last: ast.stmt) -> Iterator[ast.stmt]:
    match last:
        case ast.Expr(ast.List([ast.Call(ast.Attribute(ast.NamedExpr(name, value)) as method), *_] as calls)):
            method.value = name
            yield assignment(name.id, value)
            yield from map(ast.Expr, calls)
            return
        case ast.Expr(ast.Call(args=arguments)):
            for place, each in enumerate(arguments):
                if isinstance(each, ast.List | ast.Dict | ast.Set | ast.Call):
                    arguments[place] = ast.Name(variable := f"argument_{place + 1}" if place else "argument")
                    yield assignment(variable, each)
    yield last

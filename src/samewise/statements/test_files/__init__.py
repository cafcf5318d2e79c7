"""Reads the user's pytest, unittest and doctest files as examples. Nothing is run here.

Each test is written out as straight code, with its fixtures and parameters in place. It then is a scenario like any
other: it can be shown, changed and compared, and its plain calls teach the domain.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from samewise.core.errors import InputError
from samewise.core.limits import MAX_TESTS, parse_python
from samewise.core.program import Example, Interface
from samewise.statements.examples.sessions import Step, read_sessions
from samewise.statements.test_files.claims import Claims
from samewise.statements.test_files.collecting import collect
from samewise.statements.test_files.imports import StandIn


@dataclass
class Tests:
    examples: list[Example] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    """Code for each value that a test looks at, whatever it asserts of it."""
    left_out: list[str] = field(default_factory=list)
    """A sentence for each test that cannot be used."""


def read_tests(texts: Sequence[str], interface: Interface, own: frozenset[str], *, is_stateful: bool) -> Tests:
    """`own` are the programs' names. `is_stateful`: a call may rest on those before it."""
    if interface.kind == "script":
        raise InputError("tests call functions and classes, and these programs are scripts; give examples instead")
    found, claims = Tests(), Claims(interface, own, is_stateful)
    for number, (name, steps) in enumerate(_tests_in(texts, own)):
        if number == MAX_TESTS or len(found.examples) >= MAX_TESTS:
            found.left_out.append(f"The tests from {name} on were not run: the limit is {MAX_TESTS} assertions.")
            break
        if isinstance(steps, str):
            found.left_out.append(f"{name} was not run: {steps}.")
        else:
            found.examples += claims.examples(name, steps)
            found.calls += claims.calls(steps)
    if not found.examples and not found.calls:
        why = found.left_out[0] if found.left_out else "They must import it, and be named test_*."
        raise InputError(f"no test that calls the programs was found. {why}")
    return found


def _tests_in(texts: Sequence[str], own: frozenset[str]) -> Iterator[tuple[str, list[Step] | str]]:
    """Each test's name, and its steps or why it has none."""
    for text in texts:
        try:
            module = _module(text)
            for steps in (steps for part in _doctests(text, module) for steps in read_sessions(part)):
                stand_in = StandIn([step.statement for step in steps], own)
                yield "the doctest", [Step(each, shown) for old, shown in steps for each in stand_in.applied([old])]
            if module:
                for name, body in collect(StandIn(module.body, own).applied(module.body)):
                    yield name, body if isinstance(body, str) else [Step(each, "") for each in body]
        except RecursionError:
            raise InputError("the tests are nested too deeply") from None


def _module(text: str) -> ast.Module | None:
    """None for a text file of doctests."""
    try:
        return parse_python(text)
    except SyntaxError as error:
        if ">>>" in text:
            return None
        raise InputError(f"the tests are not Python: line {error.lineno}: {error.msg}") from None


def _doctests(text: str, module: ast.Module | None) -> list[str]:
    if module is None:
        return [text]
    documented = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    return [ast.get_docstring(node) or "" for node in ast.walk(module) if isinstance(node, documented)]

"""What a witness is asked. Of the programs, only `for_scenarios` shows more than how they are called."""

from collections.abc import Sequence

from samewise.core.display import show_entry
from samewise.core.problem import Problem
from samewise.core.program import Interface
from samewise.solving.prompts import FENCE, describe

_TESTS = """{task}

Do not solve this task. Write about ten tests for it, which would expose a solution that is subtly wrong or misreads it.
Use only small, valid inputs: ordinary ones first, then edge cases that the task settles. Do not repeat its examples.
Work out each answer from the task's words alone, and leave out a test whose answer they leave open.
Reply with one code block that holds only the tests, {form}"""

_REFERENCE = """{task}

Write a reference solution, which will be run only on very small inputs. Speed does not matter at all: follow the task's
words literally, by brute force or direct simulation, in the plainest code that is evidently right.
{usage}
Reply with the whole Python code in one code block, without tests."""

_RULINGS = """{task}

Do not solve this task. For each case below, work out step by step which answer the task's words call for.
Leave a case out if its input is not valid, or if the task allows more than one answer to it.
End with one code block that holds these cases, each with its answer in place of the `...`.

{cases}"""

_SCENARIOS = """This Python code{where} has just been changed:

{code}

{aim}
Write up to ten short pytest functions that run {target}, with inputs that a real caller might give.
Each builds what it needs, makes the calls, and ends in `assert result is not None` on what a caller would look at.
{usage} Reply with one code block."""


def for_tests(problem: Problem, interface: Interface) -> str:
    if interface.kind == "class":
        members = ", ".join(
            f"`{each.template.format(*(p.name for p in each.parameters))}`" for each in interface.members
        )
        form = f"as pytest functions. Each makes a `{interface.name}`, `it`, and uses some of {members}."
    else:
        form = f"each in the form `assert {_call(interface)} == {_answer(interface)}`, after any set-up that it needs."
    return _TESTS.format(task=describe(problem), form=form)


def for_reference(problem: Problem, interface: Interface) -> str:
    if interface.kind == "script":
        usage = "It reads standard input and prints the answer."
    else:
        usage = f"It is called as `{_call(interface)}`."
    return _REFERENCE.format(task=describe(problem), usage=usage)


def for_rulings(problem: Problem, cases: Sequence[str]) -> str:
    """It is not shown the programs' answers, so it cannot be swayed by them, nor match one by a lucky choice."""
    written = []
    for number, code in enumerate(cases, 1):
        *set_up, last = code.split("\n")
        written += [f"def test_{number}():", *(f"    {line}" for line in set_up), f"    assert {last} == ..."]
    return _RULINGS.format(task=describe(problem), cases=_fenced("\n".join(written)))


def for_scenarios(code: str, unreached: Sequence[str], module: str | None = None) -> str:
    lines = _fenced("\n".join(unreached))
    return _SCENARIOS.format(
        where=f", of the module `{module}`," if module else "",
        code=_fenced(code),
        aim=f"No test has yet reached these lines:\n\n{lines}\n" if unreached else "No test has yet shown a change.",
        target="those lines" if unreached else "its rarer paths",
        usage=f"Import what you use from `{module}`." if module else "Its names are already defined.",
    )


def _call(interface: Interface) -> str:
    if interface.kind == "script":
        return 'run("the whole input")'
    given = interface.parameters[1:] if interface.kind == "class" else interface.parameters
    return f"{show_entry(interface)}({', '.join(each.stars + each.name for each in given if not each.call)})"


def _answer(interface: Interface) -> str:
    return '"the whole output"' if interface.kind == "script" else "ANSWER"


def _fenced(code: str) -> str:
    return f"{FENCE}{code.strip()}\n```"

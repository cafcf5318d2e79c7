"""Reading inputs and their expected answers from a statement, or from the user. Nothing is run here."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from samewise.core.limits import parse_python
from samewise.core.program import Args, Example, Interface
from samewise.core.text import plain_statement
from samewise.core.values import Source
from samewise.statements.examples.calls import as_python_sees_it, read_called
from samewise.statements.examples.labelled import read_labelled
from samewise.statements.examples.literals import affordable

__all__ = ["Shown", "parse_example", "parse_examples", "read_shown", "read_statement"]

_MOST_IN_CODE = 40


class Shown(NamedTuple):
    examples: tuple[Example, ...]
    """A misread example would condemn correct programs, so a doubtful one is left out."""
    calls: tuple[Args, ...]
    """The other inputs, which have no answer to rely on."""


def parse_examples(text: str, interface: Interface, own: frozenset[str] = frozenset()) -> list[Example]:
    """What the user gave as one example. `own` are the programs' names. Raises InputError if it cannot be read."""
    from samewise.statements.examples.typed import parse_typed_examples

    return parse_typed_examples(text, interface, own)


def parse_example(text: str, interface: Interface) -> Example:
    return parse_examples(text, interface)[-1]


def read_statement(
    text: str, interface: Interface, own: frozenset[str], *, is_stateful: bool
) -> tuple[tuple[Example, ...], tuple[Args, ...], tuple[str, ...]]:
    """Its examples, its other plain inputs, and the calls in its doctests that take more than literals.

    `is_stateful`: a call may rest on those before it, so none stands alone.
    """
    examples, calls = read_shown(text, interface)
    prompts = text.count(">>>")
    if interface.kind == "script" or not prompts or (prompts == len(examples) and not is_stateful):
        return examples, calls, ()
    from samewise.statements.examples.code import Session
    from samewise.statements.examples.sessions import read_sessions

    if interface.kind == "class":
        return (*examples, *_of_a_class(text, interface, own)), (), ()
    if is_stateful:
        calls += tuple(each.args for each in examples)
        examples = ()
    in_code: list[Example] = []
    inputs: list[str] = []
    for steps in islice(read_sessions(as_python_sees_it(plain_statement(text))), _MOST_IN_CODE):
        session = Session(steps[:_MOST_IN_CODE], interface.name, own, is_stateful=is_stateful)
        for place in range(len(steps[:_MOST_IN_CODE])):
            example = session.example(place)
            if example and (is_stateful or not _is_read_as_plain(example, interface, examples, calls)):
                in_code.append(example)
            inputs += [code for code in session.calls(place) if not _read(code, interface)]
    return (*examples, *in_code[:_MOST_IN_CODE]), calls, tuple(dict.fromkeys(inputs))[:_MOST_IN_CODE]


def _of_a_class(text: str, interface: Interface, own: frozenset[str]) -> list[Example]:
    from samewise.statements.examples.code import Session
    from samewise.statements.examples.histories import class_sessions

    found: list[Example] = []
    for steps in class_sessions(text, interface):
        found += filter(None, map(Session(steps, interface.name, own).example, range(len(steps))))
    return found[:_MOST_IN_CODE]


def _is_read_as_plain(
    example: Example, interface: Interface, examples: Sequence[Example], calls: Sequence[Args]
) -> bool:
    """Or was left out on purpose, as when one input is given two answers."""
    last = parse_python(example.code).body[-1]
    call = getattr(last, "value", None)
    is_printed = isinstance(call, ast.Call) and getattr(call.func, "id", "") == "print" and len(call.args) == 1
    call = call.args[0] if is_printed and isinstance(call, ast.Call) else call
    if not (isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] == interface.name):
        return False
    found = _read(example.code, interface)
    args = found[-1].args if found and isinstance(found[-1], Example) else found[-1] if found else None
    if args is None:
        return False
    return any(args == each.args for each in examples) or (args in calls and not isinstance(example.expected, Source))


def read_shown(text: str, interface: Interface) -> Shown:
    """The examples in a statement, or in a program's demo."""
    found = _read(text, interface)
    examples = _consistent(each for each in found if isinstance(each, Example))
    if len(examples) == len(found):
        return Shown(examples, ())
    answered = {_key(example.args) for example in examples}
    inputs = {_key(args): args for args in (each.args if isinstance(each, Example) else each for each in found)}
    return Shown(examples, tuple(args for key, args in inputs.items() if key not in answered))


def _read(text: str, interface: Interface) -> list[Example | Args]:
    text = plain_statement(text)
    # The readers for scripts and classes are imported late, so that a function does not pay for their patterns.
    if interface.kind == "script":
        from samewise.statements.examples.samples import read_samples

        return [*read_samples(text), *_in_tables(text, interface)]
    if interface.kind == "class":
        from samewise.statements.examples.steps import read_steps

        return list(affordable(read_steps(text, interface)))
    labelled = [*read_labelled(text, interface), *_in_tables(text, interface)]
    return [*labelled, *read_called(text, interface, has_other_examples=bool(labelled))]


def _in_tables(text: str, interface: Interface) -> list[Example | Args]:
    if "|" not in text or "-" not in text:
        return []
    from samewise.statements.examples.tables import read_tables

    return read_tables(text, interface)


def _consistent(examples: Iterable[Example]) -> tuple[Example, ...]:
    """Each input once, and not at all if it is given two answers."""
    by_input = defaultdict(list)
    for example in examples:
        by_input[example.code or _key(example.args)].append(example)
    return tuple(first for first, *rest in by_input.values() if all(other == first for other in rest))


def _key(args: Args) -> str:
    # Unlike equality, this keeps 1, 1.0 and True apart.
    return repr(args)

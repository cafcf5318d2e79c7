"""Reading inputs and their expected answers from a statement, or from the user. Only literals are ever evaluated."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from samewise.core.program import Args, Example, Interface
from samewise.core.text import plain_statement
from samewise.statements.examples.calls import read_called
from samewise.statements.examples.labelled import read_labelled
from samewise.statements.examples.literals import affordable

__all__ = ["Shown", "parse_example", "read_shown"]


class Shown(NamedTuple):
    examples: tuple[Example, ...]
    """A misread example would condemn correct programs, so a doubtful one is left out."""
    calls: tuple[Args, ...]
    """The other inputs, which have no answer to rely on."""


def parse_example(text: str, interface: Interface) -> Example:
    """The user's own example. Raises InputError if it cannot be read."""
    from samewise.statements.examples.typed import parse_typed_example

    return parse_typed_example(text, interface)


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

        return read_samples(text)
    if interface.kind == "class":
        from samewise.statements.examples.steps import read_steps

        return list(affordable(read_steps(text, interface)))
    labelled = read_labelled(text, interface)
    return [*labelled, *read_called(text, interface, has_other_examples=bool(labelled))]


def _consistent(examples: Iterable[Example]) -> tuple[Example, ...]:
    """Each input once, and not at all if it is given two answers."""
    by_input = defaultdict(list)
    for example in examples:
        by_input[_key(example.args)].append(example)
    return tuple(first for first, *rest in by_input.values() if all(other == first for other in rest))


def _key(args: Args) -> str:
    # Unlike equality, this keeps 1, 1.0 and True apart.
    return repr(args)

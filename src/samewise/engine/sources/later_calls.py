"""Scenarios in which a later call reveals what an earlier one left behind."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from random import Random

from samewise.core.calls import calls_for
from samewise.core.display import show_call, show_entry, show_value
from samewise.core.program import Args, Interface, Parameter
from samewise.core.trace import WANTS
from samewise.core.values import Record
from samewise.engine.case import Case, Variation
from samewise.engine.investigation import Investigation
from samewise.engine.sources.bases import answer_to, call_on, changes_to, has_calls, standing_alone, telling_inputs
from samewise.engine.table import Table
from samewise.inputs.membership import contains
from samewise.inputs.mutation import mutate
from samewise.programs.readers import state_readers

_INPUTS = 8
_MANY_CALLS = 4
_ITSELF = Record("it", {})


def later_calls(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    spec = investigation.spec
    if "state" not in spec.rules.aspects:
        return
    if spec.interface.kind == "class":  # A second object shows what the first left in its class or its module.
        twice = Variation(lambda args: "\n".join([call_on(investigation, args)] * 2), repeats_answer=True)
        yield [
            table.case(plain, twice)
            for plain in telling_inputs(table, 4 * _INPUTS)
            if answer_to(table, plain) != _ITSELF
        ]
    if not has_calls(investigation):
        return
    if any(parameter.call for parameter in spec.interface.parameters):
        inputs = telling_inputs(table, 2 * _INPUTS)
        yield [
            table.case(plain, Variation(partial(_closure, investigation, spec.realised(other), times)))
            for plain, neighbour in zip(inputs, inputs[1:] + inputs[:1], strict=True)
            for other, times in ((plain, 1), (neighbour, 1), (plain, _MANY_CALLS))
        ]
        lenders = [case.plain or () for case in table.cases]
        yield [
            table.case(plain, Variation(partial(_closure, investigation, spec.realised(other), 1)))
            for plain in inputs
            for other in _with_one_borrowed(plain, lenders, spec.interface.parameters)
            if contains(table.domain, other)
        ]
        if investigation.exact and any("Callable" in (each.annotation or "") for each in spec.interface.parameters):
            yield [table.case(plain, Variation(partial(_wrapping, investigation))) for plain in inputs[:1]]
    if any(each.facts.keeps_state for each in table.candidates):
        inputs = telling_inputs(table, _INPUTS)
        if not investigation.exact:
            inputs = [plain for plain in inputs if not _uses_its_world(table, plain)]
        yield [
            table.case(plain, variation)
            for plain, neighbour in zip(inputs, inputs[1:] + inputs[:1], strict=True)
            for variation in _variations(investigation, table, plain, spec.realised(neighbour))
        ]
        near = [(plain, other) for plain in inputs for other in _near(investigation, table, plain)]
        yield [other for _, other in near]
        answered = {case.packed for case in table.cases if set(case.labels) == {0}}
        yield [
            table.case(plain, _written(investigation, call_on(investigation, other.args), "CALL"))
            for plain, other in near
            if other.packed in answered and (other.chance == 1 or investigation.exact)
        ]


def _with_one_borrowed(plain: Args, inputs: list[Args], parameters: Sequence[Parameter]) -> Iterator[Args]:
    """The same call of a returned function, but for one argument, which is that of another input."""
    for place in (place for place, each in enumerate(parameters[: len(plain) + 1]) if each.call):
        values = (
            other[place]
            for other in inputs
            if len(other) > place and other[place : place + 1] != plain[place : place + 1]
        )
        for value in islice(filter(None, values), 1):
            yield *plain[:place], value, *plain[place + 1 :]


def _near(investigation: Investigation, table: Table, plain: Args) -> list[Case]:
    """Inputs that a careless cache would take for this one: all but one argument is the same, and that one nearly."""
    rng = Random(investigation.settings.seed)
    others = [mutate(table.domain, plain, rng, investigation.spec.pool) for _ in range(3)]
    for place, value in enumerate(plain):
        if isinstance(value, str | list):
            twin = value.swapcase() if isinstance(value, str) else value[::-1]
            others.append((*plain[:place], twin, *plain[place + 1 :]))
    return table.cases_of(each for each in others if each and each != plain and contains(table.domain, each))


def _variations(investigation: Investigation, table: Table, plain: Args, other: Args) -> Iterator[Variation]:
    written = partial(_written, investigation)
    between = call_on(investigation, other)
    changes = changes_to(answer_to(table, plain))
    yield written("CALL", "CALL")
    yield written(between, "CALL")
    if changes:
        yield written("first = CALL", between, "first")
    if not investigation.exact:
        return
    yield written(*["CALL"] * _MANY_CALLS)
    yield from (written("first = CALL", change, "CALL", repeats_answer=False) for change in changes)
    for name, count in state_readers([each.program.source for each in table.candidates], investigation.spec.interface):
        yield Variation(partial(_then_read, investigation, name, count))


def _written(investigation: Investigation, *lines: str, repeats_answer: bool = True) -> Variation:
    """`CALL` stands for the call on the input."""

    def write(args: Args) -> str:
        call = call_on(investigation, args)
        return standing_alone(investigation, *(line[:-4] + call if line.endswith("CALL") else line for line in lines))

    return Variation(write, repeats_answer)


def _uses_its_world(table: Table, plain: Args) -> bool:
    """Then a second call rightly finds things otherwise, as when the first has moved a file or drawn a number."""
    place = next(place for place, case in enumerate(table.cases) if case.plain is plain)
    return bool(table.cases[place].wants) or any(
        each.traces[place].aspect(name) for each in table.candidates for name in ("files", WANTS)
    )


def _then_read(investigation: Investigation, name: str, count: int | None, args: Args) -> str:
    """A variable of the module, or another function on the first `count` of the same arguments."""
    read = name if count is None else f"{name}({', '.join(map(show_value, args[:count]))})"
    return standing_alone(investigation, call_on(investigation, args), read)


def _closure(investigation: Investigation, other: Args, times: int, args: Args) -> str:
    """The function that is returned may count or remember, so it is kept, and called again."""
    interface = investigation.spec.interface
    (making, last), (_, earlier) = _making_and_call(interface, args), _making_and_call(interface, other)
    attempt = f"with contextlib.suppress(Exception): returned{earlier}"
    return standing_alone(investigation, f"returned = {making}", *[attempt] * times, f"returned{last}")


def _wrapping(investigation: Investigation, args: Args) -> str:
    """Whether a decorator keeps the name, docstring and signature of what it is given."""
    making, _ = _making_and_call(investigation.spec.interface, args)
    return standing_alone(investigation, f"hasattr({making}, '__wrapped__')")


def _making_and_call(interface: Interface, args: Args) -> tuple[str, str]:
    """The code that gives the returned function, and the brackets that call it."""
    *making, last = map(show_call, calls_for(interface.parameters, args))
    return show_entry(interface) + "".join(making), last

"""The shape of the steps that an object is put through, to and from the domains of its members."""

from collections.abc import Mapping

from samewise.core.domain import BOOLEAN, Choice, Collection, Domain, Either, Row, Variable
from samewise.core.program import STEPS
from samewise.core.values import Source


def steps_variable(members: Mapping[Source, Domain]) -> Variable:
    """A step starts with its member's template as a `Source`, which nothing mutates or shrinks, and then its guard."""
    rows = [
        Row(
            (Choice((key,)), BOOLEAN, *(each.shape for each in its.variables)),
            names=("", "", *(v.name for v in its.variables)),
        )
        for key, its in members.items()
    ]
    return Variable(STEPS, Collection(Either(tuple(rows))), "annotation")


def is_steps(variable: Variable) -> bool:
    match variable:
        case Variable(name, Collection(Either([Row([Choice([Source()]), *_]), *_]))):
            return name == STEPS
    return False


def member_domains(domain: Domain) -> tuple[Domain, dict[Source, Domain]]:
    """Of a class's domain: the constructor's, and each member's."""
    steps, *given = domain.variables
    assert isinstance(steps.shape, Collection) and isinstance(steps.shape.item, Either)
    members = {}
    for row in steps.shape.item.options:
        assert isinstance(row, Row) and isinstance(row.items[0], Choice)
        members[row.items[0].values[0]] = Domain(tuple(map(Variable, row.names[2:], row.items[2:])))
    return Domain(tuple(given)), members

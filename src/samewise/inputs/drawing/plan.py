"""Builds one legal case of a domain, a variable at a time."""

import ast
from dataclasses import dataclass
from typing import Any

from samewise.core.domain import (
    INDICES,
    Collection,
    Domain,
    Either,
    Integer,
    Mapping,
    Real,
    Row,
    Shape,
    Text,
)
from samewise.inputs.drawing.arranging import GRAPH_RULES
from samewise.inputs.drawing.building import Columns, Maker, variable_maker
from samewise.inputs.drawing.style import DeadEndError, Style
from samewise.inputs.expressions import Evaluator, Scope, evaluator, holds, names_in, parse
from samewise.inputs.shapes import counts, in_order, names_used, parts, per_domain


@dataclass(frozen=True, slots=True)
class DrawingPlan:
    steps: tuple[tuple[str, Maker, tuple[str, ...]], ...]
    """Each variable, its maker, and the relations that can be checked once it is made."""
    is_exact: bool
    """Whatever is built is legal, with no need to check."""

    def build(self, style: Style) -> Scope:
        """One case. Raises one of `UNDEFINED` at a dead end."""
        scope: Scope = {}
        case: Scope = {}
        for name, make, relations in self.steps:
            case[name] = scope[name] = make(style, scope, {}, 1)[0]
            for relation in relations:
                if not holds(relation, scope):
                    raise DeadEndError(relation)
        return case


@per_domain
def plan_for(domain: Domain) -> DrawingPlan:
    steps, made, waiting = [], set(), list(domain.relations)
    is_exact = True
    for variable in in_order(domain):
        made.add(variable.name)
        ready = tuple(relation for relation in waiting if names_in(relation) <= made)
        waiting = [relation for relation in waiting if relation not in ready]
        make = variable_maker(variable, counts(domain))
        pins = [pin for relation in ready if (pin := _pin(relation, variable.name))]
        steps.append((variable.name, _pinned(make, pins) if pins else make, ready))
        is_exact &= not pins and all(map(_is_exact, parts(variable.shape)))
    return DrawingPlan(tuple(steps), is_exact)


def _pin(relation: str, name: str) -> tuple[Evaluator, Evaluator] | None:
    """The position and value in a relation such as `xs[0] == 1`, which chance would seldom meet."""
    match parse(relation):
        case ast.Compare(ast.Subscript(ast.Name(found), index), [ast.Eq()], [value]) if found == name:
            return evaluator(ast.unparse(index)), evaluator(ast.unparse(value))
    return None


def _pinned(make: Maker, pins: list[tuple[Evaluator, Evaluator]]) -> Maker:
    def make_pinned(style: Style, scope: Scope, columns: Columns, count: int) -> list[Any]:
        made = make(style, scope, columns, count)
        for position, value in pins if isinstance(made[0], list) else ():
            made[0][position(scope)] = value(scope)
        return made

    return make_pinned


def _is_exact(shape: Shape) -> bool:
    if isinstance(shape, Real):
        return shape.places is None
    if isinstance(shape, Text):
        return not shape.format
    if isinstance(shape, Either):  # The bounds of an option that was not taken may have no value.
        return not names_used(shape)
    if isinstance(shape, Collection):
        is_moved = shape.order or shape.distinct or isinstance(shape.item, Row | Either)
        return (not shape.rules or _is_plain_graph(shape)) and not (
            is_moved and not names_used(shape.item).isdisjoint(INDICES)
        )
    return not isinstance(shape, Mapping)


def _is_plain_graph(shape: Collection) -> bool:
    """Whether all that is promised of some edges is the kind of graph that they form."""
    row = shape.item
    if not isinstance(row, Row) or shape.distinct or any(rule.kind not in GRAPH_RULES for rule in shape.rules):
        return False
    first, second, *others = row.items
    if not isinstance(first, Integer) or not isinstance(second, Integer) or first.where or second.where:
        return False
    is_rising = bool(row.names) and (second.low, first.high) == (f"{row.names[0]} + 1", f"{second.high} - 1")
    is_apart = all(names_used(other).isdisjoint(row.names) for other in others)
    return (first == second or is_rising) and is_apart and all(rule.columns == (0, 1) for rule in shape.rules)

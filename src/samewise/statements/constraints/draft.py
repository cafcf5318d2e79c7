"""A domain while it is being read: a tree of slots that each clause of the statement narrows."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from samewise.core.domain import (
    INDICES,
    Bound,
    Choice,
    Collection,
    Domain,
    Either,
    Integer,
    Layout,
    Real,
    Row,
    Rule,
    Shape,
    Text,
    Variable,
)
from samewise.inputs.expressions import names_in


class UnreadableError(ValueError):
    """A clause says something that has no place in a domain, or names something unknown."""


@dataclass(eq=False, slots=True)
class Slot:
    """A place in the input: a variable, the items of a list, a column of rows, or the length of any of these."""

    base: Shape
    """What was known before the statement was read. Its kind is the slot's kind."""
    variable: str
    path: str
    """The expression for its value, such as `edges[_i][0]`."""
    depth: int = 0
    parent: "Slot | None" = None
    name: str = ""
    """A cell's name within its row."""
    first_index: int = 0
    """What the statement calls a list's first position."""
    length: "Slot | None" = None
    item: "Slot | None" = None
    cells: list["Slot"] = field(default_factory=list)
    """A row's cells, or the forms that a query can take."""
    lows: list[Bound] = field(default_factory=list)
    highs: list[Bound] = field(default_factory=list)
    exact: Bound = None
    same_as: "tuple[Slot, int] | None" = None
    """A slot and an offset that `exact` spells, to which later bounds go."""
    conditions: list[str] = field(default_factory=list)
    values: tuple[Any, ...] = ()
    """If there are any, it is one of these."""
    exceptions: tuple[Any, ...] = ()
    """Values allowed outside its range."""
    traits: dict[str, Any] = field(default_factory=dict)
    """Fields of its shape, such as `alphabet` or `distinct`."""

    @property
    def is_number(self) -> bool:
        return isinstance(self.base, Integer | Real)

    @property
    def is_text(self) -> bool:
        return isinstance(self.base, Text)

    @property
    def is_row(self) -> bool:
        return isinstance(self.base, Row)

    @property
    def is_narrowed(self) -> bool:
        said = (self.lows, self.highs, self.traits, self.values, self.conditions, self.exceptions)
        return any(said) or self.exact is not None

    @property
    def is_length(self) -> bool:
        return self.parent is not None and self.parent.length is self

    @property
    def owner(self) -> "Slot | None":
        """The nearest list that it is in."""
        slot = self.parent
        while slot and (not slot.item or slot.length is self):
            slot = slot.parent
        return slot

    @property
    def leaf(self) -> "Slot":
        return self.item.leaf if self.item else self

    def walk(self) -> Iterator["Slot"]:
        yield self
        for child in (self.length, self.item, *self.cells):
            if child:
                yield from child.walk()

    def make_rectangular(self) -> bool:
        """False unless it is a list of things that have a length."""
        if is_grid := bool(self.item and (self.item.length or self.item.is_row)):
            self.traits["rectangular"] = True
        return is_grid

    def add_rule(self, rule: Rule) -> None:
        if not self.item:
            raise UnreadableError("only a list can keep a rule")
        if rule not in (rules := self.traits.get("rules", ())):
            self.traits["rules"] = (*rules, rule)

    def become(self, shape: Shape) -> None:
        """Takes a shape's kind, with a fresh slot for each of its parts."""
        self.base, self.length, self.item, self.cells = shape, None, None, []
        if isinstance(shape, Text | Collection):
            self.length = self._child(shape.length, f"len({self.path})", self.depth)
        if isinstance(shape, Collection):
            self.item = self._child(shape.item, f"{self.path}[{INDICES[min(self.depth, 2)]}]", self.depth + 1)
        if isinstance(shape, Row):
            self.cells = [self._child(item, f"{self.path}[{at}]", self.depth) for at, item in enumerate(shape.items)]
            for at, cell in enumerate(self.cells):
                cell.name = shape.names[at] if shape.names else f"{self.variable}_{at}"
        if isinstance(shape, Either) and all(isinstance(option, Row) for option in shape.options):
            self.cells = [self._child(option, self.path, self.depth) for option in shape.options]

    def _child(self, shape: Shape, path: str, depth: int) -> "Slot":
        child = Slot(shape, self.variable, path, depth, self)
        child.become(shape)
        return child

    def shape(self) -> Shape:
        base = self.base
        if self.values:
            return Choice(self.values)
        if isinstance(base, Integer | Real):
            return Either((self._range(base), Choice(self.exceptions))) if self.exceptions else self._range(base)
        parts: dict[str, Any] = {}
        if self.length:
            parts["length"] = self.length.shape()
        if self.item:
            parts["item"] = self.item.shape()
        if isinstance(base, Row):
            return Row(tuple([cell.shape() for cell in self.cells]), base.kind, tuple([c.name for c in self.cells]))
        if self.cells:
            return Either(tuple([form.shape() for form in self.cells]))
        return replace(base, **parts, **self.traits) if parts else base

    def _range(self, base: Integer | Real) -> Integer | Real:
        low, high = _tightest(max, self.lows, base.low), _tightest(min, self.highs, base.high)
        if self.exact is not None:
            low = high = self.exact
        if isinstance(base, Real):
            return Real(low, high, self.traits.get("places", base.places))
        return Integer(low, high, " and ".join(dict.fromkeys(self.conditions)) or base.where)


def _tightest(pick: Any, bounds: list[Bound], default: Bound) -> Bound:
    numbers = [bound for bound in bounds if not isinstance(bound, str)]
    kept: list[Bound] = [*dict.fromkeys(bound for bound in bounds if isinstance(bound, str))]
    kept += [pick(numbers)] if numbers else []
    if len(kept) > 1:
        return f"{pick.__name__}({', '.join(map(str, kept))})"
    return kept[0] if kept else default


@dataclass(slots=True)
class Draft:
    start: Domain
    variables: dict[str, Slot] = field(default_factory=dict)
    columns: dict[str, Slot] = field(default_factory=dict)
    """The statement's names for cells of rows."""
    aliases: dict[str, tuple[Slot, int]] = field(default_factory=dict)
    """Its names for lengths, each with an offset: `n` may be `len(edges) + 1`."""
    synonyms: dict[str, str] = field(default_factory=dict)
    """Other spellings of a parameter's name."""
    contexts: dict[str, dict[str, Slot]] = field(default_factory=dict)
    """Names that mean one thing in each form of query, or each numbered point. A clause is read in each context."""
    context: dict[str, Slot] = field(default_factory=dict)
    cases: Slot | None = None
    totals: list[tuple[str, int]] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    leaders: frozenset[str] = frozenset()
    """Numbers that bound the items of some list, and so are best made first."""
    needs: dict[str, set[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for variable in self.start.variables:
            slot = self.variables[variable.name] = Slot(variable.shape, variable.name, variable.name)
            slot.become(variable.shape)

    def slots(self) -> Iterator[Slot]:
        return (slot for variable in self.variables.values() for slot in variable.walk())

    def knows(self, name: str) -> bool:
        tables: tuple[Container[str], ...] = (
            self.variables,
            self.columns,
            self.aliases,
            self.synonyms,
            *self.contexts.values(),
        )
        return any(name in table for table in tables)

    def depend(self, slot: Slot, expression: Bound) -> bool:
        """Records that a slot is made after what an expression reads, unless that would be circular."""
        needed = (names_in(expression) & self.variables.keys()) - {slot.variable}
        reached, waiting = set(needed), list(needed)
        while waiting:
            fresh = self.needs.get(waiting.pop(), set()) - reached
            reached |= fresh
            waiting += fresh
        if slot.variable in reached or (needed and slot is self.cases):
            return False
        self.needs.setdefault(slot.variable, set()).update(needed)
        return True

    def keep_bounds(self) -> None:
        """Makes the bounds that the domain came with count as stated, where otherwise a new one would replace them."""
        for slot in self.slots():
            if isinstance(slot.base, Integer | Real):
                low, high = slot.base.low, slot.base.high
                slot.lows += [low] * (low is not None)
                slot.highs += [high] * (high is not None)
                slot.exact = low if low == high else None
                self.depend(slot, low)
                self.depend(slot, high)
            if isinstance(slot.base, Integer) and slot.base.where:
                slot.conditions.append(slot.base.where)
            if isinstance(slot.base, Collection) and slot.base.rules:
                slot.traits["rules"] = slot.base.rules

    def states_sizes(self, every: bool = False) -> bool:
        """Whether the largest sizes are known. One or two left open are kept small, and so do no harm."""
        numbers = [slot for slot in self.slots() if slot.is_number and not slot.values and slot.exact is None]
        sizes = [slot for slot in numbers if slot.is_length or not slot.depth]
        is_stated = [bool(slot.highs) for slot in sizes or numbers]
        if every:
            return bool(is_stated) and all(is_stated)
        return any(is_stated) and (bool(self.start.layout) or 2 * sum(is_stated) >= len(is_stated))

    def domain(self) -> Domain:
        variables = tuple(self._variable(variable) for variable in self.start.variables)
        layout = self.start.layout
        if layout and self.cases and isinstance(cases := self.cases.shape(), Integer):
            layout = Layout(layout.lines, cases, tuple(self.totals))
        relations = tuple(dict.fromkeys([*self.start.relations, *self.relations]))
        return replace(self.start, variables=variables, relations=relations, layout=layout)

    def _variable(self, before: Variable) -> Variable:
        slot = self.variables[before.name]
        if not any(part.is_narrowed for part in slot.walk()):
            return before
        return Variable(before.name, slot.shape(), "statement")

"""The inputs that a problem allows. One `Domain` drives generation, the solver's bounds and shrinking."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

Bound = int | float | str | None
"""Inclusive. A string is arithmetic over other variables, such as `len(nums) - 1`. None is no known bound.

Inside a collection it may also use the earlier names of its `Row`, and the positions in `INDICES`.
"""

INDICES = ("_i", "_j", "_k")
"""An item's position, from 0, in the outermost collection, the next one in, and so on."""

SELF = "_"
"""The value that `Integer.where` speaks of."""


@dataclass(frozen=True, slots=True)
class Integer:
    low: Bound = None
    high: Bound = None
    where: str | None = None
    """A further condition, such as `_ % 2 == 0`."""


@dataclass(frozen=True, slots=True)
class Real:
    low: Bound = None
    high: Bound = None
    places: int | None = None
    """The number of decimal places with which a script is given the value."""


@dataclass(frozen=True, slots=True)
class Choice:
    """One of a few values: booleans, None, a `Literal`."""

    values: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Format:
    """What a text is: a URL, a date, JSON. `inputs.formats` has the names, and says what each one's details are."""

    name: str
    details: tuple[str, ...] = ()
    strict: bool = True
    """If not, any text is legal, and this is only what most of it looks like."""


@dataclass(frozen=True, slots=True)
class Text:
    length: Integer = Integer(0)
    alphabet: str | None = None
    """None is free text."""
    template: tuple[str, ...] = ()
    """For text of a fixed width and form, the characters allowed at each position."""
    format: Format | None = None


RuleKind = Literal[
    "distinct",
    "ascending",
    "descending",
    "disjoint",
    "tree",
    "simple",
    "connected",
    "acyclic",
    "parents",
    "total",
    "marks",
    "symmetric",
    "hollow",
]


@dataclass(frozen=True, slots=True)
class Rule:
    """A promise about a collection as a whole.

    `distinct`, `ascending` and `descending` speak of some columns of its rows (`distinct` with none: of all the cells
    of a grid). `disjoint` rows are intervals in order, `amount` or more apart. The graph rules take two columns as the
    ends of edges. `parents` is a tree given as each node's parent, with -1 for node 0. `total` limits the sum of the
    items, or of their lengths, to `amount`. With `marks`, a grid of text holds each of `letters` exactly once.
    A square grid may be `symmetric`, or `hollow`: zero on its diagonal.
    """

    kind: RuleKind
    columns: tuple[int, ...] = ()
    amount: int = 0
    letters: str = ""


@dataclass(frozen=True, slots=True)
class Collection:
    """Any number of items of one shape."""

    item: Shape
    length: Integer = Integer(0)
    kind: Literal["list", "tuple", "set", "frozenset"] = "list"
    distinct: bool = False
    order: Literal["ascending", "descending"] | None = None
    rectangular: bool = False
    """All items have one length."""
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True, slots=True)
class Row:
    """A fixed number of items, each of its own shape."""

    items: tuple[Shape, ...]
    kind: Literal["list", "tuple"] = "tuple"
    names: tuple[str, ...] = ()
    """One for each item, if any, by which the bounds of later items refer to it."""


@dataclass(frozen=True, slots=True)
class Mapping:
    key: Shape
    value: Shape
    length: Integer = Integer(0)
    fields: tuple[tuple[str, Shape], ...] = ()
    """For a record, each key with the shape of its value. `key` and `value` then only sum these up."""
    optional: tuple[str, ...] = ()
    """The fields that may be missing."""


@dataclass(frozen=True, slots=True)
class Either:
    options: tuple[Shape, ...]


@dataclass(frozen=True, slots=True)
class Unknown:
    """Nothing is known: any value is inside."""


Shape = Integer | Real | Choice | Text | Collection | Row | Mapping | Either | Unknown

BOOLEAN = Choice((False, True))


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    shape: Shape
    source: Literal["statement", "annotation", "example", "guess"] = "guess"
    """The firmest thing that the shape rests on."""
    optional: bool = False
    """A call may leave it off, with all that follow it."""


@dataclass(frozen=True, slots=True)
class Line:
    """Variables that a script reads from one line, separated by spaces."""

    names: tuple[str, ...]
    repeated: bool = False
    """There is one variable, a collection, and each of its items has a line."""
    breaks: tuple[int, ...] = ()
    """Where an item is a row that takes several lines, the positions of the cells that start a new one."""


@dataclass(frozen=True, slots=True)
class Layout:
    """How a script's variables are written on stdin. With no lines, the layout could not be read."""

    lines: tuple[Line, ...] = ()
    cases: Integer | None = None
    """The range of a first line that counts test cases. The variables and lines then describe one case."""
    totals: tuple[tuple[str, int], ...] = ()
    """Expressions, each with the limit on its sum over the cases."""


@dataclass(frozen=True, slots=True)
class Domain:
    variables: tuple[Variable, ...] = ()
    """A function's parameters in order, or the quantities that a script reads."""
    relations: tuple[str, ...] = ()
    """Conditions between variables that no shape holds, as Python expressions."""
    unread: tuple[str, ...] = ()
    """Promises in the statement that were not understood, so a generated input may break them."""
    bounded: bool = False
    """The statement gives the largest legal sizes."""
    layout: Layout | None = None
    """None for a function."""

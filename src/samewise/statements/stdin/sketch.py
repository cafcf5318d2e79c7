"""A layout as it is first read: names and counts, before anything is known of the values."""

import re
from dataclasses import dataclass, field, replace

from samewise.core.domain import Choice, Collection, Domain, Either, Integer, Layout, Line, Row, Shape, Text, Variable
from samewise.core.limits import MAX_PARAMETERS
from samewise.inputs.expressions import names_in
from samewise.inputs.membership import contains


@dataclass(frozen=True, slots=True)
class Field:
    """One token, or with a `count` a run of them."""

    name: str
    count: str | None = None
    is_glued: bool = False
    """The run is of characters, with no spaces between."""
    first_index: int = 1
    literal: str | None = None
    """The token that starts a form of query."""


@dataclass(frozen=True, slots=True)
class Block:
    """One line, or with a `count` that many alike."""

    fields: tuple[Field, ...]
    count: str | None = None
    forms: tuple[tuple[Field, ...], ...] = ()
    """In place of `fields`, when the lines take one of several forms."""
    breaks: tuple[int, ...] = ()
    first_index: int = 1

    @property
    def name(self) -> str:
        """That of the variable that holds a repeated block."""
        return "query_lines" if self.forms else "_".join(field.name for field in self.fields)


@dataclass(slots=True)
class Sketch:
    blocks: list[Block]
    cases: str | None = None
    """The name of the number of test cases."""
    notes: list[tuple[str, bool, tuple[str, ...], int | None]] = field(default_factory=list)
    """Sentences of the format section, each with whether it is a promise, and the names and block that it is about."""
    is_guess: bool = False

    def domain(self) -> Domain:
        """Counts are integers, and any other token is text."""
        fields = [f for block in self.blocks for form in (block.fields, *block.forms) for f in form]
        if len(fields) > MAX_PARAMETERS or not all(
            form for block in self.blocks for form in block.forms or [block.fields]
        ):
            raise ValueError("there are too many fields, or a line has none")
        if not self._counts_come_first():
            raise ValueError("a count is needed before it is read")
        lengths = [*(f.count for f in fields), *(block.count for block in self.blocks)]
        counts = {name for length in lengths for name in names_in(length)}
        variables, lines = [], []
        for block in self.blocks:
            if block.count is None:
                variables += [Variable(f.name, _shape(f, counts), "example") for f in block.fields]
                lines.append(Line(tuple(f.name for f in block.fields)))
            else:
                name = block.name + "_" * sum(variable.name == block.name for variable in variables)
                variables.append(Variable(name, Collection(_item(block, counts), _exactly(block.count)), "example"))
                lines.append(Line((name,), True, block.breaks))
        taken = {variable.name for variable in variables}
        if len(taken) < len(variables):
            raise ValueError("a name is used twice")
        return Domain(tuple(variables), layout=Layout(tuple(lines), Integer(1) if self.cases else None))

    def _counts_come_first(self) -> bool:
        unread = {f.name for block in self.blocks if block.count is None for f in block.fields}
        for block in self.blocks:
            if names_in(block.count) & unread:
                return False
            for each in block.fields:
                if names_in(each.count) & unread:
                    return False
                unread.discard(each.name)
        return True

    def glued(self, is_glued: bool) -> "Sketch":
        """With every run of one kind. A figure does not always show whether there are spaces."""
        blocks = [replace(b, fields=tuple(replace(f, is_glued=is_glued) for f in b.fields)) for b in self.blocks]
        return replace(self, blocks=blocks)

    def fits(self, samples: list[str]) -> bool:
        try:
            domain = self.domain()
        except (SyntaxError, ValueError):
            return False
        return bool(self.blocks) and all(contains(domain, (sample,)) for sample in samples)


def count_from(written: str) -> str:
    """A count as a Python expression: `2N-1` is `2*N-1`, and `K[i]` is the `K` of the same row."""
    written = re.sub(r"\[([A-Z]|\d+)\]", r"_\1", re.sub(r"\[[ijk]\]", "", written.replace("^", "**")))
    return re.sub(r"(?<=[\d)]) ?(?=[A-Za-z(])|(?<=\b[A-Za-z]) ?(?=\()|(?<=\b[A-Z])(?=[A-Z]\b)", "*", written).strip()


def _exactly(count: str) -> Integer:
    bound = int(count) if count.isdecimal() else count
    return Integer(bound, bound)


def _shape(field: Field, counts: set[str]) -> Shape:
    if field.literal:
        return Choice((int(field.literal) if field.literal.isdecimal() else field.literal,))
    if field.count is None:
        return Integer() if field.name in counts else Text()
    return Text(_exactly(field.count)) if field.is_glued else Collection(Text(), _exactly(field.count))


def _item(block: Block, counts: set[str]) -> Shape:
    rows = [
        Row(tuple(_shape(field, counts) for field in form), "list", tuple(field.name for field in form))
        for form in block.forms or (block.fields,)
    ]
    if block.forms:
        return Either(tuple(rows))
    return rows[0] if len(block.fields) > 1 else rows[0].items[0]

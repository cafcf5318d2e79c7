"""Works out which slots a piece of arithmetic speaks of."""

import ast
from dataclasses import dataclass
from typing import Any

from samewise.core.domain import INDICES, SELF, Collection, Either, Integer, Row
from samewise.inputs.expressions import UNDEFINED, evaluator, parse
from samewise.statements.constraints.draft import Draft, Slot, UnreadableError

FUNCTIONS = frozenset(["len", "min", "max", "abs", "sum", "floor", "ceil", "gcd"])
POSITIONS = frozenset("ijk")
_OTHER_POSITIONS = frozenset("chlpqruvwxy")
_WIDEST_ROW = 8
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Pow: "**", ast.Mod: "%"}


@dataclass(frozen=True, slots=True)
class Use:
    """A mention of a slot. One with no slot is a position, such as the `i` of `P[i] < i`."""

    slot: Slot | None
    letters: str = ""
    shift: int = 0
    """1 for `A[i+1]`."""
    is_character: bool = False

    @property
    def varies(self) -> bool:
        """Whether it has many values in one input."""
        return self.slot is None or (self.slot.depth > 0 and not is_width(self.slot))


def is_width(slot: Slot) -> bool:
    """Whether it is the length that all of a grid's rows share."""
    owner = slot.owner
    if not slot.is_length or not owner or not isinstance(owner.base, Collection) or owner.depth:
        return False
    return bool(owner.traits.get("rectangular", owner.base.rectangular))


@dataclass(frozen=True, slots=True)
class Term:
    pieces: tuple[str | Use, ...]
    subject: Use | None = None
    """Set if the term is one slot plus `offset`, so that a comparison can bound that slot."""
    offset: int = 0
    constant: Any = None

    @property
    def uses(self) -> list[Use]:
        return [piece for piece in self.pieces if isinstance(piece, Use)]

    @property
    def varying(self) -> list[Use]:
        return [use for use in self.uses if use.varies]

    @property
    def slot(self) -> Slot | None:
        return self.subject.slot if self.subject else None

    def spelled(self, target: Slot | None = None) -> str:
        """As it is written in a bound or condition of `target`, or with none in a relation."""
        return "".join(piece if isinstance(piece, str) else _spelled(piece, target) for piece in self.pieces)

    def plus(self, amount: Any, target: Slot) -> Any:
        if self.constant is not None:
            return self.constant + amount
        text, amount = (_spelled(self.subject, target), amount + self.offset) if self.subject else ("", amount)
        text = text or self.spelled(target)
        return f"{text} {'+' if amount > 0 else '-'} {abs(amount)}" if amount else text


def _spelled(use: Use, target: Slot | None) -> str:
    slot = use.slot
    if slot is None:
        first = target.owner.first_index if target and target.owner else 0
        return f"(_i + {first})" if first else "_i"
    if slot is target:
        return SELF
    if target and slot.name and slot.parent in (target.parent, target.parent and target.parent.parent):
        return slot.name
    path = slot.path.replace("[_i]", "[0]") if is_width(slot) else slot.path
    path += f"[{INDICES[min(slot.depth, 2)]}]" if use.is_character else ""
    return path.replace("[_i]", f"[_i + {use.shift}]") if use.shift else path


def read_term(text: str, draft: Draft) -> Term:
    try:
        return _term(parse(text.replace("^", "**")), draft)
    except (SyntaxError, *UNDEFINED) as error:
        raise UnreadableError(text) from error


def term_for(slot: Slot, offset: int = 0, letters: str = "") -> Term:
    while tie := slot.same_as:
        slot, offset = tie[0], offset + tie[1]
    use = Use(slot, letters)
    return Term(("(", use, f" + {offset})") if offset else (use,), use, offset)


def _joined(*parts: str | Term) -> Term:
    pieces = tuple(piece for part in parts for piece in ((part,) if isinstance(part, str) else part.pieces))
    term = Term(pieces)
    if term.uses or any(isinstance(part, Term) and part.constant is None for part in parts):
        return term
    return _constant(evaluator(term.spelled())({}))


def _constant(value: Any) -> Term:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return Term((repr(value),), constant=value)


def _term(node: ast.expr, draft: Draft) -> Term:
    match node:
        case ast.Constant(int() | float() as value):
            return _constant(value)
        case ast.UnaryOp(ast.USub(), operand):
            return _joined("-", _operand(operand, draft))
        case ast.BinOp(left, op, right) if type(op) in _SIGNS:
            return _arithmetic(_operand(left, draft), _SIGNS[type(op)], _operand(right, draft))
        case ast.Tuple(items):
            return _joined("(", *[part for item in items for part in (_term(item, draft), ", ")], ")")
        case ast.Call(ast.Name("len"), [argument]):
            return _size(_term(argument, draft))
        case ast.Call(ast.Name(name), [first, *rest]) if name in FUNCTIONS:
            others = [part for argument in rest for part in (", ", _term(argument, draft))]
            return _joined(f"{name}(", _term(first, draft), *others, ")")
        case ast.Name() | ast.Subscript():
            return _reference(node, draft)
    raise UnreadableError


def _operand(node: ast.expr, draft: Draft) -> Term:
    term = _term(node, draft)
    if isinstance(node, ast.BinOp) and term.constant is None and not term.subject:
        return Term(("(", *term.pieces, ")"))
    return term


def _arithmetic(left: Term, sign: str, right: Term) -> Term:
    if left.subject and type(right.constant) is int and sign in "+-":
        offset = left.offset + (right.constant if sign == "+" else -right.constant)
        return Term(("(", left.subject, f" {'-' if offset < 0 else '+'} {abs(offset)})"), left.subject, offset)
    return _joined(left, f" {sign} ", right)


def _size(term: Term) -> Term:
    """`|x|` is the length of a sequence, or the magnitude of a number."""
    slot = term.slot
    if slot and term.subject and slot.length:
        return term_for(slot.length, letters=term.subject.letters)
    if slot and slot.cells:
        return _constant(len(slot.cells))
    return _joined("abs(", term, ")")


def _reference(node: ast.expr, draft: Draft) -> Term:
    indices: list[ast.expr] = []
    while isinstance(node, ast.Subscript):
        indices.insert(0, node.slice)
        node = node.value
    if not isinstance(node, ast.Name):
        raise UnreadableError
    name = draft.synonyms.get(node.id, node.id)
    if indices and (whole := "_".join([name, *map(ast.unparse, indices)])) in draft.variables:
        return term_for(draft.variables[whole])
    if len(indices) == 2 and (numbered := f"{name}_{ast.unparse(indices[1])}") in draft.columns:
        return _indexed(draft.columns[numbered], [], "i", 0, draft)
    if name in draft.context:
        slot = draft.context[name]
        return _indexed(slot, indices[1:] if slot.length else [], "i" * slot.depth, 0, draft)
    if name in draft.columns and (indices or name not in draft.variables):
        letter, shift = _position(indices[0]) if indices else ("i", 0)
        if not letter:
            raise UnreadableError
        return _indexed(draft.columns[name], indices[1:], letter, shift, draft)
    if name in draft.variables:
        return _indexed(draft.variables[name], indices, "", 0, draft)
    if name in draft.aliases and not indices:
        return term_for(*draft.aliases[name])
    if name == "i" and not indices:
        return Term((Use(None, "i"),))
    raise UnreadableError


def _position(index: ast.expr) -> tuple[str, int]:
    """The letter and shift of an index such as `i + 1`. There is no letter if it names one item."""
    match index:
        case ast.Name(letter) if letter in POSITIONS or letter in _OTHER_POSITIONS:
            return letter, 0
        case ast.BinOp(ast.Name(letter), ast.Add() | ast.Sub() as op, ast.Constant(1)) if letter in POSITIONS:
            return letter, 1 if isinstance(op, ast.Add) else -1
    return "", 0


def _indexed(slot: Slot, indices: list[ast.expr], letters: str, shift: int, draft: Draft) -> Term:
    for at, index in enumerate(indices):
        letter, step = _position(index)
        if letter and slot.is_text and at == len(indices) - 1:
            use = Use(slot, letters + letter, shift, is_character=True)
            return Term((use,), use)
        if letter and slot.item:
            slot, letters, shift = slot.item, letters + letter, shift or step
        elif letter and (slot.is_row or (slot.is_number and draft.cases)):
            pass  # Any cell of a row, or a number in any one of the test cases.
        elif isinstance(index, ast.Constant) and type(index.value) is int and slot.depth and as_row(slot):
            slot = slot.cells[index.value]
        elif slot.length and not slot.depth and not letter:
            return _one_item(slot, indices[at:], draft)
        else:
            raise UnreadableError
    use = Use(slot, letters, shift)
    return Term((use,), use)


def _one_item(slot: Slot, indices: list[ast.expr], draft: Draft) -> Term:
    positions = [_arithmetic(_term(index, draft), "-", _constant(slot.first_index)) for index in indices]
    return _joined(Term((Use(slot),)), *[part for position in positions for part in ("[", position, "]")])


def as_row(slot: Slot, width: int | None = None) -> bool:
    """Turns a short list of a fixed length into a row, whose cells can then differ."""
    if slot.item and slot.length and isinstance(slot.base, Collection) and slot.base.kind in ("list", "tuple"):
        fixed = slot.length.exact if width is None else width
        if isinstance(fixed, int) and 0 < fixed <= _WIDEST_ROW:
            item = slot.item.shape()
            if isinstance(item, Integer):
                item = Integer() if not (slot.item.lows or slot.item.highs) else item
            slot.traits.clear()
            slot.become(Row((item,) * fixed, "list" if slot.base.kind == "list" else "tuple"))
            if slot.parent:
                slot.parent.traits["rectangular"] = False
    return slot.is_row and not isinstance(slot.base, Either)

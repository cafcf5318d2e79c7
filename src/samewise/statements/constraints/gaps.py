"""Where a statement with constraints says nothing of a slot, keeps it close to what the examples show."""

import re
import string
from collections.abc import Iterator
from typing import Any

from samewise.core.domain import Choice, Integer, Rule
from samewise.inputs.expressions import Scope
from samewise.statements.constraints.draft import Draft, Slot

_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_FEW_LETTERS = 5
_LONGEST_TEMPLATE = 40
_LEAST_REACH = 10

Seen = dict[Slot, list[tuple[Any, Scope]]]


def observe(draft: Draft, cases: list[Scope]) -> Seen:
    """The values that each slot has in the examples, each with its case."""
    seen: Seen = {}
    for case in cases:
        for name, value in case.items():
            for slot, part in _visit(draft.variables[name], value):
                seen.setdefault(slot, []).append((part, case))
    return seen


def _visit(slot: Slot, value: Any) -> Iterator[tuple[Slot, Any]]:
    yield slot, value
    if not isinstance(value, str | list | tuple | set):
        return
    if slot.length:
        yield slot.length, len(value)
    if slot.item:
        for item in value:
            yield from _visit(slot.item, item)
    elif slot.is_row:
        for cell, item in zip(slot.cells, value, strict=False):
            yield from _visit(cell, item)
    elif slot.cells and isinstance(value, list):
        for form in slot.cells:
            head = form.cells[0].base
            if len(form.cells) == len(value) and (not isinstance(head, Choice) or value[0] in head.values):
                yield from _visit(form, value)


def fill_gaps(draft: Draft, cases: list[Scope], has_unread: bool) -> list[str]:
    """Narrows what is left open, and names each thing whose range had to be guessed."""
    seen, guessed = observe(draft, cases), []
    for slot in draft.slots():
        values = [value for value, _ in seen.get(slot, ())]
        label = slot.name or slot.path.replace("_i", "i").replace("_j", "j")
        if slot.values or slot.exact is not None or any(rule.kind == "parents" for rule in _rules_over(slot)):
            continue
        if slot.is_length:
            _fill_length(slot, values, is_script=bool(draft.start.layout))
        elif slot.is_text and all(isinstance(value, str) for value in values):
            guessed += [f"the characters of {label}"] * _fill_text(slot, values, has_unread)
        elif slot.is_number and all(isinstance(value, int | float) for value in values):
            guessed += [f"the range of {label}"] * _fill_number(slot, seen.get(slot, []), draft)
    return guessed


def fill_records(draft: Draft, cases: list[Scope]) -> None:
    """Gives text of a stated width the form that it has in the examples, for a statement that was not read in full."""
    for slot, seen in observe(draft, cases).items():
        if slot.is_text and slot.length and isinstance(slot.length.exact, int):
            _fill_text(slot, [value for value, _ in seen], has_unread=True)


def find_marks(draft: Draft, cases: list[Scope], unread: list[str]) -> list[str]:
    """Takes "exactly one" to mean the letters, such as a maze's start, that each example's grid holds once.

    Returns the promises that are still unread.
    """
    about_marks = [promise for promise in unread if re.search("(?i)exactly on(?:e|ce)", promise)]
    for name, slot in draft.variables.items():
        if about_marks and cases and slot.item and slot.item.is_text:
            grids = ["".join(case.get(name, ())) for case in cases]
            letters = slot.item.traits.get("alphabet", "")
            if marks := "".join(c for c in letters if c not in ".#" and all(grid.count(c) == 1 for grid in grids)):
                slot.add_rule(Rule("marks", letters=marks))
                return [promise for promise in unread if promise not in about_marks]
    return unread


def _rules_over(slot: Slot) -> tuple[Rule, ...]:
    return slot.owner.traits.get("rules", ()) if slot.owner else ()


def _fill_length(slot: Slot, lengths: list[int], *, is_script: bool) -> None:
    # Empty text would leave no token on stdin, so what follows would be read in its place.
    may_vanish = is_script and slot.parent and slot.parent.is_text and 0 in slot.lows
    if may_vanish or (not slot.lows and (not lengths or min(lengths) > 0)):
        slot.lows.append(1)
    if not slot.highs and len(lengths) > 2 and len(set(lengths)) == 1 and slot.parent and slot.parent.depth:
        slot.exact = lengths[0]


def _widened(characters: str, least: int) -> str:
    """The characters, with the whole of any class of which they hold at least `least`."""
    classes = [members for members in _CLASSES if len(set(members) & set(characters)) >= least]
    return "".join(dict.fromkeys("".join(classes) + "".join(sorted(characters))))


def _fill_text(slot: Slot, texts: list[str], has_unread: bool) -> bool:
    is_open = "alphabet" not in slot.traits
    width = slot.length.exact if slot.length else None
    if is_open and texts and isinstance(width, int) and 1 < width <= _LONGEST_TEMPLATE and has_unread:
        columns = ["".join(column) for column in zip(*texts, strict=False)]
        slot.traits["template"] = tuple(_widened(c, 1 if c.isdigit() else _FEW_LETTERS) for c in columns)
    elif is_open:
        slot.traits["alphabet"] = _widened("".join(texts), _FEW_LETTERS) or string.ascii_lowercase
    return is_open


def _fill_number(slot: Slot, seen: list[tuple[Any, Scope]], draft: Draft) -> bool:
    base = slot.base
    has_low = bool(slot.lows) or (isinstance(base, Integer) and slot.name != "" and base.high is not None)
    has_high = bool(slot.highs) or (isinstance(base, Integer) and base.high is not None)
    values = [value for value, _ in seen]
    if not has_low:
        least = min(values, default=1)
        slot.lows.append(min(least, 1))
    if not has_high:
        _keep_order(slot, seen)
        ceiling = _count_above(slot, seen, draft)
        slot.highs.append(ceiling or max([*values, *[b for b in slot.lows if isinstance(b, int)], _LEAST_REACH]))
    return not has_high


def _keep_order(slot: Slot, seen: list[tuple[Any, Scope]]) -> None:
    """Two columns that are in order in every example may be the ends of a range."""
    row = slot.parent
    if row and row.is_row and row.parent and row.parent.item is row and (at := row.cells.index(slot)) and len(seen) > 2:
        rows = [cells for case in {id(case): case for _, case in seen}.values() for cells in case[slot.variable]]
        if row.depth == 1 and row.cells[at - 1].is_number and all(cells[at - 1] <= cells[at] for cells in rows):
            slot.lows.append(row.cells[at - 1].name)


def _count_above(slot: Slot, seen: list[tuple[Any, Scope]], draft: Draft) -> str | None:
    """The first variable, if the slot is never above it: such a slot is usually a vertex or a position."""
    name, first = next(iter(draft.variables.items()))
    is_below = bool(seen) and all(type(case[name]) is int and 0 <= value <= case[name] for value, case in seen)
    return name if is_below and first is not slot and draft.depend(slot, name) else None

"""Promises about a list as a whole: that it is distinct or in order, or that its sum is limited."""

from samewise.core.domain import Rule
from samewise.statements.constraints.draft import Slot
from samewise.statements.constraints.terms import Term


def between_items(left: Term, sign: str, right: Term) -> bool:
    """Comparisons of one item of a list with another, which make it sorted or distinct."""
    firsts, seconds = left.varying, right.varying
    if not firsts or len(firsts) != len(seconds) or not (slot := firsts[0].slot) or not (owner := slot.owner):
        return False
    ours, theirs = [use.slot for use in firsts if use.slot], [use.slot for use in seconds if use.slot]
    if sign == "!=" and firsts[0].letters != seconds[0].letters and set(ours) == set(theirs):
        if ours != theirs:
            owner.add_rule(Rule("simple", _columns_of(ours)))
        return ours != theirs or make_distinct(ours)
    step = seconds[0].shift - firsts[0].shift
    if sign not in ("<", "<=") or abs(step) != 1 or not left.subject or not right.slot or left.offset or right.offset:
        return False
    if right.slot is slot:
        return make_ordered(slot, "ascending" if step > 0 else "descending", is_strict=sign == "<")
    if step > 0 and slot.name and right.slot.parent is slot.parent:
        owner.add_rule(Rule("disjoint", _columns_of([right.slot, slot]), int(sign == "<")))
        return True
    return False


def _columns_of(cells: list[Slot]) -> tuple[int, ...]:
    return tuple(cell.parent.cells.index(cell) for cell in cells if cell.parent)


def make_distinct(slots: list[Slot]) -> bool:
    """The items of a list differ, or its rows do in these cells."""
    slot = slots[0].item if slots[0].item and not slots[0].depth else slots[0]
    owner = slot.owner
    if not owner or not owner.item:
        return False
    if slot is owner.item:
        owner.traits["distinct"] = True
    elif all(cell in owner.item.cells for cell in slots):
        owner.add_rule(Rule("distinct", _columns_of(slots)))
    else:
        return False
    return True


def make_ordered(slot: Slot, order: str, is_strict: bool) -> bool:
    slot = slot.item if slot.item and not slot.depth else slot
    owner = slot.owner
    if not owner or not owner.item or (slot is not owner.item and slot not in owner.item.cells):
        return False
    if slot is owner.item:
        owner.traits["order"] = order
    else:
        owner.add_rule(Rule("ascending" if order == "ascending" else "descending", _columns_of([slot])))
    return not is_strict or make_distinct([slot])


def limit_total(slot: Slot, limit: int) -> bool:
    """Limits the sum of a list's numbers, or of its items' lengths."""
    slot = slot.parent if slot.is_length and slot.parent else slot
    owner = slot if slot.item and not slot.depth else slot.owner
    if not owner or not owner.item or (slot not in (owner, owner.item) and slot.parent is not owner.item):
        return False
    owner.add_rule(Rule("total", (owner.item.cells.index(slot),) if slot in owner.item.cells else (), limit))
    return True

"""Turns chains of comparisons, such as `1 <= l[i] <= r[i] <= n`, into bounds, rules and relations."""

import math
from itertools import pairwise

from samewise.core.domain import Integer
from samewise.inputs.expressions import names_in
from samewise.statements.constraints.draft import Draft, Slot, UnreadableError
from samewise.statements.constraints.lists import between_items, limit_total
from samewise.statements.constraints.terms import Term, Use, as_row, is_width, term_for

_MOST_TERMS = 24
_MIRRORED = {">": "<", ">=": "<=", "==": "=="}


def apply_chain(groups: list[list[Term]], signs: list[str], draft: Draft) -> None:
    """Each group holds the terms between two signs: two in `1 <= a, b <= 9`."""
    if all(sign in _MIRRORED for sign in signs) and set(signs) != {"=="}:
        groups, signs = groups[::-1], [_MIRRORED[sign] for sign in reversed(signs)]
    if ">" in signs or ">=" in signs or sum(map(len, groups)) > _MOST_TERMS:
        raise UnreadableError
    bounded: set[tuple[int, str]] = set()
    for (lefts, rights), sign in zip(pairwise(groups), signs, strict=True):
        for left in lefts:
            for right in rights:
                _compare(left, sign, right, draft, bounded)
    if "!=" in signs:
        return
    # A term that bounds its neighbour still needs a bound itself, from further along the chain.
    for distance in range(2, len(groups)):
        for start in range(len(groups) - distance):
            gap = signs[start : start + distance].count("<")
            for left in map(_current, groups[start]):
                for right in map(_current, groups[start + distance]):
                    for term, side, other in ((left, "high", right), (right, "low", left)):
                        if (id(term.slot), side) not in bounded and _may_reach(term, other):
                            _bound(term, side, other, gap, draft, bounded)


def _current(term: Term) -> Term:
    return term_for(term.slot, term.offset) if term.slot and term.slot.same_as else term


def _may_reach(term: Term, other: Term) -> bool:
    return other.constant is not None or (term.subject is not None and term.subject.varies and not other.varying)


def _compare(left: Term, sign: str, right: Term, draft: Draft, bounded: set[tuple[int, str]]) -> None:
    left, right = _current(left), _current(right)
    if not right.uses and not left.uses:
        return
    if left.constant in (0, 1) and sign == "<=" and right.pieces[0] == "sum(":
        return
    if between_items(left, sign, right) or (sign == "==" and _equate(left, right, draft)):
        return
    if sign in ("<", "<="):
        gap = int(sign == "<")
        left, right = _without_factor(left, right) if not gap else (left, right)
        options = [(left, "high", right), (right, "low", left)]
        if left.slot and right.slot and (_rank(right.slot, draft), left.offset != 0) > (_rank(left.slot, draft), False):
            options.reverse()
        if any(_bound(term, side, other, gap, draft, bounded) for term, side, other in options):
            return
        if _bound_whole(left, gap, right, draft):
            return
        imply_ceilings(left, right.constant)
    require(Term((*left.pieces, f" {sign} ", *right.pieces)), draft)


def _without_factor(left: Term, right: Term) -> tuple[Term, Term]:
    """`2 * k <= n` is `k <= n // 2`."""
    match left.pieces:
        case (str(factor), " * ", Use(slot) as use) if factor.isdecimal() and slot and right.constant is None:
            return Term((use,), use), Term(("(", *right.pieces, f") // {factor}"))
    return left, right


def imply_ceilings(term: Term, limit: object) -> None:
    """No part of a sum or product of sizes is larger than the whole."""
    if isinstance(limit, int) and all(
        isinstance(piece, Use) or piece in (" + ", " * ", "(", ")") for piece in term.pieces
    ):
        for use in term.uses:
            if use.slot and use.slot.is_number:
                use.slot.highs.append(limit)


def _rank(slot: Slot, draft: Draft) -> tuple[int, int]:
    """Of two slots that are compared, the one of higher rank is made to suit the other."""
    if slot.depth and not is_width(slot):
        position = slot.parent.cells.index(slot) if slot.name and slot.parent else 0
        return 2 + slot.depth, 100 * list(draft.variables).index(slot.variable) + position
    if slot.is_length:
        return 0, slot.depth
    is_count = any(slot.variable in names_in(other.exact) for other in draft.slots() if other.is_length)
    is_first = slot.variable == next(iter(draft.variables))
    if is_count or slot.variable in draft.leaders or (is_first and slot.variable in ("n", "N")):
        return -1, int(not is_first)
    return 1, 0


def _can_read(slot: Slot, own: Use, term: Term) -> bool:
    """Whether everything in a term is made before the slot is."""
    for use in term.uses:
        other = use.slot
        if use.shift or use.is_character or other is slot:
            return False
        if use.varies and not (own.varies and own.letters.startswith(use.letters)):
            return False
        if other and other.variable == slot.variable:
            row = other.parent.cells if other.name and other.parent else []
            cell = slot if slot in row else slot.parent
            is_earlier_cell = cell in row and row.index(other) < row.index(cell)
            is_outer_size = other.is_length and (other.depth == 0 or is_width(other)) and other.depth <= slot.depth
            if not (is_earlier_cell or is_outer_size):
                return False
    return True


def _bound(term: Term, side: str, other: Term, gap: float, draft: Draft, bounded: set[tuple[int, str]]) -> bool:
    if not term.subject or not term.slot or term.subject.shift:
        return False
    own, slot = term.subject, term.slot
    if slot.item:
        slot = slot.leaf
        own = Use(slot, "i")
    if slot.is_row and not other.varying:
        return all(_bound(term_for(cell), side, other, gap, draft, bounded) for cell in slot.cells)
    if slot.is_text and slot.length and other.constant is not None and (own.is_character or not slot.depth):
        return _bound_digits(slot, own.is_character, side, other.constant + (gap if side == "low" else -gap))
    if "sum(" in other.pieces and other.varying:
        return False
    if not slot.is_number or not _can_read(slot, own, other) or (slot.exact is not None and other.constant is None):
        return False
    is_whole = isinstance(slot.base, Integer)
    gap = gap if is_whole else gap * 0.001
    bound = other.plus((gap if side == "low" else -gap) - term.offset, slot)
    if isinstance(bound, tuple) or not draft.depend(slot, bound):
        return False
    if is_whole and isinstance(bound, float):
        bound = math.ceil(bound) if side == "low" else math.floor(bound)
    (slot.lows if side == "low" else slot.highs).append(bound)
    bounded.add((id(term.slot), side))
    return True


def _bound_digits(slot: Slot, is_character: bool, side: str, limit: int) -> bool:
    """A range on text is one on the digits that spell it."""
    digits = slot.traits.get("alphabet", "0123456789")
    if is_character:
        digits = "".join(d for d in digits if d.isdigit() and (int(d) >= limit if side == "low" else int(d) <= limit))
    elif slot.length and side == "high":
        slot.length.highs.append(len(str(limit)))
    slot.traits["alphabet"] = digits
    return is_character


def _bound_whole(left: Term, gap: int, right: Term, draft: Draft) -> bool:
    """`abs(x) <= 9` and `sum(xs) <= 9`."""
    match left.pieces:
        case ("abs(", Use(slot) as use, ")") if slot:
            inner, negated = Term((use,), use), Term(("-(", *right.pieces, ")"))
            negated = Term((), constant=-right.constant) if right.constant is not None else negated
            return _bound(inner, "high", right, gap, draft, set()) and _bound(inner, "low", negated, gap, draft, set())
        case ("sum(", Use(slot), ")") if slot and type(right.constant) is int:
            imply_ceilings(term_for(slot), right.constant)
            return limit_total(slot, right.constant - gap)
    return False


def _equate(left: Term, right: Term, draft: Draft) -> bool:
    if left.slot and left.slot is right.slot:
        return left.offset == right.offset
    if left.slot and right.constant is not None and left.slot.exact == right.constant - left.offset:
        return True
    options = [(left, right), (right, left)]
    if right.slot and right.slot.is_length and not (left.slot and left.slot.depth > right.slot.depth):
        options.reverse()
    for term, other in options:
        slot = term.slot
        if not slot or not term.subject or not slot.is_number or slot.exact is not None:
            continue
        if _can_read(slot, term.subject, other) and draft.depend(slot, exact := other.plus(-term.offset, slot)):
            slot.exact = exact
            if other.slot and not other.varying:
                _tie(slot, other.slot, other.offset - term.offset)
            if slot.is_length and slot.parent and slot.depth == 1 and not other.varying:
                _make_even(slot.parent)
            return True
    return False


def _tie(slot: Slot, leader: Slot, offset: int) -> None:
    slot.same_as = (leader, offset)
    leader.lows += [bound - offset for bound in slot.lows if isinstance(bound, int)]
    leader.highs += [bound - offset for bound in slot.highs if isinstance(bound, int)]


def _make_even(item: Slot) -> None:
    if item.parent and item.parent.item is item:
        item.parent.make_rectangular()


def require(condition: Term, draft: Draft) -> None:
    """Keeps a condition with the last number that it reads, where it can be met by construction, or as a relation."""
    varying = condition.varying
    if varying and "sum(" in condition.pieces:
        raise UnreadableError
    for own in reversed(varying or condition.uses[: len(condition.uses) == 1]):
        others = Term(tuple(use for use in condition.uses if use.slot is not own.slot or use != own))
        slot = own.slot
        if not slot or own.shift or not isinstance(slot.base, Integer) or slot.exact is not None:
            continue
        if _can_read(slot, own, others) and draft.depend(slot, text := condition.spelled(slot)):
            slot.conditions.append(text)
            return
    text = condition.spelled()
    if varying:
        slots = [use.slot for use in varying if use.slot]
        is_simple = all(use.letters == varying[0].letters and not use.is_character for use in varying)
        if not slots or not is_simple or any(slot.depth > 1 or _is_in_form(slot) for slot in slots):
            raise UnreadableError
        shifts = [use.shift for use in varying]
        text = f"all({text} for _i in range({-min(0, *shifts)}, len({slots[0].variable}) - {max(0, *shifts)}))"
    if any(use.is_character or (use.slot and use.slot is draft.cases) for use in condition.uses):
        raise UnreadableError
    draft.relations.append(text)


def _is_in_form(slot: Slot) -> bool:
    owner = slot.owner
    return bool(owner and owner.item and owner.item.cells and not as_row(owner.item))

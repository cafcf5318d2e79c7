"""Reads what a statement says of its graph."""

import re

from samewise.core.domain import SELF, Integer, Rule, RuleKind
from samewise.statements.constraints.draft import Draft, Slot
from samewise.statements.constraints.terms import as_row

_EDGES = r"(?:edges?|roads?)"
_LOOPS = r"(?:self[- ]?)?(?:loops?|edges)"
_REPEATS = rf"(?:multi-?|multiple |repeated |duplicate |parallel ){_EDGES}"
GRAPH_PHRASES: tuple[tuple[str, RuleKind], ...] = (
    (r"\btrees?\b", "tree"),
    (r"\bsimple\b(?! (?:path|cycle))", "simple"),
    (rf"(?:no|not (?:contain|have)(?: any)?|without|neither) (?:{_LOOPS},? (?:and|or|nor)(?: no)? )?{_REPEATS}"
     rf"(?:,? (?:and|or|nor)(?: no)? {_LOOPS})?|at most one {_EDGES} (?:between|connect).*", "simple"),
    (r"(?:graph|is|are|and|simple|undirected|weighted|an?|#) +connected\b(?! (?:by|to|with|comp|if))", "connected"),
    (r"(?:possible to|can) (?:travel|reach|get|move|be reached)[^.]{0,40}(?:any|each other|every)[^.]*"
     r"|is (?:a path|reachable) from[^.]*|can (?:reach|be reached)[^.]{0,20} from [^.]*", "connected"),
    (r"\bDAG\b|\bacyclic\b", "acyclic"),
)  # fmt: skip
_ENDS = ("uv", "ab", "xy", "st", "vu", "ft", "ij")


def edge_lists(draft: Draft) -> list[Slot]:
    """The lists whose rows start with two vertices."""
    lists = [slot for slot in draft.variables.values() if slot.item]
    named = [slot for slot in lists if re.search("edge|road|connection", slot.variable) and slot.item]
    found = [slot for slot in named or lists if slot.item and as_row(slot.item) and _has_two_ends(slot.item, named)]
    return found if named else found[:1]


def _has_two_ends(row: Slot, is_named: object) -> bool:
    ends = row.cells[:2]
    if len(ends) < 2 or not all(isinstance(end.base, Integer) for end in ends):
        return False
    initials = "".join(end.name[0] for end in ends).lower()
    return bool(is_named) or (initials in _ENDS and not any(isinstance(high, int) for high in ends[1].highs))


def promise_graph(kind: RuleKind, draft: Draft, named: list[Slot]) -> bool:
    """`named` are the variables that the clause mentions."""
    if kind == "tree" and (parents := _parent_lists(draft)):
        return all(map(_make_parents, parents))
    lists = edge_lists(draft)
    lists = [slot for slot in lists if slot in named] or lists
    for slot in lists:
        rules = slot.traits.get("rules", ())
        if kind == "tree":  # A tree is connected even if the range of its vertices is not known.
            slot.traits["rules"] = tuple(rule for rule in rules if rule.kind != "connected")
        if kind == "tree" or not any(rule.kind == "tree" for rule in rules):
            slot.add_rule(Rule(kind, (0, 1)))
        if kind in ("tree", "simple") and slot.item:
            # The rule says this already, and is far quicker to meet.
            first, second = slot.item.cells[:2]
            second.conditions[:] = [text for text in second.conditions if text != f"{first.name} != {SELF}"]
    # A tree given as `P[i] < i` is one by its bounds alone.
    return bool(lists) or (kind == "tree" and any("_i" in str(slot.highs) for slot in draft.slots()))


def _parent_lists(draft: Draft) -> list[Slot]:
    return [slot for name, slot in draft.variables.items() if re.fullmatch("par(ents?)?", name) and slot.item]


def _make_parents(slot: Slot) -> bool:
    slot.add_rule(Rule("parents"))
    slot.leaf.lows[:] = [-1]
    return True

"""Finds the promises that a docstring or a statement's story makes in passing: "given a sorted list of integers".

The same words often describe the answer or a condition to test ("count the positive numbers"), so only the ways in
which an input is introduced count.
"""

import re

from samewise.core.domain import Integer
from samewise.statements.constraints.draft import Draft, Slot
from samewise.statements.constraints.graphs import GRAPH_PHRASES, edge_lists
from samewise.statements.notation import NAME, NUMBER_WORDS, sentences

_TRAIT = r"positive|non-? ?negative|non-? ?empty|sorted|ordered|distinct|unique|lower-?case|upper-?case|binary|natural"
_PLAIN = r"0-indexed|1-indexed|integer|given|2D|English|input|floating[- ]point|whole"
_SEQUENCES = r"array|list|string|tuple|sequence|word|matrix|grid|permutation"
_NUMBERS = r"integer|number|int|float"
_NOUN_PHRASE = (
    rf"\b(?:an?|two|three|the given|given) (?P<traits>(?:(?:{_TRAIT}|{_PLAIN}),? ){{0,4}})"
    rf"(?P<noun>{_SEQUENCES}|{_NUMBERS})(?P<plural>s?)\b(?: (?P<name>(?!of\b){NAME}))?"
    rf"(?: of (?:\w )?(?P<inner>(?:(?:{_TRAIT}),? ){{1,2}})(?:English )?\w+(?: (?P<later>{NAME}))?)?"
)
_INTRODUCES = r"(?i)\b(?:given|takes?|accepts?|receives?|inputs? (?:is|are)|you have)\b"
_IN_PASSING = r"\b(?:in|from|of|into|merge) (?=(?:an?|two|three|the given) (?:sorted|non-? ?empty))"
_MADE_OF = r"(?:consist\w* (?:only of|of only)|contain\w* only) .+"
_TURNS = r"(?i)\b(?:returns?|outputs?|check|whether|if|determine|find|count|is called|convert|print)\b"
_PROMISE = (
    r"(?i)\bassum(?:e|ing)\b|guaranteed|\b(?:will|is|are) (?:always|never)\b|will (?:only|not be empty|be (?:in|a)\b)"
)


def promises(story: str) -> list[str]:
    """The sentences that say outright what may be assumed."""
    if not re.search(_PROMISE, story):
        return []
    found = [sentence for sentence in sentences(_unwrapped(story)) if re.search(_PROMISE, sentence)]
    found = [
        sentence for sentence in found if re.search(r"(?i)assum|guarantee|input|given|array|list|string", sentence)
    ]
    return [sentence for sentence in found if not re.search(r"(?i)\b(?:answer|output|return|result|valid\.)", sentence)]


def _unwrapped(story: str) -> str:
    return re.sub(r"(?<=[\w,]) ?\n ?(?=[a-z])", " ", story)


def hints(story: str, draft: Draft) -> list[str]:
    """Clauses that the story implies."""
    clauses = _graph_hints(story, draft)
    if draft.start.layout:
        return clauses
    # Without one of these words no sentence gives a clause, and most docstrings have none.
    for sentence in sentences(_unwrapped(story)) if re.search(f"{_TRAIT}|only|permutation", story) else ():
        start = re.search(_INTRODUCES, sentence) or re.search(_IN_PASSING, sentence)
        if start and not re.search(r"(?i)\b(?:whether|if)(?: the| a)? $", sentence[: start.start()]):
            introduction = re.split(_TURNS, sentence[start.start() :], maxsplit=1)[0]
            clauses += re.findall(_MADE_OF, introduction)
            for match in re.finditer(_NOUN_PHRASE, introduction):
                clauses += [clause for slot in _meant(match, draft) for clause in _clauses(match, slot)]
    return list(dict.fromkeys(clauses))


def _graph_hints(story: str, draft: Draft) -> list[str]:
    if not re.search(r"graph|tree|road|edge", story):
        return []
    opening = story[:600]
    lists = edge_lists(draft)
    is_sparse = any(slot.length and re.search(r"- ?1$", str(slot.length.exact)) for slot in lists)
    clauses = []
    for pattern, kind in GRAPH_PHRASES:
        is_tree_shaped = is_sparse or any(offset == 1 for _, offset in draft.aliases.values()) or not lists
        if kind == "tree" and not is_tree_shaped:
            continue
        if re.search(pattern, opening) and (lists or kind == "tree"):
            clauses.append(f"The graph is {'a tree' if kind == 'tree' else kind}.")
    return clauses + ["The graph is a tree."] * (is_sparse and not clauses)


def _meant(match: re.Match[str], draft: Draft) -> list[Slot]:
    """The parameters that a noun phrase stands for: the one it names, or all of its kind if the numbers agree."""
    is_plural = bool(match["plural"])
    if (slot := draft.variables.get(match["name"] or match["later"] or "")) and not is_plural:
        return [slot]
    noun, slots = match["noun"], list(draft.variables.values())
    if re.fullmatch(_NUMBERS, noun):
        slots = [slot for slot in slots if slot.is_number]
    else:
        slots = [slot for slot in slots if (slot.is_text if noun in ("string", "word") else slot.item)]
    count = NUMBER_WORDS.get(match[0].split()[0], len(slots) if is_plural else 1)
    return slots if count == len(slots) else []


def _clauses(match: re.Match[str], slot: Slot) -> list[str]:
    name, clauses = slot.variable, []
    for trait in re.findall(_TRAIT, f"{match['traits']} {match['inner'] or ''}"):
        if trait == "binary" and slot.leaf.is_number:
            clauses += [f"0 <= {name} <= 1"] * bool(slot.item)
        elif trait == "binary" or "case" in trait:
            clauses.append(f"{name} consists of {trait}")
        elif "empty" in trait and trait in (match["inner"] or ""):
            clauses.append(f"{name}[i] is non-empty")
        else:
            clauses.append(f"{name} is {trait.replace('ordered', 'sorted').replace('natural', 'positive')}")
    if match["noun"] == "permutation" and isinstance(slot.leaf.base, Integer):
        clauses.append(f"{name} is a permutation")
    return clauses

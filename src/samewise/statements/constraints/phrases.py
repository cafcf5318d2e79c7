"""Reads the promises that a clause makes in words.

Each phrase that is understood is struck out. If nothing but filler is left, the clause has been read in full.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from samewise.core.domain import SELF, Integer, Real, Rule, RuleKind
from samewise.statements.constraints.alphabets import read_listing
from samewise.statements.constraints.comparisons import imply_ceilings
from samewise.statements.constraints.draft import Slot
from samewise.statements.constraints.formulas import read_formula
from samewise.statements.constraints.graphs import GRAPH_PHRASES, promise_graph
from samewise.statements.constraints.lists import limit_total, make_distinct, make_ordered
from samewise.statements.constraints.subjects import Clause
from samewise.statements.constraints.terms import read_term
from samewise.statements.notation import AMOUNT, NUMBER_WORDS, TERM

_NEGATED = r"(?:\bnot|n't|\bnever)(?: be| necessarily)?(?: an?)? $"
_STRUCK = "###"
_AT_MOST = (
    r"(?:at most|up to|(?:do(?:es)?|will) ?n[o']t exceed|won't exceed|not exceeding|(?:no|not) (?:greater|more|larger)"
    r" than|(?:less|smaller) than or equal(?: to)?|<=)"
)
_AT_LEAST = r"(?:at least|(?:no|not) (?:less|smaller) than|greater than or equal to)"


def _amount(text: str) -> str:
    return str(NUMBER_WORDS.get(text, text))


def _total(clause: Clause, match: re.Match[str]) -> bool:
    draft = clause.draft
    limit = read_term(match["limit"], draft).constant
    is_length = "length" in match[0]
    is_read = type(limit) is int
    for part in re.split(r",? and (?:the )?(?:sum of )?|, ", re.sub(r"(?:the )?lengths? of ", "", match["what"])):
        texts = [slot.path for slot in draft.variables.values() if slot.is_text]
        part = "+".join(f"len({path})" for path in texts) if part.endswith("strings") else part.strip()
        part = re.sub(r"^([A-Za-z]) ?([A-Za-z])$", r"\1*\2", part) if not draft.knows(part) else part
        term = read_term(part, draft)
        if term.slot and term.slot.length and (is_length or term.slot.is_text):
            term = read_term(f"len({part})", draft)
        if not is_read:
            break
        if term.slot and (term.slot.depth or term.slot.item):
            imply_ceilings(term, limit)
            is_read = limit_total(term.slot, limit)
            continue
        imply_ceilings(term, limit)
        if draft.cases:
            draft.totals.append((term.spelled(), limit))
        else:
            draft.relations.append(f"{term.spelled()} <= {limit}")
    return is_read


def _length(formula: str) -> Callable[[Clause, re.Match[str]], bool]:
    def read(clause: Clause, match: re.Match[str]) -> bool:
        stated = formula.format(*[_amount(group or "") for group in match.groups()])
        if not clause.subjects:
            clause.subjects = [slot.path.replace("_i", "i") for slot in clause.texts()]
        is_read = bool(clause.subjects)
        for subject, slot in zip(clause.subjects, clause.slots, strict=False):
            inner = "[i]" if slot.item and slot.item.is_text and re.search("strings|[Ee]ach", clause.text) else ""
            whole = subject if slot.is_length else f"len({subject}{inner})"
            is_read &= bool(slot.length or slot.is_length) and read_formula(stated.replace("@", whole), clause.draft)
        return is_read

    return read


def _value(formula: str) -> Callable[[Clause, re.Match[str]], bool]:
    def read(clause: Clause, match: re.Match[str]) -> bool:
        if re.search(r"\b(?:lengths?|size)\b", clause.text[: match.start()]):
            return _length(formula)(clause, match)
        if not clause.numbers() or "digit" in clause.text:
            return False
        return clause.state(formula.format(*[_amount(group) for group in match.groups()]))

    return read


def _same_length(clause: Clause, _: re.Match[str]) -> bool:
    subjects = clause.subjects or [name for name, slot in clause.draft.variables.items() if slot.length]
    if len(subjects) == 1 and (slot := read_term(subjects[0], clause.draft).slot):
        return (slot.owner or slot).make_rectangular()
    return read_formula(" == ".join(f"len({subject})" for subject in subjects), clause.draft)


def _sign(clause: Clause, match: re.Match[str]) -> bool:
    slots = clause.numbers() or [s for s in clause.draft.slots() if s.is_number and not clause.subjects]
    for slot in slots:
        if not slot.is_length:
            slot.lows.append(0 if match[0].startswith("no") else 1 if isinstance(slot.base, Integer) else 0.001)
    return True


def _parity(clause: Clause, match: re.Match[str]) -> bool:
    lengths = [slot.length for slot in clause.slots if slot.length and "length" in clause.text]
    slots = [slot.same_as[0] if slot.same_as and not slot.same_as[1] else slot for slot in lengths or clause.numbers()]
    return clause.demand(f"@ % 2 == {int('odd' in match[0])}", slots)


def _multiple(clause: Clause, match: re.Match[str]) -> bool:
    return clause.state(f"@ % ({_amount(match[1])}) == 0")


def _divides(clause: Clause, match: re.Match[str]) -> bool:
    return read_formula(f"{match[2]} % {match[1]} == 0", clause.draft)


def _distinct(clause: Clause, _: re.Match[str]) -> bool:
    draft = clause.draft
    slots = clause.slots or [slot for slot in draft.variables.values() if slot.item][-1:]
    if len(slots) > 1 and not any(slot.depth or slot.item for slot in slots):
        draft.relations.append(f"len(set(({', '.join(slot.path for slot in slots)}))) == {len(slots)}")
        return True
    if slots and slots[0].is_text and not slots[0].depth:
        return clause.demand("len(set(@)) == len(@)")
    if len(slots) == 1 and slots[0].depth == 2 and not draft.start.layout:
        draft.variables[slots[0].variable].add_rule(Rule("distinct"))
        return True
    if slots and all(slot.name for slot in slots) and re.search(r"\(|pair|point", clause.text):
        return make_distinct(slots)
    return all(make_distinct([slot]) for slot in slots) and len(slots) == 1


def _sorted(clause: Clause, match: re.Match[str]) -> bool:
    words = match[0].replace("non-", "non")
    is_falling = bool(re.search(r"\b(?:decreasing|descending|nonincreasing)", words))
    is_strict = "strictly" in words or bool(re.search(r"\b(?:in|de)creasing", words))
    keys = [slot for slot in map(clause.draft.columns.get, re.findall(r"(\w+)\[i\]", words)) if slot]
    slots = keys or clause.slots or [slot for slot in clause.draft.variables.values() if slot.item][-1:]
    order = "descending" if is_falling else "ascending"
    return bool(slots) and all(make_ordered(slot, order, is_strict and not keys) for slot in slots)


def _permutation(clause: Clause, match: re.Match[str]) -> bool:
    draft = clause.draft
    if match[1] and draft.knows(match[1]) and (other := read_term(match[1], draft).slot) and other.length:
        return clause.state(f"len(@) == len({match[1]})") and clause.demand(f"sorted(@) == sorted({other.path})")
    slots = [slot.leaf for slot in clause.slots if slot.leaf.depth and slot.leaf.is_number]
    for slot in slots:
        if slot.owner and slot.owner.length and not slot.highs:
            first = 0 if re.search(r"\b0\b", match[0]) else 1
            slot.lows.append(first)
            slot.highs.append(f"{slot.owner.length.exact or slot.owner.length.path}{' - 1' * (1 - first)}")
    return bool(slots) and all(make_distinct([slot]) for slot in slots)


def _alphabet(clause: Clause, match: re.Match[str]) -> bool:
    is_one = match["verb"].startswith(("is", "are", "be", "in")) and not re.search("string|word", match["list"])
    is_choice = (
        is_one
        and bool(re.search(" or |^one of", match["list"]))
        and len(match["list"].split()) < 16
        and bool(clause.texts())
    )
    listing = read_listing(match["list"], is_choice and not re.search("letter|digit", match["list"]))
    if re.search(r"\b(?:first|last|second) (?:\w+ )?char", clause.text[: match.start()]):
        return False
    numbers, texts = clause.numbers(), clause.texts()
    if numbers and not texts:
        values = [int(word) for word in listing.words if re.fullmatch(r"-?\d{1,19}", word)]
        if len(values) < 2 or len(values) < len(listing.words):
            return False
        for slot in numbers:
            _choose_numbers(slot, values)
    elif texts and any(len(word) > 1 for word in listing.words):
        if clause.draft.start.layout and any(" " in word for word in listing.words):
            return False
        for slot in texts:
            slot.values = listing.words
    elif texts and listing.characters:
        is_whole = is_one and not any(use.is_character for use in clause.uses) and "haracter" not in clause.text
        for slot in texts:
            # On stdin a space would end the token.
            slot.traits["alphabet"] = listing.characters.replace(" ", "" if clause.draft.start.layout else " ") or "a"
            if is_whole and slot.length and slot.name and not slot.length.highs and slot.length.exact is None:
                slot.length.exact = 1
    else:
        return False
    clause.text = clause.text[: match.end()] + " " + listing.rest
    return True


def _choose_numbers(slot: Slot, values: list[int]) -> None:
    slot.lows.append(min(values))
    slot.highs.append(max(values))
    if len(set(values)) > max(values) - min(values):
        return
    if slot.is_length:
        slot.conditions.append(f"{SELF} in {tuple(values)}")
    else:
        slot.values = tuple(values)


def _exception(clause: Clause, match: re.Match[str]) -> bool:
    slots = [slot for slot in clause.numbers() if not slot.is_length]
    for slot in slots:
        slot.exceptions = (int(match[1]),)
    return bool(slots)


def _occurrences(clause: Clause, match: re.Match[str]) -> bool:
    sign = {"at least": ">=", "at most": "<=", "exactly": "=="}[match[1]]
    slots = [slot for slot in clause.slots if not slot.depth and (slot.is_text or slot.leaf.is_number) and slot.length]
    count = read_term(_amount(match[2]), clause.draft).spelled()
    for slot in slots:
        value = repr(match[3]) if slot.is_text else str(int(match[3]))
        loops = f"sum(_x == {value} for _x in {'_y' if slot.leaf.depth == 2 else slot.path})"
        loops = f"sum({loops} for _y in {slot.path})" if slot.leaf.depth == 2 else loops
        clause.draft.relations.append(f"{loops} {sign} {count}")
    if "only" in clause.text[: match.start()]:
        # In "only letters and exactly one '*'" the character is one of the alphabet too.
        clause.text = f"{clause.text[: match.start()]}'{match[3]}'"
        return False
    return bool(slots)


def _balanced(clause: Clause, _: re.Match[str]) -> bool:
    for slot in clause.texts():
        slot.traits["alphabet"] = "()"
        if slot.length:
            clause.demand("@ % 2 == 0", [slot.length.same_as[0] if slot.length.same_as else slot.length])
    return clause.demand("is_balanced(@)", clause.texts())


def _places(clause: Clause, _: re.Match[str]) -> bool:
    return all(isinstance(slot.base, Real) for slot in clause.numbers())


def _graph(kind: RuleKind) -> Callable[[Clause, re.Match[str]], bool]:
    return lambda clause, _: promise_graph(kind, clause.draft, clause.slots)


_OVER_CASES = r"(?: (?:over|across|for|in|among|of) (?:all|the|each)[^.]{0,60}?)?"
_PHRASES: tuple[tuple[str, str, Callable[[Clause, re.Match[str]], bool]], ...] = (
    # A word that must be there, to spare the search; the phrase; what it means.
    ("um |total", rf"(?:(?:total )?[Ss]um|total(?= length)) (?:of )?(?P<what>[^.]{{1,70}}?){_OVER_CASES}"
     rf" (?:is )?{_AT_MOST} (?P<limit>{AMOUNT})", _total),
    ("length", r"(?:same|equal) lengths?|(?<=are )equal\b", _same_length),
    (" or ", r"(?:either )?(-\d) or (?=an integer|in the range|between)", _exception),
    ("length", rf"length (?:is )?(?:between |from )?(?=\d)({AMOUNT}) (?:and|to) ({AMOUNT})", _length("{} <= @ <= {}")),
    ("between|from", rf"(?<!digits )(?:between|(?:range|integers?|numbers?) from) (?=[-\d])({AMOUNT})"
     rf" (?:and|to) ({AMOUNT})", _value("{} <= @ <= {}")),
    ("range", rf"in (?:the )?range (?:of )?\[({AMOUNT}), ?({AMOUNT})\]", _value("{} <= @ <= {}")),
    ("at |exactly", rf"(at least|at most|exactly) ({AMOUNT}) (?:occurrences of )?"
     r"['\"]?([^\s'\"])['\"]?s?(?= in|\.?$)", _occurrences),
    ("most|exceed|than|up to", rf"{_AT_MOST} ({AMOUNT})(?![\d^]| [a-z]{{4}})", _value("@ <= {}")),
    ("length", rf"(?:of )?length {_AT_LEAST} ({AMOUNT})", _length("@ >= {}")),
    ("length", rf"(?:of )?length {_AT_MOST} ({AMOUNT})", _length("@ <= {}")),
    ("least|than", rf"{_AT_LEAST} ({AMOUNT})(?![\d^]| [a-z]{{4}})", _value("@ >= {}")),
    ("length|size", rf"(?:of|with|has) (?:a )?(?:length|size) (?:of |exactly )?({AMOUNT})", _length("@ == {}")),
    ("length", rf"length[- ]({AMOUNT})(?= string| seq)", _length("@ == {}")),
    ("length", rf"length of {TERM} is ({AMOUNT})\.?$", _length("@ == {}")),
    ("character|letters", r"\b(\d+|[A-Z]|[b-z])[- ](?=characters?\b|(?:\w+ ){0,2}letters)", _length("@ == {}")),
    ("empty", r"non-? ?empty|(?:not|never)(?: be)? empty", _length("@ >= 1")),
    ("positive|negative", r"(?<!non-)\bpositive|non-? ?negative|\bno negative", _sign),
    ("odd|even", r"(?:(?<=is )|(?<=are )|(?<=an )|(?<=has ))(?:odd|even)\b(?! (?:cycle|freq|number of))", _parity),
    ("prime", r"not (?:a )?prime", lambda clause, _: clause.demand("not is_prime(@)", clause.numbers())),
    ("prime", r"(?<=[sae] )prime\b", lambda clause, _: clause.demand("is_prime(@)", clause.numbers())),
    ("multiple|divisible", rf"(?:is a multiple of|is divisible by) ({AMOUNT})", _multiple),
    ("divides", rf"({TERM}) divides (len\({TERM}\)|{TERM})", _divides),
    ("parenthes|bracket", r"(?:valid|balanced|regular|correct) (?:parenthes[ei]s|bracket) (?:sequence|string)",
     _balanced),
    ("once", r"contains? each of [^.]{1,20} exactly once()", _permutation),
    ("once", r"(?:appears?|occurs?) (?:at most|only|exactly) once", _distinct),
    ("leading|not 0", r"(?:no|not|n't|without)(?: have| contain)?(?: any)? leading zero(?:e?s)?"
     r"|first character .* not 0",
     lambda clause, _: clause.demand("(@[:1] != '0' or @ == '0')", clause.texts()) or True),
    ("permut", r"permut(?:ations?|ing)(?: of (\w+)\.?$|(?: of)?[^.]{0,30}(?:\d|…)[^.]{0,24})?", _permutation),
    ("distinct|unique|different", r"(?<!two )(?<!three )(?:distinct|unique|different)\b(?! from| colo)", _distinct),
    ("sorted|creasing|scending", r"(?:sorted(?: in)? )?(?:strictly )?(?:non-?)?(?:in|de|a)(?:creasing|scending)"
     r"(?: order)?(?: (?:of|by) \w+\[i\])?|sorted", _sorted),
    ("decimal", r"(?:given )?(?:to|with)(?: \w+){1,3} decimal places?", _places),
    *(("", pattern, _graph(kind)) for pattern, kind in GRAPH_PHRASES),
    ("", r"\b(?P<verb>consist(?:s|ing)?(?: only)? of|contain(?:s|ing)?(?: only|(?=.* only\b))|only contains?"
     r"|(?:composed|made up) of|with only) (?=(?P<list>.+))", _alphabet),
    ("string", r"(?P<verb>(?:strings?|word|sequence)[ #]+of) (?=(?P<list>.+))", _alphabet),
    ("", r"\b(?P<verb>is|are|be|in(?= \{)) \{?(?=(?P<list>.+?)(?:\}\.?)?$)", _alphabet),
    ("character", r"(?P<verb>characters) (?=(?P<list>['\"].+))", _alphabet),
    ("case|binary", r"(?P<verb>)(?=(?P<list>(?:lowercase|uppercase|binary) .*))", _alphabet),
)  # fmt: skip


def read_phrases(clause: Clause) -> str:
    """What is left of the clause when all that was understood is struck out."""
    for hint, pattern, read in _PHRASES:
        for match in re.finditer(pattern, clause.text) if re.search(hint, clause.text) else ():
            with suppress(ValueError):
                if not re.search(_NEGATED, clause.text[: match.start()]) and read(clause, match):
                    clause.text = f"{clause.text[: match.start()]} {_STRUCK} {clause.text[match.end() :]}"
                    break
    return clause.text

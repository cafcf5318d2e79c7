"""What a clause in words is about."""

import re
from dataclasses import dataclass

from samewise.statements.constraints.comparisons import require
from samewise.statements.constraints.draft import Draft, Slot, UnreadableError
from samewise.statements.constraints.formulas import read_formula
from samewise.statements.constraints.terms import Term, Use, read_term
from samewise.statements.notation import TERM

_VERB = r"\b(?:is|are|consists?|contains?|has|have|does|doesn't|do|don't|will|forms?|represents?|must|only)\b"


@dataclass(slots=True)
class Clause:
    draft: Draft
    subjects: list[str]
    """The terms that it speaks of, as written."""
    text: str

    @property
    def uses(self) -> list[Use]:
        return [use for subject in self.subjects if (use := read_term(subject, self.draft).subject) and use.slot]

    @property
    def slots(self) -> list[Slot]:
        return [use.slot for use in self.uses if use.slot]

    def state(self, formula: str) -> bool:
        """Reads a formula once for each subject, which stands in it as `@`."""
        results = [read_formula(formula.replace("@", subject), self.draft) for subject in self.subjects]
        return bool(results) and all(results)

    def demand(self, condition: str, slots: list[Slot] | None = None) -> bool:
        """Requires a condition, in Python, of each slot."""
        before, *rest = condition.split("@")
        slots = self.slots if slots is None else slots
        for slot in slots:
            use = Use(slot, "ijk"[: slot.depth])
            require(Term((before, *[piece for text in rest for piece in (use, text)])), self.draft)
        return bool(slots)

    def numbers(self) -> list[Slot]:
        return [slot.leaf for slot in self.slots if slot.leaf.is_number]

    def texts(self) -> list[Slot]:
        named = [slot.leaf for slot in self.slots if slot.leaf.is_text]
        return named if self.subjects else [slot for slot in self.draft.slots() if slot.is_text]


def subjects_of(text: str, draft: Draft) -> list[str]:
    """The known terms before the verb, or failing that anywhere in the clause."""
    verb = re.search(_VERB, text)
    for part in (text[: verb.start()] if verb else text, text):
        found = []
        for match in re.finditer(rf"(?<![\w'\"])(?:len\({TERM}\)|{TERM})", part):
            before, after = part[: match.start()], part[match.end() :]
            is_article = match[0] in ("a", "A") and re.match(r" (?!is|are|and|has|con|of|in|does|or)[a-z0-9]", after)
            is_amount = re.search(r"(?:length|size|to|through|than|most|least|between) $", before)
            is_amount = is_amount or re.match(r"(?: \S+)? (?:integers|lines|numbers|characters)", after)
            if not is_article and not is_amount and _is_subject(match[0], draft):
                found.append(match[0])
        if found:
            return list(dict.fromkeys(found))
    return []


def unnamed_subject(text: str, draft: Draft) -> list[str]:
    """ "The array" or "the input string", where there is only one."""
    noun = re.search(
        r"\b(?:[Tt]he|[Ii]nput) (?:input |given )?(?:(array|list)|(string|word|sentence)|number|integer)\b", text
    )
    if not noun:
        return []
    slots = draft.variables.values()
    fitting = [slot for slot in slots if (slot.item if noun[1] else slot.is_text if noun[2] else slot.is_number)]
    return [fitting[0].variable] if len(fitting) == 1 else []


def _is_subject(text: str, draft: Draft) -> bool:
    name = text.removeprefix("len(").split("[")[0].rstrip(")")
    try:
        return (draft.knows(name) or "[" in text) and read_term(text, draft).slot is not None
    except UnreadableError:
        return False

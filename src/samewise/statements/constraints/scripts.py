"""Starts a script's draft from the sketch of its layout: which tokens are numbers, and what each is called."""

import re
from dataclasses import replace

from samewise.core.domain import Domain, Integer, Real, Text
from samewise.inputs.cases import unpack
from samewise.inputs.expressions import names_in
from samewise.statements.constraints.draft import Draft, Slot
from samewise.statements.constraints.gaps import observe
from samewise.statements.constraints.sections import Sections
from samewise.statements.stdin.sketch import Sketch

_LONGEST_NUMBER = 40


def typed_domain(sketch: Sketch, parts: Sections, samples: list[str]) -> Domain:
    """The sketch's variables, each a number or text."""
    untyped = Draft(sketch.domain())
    seen = observe(untyped, [case for text in samples for case in unpack(untyped.start, (text,)) or ()])
    for slot in list(untyped.slots()):
        if slot.is_text and slot.base == Text():
            _choose_kind(slot, list({value for value, _ in seen.get(slot, ())}), parts)
    variables = tuple(replace(v, shape=untyped.variables[v.name].shape()) for v in untyped.start.variables)
    unread = ("the layout of stdin, which was guessed from the samples",) * sketch.is_guess
    return replace(untyped.start, variables=variables, unread=unread)


def script_draft(domain: Domain, sketch: Sketch, parts: Sections) -> Draft:
    draft = Draft(domain)
    _name_slots(draft, sketch)
    texts = [slot.length for slot in draft.variables.values() if slot.is_text and slot.length]
    for name, length in zip(re.findall(r"string(?: \w)? of length ([a-z])\b", parts.layout), texts, strict=False):
        if not draft.knows(name):
            draft.aliases[name] = (length, 0)
    return draft


def _choose_kind(slot: Slot, tokens: list[str], parts: Sections) -> None:
    name = re.escape((slot.name or slot.variable).split("_")[0])
    term = rf"\b{name}(?:\[\w\])?"
    said = (
        rf"{term}(?:,? (?:and )?[A-Z](?:\[\w\])?)* (?:is|are) (?:an? )?(?:[\w^-]+ ){{0,3}}strings?\b|strings? {term}\b"
    )
    said += rf"|len\({term}\) ?(?:[<=]|over)(?! ?=? ?10\^\(?(?:9|1\d))|{term} consists"
    is_spoken_of = not re.search(rf"<=? {term} ?[<,]", parts.constraints + parts.layout)
    if is_spoken_of and re.search(said, parts.constraints + "\n" + parts.layout) and not _is_signed(tokens):
        return
    if all(re.fullmatch(rf"-?(?:0|[1-9][0-9]{{0,{_LONGEST_NUMBER}}})", token) for token in tokens):
        slot.become(Integer())
    elif all(re.fullmatch(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?", token) for token in tokens) and "." in "".join(tokens):
        slot.become(Real(places=max(len(token.partition(".")[2]) for token in tokens)))


def _is_signed(tokens: list[str]) -> bool:
    return any(re.fullmatch(r"-[0-9]+", token) for token in tokens)


def _name_slots(draft: Draft, sketch: Sketch) -> None:
    if sketch.cases:
        draft.cases = Slot(Integer(1), sketch.cases, sketch.cases)
        draft.aliases[sketch.cases] = (draft.cases, 0)
    lines = draft.start.layout.lines if draft.start.layout else ()
    for block, line in zip(sketch.blocks, lines, strict=True):
        for name, field in zip(line.names, block.fields, strict=False):
            draft.variables[name].first_index = block.first_index if line.repeated else field.first_index
    for name, slot in draft.variables.items():
        stem, _, suffix = name.partition("_")
        if slot.item and slot.item.is_row:
            draft.columns.update({cell.name: cell for cell in slot.item.cells})
            for cell in slot.item.cells:
                _name_numbered(draft, cell.name, cell)
        elif slot.item and slot.item.cells:
            for number, form in enumerate(slot.item.cells, 1):
                draft.contexts[str(number)] = {cell.name: cell for cell in form.cells}
        elif suffix and stem not in draft.variables:
            _name_numbered(draft, name, slot)
    for slot in draft.slots():
        if slot.is_length and isinstance(slot.base, Integer) and slot.base.high is not None:
            _fix_length(draft, slot, slot.base)


def _name_numbered(draft: Draft, name: str, slot: Slot) -> None:
    """What is said of `x[i]` holds of `x_1` and of `x_2`."""
    stem, _, suffix = name.partition("_")
    if suffix:
        draft.contexts.setdefault(f"_{suffix}", {})[stem] = slot


def _fix_length(draft: Draft, slot: Slot, length: Integer) -> None:
    slot.exact = length.high
    draft.depend(slot, length.high)
    if length.high in draft.variables and names_in(length.high):
        slot.same_as = (draft.variables[str(length.high)], 0)

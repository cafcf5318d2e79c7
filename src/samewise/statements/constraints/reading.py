"""Narrows a domain by everything that a statement says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from samewise.core.domain import Domain, Layout
from samewise.core.program import Args, Example, Interface
from samewise.inputs.cases import unpack
from samewise.inputs.membership import contains
from samewise.statements.constraints.aliases import find_aliases
from samewise.statements.constraints.clauses import LONGEST_CLAUSE, read_clause
from samewise.statements.constraints.draft import Draft
from samewise.statements.constraints.gaps import fill_gaps, fill_records, find_marks
from samewise.statements.constraints.passing import as_formulas, bounds_in_passing
from samewise.statements.constraints.sections import Sections, split
from samewise.statements.constraints.story import hints, promises
from samewise.statements.constraints.terms import as_row
from samewise.statements.notation import NAME, normalise, sentences

_MOST_CLAUSES, _MOST_CHARACTERS = 80, 8_000
_MOST_DROPPED = 8
"""A statement whose examples break this many clauses has been misread, so the rest is left unread."""
_MOST_CHECKED = 1_000_000
"""The characters of examples that are checked in all, while looking for those clauses."""
_UNREADABLE = "?"
_OPAQUE = Domain(unread=("the layout of stdin",), layout=Layout())


@dataclass(frozen=True, slots=True)
class Claim:
    """A clause to read."""

    text: str
    is_promise: bool = True
    """Whether it matters if it is not understood."""
    topic: tuple[str, ...] = ()
    line: int | None = None
    formula: str | None = None
    """What to read in place of the text, where that has been put in symbols."""


@dataclass(frozen=True, slots=True)
class Reading:
    domain: Domain
    dropped: tuple[str, ...] = ()
    """Clauses that, as they were read, the statement's own examples break."""


def refine(domain: Domain, prompt: str, interface: Interface, examples: Sequence[Example]) -> Domain:
    """The domain narrowed by the statement. For a script it also gains its variables and their layout."""
    return read_statement(domain, prompt, interface, examples).domain


def read_statement(domain: Domain, prompt: str, interface: Interface, examples: Sequence[Example]) -> Reading:
    is_script = interface.kind == "script"
    parts = _sections(prompt, frozenset(variable.name for variable in domain.variables), is_script)
    inputs = [example.args for example in examples if example.raises is None]
    examples_start = (">>>", "assert ", f"{interface.name}(" if interface.name else ">>>")
    claims = [Claim(sentence) for sentence in sentences(parts.constraints) if not sentence.startswith(examples_start)]
    if is_script:
        return _read_script(parts, claims, inputs)
    claims += [Claim(sentence, not parts.constraints) for sentence in promises(parts.story)]
    inputs = [args for args in inputs if contains(domain, args)]
    # A docstring bounds what it cares to, but a contest's constraints are meant to cover everything.
    is_exhaustive = interface.kind == "method" and bool(parts.constraints and inputs)
    return _read(lambda: _function_draft(domain, parts, inputs), claims, parts, interface.name, inputs, is_exhaustive)


def _read_script(parts: Sections, claims: list[Claim], inputs: list[Args]) -> Reading:
    # Imported only for a script, since their patterns take as long to compile as a quick check takes to run.
    from samewise.statements.constraints.scripts import script_draft, typed_domain
    from samewise.statements.stdin.layouts import find_layout

    texts = [args[0] for args in inputs if len(args) == 1 and isinstance(args[0], str)]
    sketch = find_layout(parts.layout, parts.story, texts)
    if sketch is None:
        return Reading(_OPAQUE)
    claims = [Claim(*note) for note in sketch.notes] + claims
    claims += [Claim(sentence) for sentence in promises(parts.story) if "guarantee" in sentence]
    if sketch.is_guess:
        # The names in a guessed layout are not the statement's, though one alone can hardly be another's.
        claims, parts = (
            [],
            parts if len(typed_domain(sketch, parts, texts).variables) == 1 else replace(parts, prose=""),
        )
    domain, inputs = typed_domain(sketch, parts, texts), [(text,) for text in texts]
    return _read(lambda: (script_draft(domain, sketch, parts), []), claims, parts, "", inputs, is_exhaustive=True)


@lru_cache(maxsize=8)
def _sections(prompt: str, names: frozenset[str], is_script: bool) -> Sections:
    """Remembered, since a statement is read once for each guess at its types."""
    raw = split(prompt)
    layout = raw.layout if is_script else ""
    prose = raw.prose if is_script else f"{raw.prose}\n\n{raw.layout}"
    return Sections(normalise(raw.story, names), normalise(layout, names), normalise(raw.constraints, names), prose)


def _function_draft(domain: Domain, parts: Sections, inputs: list[Args]) -> tuple[Draft, list[str]]:
    draft = Draft(domain)
    for position, slot in enumerate(draft.variables.values()):
        if slot.item and slot.item.item and re.search(rf"\b{slot.variable}\[[ij]\]\[\d\]", parts.constraints):
            widths = {len(row) for args in inputs for rows in args[position : position + 1] for row in rows}
            if len(widths) == 1:
                as_row(slot.item, widths.pop())
    return draft, find_aliases(parts.story, parts.constraints, draft)


def _read(
    start: Callable[[], tuple[Draft, list[str]]],
    claims: list[Claim],
    parts: Sections,
    entry: str,
    inputs: list[Args],
    is_exhaustive: bool,
) -> Reading:
    """Reads all at once. Only if an example then falls outside does it look for the clauses at fault."""
    draft, sizes = start()
    claims = _with_bounds(claims, parts, entry, draft)
    read = _first(claims)
    skipped = claims[len(read) :]
    leaders = frozenset(re.findall(rf"\] ?<=? ?({NAME})\b(?![\[(])", " ".join(claim.text for claim in read)))

    def restart() -> Draft:
        draft = start()[0]
        draft.leaders = leaders
        return draft

    draft.leaders = leaders
    read += [Claim(formula, False) for formula in sizes]
    failed = _read_all(read, draft)
    implied = _first([Claim(hint, False) for hint in hints(parts.story, draft)])
    _read_all(implied, draft)
    dropped: list[Claim] = []
    if outside := _outside(draft.domain(), inputs):
        draft, failed, dropped = _without_culprits(restart, read + implied, outside)
    lost = {claim.text for claim in [*failed, *dropped, *skipped]}
    unread = [claim.text for claim in claims if claim.is_promise and claim.text in lost]
    domain = _finished(draft, inputs, unread, is_exhaustive)
    if _outside(domain, inputs):
        promised = tuple(claim.text for claim in claims if claim.is_promise)
        domain = _OPAQUE if domain.layout else replace(draft.start, unread=promised)
    return Reading(domain, tuple(claim.text for claim in dropped))


def _with_bounds(claims: list[Claim], parts: Sections, entry: str, draft: Draft) -> list[Claim]:
    """Adds the bounds made in passing. A promise that is no more than a bound in words is read as its formula."""
    spelled = []
    for claim in claims:
        formulas = [] if draft.start.layout else as_formulas(claim.text, draft)
        spelled += [replace(claim, formula=formula) for formula in formulas] or [claim]
    listed, has_list = {claim.text.removesuffix(".") for claim in claims}, bool(parts.constraints or parts.layout)
    for bound in bounds_in_passing(parts.prose, entry, draft):
        # Beside a list of constraints, what the story adds is seldom about the input, so it is not missed.
        is_promise = not has_list and bound.sentence not in listed
        spelled.append(Claim(bound.sentence, is_promise, formula=bound.formula or _UNREADABLE))
    return spelled


def _first(claims: list[Claim]) -> list[Claim]:
    totals = accumulate(min(len(claim.text), LONGEST_CLAUSE) for claim in claims[:_MOST_CLAUSES])
    return [claim for claim, total in zip(claims, totals, strict=False) if total <= _MOST_CHARACTERS]


def _read_all(claims: list[Claim], draft: Draft) -> list[Claim]:
    """Returns those that were not understood."""
    return [
        claim
        for claim in claims
        if claim.formula == _UNREADABLE or not read_clause(claim.formula or claim.text, draft, claim.topic, claim.line)
    ]


def _outside(domain: Domain, inputs: list[Args]) -> list[Args]:
    return [args for args in inputs if not contains(domain, args)]


def _without_culprits(
    restart: Callable[[], Draft], claims: list[Claim], inputs: list[Args]
) -> tuple[Draft, list[Claim], list[Claim]]:
    """Reads the claims that leave the inputs inside. Also returns those not understood, and those dropped."""
    draft, most_checks = restart(), _MOST_CHECKED // len(repr(inputs))
    kept: list[Claim] = []
    failed: list[Claim] = []
    dropped: list[Claim] = []
    for place, claim in enumerate(claims):
        if len(dropped) == _MOST_DROPPED or place == most_checks:
            return draft, failed, dropped + claims[place:]
        failed += _read_all([claim], draft)
        if _outside(draft.domain(), inputs):
            dropped.append(claim)
            draft = restart()  # A clause cannot be taken back.
            _read_all(kept, draft)
        else:
            kept.append(claim)
    return draft, failed, dropped


def _finished(draft: Draft, inputs: list[Args], unread: list[str], is_exhaustive: bool) -> Domain:
    domain, bounded = draft.domain(), draft.states_sizes()
    if is_exhaustive and (bounded or domain.layout):
        cases = [case for args in inputs for case in unpack(draft.start, args) or ()]
        unread = find_marks(draft, cases, unread) + fill_gaps(draft, cases, bool(unread))
        # What fills a gap comes from the examples, and must not be shown as stated.
        filled = draft.domain()
        pairs = zip(filled.variables, domain.variables, strict=True)
        domain = replace(filled, variables=tuple(replace(new, source=old.source) for new, old in pairs))
    elif unread and inputs and not domain.layout:
        fill_records(draft, [case for args in inputs for case in unpack(draft.start, args) or ()])
        domain = draft.domain()
    # That the layout is a guess says all there is to say.
    unread = [] if draft.start.layout and draft.start.unread else unread
    return replace(domain, unread=(*draft.start.unread, *dict.fromkeys(unread)), bounded=bounded)

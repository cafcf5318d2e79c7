"""Finds the bounds that stand anywhere in a statement's prose: "the n-th prime, where 1 <= n <= 1000".

The same words also state cases ("if n < 0") and rules to check ("a password must have 8 characters"). Taking one of
those for a bound would hide the very inputs that it is about, so what is in doubt is not taken.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from samewise.statements.constraints.draft import Draft
from samewise.statements.constraints.terms import FUNCTIONS, POSITIONS
from samewise.statements.constraints.worded import Bound, in_figures, worded_bounds
from samewise.statements.notation import INDEX, NAME, TERM, collapse_runs, normalise
from samewise.statements.prose import paragraphs

_LONGEST_SENTENCE, _MOST_SENTENCES = 500, 60
_CUE = (
    r"[<≤≥]|(?<![-=])>|\\[lg]eq?\b|len\(.*==|at (?:most|least)|exceed|than (?:n|the length)\b"
    r"|\b(?:length|size|between|from|to|than|exactly|as|below|under|above|of|has|have|is|are) (?:of )?"
    r"(?:-?\d|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|a (?:hundred|thousand|\willion))\b)"
    r"|(?:in|range|of) [\[(]-?\d|\w-(?:char|letter|digit|element|item)|\d(?: to |-|\.\.)\d"
    r"|(?:is|are|be) (?:always )?(?:positive|non-? ?negative|(?:non-? ?|never |not )empty)"
)
"""Most statements have no such sentence, and are spared compiling the other patterns."""
_ATOM = rf"(?>{NAME}\([^()<>]{{1,30}}\)|{TERM}|\d+(?:\.\d+)?(?:e\d+)?[A-Za-z]?\b|\([^()<>]{{1,30}}\))"
_OPERAND = rf"-?{_ATOM}(?>(?: ?(?://|[-+*/^%]) ?{_ATOM}){{0,6}})"
_SIGN = r" ?(?:[<>]=?|==) ?"
_CHAIN = (
    rf"(?<![\w.\]])(?:^(?:{TERM}, ){{1,4}})?{_OPERAND}"
    rf"(?:{_SIGN}{_OPERAND}(?:, ?{_OPERAND}){{0,5}}(?={_SIGN})){{0,8}}{_SIGN}{_OPERAND}"
)
_ENDS_A_BOUND = (
    r" ?(?:$|[.,;)]|\(|and\b|where\b|for (?:all|each|every)\b|(?:always )?holds\b|is (?:guaranteed|assumed))"
)
_ANNOUNCES = (
    r"(?i)(?:^|[;,] |\b(?:assume|assuming|guaranteed|given|note|here|always)(?: that|:|,)? "
    r"|\b(?:bound|limit|range|input|constraint|precondition)s?: "
    r"|\b(?:integer|int|number)s? )$"
)
_CONDITION = (
    r"(?i)\b(?:if|iff|unless|when(?:ever)?|whether|while|until|otherwise|else|case|except|such that|so that|satisf\w+"
    r"|(?:in)?valid\w*|rais\w+|\w*error|defined|called(?! with)"
    r"|considered|means|because|since|example|explanation|default\w*)\b"
)
_GOVERNS = r"(?i)\b(?:returns?|outputs?|yields?|rules|conditions|criteria|follow\w*|steps|operations?)\b"
_JUDGES = r"(?i)\b(?:(?:in)?valid\w*|whether|check\w*|verif\w+|true if|false if|rais\w+|\w*error|reject\w*|otherwise)\b"
_HANDLES = (
    r"(?i)\b(?:out of (?:\w+ )?(?:range|bounds)|outside|not (?:with)?in (?:\w+ )?range|clamp\w*)\b"
    r"|^otherwise\b|\botherwise$"
)
_FURTHER = (
    r"sorted|distinct|unique|case|binary|\bonly\b"
    r"|\band (?!at |no |has |\d|\w+ (?:are|have)\b)"
)
_REFUSES = r"(?i)\b(?:rais\w+|\w*error|invalid)\b"


@dataclass(frozen=True, slots=True)
class Passing:
    sentence: str
    formula: str | None
    """None if the sentence bounds an input in a way that was not understood."""


def bounds_in_passing(text: str, entry: str, draft: Draft) -> list[Passing]:
    """`text` is a statement without its list of constraints, and `entry` the name of the function."""
    candidates, everything = _sentences(text, entry, frozenset(draft.variables))
    found = []
    for sentence in candidates:
        if re.search(r"\b(?:must|should|needs?|has to)\b", sentence) and any(re.search(_JUDGES, s) for s in everything):
            continue
        figures = in_figures(sentence)
        for bound in [*_formulas(figures, draft), *worded_bounds(figures, draft)]:
            if not _is_a_case(figures, bound) and not _is_enforced(bound, everything, draft):
                found.append(Passing(sentence, bound.formula))
                if bound.formula and "==" in bound.formula and len(re.findall(r"\b\d+ ", figures[bound.end :])) > 1:
                    found.append(Passing(sentence, None))  # It goes on to the fields of a record.
    return found


def as_formulas(promise: str, draft: Draft) -> list[str]:
    """The formulas for a promise that says nothing but bounds in words. Otherwise none."""
    if len(promise) > _LONGEST_SENTENCE or re.search("[<>=]", promise) or not re.search(_CUE, promise):
        return []
    figures = in_figures(_ungrouped(promise))
    bounds = list(worded_bounds(figures, draft))
    if not bounds or figures[bounds[-1].end :].strip(". ") or re.search(_FURTHER, figures[: bounds[-1].start]):
        return []
    formulas = [bound.formula for bound in bounds if bound.formula]
    return formulas if len(formulas) == len(bounds) else []


@lru_cache(maxsize=8)
def _sentences(text: str, entry: str, names: frozenset[str]) -> tuple[list[str], list[str]]:
    """Those that may hold a bound, and all. Remembered, since a statement is read once for each guess at its types."""
    candidates: list[str] = []
    everything: list[str] = []
    is_governed, heading = False, ""
    for paragraph in paragraphs(_without_other_functions(text, entry)):
        is_governed = is_governed and everything[-1] == heading
        for sentence in paragraph:
            everything.append(sentence)
            if not is_governed and len(sentence) <= _LONGEST_SENTENCE and re.search(_CUE, sentence):
                candidates.append(sentence)
            if (
                sentence.endswith(":") or "the following" in sentence
            ):  # "It is valid if:" makes cases of what is listed under it.
                heading, is_governed = sentence, bool(re.search(f"{_CONDITION}|{_GOVERNS[4:]}", sentence))
    return [collapse_runs(normalise(_ungrouped(each), names)) for each in candidates[:_MOST_SENTENCES]], everything


def _without_other_functions(text: str, entry: str) -> str:
    """A helper's docstring speaks of its own parameters, which may have the same names."""
    if f"def {entry}(" not in text:
        return text
    return re.sub(rf"(?m)^([ \t]*)def (?!{re.escape(entry)}\().*\n(?>(?:\1[ \t].*\n|[ \t]*\n)*)", "", text + "\n")


def _ungrouped(sentence: str) -> str:
    """`2,500` and `2_500` become `2500`, but `[1,100]` stays."""
    grouped = r"(?<![\[(\w,])\d{1,3}(?:,\d{3})+(?![\w,\]])|\b\d{1,3}(?:_\d{3})+\b"
    return re.sub(grouped, lambda number: re.sub("[,_]", "", number[0]), sentence)


def _formulas(sentence: str, draft: Draft) -> Iterator[Bound]:
    last_end = None
    for match in re.finditer(_CHAIN, sentence) if re.search("[<>]|len.*==", sentence) else ():
        before, formula = sentence[: match.start()], match[0]
        names = set(re.findall(rf"\b{NAME}", re.sub(INDEX, "", formula))) - FUNCTIONS
        is_known = all(map(draft.knows, names))
        if not names or (names & POSITIONS and not is_known) or not re.match(_ENDS_A_BOUND, sentence[match.end() :]):
            continue
        if not re.search("[<>]", formula) and not re.match(r"len\(", formula):
            continue
        is_next = last_end is not None and re.fullmatch(r",? (?:and )?|; ", sentence[last_end : match.start()])
        if (is_next or _introduces(before, formula, names)) and (is_known or not before or is_next):
            last_end = match.end()
            yield Bound(formula if is_known else None, *match.span())


def _introduces(before: str, formula: str, names: set[str]) -> bool:
    """Whether a formula after these words bounds an input, and does not pick items or a case of a definition."""
    is_range = len(re.findall("[<>]", formula)) > 1
    if re.search(r"(?<![<>=])=(?!=)", before):
        return False
    label = re.search(rf"({NAME})(?:{INDEX})*(?: \(\w+\))?(?: \w+s)?(?: ?\(|: )$", before)
    if label and (label[1] in names or re.fullmatch("(?:integer|number|list|array|string|int)s?", label[1])):
        return True
    if re.search(r"(?i)\b(?:where|with) $", before):
        is_selection = re.search(r"(?i)\b(?:count|number of|those|pairs?|ind(?:ex|ices)|keep|remove|filter)\b", before)
        return "[" not in formula or (is_range and not is_selection)
    if re.search(r" for (?:any |all |every )?$", before):
        return is_range and not re.search(r"""(?:\d|['"]|True|False|None) for \w* ?$""", before)
    if before.endswith("("):
        return is_range and "[" not in formula
    return bool(re.search(_ANNOUNCES, before)) and (is_range or not before.endswith((", ", "; ")))


def _is_a_case(sentence: str, bound: Bound) -> bool:
    before = re.split(r"(?:,|\() ?where |; |\b[Aa]ssum\w+ ", sentence[: bound.start])[-1]
    is_limited = re.match(r"\W*(?:if|when|unless|otherwise|or|else|then)\b", sentence[bound.end :])
    return bool(is_limited or re.search(_CONDITION, before) or re.match(r"For (?!each|every|all|a )", sentence))


def _is_enforced(bound: Bound, sentences: list[str], draft: Draft) -> bool:
    """Whether the statement says what a value outside the bound is to get, which makes that value worth trying."""
    for sentence in sentences:
        named = draft.variables.keys() & re.findall(NAME, sentence)
        is_about_it = not named or any(name in named for name in re.findall(NAME, bound.formula or ""))
        is_compared = re.search(r"[<>]|than|negative|positive|between|exceed|empty|not\b|too ", sentence)
        if is_about_it and (re.search(_HANDLES, sentence) or (is_compared and re.search(_REFUSES, sentence))):
            return True
    return False

"""Reads one clause of a statement into a draft, and says whether all of it was understood."""

import re

from samewise.core.domain import Rule
from samewise.inputs.expressions import UNDEFINED
from samewise.statements.constraints.draft import Draft, Slot
from samewise.statements.constraints.formulas import read_existence, read_formulas
from samewise.statements.constraints.phrases import read_phrases
from samewise.statements.constraints.subjects import Clause, subjects_of, unnamed_subject
from samewise.statements.notation import INDEX, NAME, TERM, collapse_runs, word_set

LONGEST_CLAUSE = 500
_FILLER = word_set("""
    a an the and all each every any of in on is are be will it its this these that such for with where which to
    given input inputs value values integer integers number numbers string strings sequence array list element
    elements character characters generated guaranteed guarantee also inclusive satisfying satisfies pairwise
    mutually graph undirected directed weighted valid correct form forms represent represents edges pair pairs point
    points words other order length lengths has have contains contain consists consist only here real query queries
    type types kind first second third fourth fifth test tests case cases testcases single file if both respectively
    you may can assume always english letters denotes they them over across one indexed grid matrix nodes vertices
    vertex s as len there among belong belongs lie lies range numeric numerical implies then does doesn do don t
    rows columns obtained by described mentioned defined
""")
_ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
_KINDS = r"(?:\b(?:first|second|third|fourth|fifth|\d)\b(?:,? (?:and |or )?)?){1,4}"
_QUALIFIER = rf"(?i)({_KINDS})(?:type|kind|form)s?|(?:type|kind)s?[- ]({_KINDS})"
_HARMLESS = (
    r"(?i)at least one [^.]{0,20}quer|(?:answer|output|value to be printed)s? (?:is|are|will|fits?|does|always)\b"
    r"|^there (?:may|can) be [^,]*$|-indexed\.$|^[^<>=]*:$"
)
"""What says nothing of the input, or only keeps the output from being empty or long."""
_EXISTS = r"(?i)(?:there (?:is|exists?|are)|at least one)[^.]{0,50}?(?:such that|where|satisfies) (.*[<>=].*?)\.?$"
_CONDITIONAL = (
    r"[<>=].* or .*[<>=]|(?:such that|if|when|where) [^.]{0,20}\] ?(?:==?|is)"
    r"|\bexcept\b|not the case|not hold|not in \{|== \d:|sum\(.*\) is|Vertex \w and"
)
"""A promise about some of the values must not be taken for one about all."""
_DEFINITION = rf"\(len\({NAME}\) (?:is|denotes)[^()]*\)|\(For a real number.*\)|,? where (?:len\(|i lies).*"


def read_clause(text: str, draft: Draft, topic: tuple[str, ...] = (), line: int | None = None) -> bool:
    """`topic` is what the clause speaks of if it names nothing itself, and `line` the part of stdin it is on."""
    if line is not None and draft.start.layout and line < len(lines := draft.start.layout.lines):
        # Two blocks may use the same names, and each is described where it is introduced.
        item = draft.variables[lines[line].names[0]].item
        draft.columns.update({cell.name: cell for cell in item.cells} if item and item.is_row else {})
    if len(text) > LONGEST_CLAUSE:
        return False
    text = collapse_runs(re.sub(_DEFINITION, "", text))
    if len(parts := re.split(r"(?<=[\d)]),? and (?=the sum)", text)) > 1:
        results = [read_clause(part, draft, topic) for part in parts]
        return all(results)
    contexts = _contexts(text, draft)
    if draft.contexts:
        text = re.sub(_QUALIFIER, "", text)
    is_read = True
    for draft.context in contexts:
        try:
            is_read &= _read(text, draft, topic)
        except (SyntaxError, *UNDEFINED):
            is_read = False
    draft.context = {}
    return is_read


def _contexts(text: str, draft: Draft) -> list[dict[str, Slot]]:
    if not draft.contexts:
        return [{}]
    names = set(re.findall(NAME, re.sub(INDEX, "", text)))
    fitting = {key: context for key, context in draft.contexts.items() if names & context.keys()}
    if qualifier := re.search(_QUALIFIER, text):
        kinds = {_ORDINALS.get(word.lower(), word) for word in re.findall(r"\w+", qualifier[0])}
        fitting = {key: context for key, context in fitting.items() if key in kinds} or fitting
    return list(fitting.values()) or [{}]


def _read(text: str, draft: Draft, topic: tuple[str, ...]) -> bool:
    if re.search(_HARMLESS, text):
        return True
    text = re.sub(rf"({TERM}) ?==? ?(\S{{1,3}}) or \1 ?==? ?", r"\1 is \2 or ", text)
    if exists := re.search(_EXISTS, text):
        return read_existence(exists[1], draft)
    if shape := re.search(rf"({NAME})\[i\](?:\[i\] (?:==?|is) 0\b|\[j\] ?==? ?\1\[j\](\[i\]))", text):
        draft.variables[shape[1]].add_rule(Rule("symmetric" if shape[2] else "hollow"))
        return True
    text = re.sub(rf"^({TERM}) ?==? ?(-?\d) or (\d)\b(?! ?<)", r"\1 is \2 or \3", text)
    text = re.sub(rf"^({TERM} ?==? ?-?\d) or ([^(]*<[^(]*).*", r"\2 or \1", text)
    if exception := re.search(rf",? or ({TERM}) ?==? ?(-?\d)\.?$", text):
        text = f"{exception[1]} is {exception[2]} or an integer; {text[: exception.start()]}"
    if re.search(_CONDITIONAL, text):
        return False
    prose, is_read = read_formulas(text, draft)
    if _is_filler(prose, draft) and not re.search(
        r"\d|consist|contain|\b(?:is|are|of|in) (?:\W|[A-Za-z]\b(?! [a-z]{2}))", prose
    ):
        return is_read
    subjects = subjects_of(prose, draft) or subjects_of(text, draft) or subjects_of(" ".join(topic), draft)
    rest = read_phrases(Clause(draft, subjects or unnamed_subject(prose, draft), prose))
    return is_read and _is_filler(rest, draft) and not re.search(r"\b(?:is|are) (?:[\d#'\"]|\.\.)", rest)


def _is_filler(text: str, draft: Draft) -> bool:
    words = re.findall(NAME, re.sub(INDEX, "", text))
    return all(word.lower() in _FILLER or len(word) == 1 or draft.knows(word) for word in words)

"""What a statement says about answers that differ and are still right."""

import re
from itertools import pairwise

from samewise.core.comparison import Rules
from samewise.core.text import plain_statement, with_marked_scripts
from samewise.statements.prose import prose_sentences

# Left for `re` to compile and remember, since most statements need none of them.
_ANY_ORDER = r"\bin (?:any|(?:an )?arbitrary|no particular|whatever) order\b"
_NO_MATTER = (
    r"\border\b(?P<of>[^.\n]{0,50}?) (?:(?:does not|doesn't|do not|don't) matter"
    r"|is (?:not important|unimportant|irrelevant|arbitrary|unspecified))"
)
_GIVES = (
    r"\b(?:return|print|output|yield|report|produce)(?:s|ed|ing)?\b|\b(?:answers?|results?)\b|^\W*(?:list|find|give)\b"
)
# "Given items in any order" and "apply the operations in any order" speak of the input and of the task.
_OTHER_MATTER = (
    r"\b(?:given|inputs?|arguments?|arriv|come|comes|appear|passed|takes?|operation|moves?\b|perform|appl(?:y|ied)|choos"
    r"|pick|visit|(?:re)?arrang|concatenat|times|if\b|whether|when|where|that|which|contain|made|formed)"
)
_SORTED = (
    r"\b(?:return|print|output|yield)s?\b[^.\n]{0,80}\b(?:sorted (?:by|in|\w+ing)|in (?:(?:a|de)scending|sorted) order)"
)
_ANY_CASE = r"(?:print|output|answer)[^.\n]{0,60}\bin any (?:case|register)\b"
_SEVERAL = (
    r"(?:multiple|several|many|more than one)\b[^.\n]{0,100}\b(?:print|output|return|find|report)\w* any\b"
    r"|(?:print|output|return)\w* any (?:one )?(?:of the[ms]e?|of those|valid|such|possible|correct|solution|answer)"
    r"|\bany (?:one )?(?:of them|(?:valid|such|correct) \w+) (?:will be|is) (?:considered|accepted|judged|acceptable)"
)
_ERROR = r"\b(?:error|tolerance|precision|accura(?:te|cy)|within)\b"
_POWER = r"10\s?(?:\^|\*\*)?\s?[{(]?\s?[-−]\s?(\d{1,2})\b|\b1e-0?(\d{1,2})\b|\b0\.(0{1,14}1)\b"
_NEARBY = 120


def comparison_rules(prompt: str, *, script: bool) -> Rules:
    text = with_marked_scripts(plain_statement(prompt)).lower()
    tolerance = _tolerance(text)
    rules = Rules(
        script=script,
        any_order="order" in text and _frees_the_order(prompt),
        any_case=script and "in any" in text and bool(re.search(_ANY_CASE, text)),
        several_answers="any" in text and bool(re.search(_SEVERAL, text)),
    )
    # Two answers may each be off by the tolerance, in opposite directions.
    return rules.with_tolerance(2 * tolerance) if tolerance else rules


def describe_rules(rules: Rules) -> tuple[str, ...]:
    """Each way in which the statement loosened the comparison, in words."""
    lines = []
    if rules.any_order:
        lines.append(f"answers: their {'lines or words' if rules.script else 'items'} may be in any order (stated)")
    if rules.any_case:
        lines.append("answers: upper and lower case are alike (stated)")
    if rules.relative == rules.absolute != Rules().relative and rules.relative:
        lines.append(f"answers: numbers within {rules.relative:g} of each other are alike (twice the stated error)")
    if rules.several_answers:
        lines.append("answers: several may be right, so a difference counts for less (stated)")
    return tuple(lines)


def _frees_the_order(prompt: str) -> bool:
    """Whether "any order" is said of the answer. In doubt it is not, since it would let a wrong order pass."""
    sentences = [sentence.lower() for sentence in prose_sentences(prompt)]
    for earlier, sentence in pairwise(["", *sentences]):
        if (match := re.search(_ANY_ORDER, sentence)) and _is_the_answer(sentence[: match.start()], earlier):
            return True
        if match := re.search(_NO_MATTER, sentence):
            subject = sentence[: match.start()] + match["of"]
            if re.search(_GIVES, subject):
                is_free = not re.search(r"\b(?:given|inputs?|arguments?|whether|true)\b", subject)
            else:
                is_free = not match["of"] and _is_the_answer(subject, earlier)
            if is_free:
                return not any(re.search(_SORTED, each) for each in sentences)
    return False


def _is_the_answer(before: str, earlier: str) -> bool:
    """Whether the words before a phrase, or with no subject of their own the sentence before, speak of the answer."""
    if re.fullmatch(r"\W*(?:note:? )?(?:that )?(?:the |their |(?:they|these|it) (?:may|can) be )?", before):
        before = earlier + ","
    mentions = list(re.finditer(_GIVES, before))
    if not mentions:
        return False
    between = before[mentions[-1].end() :]
    if between.rstrip().endswith((",", "(", ";")):  # "Return all pairs that sum to k, in any order."
        return not re.search(r"\b(?:true|whether|operations?|moves?|times|sorted|least|minimum|maximum)\b", between)
    return not re.search(
        _OTHER_MATTER, re.sub(r"\b(?:of|in|from) (?:the|a) (?:given|input)\b|^ may (?:come|appear)", "", between)
    )


def _tolerance(text: str) -> float | None:
    for word in re.finditer(_ERROR, text):
        rest_of_sentence = re.split(r"\. |\n", text[word.end() : word.end() + _NEARBY])[0]
        if match := re.search(_POWER, rest_of_sentence):
            return 10.0 ** -(len(match[3]) if match[3] else int(match[1] or match[2]))
    return None

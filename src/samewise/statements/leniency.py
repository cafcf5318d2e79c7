"""What a statement says about answers that differ and are still right."""

import re

from samewise.core.comparison import Rules
from samewise.core.text import plain_statement, with_marked_scripts

# Left for `re` to compile and remember, since most statements need none of them.
_ANY_ORDER = (
    r"(?:return|print|output|answer|list)[^.\n]{0,80}\bin any order|in (?:an )?arbitrary order"
    r"|order[^.\n]{0,50}(?:does not|doesn't|do not|don't) matter|order[^.\n]{0,30}is (?:not important|irrelevant)"
    r"|in no particular order"
)
# "Apply these operations in any order" and "choose them in any order" speak of the task, not of the answer.
_ABOUT_THE_TASK = r"operation|moves?\b|perform|appl(?:y|ied)|choos|pick|visit|arrang|concatenat|times|you can"
_ABOUT_THE_ANSWER = r"you (?:can|may) (?:return|print|output)"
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
        any_order="order" in text and any(_speaks_of_the_answer(text, each) for each in re.finditer(_ANY_ORDER, text)),
        any_case=script and "in any" in text and bool(re.search(_ANY_CASE, text)),
        several_answers="any" in text and bool(re.search(_SEVERAL, text)),
    )
    # Two answers may each be off by the tolerance, in opposite directions.
    return rules.with_tolerance(2 * tolerance) if tolerance else rules


def _speaks_of_the_answer(text: str, match: re.Match[str]) -> bool:
    sentence = re.split(r"[.\n]", text[max(match.start() - _NEARBY, 0) : match.start()])[-1] + match[0]
    return bool(re.search(_ABOUT_THE_ANSWER, sentence)) or not re.search(_ABOUT_THE_TASK, sentence)


def _tolerance(text: str) -> float | None:
    for word in re.finditer(_ERROR, text):
        rest_of_sentence = re.split(r"\. |\n", text[word.end() : word.end() + _NEARBY])[0]
        if match := re.search(_POWER, rest_of_sentence):
            return 10.0 ** -(len(match[3]) if match[3] else int(match[1] or match[2]))
    return None

"""Examples written as calls: doctests, asserts, and `f(x) => y` in its many spellings."""

import ast
import builtins
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from samewise.core.limits import MAX_MENTIONS
from samewise.core.program import Args, Example, Interface
from samewise.statements.examples.answers import answer_at, fits
from samewise.statements.examples.literals import UnreadableError, affordable, arguments, closing, expression, value_at

_ARROW = r"={1,3}>|-{1,2}>|[➞→⇒⟶⟹➔➜↦]"
_MODAL = r"(?:(?:should|must|will|would|shall|which|it|is expected to) +){0,2}"
_VERB = r"(?:returns?|gives?|yields?|outputs?|produces?|equals?|results? in|evaluates? to|is equal to|is|be)\b"
_LABEL = r"(?:expected(?: output| result| value)?|output|result|returns?|prints?|should print) *[:=]?"
_SAYS = rf"(?:{_ARROW}|={{1,3}}|{_LABEL}|{_MODAL}{_VERB} ?:?)"
_GAP = r"[`*$]*+[ \t]*+"
# Doctests need neither of the next two, which are slow to compile.
SEPARATOR = rf"(?i){_GAP}(?:,? *{_SAYS}|(?:#|//) *{_SAYS}?|:|\n[ \t]*+#? *(?:{_ARROW}|{_LABEL}(?<=[:=])))[ \t]*+"
RAISES = (
    rf"(?i:{_GAP}(?:#|{_ARROW})? *{_MODAL}(?:raises?|throws?) +(?:an? +)?`?|{_GAP}#? *(?:{_ARROW}) *(?=\w+Error\b))"
    r"(?:\w+\.)*([A-Z]\w*+)"
)
_DOCTEST_OUTPUT = re.compile(r"[ \t]*+(?:#.*+)?(?:\n[ \t]*+|\Z)")
_TRACEBACK = re.compile(r"Traceback .*+(?:\n.*+){0,20}?\n[ \t]*+(?:\w+\.)*([A-Z]\w*+)(?::|$)", re.MULTILINE)
_NO_OUTPUT = re.compile(r"\n|\Z|>>>|\"\"\"|'''|```")
_STATEMENT_END = re.compile(r"[ \t]*+(?:$|#|;|, *[\"'])", re.MULTILINE)
_RECEIVER = re.compile(r"(?:\b\w+(?:\(\))?\.)$")
_OPERAND = re.compile(r"[\w)\]] *(?:[-+*/%^&<]|\*\*|//) *$|\S-$|(?<![\w])-$|\b(?:not|if|when|unless|def) +$")
_PRESENT_FAULT = re.compile(r"(?i)\b(?:currently|right now|at the moment|wrong(?:ly)?|incorrect(?:ly)?|bug(?:gy)?)\b")
_UNDER_RAISES = re.compile(r"(?:\braises|\bassertRaises)\((?:\w+\.)*(\w+)[^\n]*:\s*$")
_EXAMPLES_HEADING = re.compile(r"(?i)\bexamples?\b")
_LEADING_CALL = r"(?m)^[ \t*>-]*+(?:assert )?(\w{4,}+)\("
_ASSIGNMENT = r"^[ \t]*+(?:>>> )?(?P<variable>\w++)(?: *+(?::[^=\n]{1,40})?=(?!=) *+|(?P<changed>[.\[]| *[-+*]=))"
_CALL_OR_ASSIGNMENT = rf"(?m)\b(?P<call>\w++) ?(?=\()|{_ASSIGNMENT}"
_FORMULA = r"\b(\w++)\([a-z]\w{0,9}\) ?="
_LOOK_BACK = 120
_MOST_VARIABLES = 30


def read_called(text: str, interface: Interface, *, has_other_examples: bool) -> list[Example | Args]:
    """An `Example` for each call with a readable answer, and the arguments alone for each without."""
    text = as_python_sees_it(text)
    found = list(affordable(_calls(text, interface.name, interface)))
    if not found and not has_other_examples and (misnomer := _misnomer(text)):
        found = list(affordable(_calls(text, misnomer, interface)))
    examples = [each for each, _ in found if isinstance(each, Example)]
    # With `=`, a statement may be defining a sequence of the same name, rather than showing what the function returns.
    by_formula = any(separator == "=" for _, separator in found) and interface.name in re.findall(_FORMULA, text)
    is_silent = all(each.expected is None for each in examples)
    kept: list[Example | Args] = []
    for each, separator in found:
        if isinstance(each, Example) and (
            (separator == "=" and has_other_examples)
            or (separator == "=" and by_formula and type(each.expected) is not type(examples[-1].expected))
            or (separator == "silence" and is_silent)
            or (separator in ("=", "#", ":", "is", "print") and not fits(each.expected, interface.returns))
        ):
            kept.append(each.args)
        else:
            kept.append(each)
    return kept


def as_python_sees_it(text: str) -> str:
    """In a docstring that is not raw, a doctest's backslashes are written twice."""
    docstring = ">>>" in text and re.search(r"(?m)^[ \t]*+([rR]?)(?:\"\"\"|''')", text)
    return text.replace("\\\\", "\\") if docstring and not docstring[1] else text


def _misnomer(text: str) -> str | None:
    """The one name that all the examples call, where a function was renamed and its examples were not."""
    heading = _EXAMPLES_HEADING.search(text)
    names = set(re.findall(_LEADING_CALL, text[heading.end() :])) if heading else set()
    name = names.pop() if len(names) == 1 else None
    is_known = name and (
        hasattr(builtins, name) or f"def {name}" in text or (heading and name in text[: heading.end()])
    )
    return None if is_known else name


def _calls(text: str, name: str, interface: Interface) -> Iterator[tuple[Example | Args, str]]:
    variables: dict[str, Any] = {}
    mentions = (found for found in re.finditer(_CALL_OR_ASSIGNMENT, text) if found["call"] in (name, None))
    for found in islice(mentions if name in text else (), MAX_MENTIONS):
        if not found["call"]:
            _assign(text, found, variables)
            continue
        before = _RECEIVER.sub("", text[max(0, found.start() - _LOOK_BACK) : found.start()])
        with suppress(UnreadableError):
            end = closing(text, found.end())
            call = expression("f" + re.sub(r"\n[ \t]*+\.\.\. ", "\n", text[found.end() : end]))
            if isinstance(call, ast.Call) and not before.endswith("def "):
                args = arguments(call, interface, {**_bare_words(call, interface, text[end : end + 9]), **variables})
                _forget_changeable(call, variables)
                yield _with_answer(args, before, text, end, interface)


def _assign(text: str, assignment: re.Match[str], variables: dict[str, Any]) -> None:
    earlier = dict(variables)
    variables.pop(assignment["variable"], None)
    if len(variables) == _MOST_VARIABLES:
        del variables[next(iter(variables))]
    if not assignment["changed"]:
        with suppress(UnreadableError):
            value, end = value_at(text, assignment.end(), earlier)
            if _STATEMENT_END.match(text, end):
                variables[assignment["variable"]] = value


def _forget_changeable(call: ast.Call, variables: dict[str, Any]) -> None:
    """The call may change a list in place, after which its value is no longer known."""
    for node in ast.walk(call) if variables else ():
        if isinstance(node, ast.Name) and isinstance(variables.get(node.id), list | dict | set):
            del variables[node.id]


def _bare_words(call: ast.Call, interface: Interface, after: str) -> dict[str, str]:
    """`f(abc) => 1` leaves the quotes off a string. A parameter's own name is a formula instead."""
    if not re.match(rf" *(?:{_ARROW})", after):
        return {}
    return {
        node.id: node.id
        for node, parameter in zip(call.args, interface.parameters, strict=False)
        if isinstance(node, ast.Name) and parameter.annotation == "str" and node.id != parameter.name
    }


def _with_answer(args: Args, before: str, text: str, end: int, interface: Interface) -> tuple[Example | Args, str]:
    """The example, with how its answer was given; or the arguments alone."""
    line = before.rpartition("\n")[2].strip(" \t`")
    if expecting := _UNDER_RAISES.search(before):
        return Example(args, raises=expecting[1]), "raises"
    if line in ("assert", "assert not") and _STATEMENT_END.match(text, end):
        return (Example(args, line == "assert") if interface.returns == "bool" else args), "assert"
    if _OPERAND.search(before.rpartition("\n")[2].lstrip(" \t*-")):
        return args, ""
    if _PRESENT_FAULT.search(line) and not re.match(r"`? *(?:should|must)\b", text[end : end + 12]):
        return args, ""
    printed = line.endswith("print(") and text.startswith(")", end)
    if printed:
        line, end = line.removesuffix("print(").strip(), end + 1
    with suppress(UnreadableError):
        if line.endswith("assertEqual(") and text.startswith(",", end):
            value, stop = value_at(text, end + 1 + text.startswith(", ", end))
            return (Example(args, value) if text.startswith((")", ","), stop) else args), "assert"
        if line == ">>>" and (output := _DOCTEST_OUTPUT.match(text, end)):
            with suppress(UnreadableError):
                example, how = _doctest(args, text, output.end(), interface, printed=printed)
                if how != "silence" or not re.compile(SEPARATOR).match(text, end):
                    return example, how
        if raised := re.compile(RAISES).match(text, end):
            return Example(args, raises=raised[1]), "raises"
        if separator := re.compile(SEPARATOR).match(text, end):
            value = answer_at(text, separator.end(), interface, bare_words=printed)
            return Example(args, value), "print" if printed else separator[0].strip(" \t`*$")
    return args, ""


def _doctest(args: Args, text: str, start: int, interface: Interface, *, printed: bool) -> tuple[Example, str]:
    if traceback := _TRACEBACK.match(text, start):
        return Example(args, raises=traceback[1]), "raises"
    if _NO_OUTPUT.match(text, start) and not text.startswith(("'''", '"""'), start + 3):
        if printed or not re.search("None|Optional|Any", interface.returns or "None"):
            raise UnreadableError("no output is shown")
        return Example(args, None), "silence"
    return Example(args, answer_at(text, start, interface, bare_words=printed)), "print" if printed else "doctest"

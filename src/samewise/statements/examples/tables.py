"""Examples in a Markdown table: a column for the answer, and one for the call, the input or each parameter."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from samewise.core.limits import MAX_MENTIONS
from samewise.core.program import Args, Example, Interface
from samewise.statements.examples.calls import read_called
from samewise.statements.examples.literals import affordable

_RULE = r"(?m)^[ \t]*+(?=.*\|)[|: \t]*+-[-|: \t]*+$"
_EXPECTED = r"(?:expected|should|correct|desired|want(?:ed)?)\b.*"
_ANSWER = r"(?:sample )?(?:outputs?|out|stdout|results?|answer|returns?(?: value)?|gives)"
_INPUT = r"(?:sample )?(?:inputs?|in|stdin|arg(?:ument)?s?|call|expression|examples?)"
_REMARK = (
    r"|#|no\.?|(?:test )?case|test|(?:note|comment|remark)s?|description|explanation|why|reason|(?:actual|current).*"
)
_NOT_A_VALUE = r"(?i)empty|blank|nothing|none|null|any\w*|error|invalid|unchanged|same|other\w*|else|undefined|ditto"
_RANGE = r"[-\d.]*\d ?- ?\d[-\d. ]*"
_EXCEPTION = r"(?i:raises? +|throws? +)?`?([A-Z]\w*(?:Error|Exception))`?"


def read_tables(text: str, interface: Interface) -> list[Example | Args]:
    """A table with a column whose meaning is unknown is left out, since the answers may depend on it."""
    rows = islice((row for table in _tables(text) for row in _rows(table, interface)), MAX_MENTIONS)
    return list(affordable(found for inputs, answer in rows for found in _read_row(inputs, answer, interface)))


def _tables(text: str) -> Iterator[list[list[str]]]:
    """The cells of each, with its header as the first row."""
    rules = list(islice(re.finditer(_RULE, text), MAX_MENTIONS))
    for rule, end in zip(rules, [*(each.start() for each in rules[1:]), len(text)], strict=False):
        header = text[text.rfind("\n", 0, max(rule.start() - 1, 0)) + 1 : rule.start()]
        body = takewhile(lambda line: "|" in line, text[rule.end() + 1 : end].split("\n"))
        yield [_cells(line) for line in (header, *body)]


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def _rows(table: list[list[str]], interface: Interface) -> Iterator[tuple[dict[str, str], str]]:
    """The cells of the inputs by their parameters' names, or by "" for the whole input; and the answer's cell."""
    names = {each.name.lower().replace("_", " "): each.name for each in interface.parameters}
    titles = [title.strip("`* :").lower().replace("_", " ") for title in table[0]]
    inputs = {place: names[title] for place, title in enumerate(titles) if title in names}
    others = {place: title for place, title in enumerate(titles) if place not in inputs}

    def take(pattern: str) -> list[int]:
        places = [place for place, title in others.items() if re.fullmatch(pattern, title)]
        for place in places:
            del others[place]
        return places

    # Beside what is expected, a bug report's "output" is the wrong one.
    expected, given = (
        take(_EXPECTED),
        take(_ANSWER) + take(rf"{re.escape(interface.name.lower().replace('_', ' '))}(?:\(.*\))?"),
    )
    whole = take(_INPUT)
    inputs = inputs or dict.fromkeys(whole[-1:], "")
    take(_REMARK)
    if inputs and len(answers := expected or given) == 1 and not others:
        for row in table[1:]:
            if len(row) == len(titles):
                yield {name: row[place] for place, name in inputs.items()}, row[answers[0]]


def _read_row(inputs: dict[str, str], answer: str, interface: Interface) -> list[Example | Args]:
    """The row is put as a statement would put it, for the readers that know when an answer is in doubt."""
    if interface.kind == "script":
        from samewise.statements.examples.samples import read_samples

        stdin, stdout = (re.sub(r"`? ?<br ?/?> ?`?", "\n", cell).strip("`") for cell in (inputs.get("", ""), answer))
        return read_samples(f"Sample Input\n{stdin}\n\nSample Output\n{stdout}\n")
    kinds = {each.name: each.annotation for each in interface.parameters}
    if "" not in inputs:
        call = f"{interface.name}({', '.join(f'{name}={_value(cell, kinds[name])}' for name, cell in inputs.items())})"
    elif not (call := inputs[""].replace("`", "")).startswith(f"{interface.name}("):
        call = f"{interface.name}({_arguments(inputs[''], list(kinds.values()))})"
    raised = re.fullmatch(_EXCEPTION, answer.strip("`"))
    said = f"raises {raised[1]}" if raised else f": {_value(answer, interface.returns)}"
    return read_called(f"{call} {said}" if raised else call + said, interface, has_other_examples=True)


def _arguments(cell: str, kinds: list[str | None]) -> str:
    if len(kinds) == 1:
        return _value(cell, kinds[0]) or "?"
    return re.sub(r"^\(([^()]*)\)$", r"\1", cell.replace("`", "")) or "?"


def _value(cell: str, annotation: str | None) -> str:
    """As Python, or `?` if in doubt. A string may lack its quotes in a span of code, or if it is one word."""
    text = span[1] if (span := re.fullmatch(r"`([^`]+)`", cell)) else cell
    if annotation != "str" or re.search(r"[\"'\\]|^\w+ ?=|^None$", text):
        return "?" if re.fullmatch(_RANGE, text) else text
    is_word = re.fullmatch(r"\w+", text) and not re.fullmatch(_NOT_A_VALUE, text)
    return repr(text) if span or is_word else "?"

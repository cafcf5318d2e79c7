"""Longer text: prose, logs, JSON, CSV and markup."""

import csv
import io
import json
from random import Random
from typing import Any
from xml.etree import ElementTree

from samewise.inputs.formats import network, times
from samewise.inputs.formats.kind import PEOPLE, WORDS, Details, Kind, matching, parsed_by, sometimes

_PROSE = ("the", "the", "cat", "sat", "on", "a", "mat", "and", "is", "dog", "Python", "data", "Hello", "world", "it's")
_LEVELS = ("INFO", "INFO", "ERROR", "WARNING", "DEBUG")
_MESSAGES = ("Server started", "Disk full", "User alice logged in", "Timeout: retry 2", "Request failed - code 500")
_FIELDS = ("name", "age", "city")
_TEXT_FIELDS = ("name", "city", "country", "categ", "group", "label", "type", "status", "product", "text", "title")


def _prose(rng: Random, details: Details) -> str:
    """The details are words that the problem names, or the formats of things to look for, such as `url`."""
    sentences = []
    for _ in range(rng.randint(1, 3)):
        words = rng.choices(rng.sample(_PROSE, 5), k=rng.randint(2, 6))
        for detail in rng.choices(details, k=rng.randint(0, 2)) if details else ():
            words.insert(rng.randint(1, len(words)), _INSIDE[detail](rng, ()) if detail in _INSIDE else detail)
        words[rng.randrange(len(words) - 1)] += sometimes(rng, 0.3, ",")
        sentences.append(" ".join([words[0].capitalize(), *words[1:]]) + sometimes(rng, 0.85, ".", ".", "!", "?"))
    return " ".join(sentences)


def _log_line(rng: Random, details: Details) -> str:
    """The details are layouts, with `{time}`, `{level}` and `{message}`, or `access` for a web server's log."""
    layout = rng.choice(details or ("{time} {level} {message}", "{time} - {level} - {message}"))
    if layout == "access":
        request = f'"{rng.choice(("GET", "GET", "POST"))} /{rng.choice(WORDS)} HTTP/1.1"'
        when = times.moment(rng, ("%d/%b/%Y:%H:%M:%S %z",))
        outcome = f"{rng.choice((200, 200, 404, 500))} {rng.choice((512, 0))}"
        return f"{network.address(rng, ())} - - [{when}] {request} {outcome}"
    line = layout.replace("{time}", times.moment(rng, ("%Y-%m-%d %H:%M:%S",)))
    return line.replace("{level}", rng.choice(_LEVELS)).replace("{message}", rng.choice(_MESSAGES))


def _log(rng: Random, details: Details) -> str:
    layout = (rng.choice(details),) if details else ()
    return "\n".join(_log_line(rng, layout) for _ in range(rng.randint(1, 5)))


def _cell(rng: Random, field: str) -> Any:
    name = field.lower()
    for inside, make in _INSIDE.items():
        if inside in name:
            return make(rng, ())
    if any(part in name for part in _TEXT_FIELDS):
        return rng.choice(PEOPLE if "name" in name else WORDS)
    return rng.choice((1, 2, 3, 10, 25, 40))


def _json(rng: Random, details: Details) -> str:
    """An object, whose keys are the details. A first detail of `[]` makes it a list of such objects."""
    fields = [field for field in details if field != "[]"]

    def anything(depth: int) -> Any:
        chance = rng.random()
        if depth and chance < 0.2:
            return {key: anything(depth - 1) for key in rng.sample(WORDS, rng.randint(0, 2))}
        if depth and chance < 0.35:
            return [anything(0) for _ in range(rng.randint(0, 3))]
        return rng.choice((1, 2, 30, 2.5, "apple", "Bob", "café", "", True, None))

    def one() -> dict[str, Any]:
        if fields:
            return {field: _cell(rng, field) for field in fields}
        return {key: anything(2) for key in rng.sample(_FIELDS + WORDS[:2], rng.randint(1, 3))}

    whole = [one() for _ in range(rng.randint(1, 4))] if "[]" in details else one()
    return json.dumps(whole, ensure_ascii=False)


def _is_json(text: str, details: Details) -> bool:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        return False
    if isinstance(whole, list) != ("[]" in details):
        return False
    objects = whole if isinstance(whole, list) else [whole]
    return all(isinstance(each, dict) and each.keys() >= set(details) - {"[]"} for each in objects)


def _csv(rng: Random, details: Details) -> str:
    """A header, whose names are the details, and some rows. Now and then a cell needs its quotes."""
    fields = details or _FIELDS
    rows = [[_cell(rng, field) for field in fields] for _ in range(rng.randint(1, 5))]
    if rng.random() < 0.25:
        awkward = rng.choice(("Smith, Jo", 'say "hi"'))
        rows[0] = [awkward if cell in WORDS + PEOPLE else cell for cell in rows[0]]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([fields, *rows])
    return text.getvalue()


def _is_csv(text: str, details: Details) -> bool:
    try:
        header, *rows = csv.reader(io.StringIO(text), strict=True)
    except (csv.Error, ValueError):
        return False
    is_headed = header == list(details) if details else len(header) > 1 and all(header)
    return is_headed and all(len(row) == len(header) and all(row) for row in rows)


def _html(rng: Random, _: Details) -> str:
    rows = "".join(f"<tr><td>{name}</td><td>{rng.randint(1, 40)}</td></tr>" for name in rng.sample(PEOPLE, 2))
    blocks = (
        f"<h1>{rng.choice(WORDS).title()}</h1>",
        f'<p class="note">{_prose(rng, ())}</p>',
        "<p>Fish &amp; <b>chips</b></p>",
        f'<a href="https://example.com/{rng.choice(WORDS)}">{rng.choice(WORDS)}</a>',
        f'<a href="/{rng.choice(WORDS)}">more</a>',
        '<a name="top">top</a>',
        f"<ul><li>{rng.choice(WORDS)}</li><li>{rng.choice(WORDS)}</li></ul>",
        f"<table><tr><th>Name</th><th>Age</th></tr>{rows}</table>",
    )
    body = "".join(rng.choices(blocks, k=rng.randint(2, 7)))
    return f"<html><head><title>{rng.choice(WORDS).title()}</title></head><body>{body}</body></html>"


def _xml(rng: Random, details: Details) -> str:
    """The details are the tags inside each item."""
    root = ElementTree.Element("root")
    for number in range(rng.randint(1, 3)):
        item = ElementTree.SubElement(root, "item", id=str(number + 1))
        for field in filter(str.isidentifier, details or _FIELDS[:2]):
            ElementTree.SubElement(item, field).text = str(_cell(rng, field))
    return ElementTree.tostring(root, encoding="unicode")


def _parse_markup(text: str) -> object:
    if "<!" in text:  # Declarations of entities can take any amount of memory.
        raise ValueError(text)
    return ElementTree.fromstring(text)


_INSIDE = {"url": network.url, "email": network.email, "date": times.moment, "ip address": network.address}
_LOG_LINE = r"(?=.*\d\d:\d\d:\d\d)(?=.*[A-Z]{3})\S.*\w"

KINDS = {
    "prose": Kind("prose", _prose, matching(r"\S+(?: \S+)*")),
    "log line": Kind("a line of a log", _log_line, matching(_LOG_LINE), is_editable=False),
    "log": Kind("a log", _log, matching(rf"{_LOG_LINE}(?:\n{_LOG_LINE})*"), is_editable=False),
    "json": Kind("JSON", _json, _is_json),
    "csv": Kind("CSV with a header", _csv, _is_csv),
    "html": Kind("HTML", _html, parsed_by(_parse_markup), is_editable=False),
    "xml": Kind("XML", _xml, parsed_by(_parse_markup), is_editable=False),
}

"""Short text with a syntax of its own: versions, paths, numbers, encodings and names."""

import base64
import uuid
from random import Random

from samewise.inputs.formats.kind import PEOPLE, WORDS, Details, Kind, matching, one_of, parsed_by, sometimes

_FOLDERS = ("data", "docs", "src", "out", "my files")
_STEMS = ("report", "notes", "data", "Photo 1", "backup.old")
_EXTENSIONS = (".txt", ".csv", ".json", ".py", ".TXT", ".tar.gz")
_NUMBER = r"(?:0|[1-9]\d{0,8})"
_TAG = rf"(?:{_NUMBER}|\d*[A-Za-z][A-Za-z0-9]*)"
_STEP = r"\.{0,2}\w(?:[\w .-]*\w)?|\.\.?"
_DECIMAL = r"-?\d{1,9}(?:\.\d{1,6})?"


def _version(rng: Random, details: Details) -> str:
    """With the detail `semver` it has three numbers, and perhaps tags. Otherwise it is two to four numbers."""
    is_semantic = "semver" in details
    numbers = ".".join(rng.choices(("1", "1", "0", "0", "2", "10"), k=3 if is_semantic else rng.choice((2, 3, 3, 4))))
    if not is_semantic:
        return numbers
    tags = sometimes(rng, 0.5, "-alpha", "-alpha.1", "-alpha.beta", "-beta.2", "-beta.11", "-rc.1", "-1")
    return numbers + tags + sometimes(rng, 0.2, "+build.5", "+001", "+exp-2")


def _is_version(text: str, details: Details) -> bool:
    semantic = rf"{_NUMBER}(?:\.{_NUMBER}){{2}}(?:-{_TAG}(?:\.{_TAG})*)?(?:\+[A-Za-z0-9]+(?:[.-][A-Za-z0-9]+)*)?"
    return matching(semantic if "semver" in details else rf"{_NUMBER}(?:\.{_NUMBER}){{1,3}}")(text, ())


def _file_name(rng: Random, details: Details) -> str:
    """The details are extensions."""
    return rng.choice(_STEMS) + rng.choice(details or _EXTENSIONS)


def _folder(rng: Random, _: Details) -> str:
    return "/".join(rng.sample(_FOLDERS, rng.randint(1, 2))) + sometimes(rng, 0.2, "/")


def _path(rng: Random, details: Details) -> str:
    steps = rng.choices((*_FOLDERS, *_FOLDERS, ".", ".."), k=rng.randrange(4))
    name = _file_name(rng, details) if details or rng.random() < 0.8 else rng.choice((".hidden", "README"))
    return sometimes(rng, 0.25, "/") + "/".join([*steps, name])


def _number(rng: Random, _: Details) -> str:
    return str(rng.choice((rng.randint(0, 9), rng.randint(1, 40))))


def _numbers(rng: Random, details: Details) -> str:
    """The first detail is what parts them."""
    return (details or ",")[0].join(_number(rng, ()) for _ in range(rng.randint(1, 6)))


def _are_numbers(text: str, details: Details) -> bool:
    return all(matching(_DECIMAL)(part, ()) for part in text.split((details or ",")[0]))


def _dotted(rng: Random, _: Details) -> str:
    """Over the keys of nested settings that no example shows."""
    return ".".join(rng.choices(("db", "db", "port", "port", "debug"), k=rng.randint(1, 3)))


def _payload(rng: Random) -> bytes:
    return rng.choice((*WORDS, "Hello, world!", "data", "café")).encode()


def _identifier(rng: Random, _: Details) -> str:
    first, *others = rng.sample(("user", "name", "id", "HTTP", "response", "v2", "get"), rng.randint(1, 3))
    capitalised = "".join(word[0].upper() + word[1:] for word in others)
    return rng.choice(("_".join([first, *others]).lower(), first.lower() + capitalised, first.title() + capitalised))


KINDS = {
    "version": Kind("a version", _version, _is_version),
    "path": Kind("a path", _path, matching(rf"/?(?:(?:{_STEP})/)*\.?\w(?:[\w .-]*\w)?")),
    "folder": Kind("the path of a folder", _folder, matching(rf"/?(?:{_STEP})(?:/(?:{_STEP}))*/?"), is_editable=False),
    "file name": Kind("the name of a file", _file_name, matching(r"[\w ./-]*\w\.\w+"), is_editable=False),
    "extension": one_of("the extension of a file", *_EXTENSIONS[:3]),
    "glob": one_of("a pattern of file names", "*.txt", "*.csv", "*", "data*", "report.???"),
    "regex": one_of("a regular expression", "a", r"\d+", "[a-z]+", "the", r"\w+", "^a", "e$", "a.", r"\.txt$"),
    "number": Kind("a number", _number, matching(_DECIMAL)),
    "numbers": Kind("a list of numbers", _numbers, _are_numbers),
    "hex": Kind("hexadecimal", lambda rng, _: _payload(rng).hex(), matching(r"(?:[0-9a-fA-F]{2})+"), is_editable=False),
    "base64": Kind(
        "base64",
        lambda rng, _: base64.b64encode(_payload(rng)).decode(),
        matching(r"(?=.)(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"),
        is_editable=False,
    ),
    "uuid": Kind(
        "a UUID",
        lambda rng, _: str(uuid.UUID(bytes=Random(rng.randrange(4)).randbytes(16), version=4)),
        parsed_by(uuid.UUID),
        is_editable=False,
    ),
    "identifier": Kind("an identifier", _identifier, matching(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")),
    "sql": one_of(
        "an SQL query", "SELECT * FROM users", "SELECT name, age FROM users WHERE age > 30", "SELECT name FROM users"
    ),
    "table": one_of("the name of a table", "users", "orders", "products"),
    "dotted": Kind("keys joined by dots", _dotted, matching(r"\w+(?:\.\w+)*")),
    "label": one_of("a label", *WORDS[:4]),
    "key": one_of("a key", "a", "b", "c"),
    "person": one_of("a person's name", *PEOPLE),
    "letter": one_of("a letter", *"abcde"),
    "separator": one_of("a separator", ",", ";", " ", "-", "|"),
    "colour": one_of("a colour", "red", "blue", "green", "black"),
    "hex colour": one_of("a colour in hexadecimal", "#ff0000", "#00FF7f", "#000000", "#ffffff", "#0a1b2c"),
    "encoding": one_of("the name of an encoding", "utf-8", "latin-1", "ascii", "utf-16"),
}

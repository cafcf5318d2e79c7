"""The details of a format in one problem: a date's pattern, a URL's keys, a log's layout."""

import ast
import re
from collections.abc import Iterator

from samewise.core.facts import facts_of
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.library_calls import DATE_PATTERN
from samewise.inputs.guessing.wording import words_of

_INSIDE_PROSE = ("url", "email", "date", "ip address")
ISO_PATTERNS = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M")
_STRFTIME = re.compile(r"(?=.*%)(?:%[aAbBdfHIjmMpSyYzZ]|[ -$&-~]){2,30}")
_PICTURE = re.compile(r"(?i)\b(?:yy(?:yy)?|dd|mm|hh)(?:[-/.: T](?:yy(?:yy)?|dd|mm|hh|ss|fff)){1,6}\b")
_PICTURED = {"yyyy": "%Y", "yy": "%y", "dd": "%d", "hh": "%H", "ss": "%S", "fff": "%f", "mm": "%m"}
_EXTENSIONS = ("csv", "json", "jsonl", "toml", "txt", "xml", "zip", "log", "db", "html", "yaml", "ini", "png")
_READERS = {"savefig": "png", "read_csv": "csv", "DictReader": "csv", "to_csv": "csv", "sqlite3": "db"}
_QUOTED_WORD = re.compile(r"""(?<!\w)['"]([A-Za-z][\w-]{1,20})['"](?!\w)""")
_MOST_DETAILS = 8


def details_of(clues: Clues, kind: str, name: str, depth: int) -> tuple[str, ...]:
    statement = clues.statement.lower()
    match kind:
        case "date":
            return date_patterns(clues, name, depth)
        case "version":
            return ("semver",) if re.search(r"semver|semantic version|pre-?release", statement) else ()
        case "path" | "file name":
            names = {each for source in clues.sources for each in facts_of(source).names}
            read = [extension for reader, extension in _READERS.items() if reader in names]
            spoken_of = re.findall(r"(\w+) file\b", re.sub(r"json[ -]?lines", "jsonl", statement))
            spoken_of = spoken_of if len(set(spoken_of) & set(_EXTENSIONS)) == 1 else []
            told = (words_of(name), re.findall("[a-z]+", clues.description(name).lower()), read, spoken_of)
            return next(((f".{word}",) for words in told for word in words if word in _EXTENSIONS), ())
        case "url" | "query":
            return _query_keys(clues)
        case "json" | "csv" | "xml":
            return _fields(clues, kind)
        case "log" | "log line":
            return _log_layouts(clues.statement)
        case "numbers":
            return tuple(clues.uses(name, depth, "splits:")[:1]) or ((" ",) if "space" in statement else (",",))
        case "prose":
            sought = [each for each in _INSIDE_PROSE if re.search(rf"\b{each}(?:e?s)?\b", statement.replace("-", ""))]
            return tuple(dict.fromkeys([*sought, *_QUOTED_WORD.findall(clues.statement[:600])]))[:_MOST_DETAILS]
    return ()


def date_patterns(clues: Clues, name: str, depth: int) -> tuple[str, ...]:
    """The statement's picture, as in "dd/mm/yyyy", outranks the programs' patterns, since those may be the bug."""
    pictures = _PICTURE.findall(clues.description(name)) or _PICTURE.findall(clues.statement)
    used = [*clues.uses(name, depth, DATE_PATTERN), *clues.lessons.date_patterns, *_parsed_patterns(clues)]
    # Where they agree on none, a picture may be that of the answer.
    pictured = [pattern for pattern in map(_pattern_of, pictures) if pattern in used or not used]
    patterns = [pattern for pattern in (*pictured, *used) if _STRFTIME.fullmatch(pattern)]
    if patterns:
        return tuple(dict.fromkeys(patterns)) if clues.exact else (patterns[0],)
    has_time = re.search(r"time|_at$", name) or re.search(r"(?i)time ?zone|timestamp|\butc\b", clues.statement)
    if re.search(r"(?i)offset|\baware\b", clues.statement):
        return ("%Y-%m-%dT%H:%M:%S+00:00", "%Y-%m-%dT%H:%M:%S+05:30", "%Y-%m-%dT%H:%M:%S-08:00")
    return (ISO_PATTERNS[bool(has_time)],)


def _parsed_patterns(clues: Clues) -> Iterator[str]:
    if not clues.mention("strptime", "to_datetime"):
        return
    for node in (node for tree in clues.trees for node in ast.walk(tree)):
        match node:
            case ast.Call(ast.Attribute(_, "strptime"), [_, given]) | ast.Call(
                ast.Attribute(_, "to_datetime"), _, [ast.keyword("format", given), *_]
            ):
                given = clues.constants.get(given.id, given) if isinstance(given, ast.Name) else given
                if isinstance(given, ast.Constant) and isinstance(given.value, str):
                    yield given.value


def _pattern_of(picture: str) -> str:
    pattern = re.sub("(?i)yyyy|yy|dd|hh|ss|fff|mm", lambda part: _PICTURED[part[0].lower()], picture)
    return pattern.replace("%H:%m", "%H:%M").replace("%m:%S", "%M:%S")


def _query_keys(clues: Clues) -> tuple[str, ...]:
    """Names that the programs or the statement hold. One that ends in `_` is the start of several."""
    names = [*re.findall(r"\b([a-z]{2,12}_)\*", clues.statement), *clues.texts]
    keys = (name + "source" * name.endswith("_") for name in names if re.fullmatch(r"[a-z][a-z_]{1,15}", name))
    return tuple(dict.fromkeys(key for key in keys if key not in ("http", "https")))[:_MOST_DETAILS]


def _fields(clues: Clues, kind: str) -> tuple[str, ...]:
    from samewise.inputs.guessing.columns import column_names

    names = tuple(column_names(clues))[:_MOST_DETAILS]
    is_array = re.search(
        r"(?i)json (?:array|list)|(?:array|list) of (?:json )?(?:objects|records|dict)", clues.statement
    )
    return ("[]", *names) if kind == "json" and is_array else names


def _log_layouts(statement: str) -> tuple[str, ...]:
    if re.search(r"(?i)apache|nginx|access log|common log", statement):
        return ("access",)
    slots = {
        "time": r"timestamp|date ?time|yyyy-mm-dd hh:mm:ss|date|time",
        "level": r"(?:log.?)?level",
        "message": "message|msg",
    }
    for quoted in re.findall(r"""['"`]([^'"`\n]{10,80})['"`]""", statement):
        layout = quoted
        for slot, spellings in slots.items():
            layout = re.sub(rf"(?i)[<{{]?\b(?:{spellings})\b[>}}]?", f"{{{slot}}}", layout, count=1)
        if "{level}" in layout and "{time}" in layout:
            return (layout,)
    return ()

"""Which format a text has: by what is done with it, its name, how it is described, and how its examples look."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from samewise.core.domain import Format
from samewise.core.facts import facts_of
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.library_calls import DATE_PATTERN, FORMAT
from samewise.inputs.guessing.wording import words_of

OPEN_FORMATS = frozenset(["prose", "label", "key", "person", "letter", "separator", "identifier"])
"""These say what is usual. Other text is as legal."""
_NAMED = frozenset(
    ["zone", "colour", "hex colour", "encoding", "frequency", "extension", "glob", "regex", "sql", "table"]
)
"""These are lists of names, to which a problem may add."""

# The first to match decides. Each is tried on a name's words, joined by spaces and made singular.
_BY_NAME = {
    "folder": r"\b(?:dir|directory|directorie|folder)\b",
    "extension": r"\b(?:ext|extension)$",
    "file name": r"\bfile ?name$",
    "path": r"\b(?:file ?path|\w+ path|file|file location|db name|database)$",
    "sql": r"\bsql\b",
    "table": r"^table name$",
    "url": r"\b(?:url|uri|href|endpoint|link)$|^url\b",
    "query": r"^(?:query string|qs)$",
    "email": r"\be ?mail(?: address)?$",
    "cidr": r"\b(?:cidr|subnet|ip range)$",
    "ip": r"\bip(?: addr(?:ess)?)?$",
    "host": r"\b(?:host|hostname|domain|server)$",
    "phone": r"\bphone\b",
    "zone": r"\b(?:tz|timezone|time zone)\b",
    "date": r"\b(?:date|datetime|timestamp|birthday|dob|time str(?:ing)?)\b(?! format)|\b(?:created|updated) at$",
    "version": r"\b(?:version|semver|ver)\b",
    "json": r"\bjson\b",
    "csv": r"\bcsv\b",
    "html": r"\bhtml\b",
    "xml": r"\bxml\b",
    "log line": r"\blog (?:line|entry|entrie)$",
    "log": r"^log(?: text| data| content)?$",
    "hex colour": r"\bhex colou?r|\bcolou?r hex",
    "hex": r"\bhex\b",
    "base64": r"\bb(?:ase)? ?64\b",
    "uuid": r"\b[ug]uid$",
    "regex": r"\bregex\b",
    "colour": r"\bcolou?r$",
    "encoding": r"\bencoding$",
    "frequency": r"^freq$",
    "separator": r"\b(?:sep|separator|delimiter)$",
    "letter": r"^letter$",
    "prose": r"\b(?:text|sentence|paragraph|content|document|article|comment|review|description|message|tweet)$",
    "person": r"^(?:(?:first |last |full |user ?)?name|user|student|employee|customer|author|person|people|owner)$",
    "label": r"\b(?:label|category|categorie|group|status|type|kind|city|country|countrie|product|team|region|tag"
    r"|department|item|title|name|gender|role|location)$",
}
# Tried on a parameter's description, or on the statement where there is nothing else that it could speak of.
_BY_WORDING = {
    "version": r"\bsemver\b|semantic version|\bversion (?:string|number)s?\b",
    "log line": r"\blog (?:line|entr(?:y|ies))s?\b|\blines? (?:of|from) (?:a|an|the) (?:\w+ )?log\b",
    "json": r"\bjson[- ](?:formatted |encoded )?(?:string|text)\b",
    "csv": r"\bcsv[- ](?:formatted )?(?:string|text)\b",
    "html": r"\bhtml (?:string|text|content|document|page)\b",
    "query": r"\bquery string\b",
    "url": r"\b(?:an?|the|given|of) urls?\b",
    "email": r"\be-?mail address",
    "ip": r"\bip(?:v4)? address",
    "phone": r"\bphone number",
    "zone": r"\b(?:iana|time ?zone (?:name|string))",
    "date": r"\b(?:date|time|timestamp) strings?\b|\biso[- ]?8601\b(?! dur)|yyyy.mm|dd.mm.yy|mm.dd.yy",
    "duration": r"\bdurations?\b.{0,60}\d[hms]\b",
    "path": r"\b(?:file|unix|posix|relative|absolute)[ -](?:style )?paths?\b",
    "regex": r"\bregex\b|regular expression",
    "numbers": r"(?:comma|space)[- ](?:separated|delimited) (?:string of |list of )?(?:numbers|integers)",
    "identifier": r"\b(?:camel|snake|pascal)[ _-]?case",
}
_BY_LOOK = {
    "url": r"(?:https?|ftp)://",
    "email": r"[\w.+-]+@\w",
    "cidr": r"\d+(?:\.\d+){3}/",
    "ip": r"\d+(?:\.\d+){3}$",
    "version": r"\d+\.\d+\.\d",
    "uuid": r"\w{8}-\w{4}-",
    "date": r"\d{4}-\d\d-\d\d",
    "zone": r"(?:Africa|America|Asia|Australia|Europe|Pacific|US)/",
    "json": r'\[?\{"',
}
_INSIDE_PROSE = ("url", "email", "date", "ip address")
_ISO_PATTERNS = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M")
_STRFTIME = re.compile(r"(?=.*%)(?:%[aAbBdfHIjmMpSyYzZ]|[^%\0]){2,30}")
_PICTURE = re.compile(r"(?i)\b(?:yy(?:yy)?|dd|mm|hh)(?:[-/.: T](?:yy(?:yy)?|dd|mm|hh|ss|fff)){1,6}\b")
_PICTURED = {"yyyy": "%Y", "yy": "%y", "dd": "%d", "hh": "%H", "ss": "%S", "fff": "%f", "mm": "%m"}
_EXTENSIONS = ("csv", "json", "txt", "xml", "zip", "log", "db", "html", "yaml", "ini", "png")
_READERS = {"savefig": "png", "read_csv": "csv", "DictReader": "csv", "to_csv": "csv", "sqlite3": "db"}
_QUOTED_WORD = re.compile(r"""(?<!\w)['"]([A-Za-z][\w-]{1,20})['"](?!\w)""")
_MOST_DETAILS = 8
_OPEN_FILES = frozenset(["open", "exists", "isfile", "read_csv", "to_csv", "savefig", "read_text", "connect", "copy"])


def format_for(clues: Clues, name: str, depth: int, shown: Sequence[str], *, is_alone: bool = False) -> Format | None:
    """The format of the texts `depth` levels inside `name`. `is_alone`: the function takes no other kind of text."""
    for kind in _kinds(clues, name, depth, shown, is_alone):
        format = Format(kind, _details(clues, kind, name, depth), strict=kind not in OPEN_FORMATS)
        if fitted := _fitted(format, shown) if shown else format:
            return fitted
    return None


def kind_named(name: str) -> str | None:
    words = " ".join(
        word.removesuffix("s") if len(word) > 2 and word[-2] not in "su" else word for word in words_of(name)
    )
    words = re.sub(r"^(?:list of|input|my) (?=.)| list$", "", words)
    return next((kind for kind, sign in _BY_NAME.items() if re.search(sign, words)), None)


def _kinds(clues: Clues, name: str, depth: int, shown: Sequence[str], is_alone: bool) -> Iterator[str]:
    """Likeliest first. Where there are examples, the programs are not parsed unless they may read dates."""
    named = kind_named(name)
    used = [] if shown else clues.uses(name, depth, FORMAT)
    if "path" in (named, *used) and any(_OPEN_FILES & facts_of(source).names for source in clues.sources):
        yield "file name"  # Only a function of the path itself cares for `..` and `/`.
    if shown:
        yield from (kind for kind, look in _BY_LOOK.items() if re.match(look, shown[0]))
        if clues.mention("strptime") and clues.uses(name, depth, DATE_PATTERN):
            yield "date"
        if named and named not in OPEN_FORMATS:
            yield named
        return
    yield from used[:1] if not (named == "file name" and used[:1] == ["path"]) else ()
    if named and named not in OPEN_FORMATS:
        yield named
    description = clues.description(name).lower()
    if named != "prose":
        yield from (kind for kind, sign in _BY_WORDING.items() if re.search(sign, description[:80]))
    if is_alone and (not named or (named == "prose" and "text" in name)):
        opening = f"{' '.join(words_of(clues.interface.name))}. {clues.statement[:300].lower()}"
        yield from (kind for kind in _kinds_spoken_of(opening))
    if "dates" in clues.lessons.wanted or clues.lessons.date_patterns:
        yield "date"
    if "numerals" in clues.lessons.wanted:
        yield "numbers" if clues.uses(name, depth, "splits:") else "number"
    if named:
        yield named


def _kinds_spoken_of(opening: str) -> Iterator[str]:
    """To find URLs, a function takes prose. To check or change one, it takes a URL."""
    spoken = [kind for kind, sign in _BY_WORDING.items() if re.search(sign, opening) and kind != "regex"]
    if spoken and re.search(r"\b(?:from|in|within) (?:an?|the) (?:\w+ )?(?:string|text)\b", opening):
        yield "prose"
    yield from spoken


def _details(clues: Clues, kind: str, name: str, depth: int) -> tuple[str, ...]:
    statement = clues.statement.lower()
    match kind:
        case "date":
            return date_patterns(clues, name, depth)
        case "version":
            return ("semver",) if re.search(r"semver|semantic version|pre-?release", statement) else ()
        case "path" | "file name":
            names = {each for source in clues.sources for each in facts_of(source).names}
            read = [extension for reader, extension in _READERS.items() if reader in names]
            told = (words_of(name), re.findall("[a-z]+", clues.description(name).lower()), read)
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
    return (_ISO_PATTERNS[bool(has_time)],)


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


def _fitted(format: Format, shown: Sequence[str]) -> Format | None:
    """The format, adjusted so that it holds all the examples. None if it cannot be."""
    from samewise.inputs.formats import is_well_formed

    if format.name in _NAMED:
        return replace(format, details=tuple(dict.fromkeys(shown)))
    others = {"date": [(pattern,) for pattern in _ISO_PATTERNS], "version": [("semver",)]}.get(format.name, [])
    variants = (replace(format, details=details) for details in (format.details, *others))
    return next((each for each in variants if all(is_well_formed(each, text) for text in shown)), None)

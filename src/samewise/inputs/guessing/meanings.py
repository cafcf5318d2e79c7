"""Which format a text has: by what is done with it, its name, how it is described, and how its examples look."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from samewise.core.domain import Format
from samewise.core.facts import facts_of
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.format_details import ISO_PATTERNS, details_of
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
    "dotted": r"\bdotted (?:path|key)|\bdot[- ](?:separated (?:path|key)|notation)",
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
_OPEN_FILES = frozenset(["open", "exists", "isfile", "read_csv", "to_csv", "savefig", "read_text", "connect", "copy"])


def format_for(clues: Clues, name: str, depth: int, shown: Sequence[str], *, is_alone: bool = False) -> Format | None:
    """The format of the texts `depth` levels inside `name`. `is_alone`: the function takes no other kind of text."""
    for kind in _kinds(clues, name, depth, shown, is_alone):
        format = Format(kind, details_of(clues, kind, name, depth), strict=kind not in OPEN_FORMATS)
        if fitted := _fitted(format, shown):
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


def _fitted(format: Format, shown: Sequence[str]) -> Format | None:
    """The format, adjusted so that it holds all the examples, or with none, what it makes. None if it cannot be."""
    from samewise.inputs.formats import is_well_formed, sample

    if not shown:
        return format if any(is_well_formed(format, sample(format, Random(seed))) for seed in range(3)) else None
    if format.name in _NAMED:
        return replace(format, details=tuple(dict.fromkeys(shown)))
    others = {"date": [(pattern,) for pattern in ISO_PATTERNS], "version": [("semver",)]}.get(format.name, [])
    variants = (replace(format, details=details) for details in (format.details, *others))
    return next((each for each in variants if all(is_well_formed(each, text) for text in shown)), None)

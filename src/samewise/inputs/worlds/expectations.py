"""What the statement and the programs' syntax say about the files and replies that the programs expect."""

import ast
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property

from samewise.core.domain import Format, Shape
from samewise.core.facts import facts_of
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.columns import column_names
from samewise.inputs.guessing.fields import field_form
from samewise.inputs.guessing.meanings import format_for
from samewise.inputs.worlds.outlines import Outline, outline_of

EXTENSIONS = (
    "txt csv tsv json jsonl log xml html md py yaml yml ini cfg toml zip tar gz db png jpg pdf doc docx dat pkl"
)
EXTENSION = re.compile(rf"\.({EXTENSIONS.replace(' ', '|')})\b")

# The format that a program takes a file or a reply for, by a name that it mentions. The more telling come first.
_READERS = {
    "zip": "ZipFile unpack_archive",
    "tar.gz": "tarfile",
    "html": "BeautifulSoup read_html HTMLParser PyQuery",
    "xml": "ElementTree etree minidom",
    "ini": "ConfigParser",
    "csv": "read_csv DictReader reader",
    "yaml": "safe_load",
    "toml": "tomllib",
    "json": "load loads read_json",
    "numbers": "loadtxt genfromtxt",
}
_TABLE = re.compile(r"(?<![\w.])(\w+) ?\(((?:\w+(?: [A-Za-z ]+)?, ?)+\w+(?: [A-Za-z ]+)?)\)")
_JSON_LINES = r"json[ -]?lines|jsonl|ndjson|json (?:object|record)s? (?:per|on each) line|each line is (?:a )?json"
_SHOWN_LINE = re.compile(
    r"""(?i)\b(?:each|every) (?:line|entry)\b[^.'"`\n]{0,60}(?:e\.g\.,? )?(['"`])([^'"`\n]{3,120})\1"""
)
_MOST_NAMES = 3


class Expectations:
    def __init__(self, clues: Clues) -> None:
        self._clues, self.statement, self._sources = clues, clues.statement, clues.sources
        self.names = Counter(name for source in clues.sources for name in facts_of(source).names)
        """With how many programs mention each."""
        self.parameters = [each.name for each in clues.interface.parameters]
        self.shape_of: Callable[[str], Shape] = cache(lambda name: field_form(clues, name, in_frame=False).shape)
        """Of the column or key of that name."""

    @cached_property
    def log_format(self) -> Format:
        return format_for(self._clues, "log", -1, ()) or Format("log")

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.statement, re.IGNORECASE) is not None

    def may_lack(self, field: str) -> bool:
        """Whether the statement speaks of that field, or of any, as one that may be missing."""
        name = re.escape(field)
        return self.says(
            rf"\b{name}\b\W? (?:\w+ ){{0,3}}(?:empty|missing|blank|absent)"
            rf"|(?:empty|missing|blank|no|without an?) \W?{name}\b"
            r"|(?:missing|optional|empty|blank) (?:key|field|value|cell|setting)"
        )

    @cached_property
    def shown_line(self) -> str | None:
        """A line that the statement gives as an instance, as in `each line is like "Ann: 42"`."""
        found = _SHOWN_LINE.search(self.statement)
        return found[2] if found and re.search(r"\d", found[2]) and re.search(r"\w\W+\w", found[2]) else None

    @cached_property
    def readers(self) -> list[str]:
        counts = {kind: max(self.names[name] for name in names.split()) for kind, names in _READERS.items()}
        kinds = [kind for kind, count in counts.items() if 2 * count >= len(self._sources)]
        return ["jsonl", *kinds] if "json" in kinds and self.says(_JSON_LINES) else kinds

    @cached_property
    def extensions(self) -> list[str]:
        """Those of the files that the programs look for in a folder."""
        in_code = [found[1] for text in self._clues.texts if (found := re.fullmatch(r"[*/]*\*?\.(\w{1,5})\$?", text))]
        in_prose = re.findall(rf"\b({EXTENSIONS.replace(' ', '|')})\W? files\b", self.statement.lower())
        return list(dict.fromkeys([*in_code, *in_prose]))[:_MOST_NAMES]

    @cached_property
    def columns(self) -> list[str]:
        return column_names(self._clues)

    @cached_property
    def default_keys(self) -> list[str]:
        """Those of the dictionaries that the programs spell out, where a file's entries may override them."""
        if not self.says("default|overrid|merge"):
            return []
        literals = (node for tree in self._clues.trees for node in ast.walk(tree) if isinstance(node, ast.Dict))
        keys = (key.value for each in literals for key in each.keys if isinstance(key, ast.Constant))
        return [key for key in dict.fromkeys(keys) if isinstance(key, str)]

    @cached_property
    def outlines(self) -> list[Outline]:
        """How the programs take parsed data apart, the commonest way first."""
        outlines = [outline for tree in self._clues.trees if (outline := outline_of(tree))]
        merged: dict[bool, Outline] = {}
        for is_list, _ in Counter(outline.item is not None for outline in outlines).most_common():
            merged[is_list] = Outline()
        for outline in outlines:
            merged[outline.item is not None].absorb(outline)
        return list(merged.values())

    @cached_property
    def tables(self) -> dict[str, dict[str, str]]:
        """As a statement writes them, `users(id, name TEXT UNIQUE)`: each column with what is said of it."""
        return {
            name: {column.split()[0]: " ".join(column.split()[1:]).upper() for column in columns.split(",")}
            for name, columns in _TABLE.findall(self.statement)
        }

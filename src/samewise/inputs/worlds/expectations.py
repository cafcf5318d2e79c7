"""What the statement and the programs' syntax say about the files and replies that the programs expect."""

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
_MOST_NAMES = 3


class Expectations:
    def __init__(self, clues: Clues) -> None:
        self._clues, self.statement, self._sources = clues, clues.statement, clues.sources
        self.names = Counter(name for source in clues.sources for name in facts_of(source).names)
        """With how many programs mention each."""
        self.shape_of: Callable[[str], Shape] = cache(lambda name: field_form(clues, name, in_frame=False).shape)
        """Of the column or key of that name."""

    @cached_property
    def log_format(self) -> Format:
        return format_for(self._clues, "log", -1, ()) or Format("log")

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.statement, re.IGNORECASE) is not None

    @cached_property
    def readers(self) -> list[str]:
        counts = {kind: max(self.names[name] for name in names.split()) for kind, names in _READERS.items()}
        return [kind for kind, count in counts.items() if 2 * count >= len(self._sources)]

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
    def tables(self) -> dict[str, list[str]]:
        """As a statement writes them: `users(id, name)`."""
        written = _TABLE.findall(self.statement)
        return {name: [column.split()[0] for column in columns.split(",")] for name, columns in written}

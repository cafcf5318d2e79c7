"""What a file or a reply holds: text, tables, JSON, archives, in the form that the programs expect."""

import csv
import io
import json
import pickle
import posixpath
import re
import struct
import zlib
from collections import defaultdict
from random import Random
from typing import Any

from samewise.core.domain import Choice, Format, Integer, Real, Row, Text
from samewise.core.program import Args
from samewise.core.world import Archive, Database
from samewise.inputs.formats import sample
from samewise.inputs.worlds.expectations import EXTENSION, Expectations
from samewise.inputs.worlds.lines import lines_like
from samewise.inputs.worlds.outlines import Outline

STYLES = 4
"""Ways to read what is expected. They are tried in turn, until the programs can take one."""

NEXT_PAGE = r"(?i)next(?:_?(?:page|url|link|cursor))?(?:_?token)?|has_?(?:more|next)"
"""A reply is the last of its pages, unless a variation puts another before it."""

_STEMS = ("a", "b", "report", "notes", "data_1", "2024-01-05")
_WORDS = ("apple", "banana", "cherry", "north", "south")
_TEXTS = r"(?i)key|token|secret|password|word"
_LISTS = ("items", "results", "records", "rows", "entries")
_REPEATS = 0.35
_FLAGS = r"(?i)debug|verbose"
_ALIASES = {"yml": "yaml", "cfg": "ini", "conf": "ini", "htm": "html", "tgz": "tar.gz", "pickle": "pkl"}
_BINARY = ("zip", "tar", "tar.gz", "gz", "png", "pkl")
_OPEN_BINARY = ("zipfile", "tarfile", "gzip", "shutil", "pickle", "joblib", "pandas", "PIL", "cv2", "imread")
_KNOWN = frozenset("csv tsv json jsonl yaml ini toml html xml log zip tar tar.gz gz png pkl".split())  # noqa: SIM905


class Writer:
    def __init__(self, expected: Expectations, args: Args, texts: list[str], style: int, rng: Random) -> None:
        """`texts` are the scenario's own, any of which may name a column, a key or a kind of file."""
        given = zip(expected.parameters, args, strict=False)
        self._used = defaultdict(list, {name: [value] for name, value in given if type(value) in (int, float, str)})
        """The values that each field has had. An argument of its name is the first, so that a look-up can find it."""
        self._expected, self._style, self._rng, self._texts = expected, style, rng, texts
        self._words = [text for text in texts if re.fullmatch(r"\w[\w ]{0,19}", text)][:3]

    def file(self, name: str, *, is_read: bool = False) -> str | bytes | Archive:
        kind = "tar.gz" if name.endswith(".tar.gz") else posixpath.splitext(name)[1][1:].lower()
        kind = _ALIASES.get(kind, kind)
        if is_read and kind in _BINARY and not any(self._expected.names[each] for each in _OPEN_BINARY):
            kind = "txt"
        if kind == "gz":
            return Archive("gz", ((name, self._text(posixpath.splitext(name)[0])),))
        readers = self._expected.readers
        # A name says less than what the programs do with the file, but only a trial can tell which file that is.
        if kind not in _KNOWN or (is_read and readers and kind not in readers and kind in ("csv", "json", "log")):
            kind = self._styled([*(readers[:2] * STYLES)[: STYLES - 1], "text"])
        return self._of_kind(kind)

    def reply(self) -> tuple[str | bytes | Archive, str]:
        """With its media type."""
        readers = self._expected.readers or ["json" if self._expected.names["json"] else "text"]
        kind = self._styled(readers[:2] if self._expected.readers else [*readers, "html"])
        media_types = {"json": "application/json", "zip": "application/zip", "tar.gz": "application/gzip"}
        plain = kind if kind in ("html", "xml", "csv") else "plain"
        return self._of_kind(kind), media_types.get(kind, f"text/{plain}; charset=utf-8")

    def file_names(self) -> list[str]:
        """For a folder: some of each kind that is looked for, and one that is not."""
        given = [found[1] for text in self._texts if (found := re.fullmatch(r"\*?\.(\w{1,5})", text))]
        given += [text for text in self._texts if EXTENSION.fullmatch(f".{text}")]
        sought = list(dict.fromkeys([*given, *self._expected.extensions]))[:3]
        sought = sought or [kind for kind in self._expected.readers if kind in ("csv", "json", "xml")][:1]
        extensions = [*sought, *sought[:1], "md" if "txt" in sought else "txt"] if sought else ["txt", "txt", "csv"]
        stems = self._rng.sample(_STEMS, len(extensions))
        if self._words and self._rng.random() < 0.5:
            stems[0] = f"{self._rng.choice(self._words)}_{stems[0]}"
        return [f"{stem}.{extension}" for stem, extension in zip(stems, extensions, strict=True)]

    def database(self, tables: dict[str, list[str]]) -> Database:
        """Some rows are referred to twice from other tables, and the last is not referred to at all."""
        statements = []
        for table, named in tables.items():
            columns = named if len(named) > 1 else [*named, *(c for c in self._columns() if c.lower() != "id")]
            stated = self._expected.tables.get(table, {})
            rows = [
                [n if c == "id" else self.value(c, is_text=stated.get(c, "").startswith("TEXT")) for c in columns]
                for n in range(1, self._rng.randint(4, 6))
            ]
            key = next((column for column, its in stated.items() if "PRIMARY KEY" in its), "id")
            types = {int: "INTEGER", bool: "INTEGER", float: "REAL"}
            declared = [
                f"{_identifier(column)} {types.get(type(cell), 'TEXT')}"
                + (" PRIMARY KEY" if column == key else " UNIQUE" if "UNIQUE" in stated.get(column, "") else "")
                for column, cell in zip(columns, rows[0], strict=True)
            ]
            values = ", ".join(f"({', '.join(map(_literal, row))})" for row in rows)
            statements.append(f"CREATE TABLE {_identifier(table)} ({', '.join(declared)});")
            statements.append(f"INSERT OR IGNORE INTO {_identifier(table)} VALUES {values};")
        return Database("\n".join(statements) or "PRAGMA user_version = 0;")

    def value(self, field: str, *, is_text: bool = False) -> Any:
        """For a column, a key, a flag or a variable of that name. As in real data, values come again."""
        value = self._new_value(field, is_text=is_text)
        earlier = [each for each in self._used[field] if type(each) is type(value)]
        if earlier and self._rng.random() < _REPEATS:
            return self._rng.choice(earlier)
        self._used[field].append(value)
        return value

    def _new_value(self, field: str, *, is_text: bool) -> Any:
        rng = self._rng
        if re.fullmatch(NEXT_PAGE, field):
            return None
        if re.search(r"(?i)_id$", field):
            return rng.randint(1, 2)
        if re.search(_FLAGS, field):
            return rng.random() < 0.5
        match self._expected.shape_of(field):
            case Choice(values) if not is_text or isinstance(values[0], str):
                return rng.choice(values)
            case Text(format=Format() as format):
                return sample(format, rng)
            case Row():
                return sample(Format("date", ("%Y-%m-%d",)), rng)
            case _ if is_text or re.search(_TEXTS, field) or (field in self._words and self._style % 2):
                return rng.choice(_WORDS)
            case Real():
                return rng.choice((0.5, 2.5, 10.0, 19.99))
            case Integer(int(low), int(high)):
                return rng.randint(low, high)
        return rng.randint(1, 40)

    def lines(self) -> str:
        return self._of_text("text")

    def _styled(self, options: list[Any]) -> Any:
        return options[self._style % len(options)]

    def _text(self, name: str) -> str:
        content = self.file(name)
        return content if isinstance(content, str) else self.lines()

    def _of_kind(self, kind: str) -> str | bytes | Archive:
        match kind:
            case "zip" | "tar" | "tar.gz":
                names = [name for name in self.file_names() if not name.endswith(("zip", "tar", "gz"))] or ["a.txt"]
                members = [(name, self.lines() if name.endswith("txt") else self._member(name)) for name in names]
                return Archive(kind, tuple(members))
            case "png":
                return _picture(self._rng)
            case "pkl":
                return pickle.dumps(self._data(), protocol=4)
        return self._of_text(kind)

    def _member(self, name: str) -> str:
        return self._of_text(name.rpartition(".")[2])

    def _of_text(self, kind: str) -> str:
        rng = self._rng
        match kind:
            case "csv" | "tsv":
                columns = self._columns()
                rows = [list(map(self.value, columns)) for _ in range(rng.randint(3, 7))]
                writer = csv.writer(
                    text := io.StringIO(), "excel" if kind == "csv" else "excel-tab", lineterminator="\n"
                )
                writer.writerows([columns, *rows])
                return text.getvalue()
            case "json" | "yaml":  # YAML reads JSON.
                return json.dumps(self._data())
            case "jsonl":
                return "".join(json.dumps(self._record()) + "\n" for _ in range(rng.randint(3, 6)))
            case "ini" | "toml":
                return self._settings(json.dumps if kind == "toml" else str)
            case "numbers":
                return "".join(f"{rng.randint(1, 40)}\n" for _ in range(rng.randint(3, 6)))
            case "xml":
                return sample(Format("xml", tuple(self._expected.columns)), rng)
            case "html":
                page = sample(Format("html"), rng)
                table = "<tr><th>Name</th><th>Age</th></tr><tr><td>Eve</td><td>31</td></tr>"
                tables = "".join(f'<table id="{word}">{table}</table>' for word in self._words or ["people"])
                return page.replace("</body>", f"{tables}</body>")
        if (shown := self._expected.shown_line) and self._style < STYLES // 2:
            return lines_like(shown, rng)
        if kind == "log" or self._expected.says(r"\blog(?:s|_file| file| entr)"):
            return sample(self._expected.log_format, rng) + "\n"
        if self._style == STYLES - 1:
            return self._of_text("numbers")
        details = (*self._words, *(each for each in ("url", "email", "ip address") if self._expected.says(each)))
        return "".join(sample(Format("prose", details), rng) + "\n" for _ in range(rng.randint(1, 3)))

    def _columns(self) -> list[str]:
        named = [*(self._expected.columns or self._expected.default_keys), *self._words]
        usual = ["x", "y", "z"] if self._style >= STYLES // 2 else ["name", "age", "score"]
        return list({name.lower(): name for name in (named if len(named) > 1 else [*named, *usual])}.values())[:12]

    def _record(self) -> dict[str, Any]:
        return {column: self.value(column) for column in self._columns()}

    def _data(self) -> Any:
        outlines = self._expected.outlines
        if self._style < len(outlines):
            return self._filled(outlines[self._style], "")
        is_list = self._expected.says(r"\b(?:list|array) of|dataframe") != bool((self._style - len(outlines)) % 2)
        return [self._record() for _ in range(self._rng.randint(2, 4))] if is_list else self._record()

    def _filled(self, outline: Outline, name: str) -> Any:
        if outline.keys or outline.value is not None:
            others = {} if outline.value is None else dict.fromkeys(self._columns(), outline.value)
            # A document holds more than is read from it, which shows whether the rest is kept.
            unread = ["note"] if outline.value is None and self._expected.says(r"\b(?:kept|keep|preserv|other)") else []
            own = dict.fromkeys([*self._words, *unread] if not name else (), Outline())
            return {key: self._filled(inner, key) for key, inner in (own | others | outline.keys).items()}
        if outline.item is None and name in _LISTS:
            return [self._record() for _ in range(self._rng.randint(1, 3))]
        if outline.item is not None:
            is_of_records = not outline.item and not name and self._expected.says("dictionaries|objects|records")
            count = self._rng.randint(2, 4)
            return [self._record() if is_of_records else self._filled(outline.item, name) for _ in range(count)]
        return self.value(name, is_text=outline.is_text)

    def _settings(self, spell: Any) -> str:
        data = self._filled(self._expected.outlines[0], "") if self._expected.outlines else {}
        lines = []
        for section, entries in (data if data and isinstance(data, dict) else {"main": None}).items():
            lines.append(f"[{section}]")
            lines += [
                f"{k} = {spell(v)}" for k, v in (entries if isinstance(entries, dict) else self._record()).items()
            ]
        return "\n".join(lines) + "\n"


def _identifier(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _literal(value: Any) -> str:
    if value is None:
        return "NULL"
    return "'{}'".format(value.replace("'", "''")) if isinstance(value, str) else str(value + 0)


def _picture(rng: Random) -> bytes:
    """A PNG of four by three pixels."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    pixels = zlib.compress(b"".join(b"\0" + rng.randbytes(12) for _ in range(3)))
    header = struct.pack(">2I5B", 4, 3, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")

"""Makes the world that programs look for. They run first in an empty one, and what they miss there is supplied."""

import os
import posixpath
import re
from collections.abc import Iterator
from random import Random
from typing import Any

from samewise.core.scenario import Scenario
from samewise.core.values import Record, Source
from samewise.core.world import Content, Reply, World
from samewise.inputs.worlds.command_lines import command_line, environment
from samewise.inputs.worlds.contents import Writer
from samewise.inputs.worlds.expectations import Expectations
from samewise.inputs.worlds.wants import Wants

_WAYS = ("connect", "table", "list", "read", "append", "find", "write", "make")
_DATABASES = (".db", ".sqlite", ".sqlite3")
_NETWORK = r"https?\b|\burls?\b|\bapi\b|download|upload|\bfetch|\brequests?\b|socket|server|\bweb|endpoint|\bports?\b"
_COMMANDS = r"subprocess|\bshell\b|\bexecut\w+ (?:\w+ ){0,4}(?:command|script)|\bruns? (?:\w+ ){0,4}(?:command|script)"
_SUBFOLDERS = r"sub-?(?:dir|folder)|recursiv|nested (?:dir|folder)|\btree\b"
_EARLIER = r"overwrit|already exist|existing (?:\w+ )?(?:file|content|data)|\bappend"
_COPIES = r"duplicate|identical|same content"
_FILE_TIMES = ("getmtime", "getctime", "st_mtime", "st_ctime", "st_mtime_ns")
_AGES = (60.0, 7200.0, 2 * 86400.0, 10 * 86400.0, 45 * 86400.0, 400 * 86400.0)
_MOST_PATHS, _MOST_TEXTS = 12, 40


class Furnisher:
    def __init__(self, expected: Expectations, *, exact: bool) -> None:
        """`exact`: any difference that a caller could notice is sought, and not only those that are the task's."""
        self.expected, self.exact = expected, exact

    def furnish(self, scenario: Scenario, wants: Wants, style: int, seed: int, *, is_used: bool = False) -> World:
        """In a used world, what the programs write is there already."""
        world = scenario.world or World()
        paths = wanted_paths(wants)
        steps = {step for path in paths for step in (path, *path.split("/"))}
        texts = [text for text in dict.fromkeys(texts_in(scenario.args)) if text not in steps][:_MOST_TEXTS]

        def writer(topic: str) -> Writer:
            """Each has chance of its own, so that a further want changes nothing else."""
            return Writer(self.expected, scenario.args, texts, style, Random(f"{seed} {topic}"))

        files: dict[str, Content] = {}
        places: dict[str, None] = {}
        named = self.expected.statement + (repr(scenario[:2]) if scenario.origin != "made" else "")
        for path in paths:
            if path.startswith("/"):
                is_shared = self.exact and len(set().union(*(wants.who(way, path) for way in _WAYS))) > 1
                place = _place(path)
                if place and posixpath.dirname(place) == "/tmp" and re.search(r"/tmp/?(?![\w/])", named):
                    place = "/tmp"
                if not place or not (is_shared or place in named):
                    continue
                places[place] = None
            is_updated = bool(wants.who("find", path) and (self.expected.readers or self.expected.names["read"]))
            may_be_there = self.exact or is_updated or self.expected.says(_EARLIER)
            files |= self._files(path, wants, writer(path), is_used=is_used and may_be_there)
        files = _consistent(files)
        is_timed = any(self.expected.names[name] for name in _FILE_TIMES)
        replies, outcomes = world.replies, world.outcomes
        if self._is_the_task(wants, "network", _NETWORK):
            replies = (Reply(200, *writer("reply").reply()),)
        if self._is_the_task(wants, "commands", _COMMANDS):
            outcomes = (Reply(0, writer("command").lines()),)
        return world._replace(
            files=tuple(files.items()),
            ages=tuple((path, Random(f"{seed} {path}").choice(_AGES)) for path in files if is_timed),
            places=tuple(places),
            replies=replies,
            outcomes=outcomes,
            argv=command_line(wants, self.expected, writer("argv"), Random(seed), is_usual=not is_used),
            environment=environment(wants, self.expected, writer("environment"), exact=self.exact),
        )

    def _is_the_task(self, wants: Wants, want: str, words: str) -> bool:
        """A program that alone reaches out, where the statement asks for no such thing, stays blocked."""
        if not wants.who(want):
            return False
        return self.exact or self.expected.says(words) or (wants.is_common(want) and wants.programs > 1)

    def _files(self, path: str, wants: Wants, writer: Writer, *, is_used: bool) -> dict[str, Content]:
        who = {way: wants.who(way, path) for way in _WAYS}
        is_file_name = "." in posixpath.basename(path)[1:]
        is_sought = bool(who["find"] - who["make"] - who["write"])
        if who["connect"] or who["table"] or (is_sought and path.endswith(_DATABASES)):
            tables = self._tables(path, wants)
            return {path: writer.database(tables)} if tables or is_sought else _parent(path, who["connect"], wants)
        if who["list"] and not (who["read"] and is_file_name):
            names = writer.file_names()
            if self.expected.says(_SUBFOLDERS) or (is_used and self.exact):
                names.append(f"inner/deep.{names[0].rpartition('.')[2]}")
            contents = [writer.file(name) for name in names]
            if self.expected.says(_COPIES):
                contents[1] = contents[0]
            return {posixpath.normpath(f"{path}/{name}"): each for name, each in zip(names, contents, strict=True)}
        if who["read"] and not who["make"]:
            return {path: writer.file(path, is_read=True)}
        if who["append"] or (is_file_name and (is_sought or (is_used and who["write"]))):
            return {path: writer.file(path)}
        if not is_file_name and (who["find"] - who["make"] or (is_used and who["make"])):
            return {path: None}
        return _parent(path, who["write"] | who["make"], wants)

    def _tables(self, path: str, wants: Wants) -> dict[str, list[str]]:
        """The statement's word on a table's columns is final. One that most programs create is not made for them."""
        tables: dict[str, dict[str, None]] = {}
        for its, table, *columns in wants.of_kind("table", 2):
            if its == path and (self.exact or wants.is_common("table", path, table) or table in self.expected.tables):
                tables.setdefault(table, {}).update(dict.fromkeys(columns))
        return {table: list(self.expected.tables.get(table, columns)) for table, columns in tables.items()}


def texts_in(value: Any) -> Iterator[str]:
    match value:
        case str() if len(value) < 200:
            yield value
        case list() | tuple():
            for item in value[:_MOST_TEXTS]:
                yield from texts_in(item)
        case dict():
            yield from texts_in(list(value.items()))
        case Record():
            yield from texts_in(list(value.fields.values()))
        case Source():
            yield value.text


def wanted_paths(wants: Wants) -> list[str]:
    paths: dict[str, None] = {}
    for way, *rest in wants.by:
        path = rest[0] if rest else ""
        # A library that misses a file may go on to try it with `.gz` or the like.
        is_retry = way == "find" and posixpath.splitext(path)[0] in paths and path.endswith(("gz", "bz2", "xz", "lzma"))
        if way in _WAYS and path == posixpath.normpath(path) and not path.startswith(("..", "//")) and not is_retry:
            paths[path] = None
    return list(paths)[:_MOST_PATHS]


def _place(path: str) -> str | None:
    """The outermost part of an absolute path that is not on this machine. What is really there stays forbidden."""
    parts = path.split("/")
    starts = ("/".join(parts[:count]) for count in range(2, len(parts) + 1))
    return next((start for start in starts if not os.path.lexists(start)), None)


def _parent(path: str, writers: set[int], wants: Wants) -> dict[str, Content]:
    """The folder to write in is there, unless each program makes it."""
    parent = posixpath.dirname(path)
    is_needed = parent and writers - wants.who("make", parent) and (path[0] != "/" or _place(parent))
    return {parent: None} if is_needed else {}


def _consistent(files: dict[str, Content]) -> dict[str, Content]:
    """What holds something is a folder, and goes without saying."""
    return {path: content for path, content in files.items() if not any(each.startswith(f"{path}/") for each in files)}

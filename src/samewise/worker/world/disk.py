"""Fills the child's folder for a scenario, tells what the program changed there, and clears it again."""

import os
import stat
import zlib
from collections.abc import Iterator
from os import mkdir, rmdir, scandir, unlink
from os import stat as real_stat
from typing import Any

from samewise.core.world import Database, World, as_bytes
from samewise.worker import child
from samewise.worker.world import databases, paths
from samewise.worker.world.clock import clock
from samewise.worker.world.reading import read_by_format

_OPEN = open
_STANDING = ("home", "tmp")
_USUAL_MODES = (0o644, 0o755)


class Disk:
    def __init__(self) -> None:
        self._given: dict[str, bytes | None] = {}
        self._is_filled = True
        """The parent may have put files there."""

    def fill(self, world: World) -> None:
        if self._is_filled or paths.is_touched:
            _clear()
        os.chdir(f"{child.folder}/home")
        paths.modes.clear()
        paths.times.clear()
        paths.open_places()
        self._is_filled = True  # Even if it fails halfway.
        for place in world.places:
            os.makedirs(os.path.dirname(paths.real_path(place)), exist_ok=True)
        ages = dict(world.ages)
        for name, content in world.files:
            path = os.path.abspath(paths.real_path(name))
            os.makedirs(path if content is None else os.path.dirname(path), exist_ok=True)
            if isinstance(content, Database):
                databases.create(path, content.script)
            elif content is not None:
                with _OPEN(path, "wb") as file:
                    file.write(as_bytes(content))
            paths.set_time(real_stat(path), clock.peek() - ages.get(name, 0))
        self._is_filled, self._given, paths.is_touched = False, {}, False
        if world.files or world.places:
            self.take_as_given()

    def take_as_given(self) -> None:
        self._is_filled, self._given, paths.is_touched = True, _contents(), False

    def changes(self) -> tuple[dict[str, Any], dict[str, int]]:
        """What each changed path now holds, read by its format, and a checksum of each text whose layout that hides."""
        now, given = _contents(), self._given
        changed: dict[str, Any] = {paths.world_path(path): None for path in given if path not in now}
        layouts = {}
        temporary = 0
        for path, data in now.items():
            name = paths.world_path(path)
            if name.startswith("../tmp/"):  # Its name is a matter of chance.
                name = f"temporary file {(temporary := temporary + 1)}"
            if data is None:
                # A folder that holds something goes without saying.
                if path not in given and not name.startswith("temporary") and not os.listdir(path):
                    changed[f"{name}/"] = ""
            elif data != given.get(path) or (databases.is_one(data) and databases.is_pending(path)):
                changed[name] = databases.read(path) if databases.is_one(data) else read_by_format(path, data)
                if path.endswith((".json", ".jsonl", ".csv")):
                    layouts[name] = zlib.crc32(data.replace(os.fsencode(child.folder), b""))
            if paths.modes and (mode := paths.modes.get(real_stat(path).st_ino, 0o644)) not in _USUAL_MODES:
                changed[f"the mode of {name}"] = stat.filemode(mode)[1:]
        return dict(sorted(changed.items())), layouts


def _walk() -> Iterator[os.DirEntry[str]]:
    """Each folder comes before what it holds. The kernel lets no link be made here, and none would be followed."""
    waiting = [child.folder]
    while waiting:
        with scandir(waiting.pop()) as found:
            entries = sorted(found, key=lambda entry: entry.name)
        waiting += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
        yield from (entry for entry in entries if entry.path.removeprefix(f"{child.folder}/") not in _STANDING)


def _contents() -> dict[str, bytes | None]:
    contents: dict[str, bytes | None] = {}
    for entry in _walk():
        if entry.is_dir(follow_symlinks=False):
            contents[entry.path] = None
        elif entry.is_file(follow_symlinks=False) and not entry.name.endswith(databases.JOURNALS):
            with _OPEN(entry.path, "rb") as file:
                contents[entry.path] = file.read()
    return contents


def _clear() -> None:
    for entry in reversed(list(_walk())):
        (rmdir if entry.is_dir(follow_symlinks=False) else unlink)(entry.path)
    for name in _STANDING:
        if paths.kind_of(path := f"{child.folder}/{name}") == stat.S_IFREG:
            unlink(path)
        if not paths.kind_of(path):
            mkdir(path)

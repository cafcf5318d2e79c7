"""Stand-ins for the functions of `os` that take paths.

They note what the program looks for, list folders in a fixed order, lead the world's absolute paths into the child's
own folder, and keep the modes and times of files, which the kernel lets no child set.
"""

import builtins
import contextlib
import functools
import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from os import listdir as real_listdir
from os import scandir as real_scandir
from os import stat as real_stat
from typing import Any, Self

from samewise.worker import child, watch
from samewise.worker.world import scene
from samewise.worker.world.clock import clock

_OPEN = open
_WRITING = os.O_WRONLY | os.O_RDWR
_CHANGES = frozenset(["os.mkdir", "os.remove", "os.rename", "os.rmdir", "sqlite3.connect"])
_EVENTS = _CHANGES | {"open"}
_LONGEST = 200
_OF_LIBRARIES = ("/.netrc", "/_netrc", "/solution.py", ">")

modes: dict[int, int] = {}
"""By inode, as is `times`."""
times: dict[int, tuple[float, tuple[int, int]]] = {}
"""When a file was last changed. That holds as long as its real time and size are those that come with it."""
is_touched = False
"""Whether anything in the folder may have changed."""
is_watching = False


def real_path(path: Any) -> Any:
    if scene.world.places and isinstance(path, str | os.PathLike):
        text = os.fspath(path)
        if isinstance(text, str) and not text.startswith((child.folder, *watch.roots)):
            for place in scene.world.places:
                if f"{text}/".startswith(f"{place}/"):
                    return f"{child.folder}/root{text}"
    return path


def world_path(path: str) -> str:
    """The name that a world has for a real absolute path."""
    if path == f"{child.folder}/home":
        return "."
    for start, replacement in ((f"{child.folder}/home/", ""), (f"{child.folder}/root/", "/"), (child.folder, "..")):
        if path.startswith(start):
            return replacement + path.removeprefix(start)
    return path


def look_for(how: str, path: Any) -> None:
    """Notes a path that is not there, or not as the file or folder that the program takes it for."""
    if not is_watching or not isinstance(path, str | os.PathLike) or not (text := os.fsdecode(path)):
        return
    if not text.endswith(_OF_LIBRARIES) and not text.startswith(watch.roots):
        with contextlib.suppress(OSError):  # The working directory has been removed.
            scene.want(how, world_path(os.path.abspath(text))[:_LONGEST])


def kind_of(path: Any) -> int:
    try:
        return stat.S_IFMT(real_stat(path).st_mode)
    except (OSError, ValueError, TypeError):
        return 0


def set_time(status: os.stat_result, changed: float) -> None:
    times[status.st_ino] = changed, (status.st_mtime_ns, status.st_size)


def open_places() -> None:
    """`open` is replaced only in a world that needs it."""
    vars(builtins)["open"] = vars(io)["open"] = _led(_OPEN, 1) if scene.world.places else _OPEN


def install() -> None:
    names = vars(os)
    for name, count in {"open": 1, "mkdir": 1, "remove": 1, "unlink": 1, "rmdir": 1, "chdir": 1, "access": 1}.items():
        names[name] = _led(names[name], count)
    names.update(rename=_led(os.rename, 2), replace=_led(os.replace, 2))
    names.update(stat=_stat, lstat=_stat, listdir=_listdir, scandir=_Entries, chmod=_chmod, fchmod=_chmod, utime=_utime)
    names["truncate"] = _truncate
    os.supports_follow_symlinks.update((_stat, _chmod, _utime))
    sys.addaudithook(_notice)


def _led(function: Callable[..., Any], count: int) -> Callable[..., Any]:
    """Its first `count` arguments are paths."""

    @functools.wraps(function)
    def led(*given: Any, **named: Any) -> Any:
        return function(*map(real_path, given[:count]), *given[count:], **named)

    return staticmethod(led)  # Like a built-in, it takes no `self` when a class keeps it.


def _notice(event: str, arguments: tuple[Any, ...]) -> None:
    global is_touched
    if event not in _EVENTS or type(path := arguments[0]) is int:
        return
    if event == "sqlite3.connect" and path == ":memory:":
        return
    if event != "open" or arguments[2] & (_WRITING | os.O_CREAT):
        is_touched = True
    if event == "open" and (kind := kind_of(path)) != stat.S_IFREG and not watch.is_importing():
        flags = arguments[2]
        if kind and arguments[1]:
            look_for("read", path)
        elif not flags & os.O_CREAT:
            look_for("read" if arguments[1] else "find", path)
        elif not flags & os.O_EXCL:
            look_for("write" if flags & os.O_TRUNC else "append", path)
    elif event == "os.mkdir":
        look_for("make", path)
    elif event in ("os.remove", "os.rename", "os.rmdir"):
        if not kind_of(path) and arguments[-1] == -1:
            look_for("find", path)
        if event == "os.rename" and not kind_of(arguments[1]):
            look_for("write", arguments[1])


def _stat(path: Any, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> os.stat_result:
    try:
        status = real_stat(path := real_path(path), dir_fd=dir_fd, follow_symlinks=follow_symlinks)
    except (FileNotFoundError, NotADirectoryError):
        look_for("find", path)
        raise
    if isinstance(path, str | os.PathLike) and os.fsdecode(path).startswith(watch.roots):
        return status
    changed, was = times.get(status.st_ino, (0.0, None))
    if was != (status.st_mtime_ns, status.st_size):
        set_time(status, changed := clock.peek())
    mode = stat.S_IFMT(status.st_mode) | modes.get(status.st_ino, stat.S_IMODE(status.st_mode))
    extras = {name: getattr(status, name) for name in ("st_blksize", "st_blocks", "st_rdev")}
    for name in ("st_atime", "st_mtime", "st_ctime"):
        extras |= {name: changed, f"{name}_ns": round(changed * 1e9)}
    return os.stat_result((mode, *status[1:7], *[int(changed)] * 3), extras)


def _own(path: Any, named: dict[str, Any]) -> os.stat_result:
    status = real_stat(path := real_path(path), dir_fd=named.get("dir_fd"))
    if not isinstance(path, int) and not os.path.abspath(os.fsdecode(path)).startswith(child.folder):
        watch.refuse("changing files")
    return status


def _chmod(path: Any, mode: int, **named: Any) -> None:
    global is_touched
    try:
        modes[_own(path, named).st_ino], is_touched = stat.S_IMODE(mode), True
    except FileNotFoundError:
        look_for("find", real_path(path))
        raise


def _utime(path: Any, times: Any = None, *, ns: Any = None, **named: Any) -> None:
    set_time(_own(path, named), times[1] if times else ns[1] / 1e9 if ns else clock.peek())


def _truncate(path: Any, length: int) -> None:
    with _OPEN(real_path(path), "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def _listdir(path: Any = ".") -> list[Any]:
    try:
        names = sorted(real_listdir(real_path(path)), reverse=scene.world.lists_backwards)
    except OSError:
        look_for("list", real_path(path))
        raise
    if not names:
        look_for("list", real_path(path))
    return names


class _Entry:
    def __init__(self, entry: os.DirEntry[Any], folder: Any) -> None:
        self.name, self.inode, self.is_symlink = entry.name, entry.inode, entry.is_symlink
        self.is_dir, self.is_file = entry.is_dir, entry.is_file
        self._dir_fd = folder if isinstance(folder, int) else None
        self.path = entry.name if isinstance(folder, int) else os.path.join(folder, entry.name)

    def __fspath__(self) -> Any:
        return self.path

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return _stat(self.path, dir_fd=self._dir_fd, follow_symlinks=follow_symlinks)


class _Entries(Iterator[_Entry]):
    """What `os.scandir` gives. As on a real disk, the order is not always that of the names."""

    def __init__(self, path: Any = ".") -> None:
        try:
            with real_scandir(real_path(path)) as found:
                entries = [_Entry(entry, "." if path is None else path) for entry in found]
        except OSError:
            look_for("list", real_path(path))
            raise
        if not entries:
            look_for("list", real_path(path))
        self._left = iter(sorted(entries, key=lambda entry: entry.name, reverse=scene.world.lists_backwards))

    def __next__(self) -> _Entry:
        return next(self._left)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._left = iter(())

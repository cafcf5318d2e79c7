"""Confines files where there is no Landlock: each child gets a root of its own, with only what it may use.

The root is a read-only file system in the child's own mount namespace. All that is mounted in it keeps its usual path.
Seccomp then refuses the calls that could leave it or change it.
"""

import contextlib
import os
import re
import struct
from collections.abc import Callable, Iterable
from pathlib import Path

from samewise.worker.libc import call

# From linux/sched.h, linux/mount.h and linux/capability.h.
_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 1 << 5, 1 << 12, 1 << 14, 1 << 18
_LOCKED = 2 | 4 | 8
"""nosuid, nodev and noexec, which a user namespace may not lift."""
_CAPABILITIES_VERSION = 0x20080522
_ROOT = "/sys"
"""Where the root is put together. It hides that folder only from the child, which needs nothing there."""
_LINKS = "/etc/alternatives"
"""Debian reaches some libraries, such as BLAS, through these."""
_STREAMS = {"/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2"}


def prepare(readable: list[str]) -> Callable[[str | None], None]:
    named = [*readable, os.devnull, *filter(os.path.isdir, [_LINKS])]
    real = {os.path.realpath(path) for path in named}
    sources = sorted(path for path in real if not _is_beneath(path, real))
    links = _links_along([*named, *map(str, Path("/").glob("lib*"))]) | _STREAMS
    links = {path: target for path, target in links.items() if not _is_beneath(path, sources)}
    mounts = [*sources, *(path for path in _mount_points() if _is_beneath(path, sources))]
    files = [path for path in sources if not Path(path).is_dir()]
    folders = _with_parents({*sources, "/dev/fd"}.difference(files), [*files, *links])

    def move_to_own_root(folder: str | None) -> None:
        _enter_namespace()
        _mount("tmpfs", _ROOT, 0, b"tmpfs")
        for path in folders:
            os.mkdir(_ROOT + path)  # noqa: PTH102
        for path in files:
            os.close(os.open(_ROOT + path, os.O_CREAT | os.O_WRONLY))
        for path, target in links.items():
            os.symlink(target, _ROOT + path)  # noqa: PTH211
        for path in sources:
            _mount(path, _ROOT + path, _BIND | _RECURSIVE)
        _mount("/proc/self/fd", f"{_ROOT}/dev/fd", _BIND)
        if folder:
            os.makedirs(_ROOT + folder, exist_ok=True)  # noqa: PTH103
        for path in ("", *mounts):
            _make_read_only(_ROOT + path)
        if folder:
            _mount(folder, _ROOT + folder, _BIND)
        os.chroot(_ROOT)
        os.chdir("/")
        call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))

    def confine(folder: str | None) -> None:
        try:
            move_to_own_root(folder)
        except OSError as error:
            cause = error.strerror or error
            raise OSError(f"this kernel offers no Landlock, and no mount namespace in its place ({cause})") from error

    return confine


def _enter_namespace() -> None:
    """Root needs no user namespace, and in one would lose its way through other users' folders."""
    user, group, before = os.geteuid(), os.getegid(), _mount_namespace()
    try:
        call("unshare", _NEW_MOUNTS)
    except PermissionError:
        call("unshare", _NEW_USERS | _NEW_MOUNTS)
        with contextlib.suppress(OSError):  # gVisor has no such file, and needs none.
            _write("/proc/self/setgroups", "deny")
        _write("/proc/self/uid_map", f"{user} {user} 1")
        _write("/proc/self/gid_map", f"{group} {group} 1")
    if _mount_namespace() == before:  # Old gVisor reports success, and would then mount for the whole machine.
        raise OSError("a request for one has no effect, as under old versions of gVisor")
    _mount("none", "/", _PRIVATE | _RECURSIVE)


def _mount_namespace() -> str:
    try:
        return os.readlink("/proc/self/ns/mnt")  # noqa: PTH115
    except FileNotFoundError:
        return ""


def _write(path: str, text: str) -> None:
    with open(path, "r+b", buffering=0) as file:  # noqa: PTH123
        file.write(text.encode())


def _mount(source: str, target: str, flags: int, kind: bytes = b"") -> None:
    call("mount", os.fsencode(source), os.fsencode(target), kind, flags, 0)


def _make_read_only(path: str) -> None:
    _mount("none", path, _REMOUNT | _BIND | _READ_ONLY | os.statvfs(path).f_flag & _LOCKED)


def _is_beneath(path: str, folders: Iterable[str]) -> bool:
    return path.startswith(tuple(f"{folder}/" for folder in folders))


def _links_along(paths: Iterable[str]) -> dict[str, str]:
    """The symbolic links that these paths go through, each with where it leads in the end."""
    steps = {step for path in map(Path, paths) for step in (path, *path.parents) if step.is_symlink()}
    return {str(step.parent.resolve() / step.name): str(step.resolve()) for step in steps}


def _with_parents(folders: set[str], others: Iterable[str]) -> list[str]:
    parents = {str(parent) for path in (*folders, *others) for parent in Path(path).parents}
    return sorted((folders | parents) - {"/"})


def _mount_points() -> list[str]:
    """Each must be made read-only by itself."""
    escaped = (line.split()[4] for line in Path("/proc/self/mountinfo").read_bytes().splitlines())
    paths = (re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), path) for path in escaped)
    return list(map(os.fsdecode, paths))

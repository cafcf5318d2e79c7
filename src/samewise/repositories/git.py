"""A repository's files at a commit, in the index, on disk or after a patch. Git never writes to the repository."""

import io
import os
import stat
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from samewise.core.errors import InputError
from samewise.core.scratch import ScratchFolder
from samewise.repositories.modules import is_test_file

Files = dict[str, bytes]
"""By path from the repository's root: the modules, and the tracked data files that are not hidden."""

MAX_DATA_FILE = 4 << 20
MAX_DATA = 128 << 20
"""The bytes in one data file, and in all of them. Larger ones are left out, the largest first."""

_REGULAR_MODES = (b"100644", b"100755")


class PatchError(InputError):
    """A patch does not apply."""


@dataclass(frozen=True, slots=True)
class Repository:
    folder: Path
    """Where the user stands, which paths are relative to."""
    root: Path
    _contents: dict[bytes, bytes] = field(default_factory=dict)
    """By object id, since nearly all files are the same in every version."""

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        return cls(folder, Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").removesuffix(b"\n"))))

    def versions(self, revision: str, *, staged: bool) -> tuple[Files, Files]:
        """Before and after, as `git diff` reads `A`, `A..B` and `A...B`."""
        start, dots, end = revision.partition("..." if "..." in revision else "..")
        if not dots:
            before = {} if revision == "HEAD" and self._has_no_commit() else self.at(revision)
            return before, self._staged() if staged else self.on_disk()
        if staged:
            raise InputError(f"--staged compares one commit with the index, and {revision} is a range")
        first, last = self.commit(start or "HEAD"), self.commit(end or "HEAD")
        if dots == "...":
            first = _git(self.root, "merge-base", first, last, failure=_no_base(revision)).decode().strip()
        return self.at(first), self.at(last)

    def generated(self) -> Files:
        """Ignored modules among the tracked ones, such as `_version.py` or an extension: both sides may need them."""
        names = self._names("--others", "--ignored", "--exclude-standard", "--directory")
        return self._read([name for name in names if name.endswith((".py", ".so"))], everything=True)

    def selected(self, paths: Sequence[str], known: Sequence[str], *, tests: bool = False) -> set[str]:
        """The known files at or under the paths, or all. Without `tests`, test files count only if they are named."""
        selected: set[str] = set()
        for path in paths or [str(self.root)]:
            full = (self.folder / path).resolve()
            if not full.is_relative_to(self.root.resolve()):
                raise InputError(f"{path} is outside the repository {self.root}")
            name = full.relative_to(self.root.resolve()).as_posix()
            found = {each for each in known if name in (".", each) or each.startswith(f"{name}/")}
            if not found and not full.exists():
                raise InputError(f"{path} is no file or folder, now or before; two commits are compared as A..B")
            if not found and tests and paths:
                raise InputError(f"{path} is in none of the versions compared, so its tests cannot run; commit it")
            selected |= found if tests or is_test_file(name) else {each for each in found if not is_test_file(each)}
        return selected

    def commit(self, name: str) -> str:
        failure = f"{name} is not a commit of this repository; in a shallow clone, fetch it first"
        command = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
        return _git(self.root, *command, failure=failure).decode().strip().removeprefix("^")

    def fork_point(self, one: str, other: str) -> str | None:
        """The last commit that both have. None if they share none, or if the other is not of this repository."""
        try:
            return _git(self.root, "merge-base", self.commit(one), other).decode().strip()
        except InputError:
            return None

    def at(self, revision: str) -> Files:
        listed = self._listed("ls-tree", "-r", "-z", self.commit(revision))
        return self._blobs({path: oid for (_, _, oid), path in listed})

    def on_disk(self) -> Files:
        """The tracked files as they are now, and new modules."""
        # A sparse checkout leaves files off the disk that have not been removed.
        absent = {each[2:] for each in self._names("-t") if each.startswith("S ")}
        kept = {path: data for path, data in self._staged().items() if path in absent} if absent else {}
        # A virtual environment that nobody has told git to ignore is still no part of the project.
        new = self._names("--others", "--exclude-standard", "--exclude=site-packages/")
        return kept | self._read([*self._names("--cached"), *(name for name in new if name.endswith(".py"))])

    def patched(self, revision: str, patch: bytes) -> Files:
        """The files of a commit with the patch applied. Git gets an index and a store of objects of its own."""
        objects = os.fsdecode(_git(self.root, "rev-parse", "--git-path", "objects").removesuffix(b"\n"))
        with ScratchFolder() as scratch:
            quoted = str(self.root / objects).replace("\\", "\\\\").replace('"', '\\"')
            apart = {
                "GIT_INDEX_FILE": str(scratch / "index"),
                "GIT_OBJECT_DIRECTORY": str(scratch),
                "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{quoted}"',
            }
            settings = "-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}"
            _git(self.root, *settings, "read-tree", self.commit(revision), environment=apart)
            try:
                _git(self.root, *settings, "apply", "--cached", "--whitespace=nowarn", stdin=patch, environment=apart)
            except InputError as error:
                raise PatchError(str(error).removeprefix("git: ").replace("error: ", "").split("\n")[0]) from None
            listed = self._listed("ls-files", "--stage", "-z", environment=apart)
            return self._blobs({path: oid for (_, oid, _), path in listed}, apart)

    def _has_no_commit(self) -> bool:
        """As before the first commit of a repository, or of an orphan branch."""
        return not _git(self.root, "rev-parse", "--revs-only", "HEAD")

    def _staged(self) -> Files:
        entries = list(self._listed("ls-files", "--stage", "-z"))
        if conflicts := [path for (_, _, stage), path in entries if stage != b"0" and path.endswith(".py")]:
            raise InputError(f"{conflicts[0]} has a merge conflict; resolve it first")
        return self._blobs({path: oid for (_, oid, _), path in entries})

    def _names(self, *options: str) -> list[str]:
        return list(map(os.fsdecode, _git(self.root, "ls-files", "-z", *options).split(b"\0")[:-1]))

    def _listed(self, *command: str, environment: Mapping[str, str] = {}) -> Iterator[tuple[list[bytes], str]]:
        for entry in _git(self.root, *command, environment=environment).split(b"\0"):
            fields, _, path = entry.partition(b"\t")
            if fields.startswith(_REGULAR_MODES):
                yield fields.split(), os.fsdecode(path)

    def _blobs(self, names: dict[str, bytes], environment: Mapping[str, str] = {}) -> Files:
        def ask(option: str, ids: Sequence[bytes]) -> io.BytesIO:
            stdin = b"".join(each + b"\n" for each in ids)
            return io.BytesIO(_git(self.root, "cat-file", option, stdin=stdin, environment=environment))

        new = [oid for oid in dict.fromkeys(names.values()) if oid not in self._contents]
        told = {line.split()[0]: line.split()[-1] for line in ask("--batch-check", new)}
        sizes = {}
        for path, oid in names.items():
            if oid in self._contents or told[oid].isdigit():
                sizes[path] = len(self._contents[oid]) if oid in self._contents else int(told[oid])
            elif path.endswith(".py"):
                raise InputError(f"git does not have the contents of {path}; fetch them first")
        paths = _taken(sizes)
        new = [oid for oid in dict.fromkeys(names[path] for path in paths) if oid not in self._contents]
        stream = ask("--batch", new)
        for oid in new:
            self._contents[oid] = stream.read(int(stream.readline().split()[-1]) + 1)[:-1]
        return {path: self._contents[names[path]] for path in paths}

    def _read(self, names: Sequence[str], *, everything: bool = False) -> Files:
        root, sizes = self.root.resolve(), {}
        # A link could lead to any file at all, and so could a link in place of a folder.
        real = {each for each in {name.rpartition("/")[0] for name in names} if (root / each).resolve() == root / each}
        for name in names:
            with suppress(FileNotFoundError, NotADirectoryError):
                status = os.lstat(f"{root}/{name}")
                if stat.S_ISREG(status.st_mode) and name.rpartition("/")[0] in real:
                    sizes[name] = status.st_size
        return {name: (root / name).read_bytes() for name in (sizes if everything else _taken(sizes))}


def is_hidden(path: str) -> bool:
    return "/." in f"/{path}"


def _taken(sizes: Mapping[str, int]) -> list[str]:
    """Every module, and as much of the data as is allowed."""
    room, data = MAX_DATA, set()
    for path in sorted((path for path in sizes if not path.endswith(".py")), key=sizes.__getitem__):
        if not is_hidden(path) and sizes[path] <= min(room, MAX_DATA_FILE):
            room -= sizes[path]
            data.add(path)
    return [path for path in sizes if path in data or path.endswith(".py")]


def _no_base(revision: str) -> str:
    return f"the two ends of {revision} share no commit; in a shallow clone, fetch more history"


def _git(
    folder: Path, *arguments: str, stdin: bytes = b"", failure: str | None = None, environment: Mapping[str, str] = {}
) -> bytes:
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=", *arguments],
            cwd=folder,
            input=stdin,
            capture_output=True,
            env={**os.environ, **environment},
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot run git: {error}") from None
    if done.returncode:
        raise InputError(failure or f"git: {done.stderr.decode(errors='replace').strip().removeprefix('fatal: ')}")
    return done.stdout

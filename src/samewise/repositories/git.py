"""A repository's Python files at a commit, in the index or on disk. Git is only ever asked to read."""

import io
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from samewise.core.errors import InputError

Files = dict[str, bytes]
"""By path from the repository's root."""

_REGULAR_MODES = (b"100644", b"100755")


@dataclass(frozen=True, slots=True)
class Repository:
    folder: Path
    """Where the user stands, which paths are relative to."""
    root: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        return cls(folder, Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").removesuffix(b"\n"))))

    def versions(self, revision: str, *, staged: bool) -> tuple[Files, Files]:
        """Before and after, as `git diff` reads `A`, `A..B` and `A...B`."""
        start, dots, end = revision.partition("..." if "..." in revision else "..")
        if not dots:
            return self._at(self._commit(revision)), self._staged() if staged else self._on_disk()
        if staged:
            raise InputError(f"--staged compares one commit with the index, and {revision} is a range")
        first, last = self._commit(start or "HEAD"), self._commit(end or "HEAD")
        if dots == "...":
            first = _git(self.root, "merge-base", first, last, failure=_no_base(revision)).decode().strip()
        return self._at(first), self._at(last)

    def generated(self) -> Files:
        """Ignored modules among the tracked ones, such as `_version.py` or an extension: both sides may need them."""
        return self._read(("--others", "--ignored", "--exclude-standard", "--directory"), (".py", ".so"))

    def select(self, path: str, known: Sequence[str]) -> tuple[str, set[str]]:
        """The path's name from the root, and the known files that are it or are inside it."""
        full = (self.folder / path).resolve()
        if not full.is_relative_to(self.root.resolve()):
            raise InputError(f"{path} is outside the repository {self.root}")
        name = full.relative_to(self.root.resolve()).as_posix()
        found = {each for each in known if name in (".", each) or each.startswith(f"{name}/")}
        if not found and not full.exists():
            raise InputError(f"{path} is no file or folder, now or before")
        return name, found

    def _commit(self, name: str) -> str:
        failure = f"{name} is not a commit of this repository; in a shallow clone, fetch it first"
        command = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
        return _git(self.root, *command, failure=failure).decode().strip().removeprefix("^")

    def _at(self, commit: str) -> Files:
        return self._blobs({path: oid for (_, _, oid), path in self._listed("ls-tree", "-r", "-z", commit)})

    def _staged(self) -> Files:
        entries = list(self._listed("ls-files", "--stage", "-z"))
        if conflicts := [path for (_, _, stage), path in entries if stage != b"0"]:
            raise InputError(f"{conflicts[0]} has a merge conflict; resolve it first")
        return self._blobs({path: oid for (_, oid, _), path in entries})

    def _on_disk(self) -> Files:
        # A sparse checkout leaves files off the disk that have not been removed.
        listed = _git(self.root, "ls-files", "-t", "-z").split(b"\0")
        absent = {os.fsdecode(each[2:]) for each in listed if each.startswith(b"S ")}
        kept = {path: data for path, data in self._staged().items() if path in absent} if absent else {}
        # A virtual environment that nobody has told git to ignore is still no part of the project.
        return kept | self._read(("--cached", "--others", "--exclude-standard", "--exclude=site-packages/"), (".py",))

    def _listed(self, *command: str) -> Iterator[tuple[list[bytes], str]]:
        for entry in _git(self.root, *command).split(b"\0"):
            fields, _, path = entry.partition(b"\t")
            if path.endswith(b".py") and fields.startswith(_REGULAR_MODES):
                yield fields.split(), os.fsdecode(path)

    def _blobs(self, names: dict[str, bytes]) -> Files:
        stream = io.BytesIO(_git(self.root, "cat-file", "--batch", stdin=b"".join(n + b"\n" for n in names.values())))
        files = {}
        for path in names:
            if not (size := stream.readline().split()[-1]).isdigit():
                raise InputError(f"git does not have the contents of {path}; fetch them first")
            files[path] = stream.read(int(size) + 1)[:-1]
        return files

    def _read(self, options: Sequence[str], suffixes: tuple[str, ...]) -> Files:
        files = {}
        for name in map(os.fsdecode, _git(self.root, "ls-files", "-z", *options).split(b"\0")):
            # A link could lead to any file at all.
            if name.endswith(suffixes) and not (self.root / name).is_symlink():
                with suppress(FileNotFoundError, IsADirectoryError, NotADirectoryError):
                    files[name] = (self.root / name).read_bytes()
        return files


def _no_base(revision: str) -> str:
    return f"the two ends of {revision} share no commit; in a shallow clone, fetch more history"


def _git(folder: Path, *arguments: str, stdin: bytes = b"", failure: str | None = None) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot run git: {error}") from None
    if done.returncode:
        raise InputError(failure or f"git: {done.stderr.decode(errors='replace').strip().removeprefix('fatal: ')}")
    return done.stdout

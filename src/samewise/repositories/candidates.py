"""Reads a candidate, be it a revision, a worktree or a patch file, as the files that merging it would give."""

import subprocess

from samewise.core.errors import InputError
from samewise.core.scratch import ScratchFolder
from samewise.repositories.git import Files, PatchError, Repository

MAX_PATCH = 64 << 20


def read_candidate(repository: Repository, base: str, name: str) -> Files:
    """Raises PatchError if it does not apply to the base, and InputError if there is no such candidate."""
    path = repository.folder / name
    if name and path.is_file():
        if path.stat().st_size > MAX_PATCH:
            raise InputError(f"{name} has {path.stat().st_size:,} bytes; the limit for a patch is {MAX_PATCH:,}")
        patch = path.read_bytes()
        return repository.patched(base, patch) if patch.strip() else repository.at(base)
    # A branch may have the name of one of the project's own folders.
    if name and path.is_dir() and (path / ".git").exists():
        worktree = Repository.around(path)
        files, tip = worktree.on_disk(), worktree.commit("HEAD")
    else:
        try:
            tip = repository.commit(name)
        except InputError:
            raise InputError(f"{name} is no patch file, no worktree and no commit of this repository") from None
        files = repository.at(tip)
    fork = repository.fork_point(base, tip)
    if fork in (None, repository.commit(base)):
        return files
    return _merged(repository.at(fork or base), repository.at(base), files)


def _merged(fork: Files, base: Files, own: Files) -> Files:
    """For a candidate that left the base some commits ago, since it is not undoing those."""
    files = dict(base)
    for path in sorted({*fork, *own}):
        was, theirs, ours = fork.get(path), base.get(path), own.get(path)
        if ours in (was, theirs):
            continue
        if theirs != was:
            ours = None if ours is None or theirs is None else _merged_file(was or b"", theirs, ours)
            if ours is None:
                raise PatchError(f"it conflicts with the base in {path}")
        if ours is None:
            del files[path]
        else:
            files[path] = ours
    return files


def _merged_file(was: bytes, theirs: bytes, ours: bytes) -> bytes | None:
    with ScratchFolder() as scratch:
        for name, data in (("ours", ours), ("was", was), ("theirs", theirs)):
            (scratch / name).write_bytes(data)
        done = subprocess.run(["git", "merge-file", "-p", "ours", "was", "theirs"], cwd=scratch, capture_output=True)
    return None if done.returncode else done.stdout

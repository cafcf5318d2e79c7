"""`samewise.diff_git`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from samewise.api.arguments import Options, as_settings
from samewise.core.errors import require
from samewise.repositories import RevisionResult, compare_revisions


def diff_git(
    revision: str = "HEAD",
    paths: Sequence[str | Path] = (),
    *,
    staged: bool = False,
    folder: str | Path = ".",
    tests: Sequence[str | Path] = (),
    **options: Unpack[Options],
) -> RevisionResult:
    """Compares the files on disk, or those that are staged, with a commit; or the two ends of `A..B` or `A...B`."""
    require(str, "a commit's name, such as 'HEAD'", revision=revision)
    settings = as_settings(options)
    return compare_revisions(
        revision, as_names(paths), settings, staged=staged, folder=Path(folder), tests=as_names(tests)
    )


def as_names(paths: Sequence[str | Path] | Path) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]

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
    **options: Unpack[Options],
) -> RevisionResult:
    """Compares the files on disk, or those that are staged, with a commit; or the two ends of `A..B` or `A...B`."""
    require(str, "a commit's name, such as 'HEAD'", revision=revision)
    names = [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]
    return compare_revisions(revision, names, as_settings(options), staged=staged, folder=Path(folder))

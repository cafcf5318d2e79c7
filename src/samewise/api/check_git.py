"""`samewise.check_git`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from samewise.api.arguments import Options, as_settings
from samewise.api.diff_git import as_names
from samewise.core.errors import require
from samewise.repositories.patches import compare_patches
from samewise.repositories.result import PatchesResult


def check_git(
    base: str,
    candidates: Sequence[str | Path],
    *,
    folder: str | Path = ".",
    tests: Sequence[str | Path] = (),
    **options: Unpack[Options],
) -> PatchesResult:
    """Says which of several patches to one commit behave alike. Each is a revision, a patch file or a worktree."""
    require(str, "a commit's name, such as 'main'", base=base)
    return compare_patches(base, as_names(candidates), as_settings(options), folder=Path(folder), tests=as_names(tests))

"""`samewise.check_git`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from samewise.api.arguments import Options, as_proposed_tests, as_settings
from samewise.api.diff_git import as_names
from samewise.core.errors import require
from samewise.repositories.patches import compare_patches
from samewise.repositories.result import PatchesResult

if TYPE_CHECKING:
    from samewise.models.loading import ModelLike


def check_git(
    base: str,
    candidates: Sequence[str | Path],
    *,
    folder: str | Path = ".",
    tests: Sequence[str | Path] = (),
    proposed_tests: Sequence[str] = (),
    model: "ModelLike | None" = None,
    **options: Unpack[Options],
) -> PatchesResult:
    """Says which of several patches to one commit behave alike. Each is a revision, a patch file or a worktree.

    `proposed_tests` and `model` are as for `diff_git`.
    """
    require(str, "a commit's name, such as 'main'", base=base)
    settings = as_settings(options)
    compare = partial(compare_patches, base, as_names(candidates), settings, folder=Path(folder))
    compare = partial(compare, tests=as_names(tests), proposed_tests=as_proposed_tests(proposed_tests))
    if model is None:
        return compare()
    from samewise.witnessing.revisions import patches_with_witness
    from samewise.witnessing.witness import load_witness

    return patches_with_witness(compare, load_witness(model, settings))

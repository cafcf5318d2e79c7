"""`samewise.diff_git`."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from samewise.api.arguments import Options, as_proposed_tests, as_settings
from samewise.core.errors import require
from samewise.repositories import RevisionResult, compare_revisions

if TYPE_CHECKING:
    from samewise.models.loading import ModelLike


def diff_git(
    revision: str = "HEAD",
    paths: Sequence[str | Path] = (),
    *,
    staged: bool = False,
    folder: str | Path = ".",
    tests: Sequence[str | Path] = (),
    proposed_tests: Sequence[str] = (),
    model: "ModelLike | None" = None,
    **options: Unpack[Options],
) -> RevisionResult:
    """Compares the files on disk, or those that are staged, with a commit; or the two ends of `A..B` or `A...B`.

    Only the calls of `proposed_tests` count. A `model` is sent the modules with changed lines that never ran.
    """
    require(str, "a commit's name, such as 'HEAD'", revision=revision)
    settings = as_settings(options)
    compare = partial(compare_revisions, revision, as_names(paths), settings, staged=staged, folder=Path(folder))
    compare = partial(compare, tests=as_names(tests), proposed_tests=as_proposed_tests(proposed_tests))
    if model is None:
        return compare()
    from samewise.witnessing.revisions import revisions_with_witness
    from samewise.witnessing.witness import load_witness

    return revisions_with_witness(compare, load_witness(model, settings))


def as_names(paths: Sequence[str | Path] | Path) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]

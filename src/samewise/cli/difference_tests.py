"""`--emit-tests` with `--git`: writes the differences that were found as a pytest file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from samewise.cli.terminal import tell
from samewise.core.files import write_whole
from samewise.emitted_tests.differences import write_file
from samewise.repositories.git import Repository
from samewise.repositories.result import RevisionDifference


def emit_differences(target: Path, differences: Sequence[RevisionDifference], roots: Mapping[str, str]) -> None:
    tests = [(f"Changed by {each.cause}" if each.cause else "", each.test) for each in differences if each.test]
    if not tests:
        cause = "none of the differences can be put as one" if differences else "no difference was found"
        tell(f"samewise: no tests were written, because {cause}")
        return
    # pytest puts a test's own folder on the path.
    root, folder = Repository.around(Path()).root.resolve(), target.resolve().parent
    write_whole(
        target, write_file(tests, {name: each for name, each in roots.items() if root / each != folder}).encode()
    )
    tell(f"wrote {target}, with tests for {len(tests)} of {len(differences)} differences")

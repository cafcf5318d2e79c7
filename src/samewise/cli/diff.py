"""`samewise diff`."""

import argparse
from functools import partial
from pathlib import Path

from samewise.cli import options
from samewise.cli.emitting import check_emit_options
from samewise.cli.files import read_program
from samewise.cli.terminal import tell
from samewise.cli.witness import add_witness_options, show_testimony, witness_from
from samewise.core.errors import InputError
from samewise.core.problem import Sample
from samewise.core.result import DiffResult


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s A B [options]\n       %(prog)s --git REV [PATH ...] [options]"
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="two programs or raw replies; with --git, the files or folders to look at",
    )
    add = parser.add_argument_group("a refactoring").add_argument
    add("--git", metavar="REV", help="compare each changed function with itself at this commit; or A..B, or A...B")
    add("--staged", action="store_true", help="take what is staged, in place of the files on disk")
    add(
        "--partial",
        action="store_true",
        help="exit with 0 if some changes could not be compared and the rest are alike",
    )
    add("--markdown", action="store_true", help="print a comment for a pull request")
    add("--emit-tests", type=Path, metavar="FILE", help="write a pytest file that passes before and fails after")
    add("--overwrite", action="store_true", help="let --emit-tests replace a file that exists")
    options.add_problem_options(parser)
    add_witness_options(parser, is_sent="the changed code")
    options.add_ignore_option(parser.add_argument_group("what to compare"))
    options.add_settings_options(parser, verdict=False)
    options.add_output_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.git is not None:
        return _run_git(args)
    if args.staged or args.partial or args.markdown or args.emit_tests or args.overwrite:
        raise InputError("--staged, --partial, --markdown and --emit-tests are for --git, which is not given")
    if len(args.files) != 2:
        raise InputError(f"give two programs, A and B, not {len(args.files)}; or --git REV (see samewise diff --help)")
    settings = options.start_sandbox(args)
    from samewise.cli.views import present_diff
    from samewise.engine.diffing import silent
    from samewise.engine.modules import compare_pair

    problem = options.problem_from(args, tuple(Sample(read_program(file)) for file in args.files))
    result: DiffResult
    if witness := witness_from(args):
        from samewise.witnessing.diffing import compare_with_witness

        result = compare_with_witness(problem, settings, witness)
    else:
        result = compare_pair(problem, settings, tell if settings.effort == "thorough" else silent)
    status = present_diff(result, args, args.files)
    show_testimony(result, args)
    return status


def _run_git(args: argparse.Namespace) -> int:
    from samewise.cli.difference_tests import emit_differences
    from samewise.cli.revision_view import present_revisions
    from samewise.repositories import RevisionResult, compare_revisions

    if not args.entry and (args.prompt or args.example or args.requires or args.compare):
        raise InputError("--prompt, --example, --requires and --compare speak of one function; name it with --entry")
    check_emit_options(args, args.files)
    tests, args.tests = args.tests, []  # They are read from each version, and not from the disk.
    problem, settings = options.problem_from(args), options.settings_from(args)
    compare = partial(compare_revisions, args.git, args.files, settings, staged=args.staged, problem=problem)
    compare = partial(compare, tests=tests, proposed_tests=problem.proposed_tests)
    result: RevisionResult
    if witness := witness_from(args):
        from samewise.witnessing.revisions import revisions_with_witness

        result = revisions_with_witness(compare, witness)
    else:
        result = compare()
    try:
        status = present_revisions(result, args)
        show_testimony(result, args)
        return status
    finally:  # Also when the reader of the output has gone.
        if args.emit_tests:
            differences = [each for change in result.changes for each in change.differences]
            emit_differences(args.emit_tests, differences, result.import_roots)

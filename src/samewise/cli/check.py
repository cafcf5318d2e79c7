"""`samewise check`."""

import argparse
from dataclasses import replace
from functools import partial

from samewise.cli import options
from samewise.cli.answers import add_answer_options, answers_line, check_answer_options, may_ask, save_answers
from samewise.cli.emitting import add_emit_options, check_emit_options, emit_tests, emitted_files
from samewise.cli.files import program_files, read_program, read_proposed_tests
from samewise.cli.terminal import show
from samewise.cli.witness import add_witness_options, show_testimony, witness_from
from samewise.core.errors import InputError
from samewise.core.files import STDIN
from samewise.core.problem import Sample
from samewise.core.result import Result


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE ... [options]\n       %(prog)s --git BASE CANDIDATE ... [options]"
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="programs or raw replies for one task, or a folder of them; with --git, revisions, patches or worktrees",
    )
    group = parser.add_argument_group("patches")
    group.add_argument("--git", metavar="BASE", help="judge patches to this commit")
    group.add_argument("--markdown", action="store_true", help="print a comment for a pull request")
    options.add_ignore_option(group)
    options.add_problem_options(parser)
    add_witness_options(
        parser, is_sent="the task and never the programs, or with --git the modules that did not all run"
    )
    options.add_settings_options(parser)
    options.add_output_options(parser)
    add_answer_options(parser)
    add_emit_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.git is not None:
        return _run_git(args)
    if args.markdown or args.ignore:
        raise InputError(f"--{'markdown' if args.markdown else 'ignore'} is for --git, which is not given")
    settings = options.start_sandbox(args)
    from samewise.cli.views import present
    from samewise.engine.checking import study

    others = [args.prompt, args.starter, args.preamble, args.save_answers, *args.tests, *args.proposed_tests]
    others += emitted_files(args)
    files = program_files(args.files, besides=others)
    check_emit_options(args, files)
    check_answer_options(args)
    problem = options.problem_from(args, tuple(Sample(read_program(file)) for file in files))
    judge = study
    if witness := witness_from(args):
        from samewise.witnessing.checking import study_with_witness

        judge = partial(study_with_witness, witness=witness)
    result, analysis = judge(problem, settings)
    answers: list[str] = []

    def learn(example: str) -> Result:
        nonlocal result, analysis
        answers.append(example)
        result, analysis = judge(replace(problem, examples=(*problem.examples, *answers)), settings)
        return result

    try:
        if may_ask(args) and STDIN not in (*files, *others):
            from samewise.cli.dialogue import ask_at_terminal
            from samewise.solving.asking import ask_until_settled

            ask_until_settled(result, ask_at_terminal, learn)
        status = present(result, args, _with_rivals(files, result))
        show_testimony(result, args)
        show(answers_line(answers))
        return status
    finally:  # Also when the reader of the output has gone.
        save_answers(args, answers, result, files[result.chosen or 0])
        if args.emit_tests:
            emit_tests(args, result, analysis, _with_rivals(files, result))


def _with_rivals(files: list[str], result: Result) -> list[str]:
    return [*files, *(f"rival {number}" for number in range(len(files), len(result.samples)))]


def _run_git(args: argparse.Namespace) -> int:
    from samewise.cli.difference_tests import emit_differences
    from samewise.cli.patches_view import present_patches
    from samewise.repositories.patches import compare_patches
    from samewise.repositories.result import PatchesResult

    for option in ("prompt", "entry", "example", "requires", "compare", "starter", "preamble"):
        if getattr(args, option, None):
            raise InputError(f"--{option.replace('_', '-')} speaks of one function, and --git judges whole patches")
    check_emit_options(args, args.files)
    compare = partial(compare_patches, args.git, args.files, options.settings_from(args), tests=args.tests)
    compare = partial(compare, proposed_tests=read_proposed_tests(args.proposed_tests))
    result: PatchesResult
    if witness := witness_from(args):
        from samewise.witnessing.revisions import patches_with_witness

        result = patches_with_witness(compare, witness)
    else:
        result = compare()
    try:
        status = present_patches(result, args, args.files)
        show_testimony(result, args)
        return status
    finally:  # Also when the reader of the output has gone.
        if args.emit_tests:
            emit_differences(args.emit_tests, [*result.differences, *result.common], result.import_roots)

"""`samewise check`."""

import argparse

from samewise.cli import options
from samewise.cli.emitting import add_emit_options, check_emit_options, emit_tests, emitted_files
from samewise.cli.files import program_files, read_program
from samewise.core.problem import Sample


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="programs or raw replies for one task, or a folder of them"
    )
    options.add_problem_options(parser)
    options.add_settings_options(parser)
    options.add_output_options(parser)
    add_emit_options(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.start_sandbox(args)
    from samewise.cli.views import present
    from samewise.engine.checking import study

    files = program_files(args.files, besides=[args.prompt, args.starter, args.preamble, *emitted_files(args)])
    check_emit_options(args, files)
    problem = options.problem_from(args, tuple(Sample(read_program(file)) for file in files))
    result, analysis = study(problem, settings)
    try:
        return present(result, args, files)
    finally:  # Also when the reader of the output has gone.
        if args.emit_tests:
            emit_tests(args, result, analysis, files)

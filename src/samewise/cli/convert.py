"""`samewise convert`, and the same step for `batch`."""

import argparse
from pathlib import Path

from samewise.cli.terminal import tell
from samewise.core.errors import InputError
from samewise.core.files import refuse_as_output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="IN", help="another tool's samples (- for standard input)")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="a new file of problems")
    add_statements_option(parser)


def add_statements_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--problems",
        type=Path,
        metavar="FILE",
        help="the statements that the samples answer: a benchmark, a file of problems, or an OpenAI batch's requests",
    )


def run(args: argparse.Namespace) -> int:
    refuse_as_output(args.output, [args.input, args.problems])
    if args.output.is_file():
        raise InputError(f"{args.output} exists; delete it, or give another -o")
    tell(f"wrote {convert(args.input, args.problems, args.output):,} problems to {args.output}")
    return 0


def convert(source: Path, statements: Path | None, target: Path) -> int:
    """Gives the number of problems."""
    from samewise.evaluation.imports.gathering import gather, require_statements
    from samewise.evaluation.imports.layouts import read_entries
    from samewise.evaluation.imports.statements import read_statements

    entries = list(read_entries(source))
    if not entries:
        raise InputError(f"{source} holds no samples")
    gathered = gather(entries, read_statements(statements) if statements else None)
    count, unmatched = len(gathered.problems), gathered.unmatched
    if statements and unmatched and len(unmatched) == count:
        raise InputError(f"no id in {source} is that of a task in {statements}; the first is {unmatched[0]}")
    require_statements(source, gathered, "give the file that has it with --problems")
    if unmatched:
        tell(
            f"{len(unmatched):,} of {count:,} problems have no statement, such as {unmatched[0]}; --problems adds them"
        )
    if gathered.failures:
        tell(f"{len(gathered.failures):,} of the batch's requests failed; the first is {gathered.failures[0]}")
    gathered.save(target)
    return count

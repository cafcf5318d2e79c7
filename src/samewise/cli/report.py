"""`samewise report`."""

import argparse
from pathlib import Path

from samewise.cli.terminal import tell
from samewise.core.files import refuse_as_output, write_whole


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results",
        type=Path,
        metavar="RESULTS",
        help="the JSON of check, diff, solve, batch or eval (- for standard input)",
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="PAGE", help="the HTML file to write")


def run(args: argparse.Namespace) -> int:
    from samewise.report.page import render
    from samewise.report.reading import read_contents

    refuse_as_output(args.output, [args.results])
    write_whole(args.output, render(read_contents(args.results)))
    tell(f"wrote {args.output}")
    return 0

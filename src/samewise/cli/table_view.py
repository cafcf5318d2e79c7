"""A finished study: saved, and printed as JSON or as tables."""

import argparse
import shutil
import textwrap
from collections.abc import Iterable, Iterator

from samewise.batch.results import result_to_dict, to_json
from samewise.cli.terminal import Line, harmless, show
from samewise.core.files import STDOUT, write_whole
from samewise.report.tables import Table

_WIDEST_NOTE = 120


def show_study(study: object, tables: Iterable[Table], args: argparse.Namespace) -> None:
    saved = to_json(result_to_dict(study)) + "\n" if args.output or args.json else ""
    if args.output:
        write_whole(args.output, saved.encode())
    if str(args.output) == STDOUT:
        return
    if args.json:
        print(saved, end="")
    else:
        show([line for table in tables for line in (*_lines(table), [])][:-1])


def _lines(table: Table) -> Iterator[Line]:
    """Rows are never folded: a narrow terminal or a pipe would otherwise break figures in two."""
    rows = [[harmless(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield [(table.title, "bold")]
    for number, row in enumerate(rows):
        yield [("  " + "   ".join(map(str.ljust, row, widths)).rstrip(), "" if number else "cyan")]
    for line in textwrap.wrap(table.note, min(shutil.get_terminal_size().columns, _WIDEST_NOTE) - 2):
        yield [(f"  {line}", "dim")]

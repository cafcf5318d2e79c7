"""Edits to one field of a text that we wrote as CSV or JSON."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from samewise.inputs.worlds.contents import NEXT_PAGE

_MOST_FIELDS = 3
_NEXT_URL = "https://example.com/page/2"


def with_a_field_missing(text: str, may_lack: Callable[[str], bool]) -> Iterator[str]:
    """The text without one field of its first record, for each field that may be missing."""
    first, newline, rest = text.partition("\n")
    try:
        data = json.loads(first)
    except ValueError:
        yield from islice(_with_a_blank_cell(text, may_lack), _MOST_FIELDS)
        return
    record = data[0] if isinstance(data, list) and data else data
    for name in islice(filter(may_lack, record if isinstance(record, dict) else ()), _MOST_FIELDS):
        lacking = {key: value for key, value in record.items() if key != name}
        yield json.dumps(lacking if record is data else [lacking, *data[1:]]) + newline + rest


def _with_a_blank_cell(text: str, may_lack: Callable[[str], bool]) -> Iterator[str]:
    rows = list(csv.reader(io.StringIO(text)))
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return
    header, first, *others = rows
    for name in filter(may_lack, header):
        blanked = ["" if column == name else cell for column, cell in zip(header, first, strict=True)]
        csv.writer(written := io.StringIO(), lineterminator="\n").writerows([header, blanked, *others])
        yield written.getvalue()


def with_a_next_page(body: str) -> str:
    """A reply that says that there is more, if it has a field for that."""

    def pointing_on(record: dict[str, Any]) -> dict[str, Any]:
        keys = (key for key in record if re.fullmatch(NEXT_PAGE, key))
        return record | {key: True if key.lower().startswith("has") else _NEXT_URL for key in keys}

    try:
        return json.dumps(json.loads(body, object_hook=pointing_on))
    except ValueError:
        return body

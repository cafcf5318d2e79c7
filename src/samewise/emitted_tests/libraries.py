"""Assertions on frames and arrays, by pandas and numpy themselves."""

from typing import Any

from samewise.core.comparison import Rules
from samewise.core.display import show_value
from samewise.core.values import Record
from samewise.emitted_tests.names import Names

BY_VALUE = "BY_VALUE"
"""The file's constant for the options with which pandas compares what samewise does."""


def by_value(rules: Rules) -> list[str]:
    unchecked = ("dtype", "index_type", "names", "categorical", "freq")
    options = [
        *(f"'check_{name}': False" for name in unchecked),
        f"'rtol': {rules.relative}",
        f"'atol': {rules.absolute}",
    ]
    return [f"{BY_VALUE} = {{", *(f"    {option}," for option in options), "}"]


def is_a_librarys(value: Any) -> bool:
    match value:
        case Record("numpy.array", {"object": list(items)}):
            return _is_a_block(items)
        case Record("pandas.Series", {"data": list(items), "index": list(index)}):
            return _are_cells(items) and _are_labels(index)
        case Record("pandas.DataFrame", {"data": list(rows), "columns": list(columns), "index": list(index)}):
            is_table = all(isinstance(row, list) and len(row) == len(columns) and _are_cells(row) for row in rows)
            return is_table and _are_labels(index) and _are_labels(columns) and len(set(columns)) == len(columns) > 0
    return False


def library_asserts(names: Names, rules: Rules, actual: str, value: Record, *, is_disputed: bool) -> list[str]:
    fields = value.fields
    if value.name == "numpy.array":
        np, items = names.module("numpy", "np"), show_value(fields["object"])
        kind = [f"assert isinstance({actual}, {np}.ndarray)"] if is_disputed else []
        if any(isinstance(cell, float) for cell in _cells(fields["object"])):
            return [
                *kind,
                f"{np}.testing.assert_allclose({actual}, {items}, rtol={rules.relative}, atol={rules.absolute})",
            ]
        return [*kind, f"{np}.testing.assert_array_equal({actual}, {items})"]
    pd = names.module("pandas", "pd")
    is_numbered = fields["index"] == list(range(len(fields["index"])))
    index = "" if is_numbered else f", index={show_value(fields['index'])}"
    if value.name == "pandas.Series":
        expected = f"{pd}.Series({show_value(fields['data'])}{index}{_kept(fields['data'])})"
        return [f"expected = {expected}", f"{pd}.testing.assert_series_equal({actual}, expected, **{BY_VALUE})"]
    columns = {name: [row[place] for row in fields["data"]] for place, name in enumerate(fields["columns"])}
    expected = f"{pd}.DataFrame({show_value(columns)}{index}{_kept(_cells(fields['data']))})"
    options = f"check_column_type=False, **{BY_VALUE}"
    return [f"expected = {expected}", f"{pd}.testing.assert_frame_equal({actual}, expected, {options})"]


def _kept(cells: list[Any]) -> str:
    """pandas would turn None into NaN."""
    return ", dtype=object" if None in cells else ""


def _are_cells(items: list[Any]) -> bool:
    return all(isinstance(item, int | float | str | None) for item in items)


def _are_labels(items: list[Any]) -> bool:
    return all(isinstance(item, int | float | str) for item in items)


def _cells(items: list[Any]) -> list[Any]:
    return [cell for item in items for cell in (_cells(item) if isinstance(item, list) else [item])]


def _is_a_block(items: list[Any]) -> bool:
    """Of one kind of cell, and with some: a list cannot show the shape of an empty array."""
    kinds = set(map(type, _cells(items)))
    return len(kinds) == 1 and kinds <= {bool, int, float, str}

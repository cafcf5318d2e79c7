"""What the errors of trial runs say that the inputs lacked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

_MOST_KEYS, _WIDEST = 12, 20
_NAME = re.compile(r"""['"]([A-Za-z_][\w -]{0,30})['"]""")
_MISSING = re.compile(r"(?i)not in index|not found|missing|must (?:contain|have)|could not interpret|none of|required")
_DATE_PATTERN = re.compile(r"""(?:does not|doesn't) match format ['"]([^'"]{2,40})['"]""")
_WIDTH = re.compile(
    r"indices imply \(\d+, (\d+)\)|(\d+) columns passed|to unpack \(expected (\d+)|new values have (\d+) elements"
    r"|(?:have|exactly) (\d+) (?:columns|elements)"
)
_SIGNS = {
    "more keys": r"^KeyError|(?i:column|key)s?\b.*(?:missing|required)|(?:missing|required).*(?:column|key)",
    "equal lengths": r"same (?:length|size|first dimension|number)|equal length|inconsistent numbers|be broadcast"
    r"|does not match length|shape mismatch",
    "numbers": r"could not convert string|no numeric|agg function failed|(?:must|should) (?:be|contain only) numeric"
    r"|non-numeric",
    "more rows": r"n_samples|n_components|n_splits|at least \d+|[Ss]ample larger|larger sample|observations",
    "two dimensions": r"2D array|2-?[dD]|two-dimensional"
    r"|too many indices|axis 1 is out|tuple index out|Shape of passed values",
    "dates": r"Unknown (?:datetime )?string format|Invalid isoformat|time data|date string",
    "text dates": r"strptime\(\) argument 1 must be str|only use \.str accessor",
    "numerals": r"invalid literal for int|could not convert string to float",
    "text": r"bytes-like object|expected string|'(?:int|float)' object has no attribute '(?:lower|split|strip|encode)",
    "three dimensions": r"too many subscripts|3-?[dD]|three-dimensional",
    "lists": r"'(?:int|float)' object is not (?:iterable|subscriptable)"
    r"|'(?:int|float)' has no len|must be (?:a )?lists?|invalid lists",
}


@dataclass(frozen=True)
class Lessons:
    keys: tuple[str, ...] = ()
    """Keys or columns that were looked for and not found."""
    date_patterns: tuple[str, ...] = ()
    width: int | None = None
    """The number of items that a row should have."""
    wanted: frozenset[str] = frozenset()
    """Among the names in `_SIGNS`."""

    def after(self, errors: Iterable[tuple[str, str]], given: str) -> "Lessons":
        """`errors` are names and untrusted messages. `given` is the inputs as text: no key there is missing."""
        lessons = self
        for name, message in errors:
            keys = _NAME.findall(message) if name == "KeyError" or _MISSING.search(message) else []
            if name == "KeyError" and not keys:
                keys = _NAME.findall(repr(message.removeprefix("Column not found: ")))
            keys = [key for key in keys if repr(key) not in given and key not in ("str", "object")]
            wanted = {want for want, sign in _SIGNS.items() if re.search(sign, f"{name}: {message}")}
            widths = [int(number[:3]) for groups in _WIDTH.findall(message) for number in groups if number]
            lessons = replace(
                lessons,
                keys=tuple(dict.fromkeys([*lessons.keys, *keys]))[:_MOST_KEYS],
                date_patterns=lessons.date_patterns or tuple(_DATE_PATTERN.findall(message)),
                width=lessons.width or next((width for width in widths if 0 < width <= _WIDEST), None),
                wanted=lessons.wanted | wanted,
            )
        return lessons

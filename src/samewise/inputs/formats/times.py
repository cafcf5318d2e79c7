"""Dates and times as text, mostly at the calendar's edges, and time zones."""

import re
from datetime import UTC, datetime, timedelta, timezone
from random import Random

from samewise.inputs.formats.kind import Details, Kind, matching, one_of

ISO_DATE = "%Y-%m-%d"
ZONES = (
    "UTC", "America/New_York", "Europe/London", "Asia/Tokyo", "Asia/Kolkata", "Australia/Sydney",
    "America/Los_Angeles", "Europe/Berlin",
)  # fmt: skip
# Near each other, since a program may make a row for each day between two. Clocks change on 10 and 31 March.
_DAYS = ((2024, 1, 15), (2024, 2, 28), (2024, 2, 29), (2023, 12, 31), (2024, 1, 1), (2024, 3, 10), (2024, 3, 31))
_FAR_DAYS = ((2023, 2, 28), (2023, 11, 5), (2024, 7, 4), (2024, 12, 30), (2021, 1, 3))
_TIMES = ((12, 0, 0), (0, 0, 0), (23, 59, 59), (9, 5, 30), (1, 30, 0), (17, 45, 10))
_OFFSETS = (UTC, timezone(timedelta(hours=-5)), timezone(timedelta(hours=5, minutes=30)))


def moment(rng: Random, details: Details) -> str:
    """The details are patterns of `strftime`."""
    day = rng.choice(_DAYS if rng.random() < 0.8 else _FAR_DAYS)
    when = datetime(*day, *rng.choice(_TIMES), rng.choice((0, 123_000)), rng.choice(_OFFSETS))
    when += timedelta(days=rng.choice((0, 0, 0, 1, 2, -1)))
    return when.strftime(rng.choice(details or (ISO_DATE,)))


def _is_moment(text: str, details: Details) -> bool:
    return any(_is_written_as(text, pattern) for pattern in details or (ISO_DATE,))


def _is_written_as(text: str, pattern: str) -> bool:
    """`strptime` alone would also take "2024-1-5", which other parsers refuse."""
    if "%y" not in pattern.lower():
        text, pattern = f"{text} 2024", f"{pattern} %Y"
    try:
        when = datetime.strptime(text, pattern)
    except (ValueError, re.error):
        return False
    return 1900 <= when.year <= 2100 and ("%f" in pattern or "%Z" in pattern or when.strftime(pattern) == text)


def _duration(rng: Random, _: Details) -> str:
    units = sorted(rng.sample("hms", rng.randint(1, 3)))
    return "".join(f"{rng.choice((1, 2, 30, 45, 90, 0))}{unit}" for unit in units)


KINDS = {
    "date": Kind("a date or time", moment, _is_moment, is_editable=False),
    "zone": one_of("a time zone", *ZONES),
    "duration": Kind("a duration", _duration, matching(r"(?=.)(?:\d+d)?(?:\d+h)?(?:\d+m)?(?:\d+s)?")),
    "frequency": one_of("a pandas frequency", "D", "W", "MS", "h"),
}

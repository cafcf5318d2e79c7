"""What a report is made from: a saved study, or saved results."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from samewise.batch.results import result_from_dict
from samewise.core.errors import InputError, MissingExtraError
from samewise.core.records import read_records
from samewise.core.result import Finding, Result
from samewise.evaluation.saved import STUDY_FORMAT, Grade, Study
from samewise.report.tables import Table, study_tables

_STUDIES = ("study", "selectors")
_ADVICE = "give what eval, batch, check --json or solve --json wrote"
_MIXED = "holds a study and more besides; make a report of one study at a time"


@dataclass(frozen=True, slots=True)
class Listing:
    """One problem, with what is known of it besides its result."""

    result: Result
    number: int
    """Its place in the input, from 1."""
    error: str | None = None
    grades: tuple[Grade, ...] = ()
    source: str = ""
    difficulty: str = ""
    files: tuple[str, ...] = ()
    """The samples' names, where they came from files."""

    @property
    def name(self) -> str:
        return f"problem {self.number}" if self.result.task_id is None else str(self.result.task_id)

    @property
    def findings(self) -> list[tuple[Finding, list[int]]]:
        """Each once, with the samples that share it. Those of the chosen sample come first."""
        shared: dict[Finding, list[int]] = {}
        for finding in self.result.findings:
            shared.setdefault(replace(finding, sample=0), []).append(finding.sample)
        return sorted(shared.items(), key=lambda pair: self.result.chosen not in pair[1])

    @property
    def pick_passes(self) -> bool | None:
        """None without labels."""
        chosen = self.result.chosen
        return (chosen is not None and self.grades[chosen].passed) if self.grades else None


@dataclass(frozen=True, slots=True)
class Contents:
    title: str
    entries: Iterable[Listing] = ()
    """They are read as they are taken, and so can be taken only once."""
    tables: tuple[Table, ...] = ()
    study: Study | None = None


class _Extras(msgspec.Struct):
    """What `batch` and `check` add to a result."""

    line: int | None = None
    error: str | None = None
    files: tuple[str, ...] = ()


def read_contents(path: Path) -> Contents:
    records = read_records(path)
    if (first := next(records, None)) is None:
        raise InputError(f"{path} is empty; {_ADVICE}")
    place, record = first
    if record.get("kind") not in _STUDIES:
        return Contents(path.name, _results(chain([first], records)))
    if next(records, None):
        raise InputError(f"{path} {_MIXED}")
    with _reading(place):
        return (_study if record["kind"] == "study" else _selector_study)(record, path.name)


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{place}: {error}; {_ADVICE}") from None


def _study(record: dict[str, Any], title: str) -> Contents:
    _require_format(record, STUDY_FORMAT)
    study = msgspec.convert(record, Study)
    entries = (
        Listing(row.result, number, row.error, row.grades, row.source, row.difficulty or "")
        for number, row in enumerate(study.rows, 1)
    )
    return Contents(title, tuple(map(_consistent, entries)), tuple(study_tables(study)), study)


def _selector_study(record: dict[str, Any], title: str) -> Contents:
    try:
        from samewise.evaluation.selector_study import SELECTOR_STUDY_FORMAT, SelectorStudy
        from samewise.report.selector_tables import selector_tables
    except ImportError:
        raise MissingExtraError("samewise report", "eval") from None
    _require_format(record, SELECTOR_STUDY_FORMAT)
    return Contents(title, tables=tuple(selector_tables(msgspec.convert(record, SelectorStudy))))


def _require_format(record: dict[str, Any], known: int) -> None:
    if record.get("format") != known:
        raise InputError(f"its format is {record.get('format')!r}, and this samewise reads format {known}")


def _results(records: Iterable[tuple[str, dict[str, Any]]]) -> Iterator[Listing]:
    for count, (place, record) in enumerate(records, 1):
        if record.get("kind") in _STUDIES:
            raise InputError(f"{place}: the file {_MIXED}")
        with _reading(place):
            result, extras = result_from_dict(record), msgspec.convert(record, _Extras)
            entry = _consistent(Listing(result, extras.line or count, extras.error, files=extras.files))
        yield entry


def _consistent(entry: Listing) -> Listing:
    result = entry.result
    named = [sample for cluster in result.clusters for sample in cluster.samples]
    named += [finding.sample for finding in result.findings]
    named += [] if result.chosen is None else [result.chosen]
    known = range(min(len(each) for each in (result.samples, entry.grades or result.samples)))
    if any(sample not in known for sample in named) or not all(cluster.samples for cluster in result.clusters):
        raise InputError(f"the result for {entry.name} speaks of samples that it does not have")
    return entry

"""What a report is made from: a saved study, a comparison, or saved results."""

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
from samewise.core.result import RESULT_FORMAT, Cluster, DiffResult, Finding, Result
from samewise.evaluation.saved import STUDY_FORMAT, Grade, Study
from samewise.report.tables import Table, study_tables
from samewise.report.thresholds import threshold_tables
from samewise.repositories.result import PatchesResult, RevisionResult

_STUDIES = ("study", "selectors")
_ADVICE = "give what eval, batch, or check, diff or solve with --json wrote"
_MIXED = "holds a study or a comparison, and more besides; make a report of one at a time"
_MOST_CLUSTERS = 24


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
    def patches(self) -> PatchesResult | None:
        return self.result if isinstance(self.result, PatchesResult) else None

    @property
    def names(self) -> list[str]:
        """Of each sample."""
        word = "patch" if self.patches else "sample"
        return [*self.files, *(f"{word} {number}" for number in range(len(self.files), len(self.result.samples)))]

    @property
    def clusters(self) -> list[tuple[int, Cluster]]:
        """The largest and the chosen one, with their numbers. The chosen sample leads its own, and gives its code.

        The first release saved another sample's code there when two were equally good.
        """
        chosen, shown = self.result.chosen, []
        for number, cluster in enumerate(self.result.clusters):
            if chosen in cluster.samples:
                samples = tuple(sorted(cluster.samples, key=lambda sample: sample != chosen))
                shown.append((number, Cluster(samples=samples, code=self.result.code or cluster.code)))
            elif number < _MOST_CLUSTERS:
                shown.append((number, cluster))
        return shown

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
    comparison: RevisionResult | DiffResult | None = None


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
    if not _stands_alone(record):
        return Contents(path.name, _results(chain([first], records)))
    if next(records, None):
        raise InputError(f"{path} {_MIXED}")
    with _reading(place):
        if record.get("kind") in _STUDIES:
            return (_study if record["kind"] == "study" else _selector_study)(record, path.name)
        _require_format(record, RESULT_FORMAT)
        if "changes" in record:
            return Contents(path.name, comparison=msgspec.convert(record, RevisionResult))
        return Contents(path.name, comparison=msgspec.convert(record, DiffResult))


def _stands_alone(record: dict[str, Any]) -> bool:
    return record.get("kind") in _STUDIES or ("result" in record and "verdict" not in record)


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
    listings = tuple(map(_consistent, entries))
    tables = (*threshold_tables(study), *study_tables(study))
    return Contents(title, listings, tables, study)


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
        if _stands_alone(record):
            raise InputError(f"{place}: the file {_MIXED}")
        with _reading(place):
            result, extras = result_from_dict(record), msgspec.convert(record, _Extras)
            if "calibrated" in record:
                result = msgspec.convert(record, PatchesResult)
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

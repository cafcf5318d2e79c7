"""Groups programs whose rows of labels do not conflict."""

from collections.abc import Sequence

from samewise.core.observation import FAILED, UNKNOWN
from samewise.engine.table import Table

Row = tuple[int, ...]

_MOST_COMPARED = 50


def rows_of(table: Table) -> list[Row]:
    return list(zip(*(case.labels for case in table.cases), strict=True)) or [()] * len(table.candidates)


def conflicts(first: Row, second: Row) -> list[int]:
    """The places at which two programs are known to differ."""
    pairs = enumerate(zip(first, second, strict=True))
    return [place for place, (one, other) in pairs if one != other and one != UNKNOWN and other != UNKNOWN]


def find_clusters(table: Table) -> list[list[int]]:
    """Candidates' numbers, the cluster with most samples first. The first of each has been run on the most inputs."""
    rows = rows_of(table)
    same: dict[object, list[int]] = {}
    for number, (row, each) in enumerate(zip(rows, table.candidates, strict=True)):
        # Failing alike is not behaving alike, and neither is happening to give the same random answers.
        stands_alone = each.erratic or not _shares_an_answer(row, row)
        same.setdefault(number if stands_alone else row, []).append(number)
    clusters: list[list[int]] = []
    joinable: list[list[int]] = []
    for key, numbers in sorted(same.items(), key=lambda pair: (rows[pair[1][0]].count(UNKNOWN), -len(pair[1]))):
        row = rows[numbers[0]]
        has_gaps = isinstance(key, tuple) and UNKNOWN in row
        home = next((c for c in joinable[:_MOST_COMPARED] if _fits(row, c, rows)), None) if has_gaps else None
        if home is not None:
            home += numbers
        else:
            clusters.append(numbers)
            joinable += [numbers] * isinstance(key, tuple)

    def order(cluster: Sequence[int]) -> tuple[int, int]:
        samples = [sample for number in cluster for sample in table.candidates[number].samples]
        return -len(samples), min(samples)

    return sorted(clusters, key=order)


def _fits(row: Row, cluster: Sequence[int], rows: Sequence[Row]) -> bool:
    members = {rows[number] for number in cluster}
    return _shares_an_answer(row, rows[cluster[0]]) and not any(conflicts(row, member) for member in members)


def _shares_an_answer(first: Row, second: Row) -> bool:
    return any(one == other and one not in (FAILED, UNKNOWN) for one, other in zip(first, second, strict=True))

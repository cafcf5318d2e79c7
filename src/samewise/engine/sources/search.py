"""The concrete search: rounds of inputs, steered towards what is new, until nothing is."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from random import Random

from samewise.engine.candidate import Candidate
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.reruns import measure_startup
from samewise.engine.sources.histories import HistoryProposer
from samewise.engine.sources.proposer import Proposer
from samewise.engine.table import Table

_FEW_ANSWERS = 6
_ENOUGH_OF_AN_ANSWER = 30


def search(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    """If every program is already known to be wrong, one round, to group them, is enough."""
    budget, settings, viable = table.budget, investigation.settings, investigation.viable(table)
    is_exacting = settings.effort == "thorough" or investigation.exact
    spec, rng = investigation.spec, Random(settings.seed)
    proposer: Proposer | HistoryProposer
    if spec.interface.kind == "class":
        proposer = HistoryProposer(spec, table, rng)
    else:
        proposer = Proposer(spec, table.prior, rng, extremes=is_exacting)
    novelty = _Novelty(table, max(viable or table.candidates, key=lambda each: len(each.samples)))
    novelty.among(range(len(table.cases)))
    dull = 0
    for number in range(budget.most_rounds if viable else 1):
        start = len(table.cases)
        yield table.cases_of(proposer.propose(budget.round_size))
        if number == 0:
            measure_startup(table)
        found = novelty.among(range(start, len(table.cases)))
        for place in found:
            proposer.keep(table.cases[place].plain or ())
        # Where a precondition or the domain lets few inputs through, a round shows too little to be called dull.
        dull = 0 if found else dull + (len(table.cases) >= budget.round_size or start == len(table.cases))
        if table.is_out_of_time:
            return
        if dull >= budget.patience:
            break
    if viable:
        yield table.cases_of(islice(proposer.at_constants(), budget.constants))


class _Novelty:
    """An input is news if it takes a condition a new way, splits a group, or gets a rare answer from the witness."""

    def __init__(self, table: Table, witness: Candidate) -> None:
        self._table = table
        self._covered = [0] * len(table.candidates)
        self._groups: list[Hashable] = [0] * len(table.candidates)
        self._witness = witness
        self._answers: Counter[str] = Counter()

    def among(self, places: range) -> list[int]:
        return [place for place in places if self._covers(place) | self._splits(place) | self._answers_rarely(place)]

    def _covers(self, place: int) -> bool:
        before = self._covered
        candidates = self._table.candidates
        self._covered = [mask | each.traces[place].covered for mask, each in zip(before, candidates, strict=True)]
        return self._covered != before

    def _splits(self, place: int) -> bool:
        labels = self._table.cases[place].labels
        if len(set(labels)) == 1 or any(each.traces[place].kind == "skipped" for each in self._table.candidates):
            return False
        numbers: dict[Hashable, int] = {}
        before = len(set(self._groups))
        self._groups = [numbers.setdefault(pair, len(numbers)) for pair in zip(self._groups, labels, strict=True)]
        return len(numbers) > before

    def _answers_rarely(self, place: int) -> bool:
        """Where nearly every input gives "No", the bugs are among the few that give "Yes"."""
        trace = self._witness.traces[place]
        if trace.kind != "value":
            return False
        self._answers[trace.text] += 1
        count = self._answers[trace.text]
        if len(self._answers) > _FEW_ANSWERS:
            return False
        return count == 1 or (count < _ENOUGH_OF_AN_ANSWER and count < self._answers.total() / 5)

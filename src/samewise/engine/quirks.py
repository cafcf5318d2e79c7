"""Among programs that answer alike, the ways in which one is the worse choice, though the statement allows them."""

import re
from collections import Counter
from collections.abc import Sequence

from samewise.engine.candidate import Candidate
from samewise.engine.findings import changed_arguments
from samewise.engine.investigation import Investigation

_DECIMALS = re.compile(r"-?\d++(?:\.\d++(?:e[-+]\d++)?|e-\d++)")
_OF_FORM = ("types", "sharing", "output", "logs", "warnings")


def count_quirks(investigation: Investigation, cluster: Sequence[Candidate]) -> list[int]:
    """One for changing an argument, and one for giving answers in another form than most of the cluster does."""
    odd: set[Candidate] = set()
    if len(cluster) > 1:
        for traces in zip(*(each.traces for each in cluster), strict=True):
            if len({trace.behaviour for trace in traces}) > 1 and all(trace.kind == "value" for trace in traces):
                forms = [(_form(trace.text), *map(trace.aspect, _OF_FORM)) for trace in traces]
                votes = Counter(form for each, form in zip(cluster, forms, strict=True) for _ in each.samples)
                odd.update(each for each, form in zip(cluster, forms, strict=True) if votes[form] < max(votes.values()))
    in_place = investigation.spec.demands.in_place
    return [(each in odd) + (not in_place and bool(changed_arguments(investigation, each))) for each in cluster]


def _form(text: str) -> str:
    """The types of the numbers and the order of the keys, without the digits of floats."""
    return _DECIMALS.sub(".", text)

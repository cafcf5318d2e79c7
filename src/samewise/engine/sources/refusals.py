"""Inputs that the statement says must be refused. They lie outside the domain, so no search would reach them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from samewise.core.scenario import Scenario
from samewise.engine.case import Case
from samewise.engine.investigation import Investigation
from samewise.engine.sources.bases import has_calls
from samewise.engine.table import Table
from samewise.inputs.drawing import draw

_MOST = 8
_MEANT = 0.7
"""The chance that the statement means such an input, which was read from its words."""


def refusals(investigation: Investigation, table: Table) -> Iterator[Iterable[Case]]:
    spec = investigation.spec
    if not has_calls(investigation) or investigation.problem.requires:
        return
    if "Error" not in spec.intent and "xception" not in spec.intent:
        return
    from samewise.inputs.violations import violations

    rng = Random(investigation.settings.seed)
    if legal := draw(table.prior.usual_domain(), rng, 1, spec.pool, typical=True):
        inputs = violations(spec.intent, spec.interface.parameters, spec.realised(legal))
        cases = (Case(None, Scenario(args), chance=_MEANT) for args in islice(inputs, _MOST))
        yield list({case.packed: case for case in cases}.values())

"""Which aspects of a trace count: all that a caller would notice, or those that the job speaks of."""

from collections.abc import Collection
from dataclasses import replace

from samewise.core.comparison import NOTICED, OF_THE_JOB, Rules
from samewise.statements.demands import Demands


def with_policy(rules: Rules, demands: Demands, ignored: Collection[str], *, exact: bool) -> Rules:
    spoken_of = {
        "order": demands.key_order,
        "types": demands.exact_types,
        "sharing": demands.fresh_objects,
        "arguments": demands.keeps_arguments or demands.in_place,
        "output": demands.prints and not rules.script,
    }
    aspects = NOTICED if exact else OF_THE_JOB | {name for name, is_spoken_of in spoken_of.items() if is_spoken_of}
    if rules.any_order:
        aspects -= {"order"}
    return replace(rules, aspects=aspects.difference(ignored), ignored=frozenset(ignored))

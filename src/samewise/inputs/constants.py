"""Inputs built around the large constants in the programs and the statement, which random draws leave alone."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from samewise.core.domain import Domain
from samewise.core.program import Args
from samewise.inputs.cases import is_opaque, pack, unpack
from samewise.inputs.fitting import changed
from samewise.inputs.membership import within_totals
from samewise.inputs.shapes import counts, format_of

DRAWN_ANYWAY = 12
"""Numbers and lengths up to this turn up without help."""

_LONGEST = 1200


def around_constants(
    domain: Domain, bases: Sequence[Args], constants: Sequence[int | str], rng: Random
) -> Iterator[Args]:
    """Each constant in one of the bases. A number comes with its neighbours, and as a length too."""
    if is_opaque(domain) or not bases:
        return
    formatted = {v.name for v in domain.variables if (format := format_of(v.shape)) and format.strict}
    for constant in constants:
        for near in (constant,) if isinstance(constant, str) else (constant, constant + 1, constant - 1):
            cases = unpack(domain, rng.choice(bases)) or [{}]
            for name, old in cases[0].items():
                if isinstance(near, str) and name in formatted:  # Such as the mode "w", which is no folder's name.
                    continue
                if name in counts(domain) and (isinstance(near, str) or near > _LONGEST):
                    continue
                for new in (_with_constant(old, near, rng), _with_length(old, near)):
                    case = None if new is None else changed(domain, cases[0], name, new, None)
                    if case is not None and within_totals(domain, [case, *cases[1:]]):
                        yield pack(domain, [case, *cases[1:]])


def _with_constant(value: Any, constant: int | str, rng: Random) -> Any:
    if type(value) in ((str,) if isinstance(constant, str) else (int, float)):
        return type(value)(constant)
    if isinstance(value, (list, tuple)) and value:
        position = rng.randrange(len(value))
        if (item := _with_constant(value[position], constant, rng)) is not None:
            return type(value)([*value[:position], item, *value[position + 1 :]])
    return None


def _with_length(value: Any, length: int | str) -> Any:
    if isinstance(value, (list, tuple, str)) and value and isinstance(length, int) and 0 < length <= _LONGEST:
        is_flat = isinstance(value, str) or not any(isinstance(item, (list, dict, set)) for item in value)
        return (value * (length // len(value) + 1))[:length] if is_flat else None
    return None

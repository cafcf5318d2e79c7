"""An input as named values, so that one piece of code serves functions and scripts.

A call is one case. A script's stdin is one case, or as many as its first line says.
"""

from samewise.core.domain import Domain
from samewise.core.program import Args
from samewise.inputs import stdin_text as text
from samewise.inputs.expressions import Scope
from samewise.inputs.shapes import limits

_MOST_DEMANDED = 1000


def is_opaque(domain: Domain) -> bool:
    """Whether this is a script whose layout could not be read."""
    return domain.layout is not None and not domain.layout.lines


def fewest_cases(domain: Domain) -> int:
    """Capped, so that a statement that demands a billion cases yields no input rather than a huge one."""
    cases = domain.layout and domain.layout.cases
    return int(min(max(1, limits(cases, {})[0]), _MOST_DEMANDED)) if cases else 1


def unpack(domain: Domain, args: Args) -> list[Scope] | None:
    if domain.layout is None:
        if len(args) > len(domain.variables):
            return None
        return [{variable.name: value for variable, value in zip(domain.variables, args, strict=False)}]
    if len(args) != 1 or not isinstance(args[0], str):
        return None
    return text.read(domain, domain.layout, args[0])


def pack(domain: Domain, cases: list[Scope]) -> Args:
    if domain.layout is None:
        case = cases[0]
        return tuple([case[variable.name] for variable in domain.variables if variable.name in case])
    return (text.write(domain, domain.layout, cases),)

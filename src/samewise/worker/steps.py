"""Builds an object, and takes it through a scenario's steps."""

import ast
import functools
import time
from collections.abc import Callable, Sequence
from typing import Any

from samewise.core.calls import calls_for, repeated_callbacks
from samewise.core.program import Args, Parameter
from samewise.core.values import Source
from samewise.worker.building import build
from samewise.worker.failures import is_deliberate
from samewise.worker.flattening import Flattened
from samewise.worker.loading import awaited

_ITSELF = Flattened({"record": ["it", []]})


class SetUpError(Exception):
    """A step before the last failed, so the scenario shows nothing. The one that ends in that step does."""


def run_steps(kind: Any, parameters: Sequence[Parameter], args: Args, before_last: Callable[[], None]) -> Any:
    """What the last step gives. It may still have to be awaited."""
    steps, *given = args
    [(positional, keywords)] = calls_for(parameters[1:], given)
    if not steps:
        kind(*positional, **keywords)
        return _ITSELF
    *earlier, (last, _, *last_values) = steps
    try:
        it = kind(*positional, **keywords)
        for template, is_guarded, *values in earlier:
            try:
                it, value = _compiled(template)(it, *values)
                awaited(value)
            except Exception as error:
                if not (is_guarded and is_refusal(error)):
                    raise
    except MemoryError:
        raise
    except Exception as error:
        raise SetUpError from error
    before_last()
    it, value = _compiled(last)(it, *last_values)
    return _ITSELF if value is it else value


def build_history(args: Args, names: dict[str, Any]) -> Args:
    """As `build`, for the steps and the constructor's arguments."""
    steps, *given = args
    shared = {each: build(each, names) for each in repeated_callbacks(steps)}
    steps = [tuple(shared.get(each, each) if isinstance(each, Source) else each for each in step) for step in steps]
    return tuple(build([steps, *given], names))


def is_refusal(error: BaseException) -> bool:
    """A container says that it has no such item in the same way, whether or not its own code raises."""
    return isinstance(error, LookupError) or is_deliberate(error)


@functools.cache
def _compiled(template: str) -> Callable[..., tuple[Any, Any]]:
    """A function from the object and the arguments to the object, which `+=` may replace, and the answer."""
    names = [f"_{place}" for place in range(template.count("{}"))]
    code = template.format(*names)
    lines = (
        [f"return it, ({code})"]
        if isinstance(ast.parse(code).body[0], ast.Expr)
        else [*code.split("\n"), "return it, None"]
    )
    scope: dict[str, Any] = {"time": time}
    exec(compile("\n    ".join([f"def step({', '.join(['it', *names])}):", *lines]), "<step>", "exec"), scope)
    step: Callable[..., tuple[Any, Any]] = scope["step"]
    return step

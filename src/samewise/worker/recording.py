"""Runs the code of an example up to its call of the function, and sends back the arguments that it made.

A frame that a doctest builds over five lines says more of the input than any docstring does.
"""

import ast
import contextlib
import inspect
import random
import sys
from typing import Any, NoReturn

from samewise.worker import child
from samewise.worker.child import reply
from samewise.worker.flattening import encode
from samewise.worker.loading import Loader
from samewise.worker.protocol import Subject
from samewise.worker.streams import Streams


class _CalledError(BaseException):
    """Ends the statement, so that the function is not run. No `except Exception` catches it."""


def serve(subject: Subject, codes: list[str]) -> None:
    """Each reply is the arguments of one call, in the order of the parameters."""
    Streams()
    loader = Loader(subject)
    loader.import_ahead()
    loader.prepare()
    loader.execute(names := loader.new_module())
    signature = inspect.signature(names[subject.interface.name])

    def record(*args: Any, **keywords: Any) -> NoReturn:
        text = encode(_in_order(signature.bind(*args, **keywords)))
        if child.folder:  # No other child can reach it.
            text = text.replace(f"{child.folder}/home/", "").replace(f"{child.folder}/", "")
        reply(text)
        raise _CalledError

    for code in codes:
        _seed()
        scope = names | {"__name__": "__main__", subject.interface.name: record}
        for statement in ast.parse(code).body:
            with contextlib.suppress(Exception, SystemExit, _CalledError):
                exec(compile(ast.Module([statement], []), "<example>", "exec"), scope)


def _in_order(bound: inspect.BoundArguments) -> list[Any]:
    """Up to the last that was given, with defaults for those before it."""
    names = list(bound.signature.parameters)
    count = max((names.index(name) + 1 for name in bound.arguments), default=0)
    bound.apply_defaults()
    return [bound.arguments[name] for name in names[:count]]


def _seed() -> None:
    random.seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)

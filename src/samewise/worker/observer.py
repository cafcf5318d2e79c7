"""Runs one scenario on a loaded program, and writes down all that a caller could see."""

import pickle
import sys
from typing import Any

from samewise.core.program import Args
from samewise.core.scenario import AS_SHOWN, Scenario
from samewise.core.trace import EXAMPLE, Aspects, Trace
from samewise.worker.adapters import Task
from samewise.worker.building import build
from samewise.worker.exact_types import how_raised
from samewise.worker.failures import failure, is_deliberate
from samewise.worker.flattening import Flattener, encode
from samewise.worker.loading import AWAITABLE, Loader, awaited
from samewise.worker.messages import Messages
from samewise.worker.objects import OpaqueError
from samewise.worker.protocol import pack
from samewise.worker.sharing import shared_objects
from samewise.worker.statements import run_code
from samewise.worker.steps import SetUpError, build_history, is_refusal, run_steps
from samewise.worker.streams import Streams

_SCALARS = frozenset([type(None), bool, int, float, str])
_LONGEST_SHOWN = 20_000


class Observer:
    def __init__(self, loader: Loader, streams: Streams) -> None:
        self._loader, self._streams = loader, streams
        self._all_aspects = loader.subject.all_aspects
        self._interface = loader.subject.interface
        self._is_class = self._interface.kind == "class"
        self._parameters = [] if self._is_class else [each.name for each in self._interface.parameters]
        self._messages = Messages()
        self._task = Task(loader.subject.statement)

    def call(self, names: dict[str, Any], args: Args, packed: bytes) -> Trace:
        is_built = b"samewise.core.values" in packed
        if is_built:
            try:
                args = (build_history if self._is_class else build)(args, names)
            except (ValueError, TypeError, AssertionError) as refusal:
                # The class's own checks turned it down, so this is no input at all.
                return Trace("skipped", detail=type(refusal).__name__)
        self._messages.clear()
        returned = None
        try:
            if self._is_class:
                returned = run_steps(self._loader.entry(names), self._interface.parameters, args, self._forget)
            else:
                returned = self._loader.call(names, args)
            value = awaited(returned)
            trace = self._answer(value, args, is_awaited=isinstance(returned, AWAITABLE))
        except SetUpError:
            return Trace("skipped")
        except Exception as error:
            if not (is_refusal(error) if self._is_class else is_deliberate(error)):
                raise
            value, trace = error, failure(error)._replace(kind="raises")
            if self._all_aspects and (types := how_raised(error, returned)):
                trace = trace._replace(aspects=(*trace.aspects, ("types", encode(types))))
        if value is not None and not self._all_aspects:
            return trace
        aspects = self._said() + self._drawn(value)
        if not _SCALARS.issuperset(map(type, args)) and (is_built or not _is_still(args, packed)):
            after, before = args, build(pickle.loads(packed), names)
            if self._is_class:  # Those of its last step.
                after, before = (steps[-1][2:] if steps else () for steps, *_ in (after, before))
            aspects = _changes(after, before) + aspects
        return trace._replace(aspects=trace.aspects + aspects) if aspects else trace

    def code(self, names: dict[str, Any], scenario: Scenario) -> Trace:
        """Only what the last statement prints or logs is recorded, as only its value is."""
        scope = dict(names)
        loaded = dict(names)

        def before_last() -> None:
            self._forget()
            scope.update((name, now) for name, now in names.items() if loaded.get(name) is not now)  # By `global`.

        value = run_code(scenario.code, scope, before_last)
        shown = _repr(value) if scenario.expected == AS_SHOWN else None
        trace = self._answer(value, ())
        aspects = trace.aspects + self._said() + self._drawn(value)
        if shown is not None:
            aspects += ((EXAMPLE, encode((self._streams.printed() + shown)[:_LONGEST_SHOWN])),)
        elif scenario.expected:
            expected = run_code(scenario.expected, scope)
            aspects += ((EXAMPLE, encode([_equals(value, expected), expected])),)
        return trace._replace(aspects=aspects)

    def _forget(self) -> None:
        if self._streams.size():
            self._streams.reset("")
        self._messages.clear()

    def _answer(self, value: Any, args: Args, *, is_awaited: bool = False) -> Trace:
        if not self._all_aspects or (type(value) in _SCALARS and not is_awaited):
            return Trace("value", encode(value))
        flattener = Flattener(self._task, takes_parts=True)
        text, aspects = flattener.encode(value), []
        if is_awaited:
            flattener.types.add("once awaited")
        if flattener.types:
            aspects.append(("types", encode(sorted(flattener.types))))
        if shared := shared_objects(value, zip(self._parameters, args, strict=False), flattener.drained):
            aspects.append(("sharing", encode(shared)))
        if flattener.opaque:
            return Trace("opaque", text, tuple(aspects), flattener.opaque[0])
        return Trace("value", text, tuple(aspects))

    def _drawn(self, value: Any) -> Aspects:
        """The charts that are left open. Beside a returned value, only a `diff` counts them."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if not pyplot or (value is not None and self._task.statement):
            return ()
        figures = [figure for figure in map(pyplot.figure, pyplot.get_fignums()) if figure.axes]
        return (("figures", Flattener(self._task, takes_parts=True).encode(figures)),) if figures else ()

    def _said(self) -> Aspects:
        messages, aspects = self._messages, []
        printed = self._streams.printed() if self._streams.size() else ""
        if errors := messages.errors():
            aspects.append(("output", encode([printed, {"stderr": errors}] if printed else {"stderr": errors})))
        elif printed:
            aspects.append(("output", encode(printed)))
        if messages.logs:
            aspects.append(("logs", encode(messages.logs)))
        if messages.warnings:
            aspects.append(("warnings", encode(messages.warnings)))
        return tuple(aspects)


def _is_still(args: Args, packed: bytes) -> bool:
    """A quick test, which can only be wrong in saying no."""
    try:
        return pack(args) == packed
    except Exception:  # It has put a cycle in them, or something that cannot be pickled.
        return False


def _changes(after: Args, before: Args) -> Aspects:
    now, then = (f"[{','.join(map(_argument, args))}]" for args in (after, before))
    return () if now == then else (("arguments", now),)


def _argument(value: Any) -> str:
    """One that cannot be compared, such as a callback, does not hide the others."""
    try:
        return encode(value)
    except OpaqueError:
        return '{"record":["unchanged",[]]}'


def _repr(value: Any) -> str:
    return "" if value is None else repr(value)


def _equals(value: Any, expected: Any) -> bool:
    """By the example's own `==`, which is not believed of a value that claims to equal anything."""
    try:
        return (value == expected) is True and (value == object()) is not True
    except Exception:
        return False

"""Runs programs side by side on one symbolic input, with CrossHair. It uses CrossHair's internals, hence the pin."""

import inspect
from collections.abc import Callable
from typing import Any

import crosshair.core_and_libs  # noqa: F401 (registers the models of the standard library)
from crosshair.copyext import CopyMode, deepcopyext
from crosshair.core import ExceptionFilter, Exploration, PathOutcome, deep_realize, proxy_for_type
from crosshair.libimpl.builtinslib import make_bounded_int
from crosshair.options import DEFAULT_OPTIONS
from crosshair.statespace import RootNode, StateSpace, VerificationStatus
from crosshair.tracers import NoTracing, ResumedTracing
from crosshair.util import IgnoreAttempt

from samewise.core.domain import Choice, Collection, Either, Integer, Mapping, Real, Row, Shape, Text
from samewise.worker.child import reply
from samewise.worker.flattening import encode
from samewise.worker.loading import Loader, awaited
from samewise.worker.solver_query import PROVED, SolverQuery
from samewise.worker.streams import Streams

_MOST_FINDS = 3
_PLAIN = (type(None), bool, int, float, str, bytes)
_KINDS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


class _Search:
    def __init__(self, puzzle: SolverQuery) -> None:
        self.puzzle = puzzle
        self.loaders = [Loader(subject) for subject in puzzle.subjects]
        for loader in self.loaders:
            loader.prepare()
        self.requires: dict[str, Any] = {}
        exec(f"{puzzle.subjects[0].preamble}\n{puzzle.requires or ''}", self.requires)
        self.is_exact = not puzzle.domain.relations
        """The symbolic values cover no more than the domain, so membership need not be checked."""
        self.compared = 0
        self.is_sound = True

    def run_path(self, space: StateSpace, _: object) -> PathOutcome[str]:
        shapes = {variable.name: variable.shape for variable in self.puzzle.domain.variables}
        scope: dict[str, Any] = {}
        for name in self.puzzle.order:
            scope[name] = self._value(shapes[name], space)
        left_off = self._choose(0, sum(variable.optional for variable in self.puzzle.domain.variables), space)
        args = tuple(scope[name] for name in shapes)[: len(shapes) - left_off]
        if not self.is_exact:
            _assume(lambda: self.puzzle.contains(args))
        if self.puzzle.requires:
            _assume(lambda: self.requires["requires"](*_copy(args)))
        first, *others = [self._behaviour(loader, args) for loader in self.loaders]
        with ResumedTracing():
            # The comparison must be decided on this path, before it is detached from the search.
            if all(self._same(first, other) for other in others):
                self.compared += first[0] == "value"
                return PathOutcome(VerificationStatus.CONFIRMED)
            space.detach_path()
            found = deep_realize(args)
        return PathOutcome(VerificationStatus.CONFIRMED, candidate=encode(list(found)))

    def _behaviour(self, loader: Loader, args: tuple[Any, ...]) -> tuple[str, Any]:
        names = loader.new_module()
        loader.execute(names)
        own, value = _copy(args), None
        with ExceptionFilter() as failure, ResumedTracing():
            value = awaited(loader.call(names, own))
        if failure.ignore:
            raise IgnoreAttempt
        if failure.user_exc:
            return "raises", (type(failure.user_exc[0]).__name__, own)
        return "value", (value, own)

    def _same(self, first: tuple[str, Any], second: tuple[str, Any]) -> bool:
        """Stricter than the real comparison, which the parent applies when it replays a find."""
        if first[0] != second[0]:
            return False
        if not (_is_plain(first[1][0]) and _is_plain(second[1][0])):
            # A program's own `__eq__` is not to be believed.
            self.is_sound = False
            return encode(deep_realize(first[1])) == encode(deep_realize(second[1]))
        if not self.puzzle.is_strict:
            return bool(first[1][0] == second[1][0] and (first[1][0] is not None or first[1][1] == second[1][1]))
        return bool(first[1] == second[1]) and _same_form(first[1], second[1], [])

    def _value(self, shape: Shape, space: StateSpace) -> Any:
        """A symbolic value that covers the whole shape. Constant bounds are built in, as each check costs a path."""
        name = "v" + space.uniq()
        match shape:
            case Integer(low, high, where):
                self.is_exact &= where is None and not isinstance(low, str) and not isinstance(high, str)
                return make_bounded_int(name, *(end if isinstance(end, int) else None for end in (low, high)))
            case Choice(values):
                return values[self._choose(0, len(values) - 1, space)]
            case Either(options):
                return self._value(options[self._choose(0, len(options) - 1, space)], space)
            case Row(items, kind):
                return _KINDS[kind](self._value(item, space) for item in items)
            case _ if (kind := _unconstrained_type(shape)) is not None:
                return proxy_for_type(kind, name)
            case Collection(item, length, "list" | "tuple" as kind):
                self.is_exact &= shape == Collection(item, length, kind) and _is_constant(length)
                low, high = (end if isinstance(end, int) else None for end in (length.low, length.high))
                return _KINDS[kind]([self._value(item, space) for _ in range(self._choose(low or 0, high, space))])
        self.is_exact = False
        return proxy_for_type(_type_of(shape), name)

    @staticmethod
    def _choose(low: int, high: int | None, space: StateSpace) -> int:
        while low != high and space.smt_fork(probability_true=0.6):
            low += 1
        return low


def _assume(condition: Callable[[], Any]) -> None:
    holds = False
    with ExceptionFilter(), ResumedTracing():
        holds = bool(condition())
    if not holds:
        raise IgnoreAttempt


def _copy(args: tuple[Any, ...]) -> tuple[Any, ...]:
    with NoTracing():
        return tuple(deepcopyext(args, CopyMode.REGULAR, {}))


def _is_constant(bounds: Integer) -> bool:
    return bounds.where is None and not isinstance(bounds.low, str) and not isinstance(bounds.high, str)


def _is_plain(value: Any) -> bool:
    kind = type(value)
    if kind is dict:
        return all(_is_plain(key) and _is_plain(item) for key, item in value.items())
    return kind in _PLAIN or (kind in (list, tuple, set, frozenset) and all(_is_plain(item) for item in value))


def _same_form(first: Any, second: Any, met: list[tuple[Any, Any]]) -> bool:
    """Of equal values: whether they have the same types, order of keys and shared parts. `met` holds those so far."""
    kind = type(first)
    if kind is not type(second):
        return False
    if kind in (list, dict, set):
        for one, other in met:
            if one is first or other is second:
                return one is first and other is second
        met.append((first, second))
    if kind is dict:
        first, second = list(first.items()), list(second.items())
        return bool(first == second) and _same_form(first, second, met)
    if kind in (set, frozenset):
        return {type(item) for item in first} == {type(item) for item in second}
    return kind not in (list, tuple) or all(_same_form(a, b, met) for a, b in zip(first, second, strict=True))


def _unconstrained_type(shape: Shape) -> Any:
    """CrossHair's own containers leave their length symbolic, so a proof about them needs no bound."""
    return _type_of(shape) if shape in (Text(), Collection(Integer()), Collection(Text())) else None


def _type_of(shape: Shape) -> Any:
    match shape:
        case Integer():
            return int
        case Real():
            return float
        case Text():
            return str
        case Collection(item, _, "tuple"):
            return tuple[_type_of(item), ...]  # type: ignore[misc]
        case Collection(item, _, kind):
            return _KINDS[kind][_type_of(item)]
        case Row(items, "tuple"):
            return tuple[tuple(map(_type_of, items))]  # type: ignore[misc]
        case Mapping(key, value):
            return dict[_type_of(key), _type_of(value)]  # type: ignore[misc]
    return object


def serve(puzzle: SolverQuery) -> None:
    Streams()
    search, root = _Search(puzzle), RootNode()

    def on_nondeterminism(_: Exception) -> PathOutcome[str]:
        search.is_sound = False
        return PathOutcome()

    options = DEFAULT_OPTIONS.overlay(
        max_iterations=puzzle.paths,
        per_condition_timeout=puzzle.seconds,
        per_path_timeout=puzzle.seconds / 2,
        max_uninteresting_iterations=0,
    )
    exploration = Exploration(options, root, inspect.Signature().bind, search.run_path, on_nondeterminism)
    finds = 0
    for found in exploration:
        reply(found)
        finds += 1
        if finds == _MOST_FINDS:
            return
    confirmed = root.child.get_status() == VerificationStatus.CONFIRMED
    if not finds and exploration.exhausted and confirmed and search.compared and search.is_sound:
        reply(PROVED)

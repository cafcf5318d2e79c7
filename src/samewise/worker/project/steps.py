"""Runs scenarios step by step, and records what a caller sees. An exception ends its step, and not the scenario."""

import ast
import dis
import functools
import gc
import inspect
import json
import signal
import sys
import time
import types
from collections import Counter
from collections.abc import Iterable
from os import _exit
from pathlib import Path
from time import process_time, sleep
from traceback import walk_tb
from typing import Any, NoReturn

from samewise.core.trace import IN_THE_SCENARIO
from samewise.worker import child, threads, watch
from samewise.worker.project.fixtures import FIXTURES, Surroundings
from samewise.worker.project.importing import Importer
from samewise.worker.project.protocol import EFFECT, MODULE, RAISED, Run, Tree, sites, write_run
from samewise.worker.project.views import View, literal, views
from samewise.worker.timing import OutOfTime, Stopwatch

_SEE = "__samewise_see__"
_RAISE = dis.opmap["RAISE_VARARGS"]
_IMPORT_SECONDS, _LOOK_SECONDS, _MOST_SLEEP = 10.0, 0.1, 0.5
_MOST_TURNS, _MOST_OBSERVATIONS = 30, 3000


class Session:
    def __init__(self, tree: Tree) -> None:
        self._root = tree.root
        self.importer = Importer(tree)
        self._stopwatch = Stopwatch(self._give_up, threaded=False)
        # None of these is the same from one run to the next, or under pytest.
        self._unstable = (" at 0x", " id='", MODULE, tree.root, child.folder)
        _file()
        watch.start(script=True)
        self._patience = 0.0
        """For how long the scenario may yet sleep."""
        time.sleep = self._sleep  # type: ignore[assignment]
        signal.signal(signal.SIGALRM, self._wake)

    def run(self, steps: tuple[str, ...], limit: float, seed: int) -> Run:
        started, self._patience = process_time(), min(limit, _MOST_SLEEP)
        self._seen: list[tuple[Any, ...]] = []
        self._classes: dict[int, list[str]] = {}
        self._turns: Counter[tuple[int, int]] = Counter()
        self._loop: Any = None
        module = sys.modules[MODULE] = types.ModuleType(MODULE)
        vars(module)[_SEE] = self._see
        watch.attempts.clear()
        failure, spent, hits = "", 0.0, {}
        with Surroundings(self._root, seed) as around:
            for self._step, text in enumerate(steps):
                # A first import compiles the project, which is not the scenario's time.
                is_import = text.startswith(("import ", "from "))
                # To look into a variable may never end, as with a filter on an endless iterator. That is no failure.
                is_a_look = text.isidentifier()
                allowed = _IMPORT_SECONDS if is_import else _LOOK_SECONDS if is_a_look else max(limit - spent, 1e-3)
                try:
                    self._stopwatch.start(allowed)
                    signal.setitimer(signal.ITIMER_REAL, 0 if is_import else 0.5 + 4 * limit)
                    # No handler runs inside a loop in C, such as `list(count())`. This signal ends the process.
                    signal.setitimer(signal.ITIMER_VIRTUAL, 1.5 * allowed + 0.15)
                    self._run_step(text, vars(module), around)
                except (OutOfTime, MemoryError):
                    self._stopwatch.expired = True
                finally:
                    signal.setitimer(signal.ITIMER_REAL, 0)
                    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                    seconds = self._stopwatch.stop()
                spent += 0 if is_import else seconds
                if self.importer.hits:
                    hits[self._step] = dict(Counter(self.importer.hits))
                    self.importer.hits.clear()
                if is_a_look and self._stopwatch.expired:
                    break
                if watch.attempts or self._stopwatch.expired:
                    failure = f"is blocked from {watch.attempts[0]}" if watch.attempts else "does not finish in time"
                    break
        seconds = process_time() - started + min(limit, _MOST_SLEEP) - self._patience
        return Run(
            failure,
            seconds,
            spent,
            hits,
            self.importer.coverage.collect(),
            self._classes,
            self.importer.operands.collect(),
            json.dumps(self._seen),
        )

    def _run_step(self, text: str, names: dict[str, Any], around: Surroundings) -> None:
        marks = around.streams[0].size, around.streams[1].size, len(around.log.records), len(around.warned)
        try:
            code, fixtures = _compiled(text)
            for name in fixtures:
                if name not in names:
                    names[name] = around.fixture(name)
            if code.co_flags & inspect.CO_COROUTINE:
                import asyncio

                self._loop = self._loop or around.enter_context(asyncio.Runner())
                self._loop.run(eval(code, names))
            else:
                exec(code, names)
        except (OutOfTime, MemoryError):
            raise
        except BaseException as error:
            self._raised(error)
        effects = {
            "out": around.streams[0].since(marks[0]) if around.streams[0].size > marks[0] else "",
            "err": around.streams[1].since(marks[1]) if around.streams[1].size > marks[1] else "",
            "logs": [(each.levelname, each.message) for each in around.log.records[marks[2] :]],
            "warnings": sorted({each.category.__name__ for each in around.warned[marks[3] :]}),
        }
        for aspect, effect in effects.items():
            if effect:
                shown = literal(effect)
                is_stable = shown and not any(mark in shown for mark in self._unstable)
                self._record(EFFECT, 0, [(aspect, "value", shown) if shown and is_stable else (aspect, "object", "")])

    def _see(self, site: int, whole: bool, value: Any) -> Any:
        """Only a statement's whole value is looked into, since the scenario still has a use for any other."""
        turn = self._turns[self._step, site]
        self._turns[self._step, site] += 1
        if turn >= _MOST_TURNS:
            return value
        if whole:
            self._record(site, turn, views(value, self._is_ours, child.folder))
            if self._is_ours(type(value)):
                self._classes[self._step] = [each.__name__ for each in type(value).__mro__]
        elif (text := literal(value)) is not None:
            self._record(site, turn, [("{}", "value", text)])
        return value

    def _raised(self, error: BaseException) -> None:
        kind = type(error)
        self._seen.append((self._step, RAISED, 0, "", *self._described(error)))
        if isinstance(error, SystemExit) and not isinstance(error.code, str):
            self._record(RAISED, 0, [("{}.code", "value", literal(error.code) or "None")])
        elif self._is_ours(kind):
            # Text on an exception is its message in some form, which may change.
            found = views(error, self._is_ours, child.folder)
            self._record(RAISED, 0, [each for each in found if each[1] == "value" and each[2][0] not in "'\""])

    def _record(self, site: int, turn: int, found: Iterable[View]) -> None:
        for view, kind, text in found if len(self._seen) < _MOST_OBSERVATIONS else ():
            if kind == "error":
                self._seen.append((self._step, site, turn, view, *self._described(text)))
            elif not any(mark in text for mark in self._unstable):
                self._seen.append((self._step, site, turn, view, kind, text))

    def _described(self, error: BaseException) -> tuple[str, str, str]:
        message = " ".join(part[:200] for part in error.args[:1] if type(part) is str)
        name = f"{type(error).__module__}.{type(error).__qualname__}"
        if not any(frame.f_code.co_filename.startswith(self._root) for frame, _ in walk_tb(error.__traceback__)):
            message = IN_THE_SCENARIO + message
        return "raises" if self._is_deliberate(error) else "crash", name, message

    def _is_ours(self, kind: type) -> bool:
        return kind.__module__ == MODULE or self.importer.defines(sys.modules.get(kind.__module__))

    def _is_deliberate(self, error: BaseException) -> bool:
        """Whether the project said `raise`, rather than tripping over something."""
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        assert trace is not None
        code = trace.tb_frame.f_code
        is_own_raise = code.co_filename.startswith(self._root) and code.co_code[trace.tb_lasti] == _RAISE
        return is_own_raise or isinstance(error, SystemExit)

    def _sleep(self, seconds: float) -> None:
        if seconds > self._patience:
            self._wake()
        self._patience -= max(seconds, 0)
        sleep(seconds)

    def _wake(self, *_: object) -> NoReturn:
        """Ends a step that waits, as on a lock, and so uses no CPU time."""
        self._stopwatch.expired = True
        raise OutOfTime

    def _give_up(self) -> NoReturn:
        child.reply(write_run(Run("does not finish in time", self._stopwatch.stop())))
        _exit(0)


@functools.cache
def _file() -> str:
    """Steps come from a real file, as a test does, since some code looks at where its caller is."""
    Path(file := f"{child.folder}/test_scenario.py").write_text("")
    return file


@functools.lru_cache(maxsize=4096)
def _compiled(step: str) -> tuple[types.CodeType, list[str]]:
    """The step with its sites observed, and the fixtures that it names. A mutant has most steps of its parent."""
    tree = ast.parse(step)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in FIXTURES]
    fixtures = {each.id for each in names} - {each.id for each in names if isinstance(each.ctx, ast.Store)}
    tree = _Observed(tree).visit(tree)
    code = compile(tree, _file(), "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code, sorted(fixtures)


class _Observed(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self._sites = {node: (number, whole) for number, (node, whole) in enumerate(sites(tree))}

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        if not isinstance(node, ast.expr) or node not in self._sites:
            return node
        place: dict[str, Any] = {"lineno": node.lineno, "col_offset": 0}
        known = [ast.Constant(each, **place) for each in self._sites[node]]
        return ast.Call(ast.Name(_SEE, ast.Load(), **place), [*known, node], [], **place)


_session: Session | None = None


def serve(tree: Tree, scenarios: list[tuple[str, ...]], limit: float, seed: int, every: int) -> None:
    """The project's modules are run anew before the first scenario and `every` so many; 0 is for never.

    Each slow scenario leaves less time to those after it, so that a batch of slow ones costs little more than a few.
    """
    global _session
    _session = _session or Session(tree)
    least = limit / 8
    for number, steps in enumerate(scenarios):
        if every and number % every == 0:
            _session.importer.forget()
        child.reply(write_run(run := _session.run(steps, limit, seed)))
        if run.failure and run.busy > limit / 2:
            limit = max(limit / 2, least)
        if threads.are_left():
            _exit(0)  # They would disturb the next scenario.
    # A collection that went through all that is kept would take a scenario's whole time.
    gc.collect()
    gc.freeze()

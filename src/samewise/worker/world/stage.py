"""Sets a world up before a scenario, and afterwards adds to the trace what happened in it."""

import json
import sys
import types
from collections.abc import Callable

from samewise.core.trace import AMBIENT, WANTS, Trace
from samewise.core.world import USUAL_TIME, World
from samewise.worker import child, quota
from samewise.worker.adapters import Task
from samewise.worker.flattening import encode
from samewise.worker.world import chance, charts, clock, commands, databases, invocation, paths, scene, sockets, web
from samewise.worker.world.disk import Disk
from samewise.worker.world.tidying import Tidier

# Each is put in once its module has been imported, so a program pays only for what it uses.
_STAND_INS: dict[str, Callable[[types.ModuleType], object]] = {
    "argparse": invocation.for_argparse,
    "asyncio": clock.for_asyncio,
    "http.client": web.for_http,
    "httpx": web.for_httpx,
    "matplotlib.figure": charts.for_figures,
    "mimetypes": lambda module: module.knownfiles.clear(),
    "numpy.random": chance.for_numpy,
    "queue": clock.for_locks,
    "socket": sockets.for_sockets,
    "sqlite3": databases.for_sqlite,
    "ssl": web.for_ssl,
    "subprocess": commands.for_subprocess,
    "threading": clock.for_locks,
    "urllib3.connection": web.for_http,
    "uuid": chance.for_uuid,
}


class Stage:
    def __init__(self, statement: str = "") -> None:
        """This comes before the program's imports, which may take names such as `time.time` for their own."""
        charts.task = Task(statement)
        self._waiting = dict(_STAND_INS)
        self._disk, self._tidier, self._invocation = Disk(), Tidier(), invocation.Invocation()
        self._modules = 0
        self._was_touched = False
        for part in (clock, chance, paths, commands):
            part.install()
        clock.clock.set(USUAL_TIME)

    def enter(self, world: World, draw: int = 0) -> None:
        paths.is_watching = False
        if self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            for name in [name for name in self._waiting if sys.modules.get(name)]:
                self._waiting.pop(name)(sys.modules[name])
        self._tidier.tidy()
        databases.close_all()
        charts.saved.clear()
        scene.begin(world)
        clock.clock.set(USUAL_TIME if world.now is None else world.now)
        self._disk.fill(world)
        self._invocation.set(world)
        chance.reset((world.seed or 0) + draw, draw if world.varies_own_seeds else 0)
        paths.is_watching = True

    def was_asked_for_something(self) -> bool:
        return self._was_touched or any(want[0] not in AMBIENT for want in scene.wants)

    def forget_effects(self) -> None:
        """What the top level of a module does is not the doing of the call."""
        self._was_touched = paths.is_touched
        scene.effects.clear()
        clock.clock.waited = 0.0
        if paths.is_touched:
            self._disk.take_as_given()

    def effects(self) -> Trace:
        """A trace with only aspects. Reading a file may run the program's code, so this needs a limit like a call."""
        paths.is_watching = False
        seen: dict[str, object] = {
            name: tuple(sorted(done, key=repr)) if scene.is_threaded else done for name, done in scene.effects.items()
        }
        if paths.is_touched:
            if quota.is_exceeded(child.folder):
                return Trace("flood", detail="went over the quota of files")
            seen["files"], seen["layout"] = self._disk.changes()
        seen["waits"] = round(clock.clock.waited, 6)
        return Trace("value", aspects=tuple([(name, encode(value)) for name, value in seen.items() if value]))

    def leave(self, trace: Trace, effects: Trace | None) -> Trace:
        """`effects` is None for a trace that is no answer."""
        paths.is_watching = False
        chance.look()
        if effects and effects.kind == "value":
            trace = trace._replace(aspects=trace.aspects + effects.aspects, seconds=trace.seconds + effects.seconds)
        elif effects:
            trace = effects
        aspects = (*trace.aspects, (WANTS, json.dumps(list(scene.wants)))) if scene.wants else trace.aspects
        return trace._replace(
            text=_unplaced(trace.text),
            aspects=tuple([(name, _unplaced(text)) for name, text in aspects]),
            detail=_unplaced(trace.detail),
        )


def _unplaced(text: str) -> str:
    """Each child has a folder of its own, so all are shown as if theirs were the root."""
    return text.replace(f"{child.folder}/root/", "/").replace(child.folder, "") if child.folder in text else text

"""The command line and the environment: gives the program the world's, and notes what it asks of them."""

import os
import sys
import time
import types
from typing import Any

from samewise.core.world import World
from samewise.worker.ownership import is_called_by_own
from samewise.worker.world import scene


class _Arguments(list[str]):
    """`sys.argv`, for a script that reads it by position."""

    def __getitem__(self, place: Any) -> Any:
        wanted = place.start if isinstance(place, slice) else place
        if isinstance(wanted, int) and wanted >= super().__len__() and is_called_by_own(__name__):
            scene.want("argument")
        return super().__getitem__(place)

    def __len__(self) -> int:
        if is_called_by_own(__name__):
            scene.want("argument")
        return super().__len__()


class Invocation:
    def __init__(self) -> None:
        self._usual = dict(os.environ)
        self._raw = dict(vars(os.environ)["_data"])
        look_up = type(os.environ).__getitem__

        def look_up_and_note(environment: Any, name: str) -> Any:
            try:
                return look_up(environment, name)
            except KeyError:
                if isinstance(name, str) and is_called_by_own(__name__, "os", "collections.abc"):
                    scene.want("variable", name)
                raise

        type(os.environ).__getitem__ = look_up_and_note  # type: ignore[method-assign]

    def set(self, world: World) -> None:
        sys.argv = _Arguments(["solution.py", *world.argv])
        if world.environment or vars(os.environ)["_data"] != self._raw:
            os.environ.clear()
            os.environ.update(self._usual, **dict(world.environment))
            time.tzset()


def for_argparse(module: types.ModuleType) -> None:
    """The script's own parser says which flags there are."""
    parse = module.ArgumentParser.parse_known_args

    def parse_and_note(parser: Any, args: Any = None, namespace: Any = None) -> Any:
        if not scene.world.argv and not args:
            _note(parser, "", module)
        return parse(parser, args, namespace)

    module.ArgumentParser.parse_known_args = parse_and_note


def _note(parser: Any, command: str, argparse: types.ModuleType) -> None:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in {} if command else action.choices.items():
                scene.want("command", name)
                _note(inner, name, argparse)
        elif not isinstance(action, argparse._HelpAction | argparse._VersionAction):
            name = max(action.option_strings, key=len, default=action.dest)
            kind = getattr(action.type, "__name__", "file") if action.type else type(action.default).__name__
            count = "1" if action.nargs is None else str(action.nargs)
            need = "required" if action.required else "optional"
            scene.want("option", command, name, need, count, kind, *map(str, list(action.choices or ())[:8]))

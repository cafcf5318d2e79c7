"""Charts that are saved to files. They are compared by what they show, as returned ones are."""

import contextlib
import json
import os
import types
import zlib
from typing import Any

from samewise.worker.adapters import Task
from samewise.worker.flattening import Flattened, Flattener
from samewise.worker.world import paths

task = Task()
saved: dict[int, Flattened] = {}
"""What each saved figure showed, by the checksum of its file."""


def _described(figure: Any) -> Flattened:
    return Flattened(json.loads(Flattener(task).encode(figure)))


def for_figures(module: types.ModuleType) -> None:
    save = module.Figure.savefig

    def save_and_note(figure: Any, fname: Any, *given: Any, **named: Any) -> None:
        save(figure, fname, *given, **named)
        for suffix in ("", ".png"):  # It adds that to a name without one.
            with contextlib.suppress(Exception), open(paths.real_path(os.fspath(fname) + suffix), "rb") as file:
                saved[zlib.crc32(file.read())] = _described(figure)

    module.Figure.savefig = save_and_note
    # It takes longer than drawing the chart, and moves only margins, which are never compared.
    module.Figure.tight_layout = lambda *_, **__: None

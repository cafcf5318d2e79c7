"""Puts back what a scenario may leave in a library, so that the next one starts as the first did."""

import sys
from typing import Any


class Tidier:
    def __init__(self) -> None:
        self._style: dict[str, Any] | None = None

    def tidy(self) -> None:
        if (pyplot := sys.modules.get("matplotlib.pyplot")) and hasattr(pyplot, "close"):
            pyplot.close("all")
            # As `rc_context` does it, without checking each value again.
            self._style = self._style or dict(dict.items(pyplot.rcParams))
            dict.update(pyplot.rcParams, self._style)
        if logging := sys.modules.get("logging"):
            # `basicConfig` does nothing once there is a handler, which may hold a file of the last world.
            for logger in (logging.root, *logging.root.manager.loggerDict.values()):
                for handler in list(getattr(logger, "handlers", ())):
                    if isinstance(handler, logging.FileHandler):
                        logger.removeHandler(handler)
                        handler.close()

"""The fork server's entry point. It is run by path, so the interpreter need not have samewise installed."""

import gc
import os
import sys
import types

if __name__ == "__main__":
    gc.disable()  # All that the server makes as it starts is kept.
    package = types.ModuleType("samewise")
    package.__path__ = [os.path.dirname(os.path.dirname(__file__))]  # noqa: PTH120 (pathlib is slow to import)
    sys.modules["samewise"] = package

    from samewise.worker.server import serve

    serve()

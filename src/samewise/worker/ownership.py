"""Tells the code that is being judged from Python's, a library's and ours."""

import os
import sys
from types import CodeType, FrameType

_NOT_ITS_OWN = ("<frozen", os.path.dirname(os.__file__), os.path.dirname(os.path.dirname(__file__)) + os.sep)  # noqa: PTH120


def is_own(code: CodeType) -> bool:
    """Whether it is the program's, or its project's."""
    file = code.co_filename
    return not (file.startswith(_NOT_ITS_OWN) or "site-packages" in file or "dist-packages" in file)


def is_called_by_own(*through: str) -> bool:
    """Whether the program made the call that led here, by way of these modules and no other library."""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__") in through:
        frame = frame.f_back
    return frame is not None and is_own(frame.f_code)

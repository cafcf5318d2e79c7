"""What an exception says about the program that let it out."""

import dis
import errno
import traceback

from samewise.core.trace import EXAMPLE, IN_THE_SCENARIO, Aspects, Trace
from samewise.worker.building import SCENARIO
from samewise.worker.flattening import encode
from samewise.worker.objects import OpaqueError
from samewise.worker.ownership import is_own
from samewise.worker.timing import OutOfTime

_RAISE = dis.opmap["RAISE_VARARGS"]
_ON_REQUEST = ("ValidationError", "HTTPError", "HTTPStatusError", "CalledProcessError")
"""Libraries raise these on a program's behalf: for a model's rules, `raise_for_status()` and `check=True`."""


def failure(error: BaseException) -> Trace:
    if isinstance(error, OutOfTime):
        return Trace("timeout")
    if isinstance(error, MemoryError):
        return Trace("memory")
    if isinstance(error, OpaqueError):
        return Trace("opaque", detail=str(error))
    name = "".join(filter(str.isprintable, type(error).__name__[:80]))
    # Only plain arguments are shown, since `str(error)` could run the program's code outside its time limit.
    detail = " ".join(part[:200] for part in error.args[:3] if type(part) is str)
    if isinstance(error, OSError) and not is_deliberate(error):
        if error.errno == errno.EFBIG:
            return Trace("flood")
        if isinstance(error, PermissionError):
            return Trace("blocked", detail=detail)
    files = {frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__) if is_own(frame.f_code)}
    if files == {SCENARIO}:
        return Trace("crash", name, detail=IN_THE_SCENARIO + detail)
    return Trace("raises" if is_deliberate(error) else "crash", name, _ancestry(error), detail)


def _ancestry(error: BaseException) -> Aspects:
    """An example that expects ValueError is met by a subclass. The parent knows those of Python's own exceptions."""
    if type(error).__module__ == "builtins":
        return ()
    return ((EXAMPLE, encode([each.__name__[:80] for each in type(error).__mro__[1:20]])),)


def is_deliberate(error: BaseException) -> bool:
    """Whether the program itself said `raise` or `assert`, or passed on what a callback raised on purpose."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None or isinstance(error, NotImplementedError | SystemExit):
        return False
    if type(error).__name__ in _ON_REQUEST:
        return True
    code = last.tb_frame.f_code
    if code.co_filename == SCENARIO:
        return code.co_name == "<lambda>" and not isinstance(error, TypeError | AttributeError)
    return is_own(code) and code.co_code[last.tb_lasti] == _RAISE

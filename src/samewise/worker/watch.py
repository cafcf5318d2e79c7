"""Notices when a program reaches for something that the sandbox denies.

This enforces nothing: the kernel does. It is here because a program may catch the error and return a default, and
programs that agree on such a default must not count as agreeing.
"""

import errno
import os
import sys
from typing import Any, NoReturn

from samewise.worker import child

is_confined = False
roots: tuple[str, ...] = ()
"""Where the modules are, each with a slash at its end."""
attempts: list[str] = []

_WRITING = os.O_WRONLY | os.O_RDWR
_HARMLESS = (os.devnull, "/dev/stdin", "/dev/stdout", "/dev/stderr")
_EVENTS = {
    **dict.fromkeys(
        ("socket.bind", "socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"),
        "using the network",
    ),
    **dict.fromkeys(
        ("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.system", "subprocess.Popen"), "starting a process"
    ),
    **dict.fromkeys(("os.kill", "os.killpg"), "sending a signal"),
    **dict.fromkeys(("os.link", "os.symlink"), "making a link"),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime"), "changing files"),
}
_CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2}
"""With how many paths each begins."""
_WATCHED = frozenset({*_EVENTS, *_CHANGES, "open", "os.listdir", "os.scandir", "socket.__new__"})
_ABOUT_THE_MACHINE = ("/proc/", "/sys/", "/etc/")


def refuse(attempt: str) -> NoReturn:
    """For a stand-in that has nothing to offer."""
    attempts.append(attempt)
    raise PermissionError(errno.EPERM, attempt)


def start(*, script: bool) -> None:
    if not is_confined:
        return  # There is no sandbox, so nothing is denied.

    def is_denied(path: str, writing: bool) -> bool:
        if path in _HARMLESS:
            return False
        if child.folder and f"{(path := os.path.abspath(path))}/".startswith(f"{child.folder}/"):  # noqa: PTH100
            return False
        if writing:
            return True
        if (path + "/").startswith(roots) or (path.startswith(_ABOUT_THE_MACHINE) and _is_a_librarys_own(path)):
            return False
        # Contest scripts often try a local input file, and read stdin when it is missing.
        return not script or os.path.exists(path)  # noqa: PTH110

    def notice(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _WATCHED or (event == "open" and type(arguments[0]) is int) or is_importing():
            return
        if event == "os.symlink" and "/site-packages/" in sys._getframe(2).f_code.co_filename:
            return  # pytest links to its latest folder where it can.
        if event in _EVENTS:
            attempts.append(_EVENTS[event])
        elif event == "socket.__new__":
            if arguments[2] != -1 and arguments[1] != 1:  # asyncio wraps a pair of Unix sockets, which is allowed
                attempts.append("using the network")
        elif event in _CHANGES:
            if any(is_denied(os.fsdecode(path), writing=True) for path in arguments[: _CHANGES[event]]):
                attempts.append("changing files")
        elif isinstance(arguments[0], str | bytes | os.PathLike):
            path = os.fsdecode(arguments[0])
            if is_denied(path, event == "open" and bool(arguments[2] & _WRITING)):
                attempts.append(f"opening {path[:100]}")

    sys.addaudithook(notice)


def _is_a_librarys_own(path: str) -> bool:
    """Whether a library names the file itself, as it does to count cores, and so is ready to do without."""
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith("<program"):
        if path in frame.f_code.co_consts:
            return True
        frame = frame.f_back
    return False


def is_importing() -> bool:
    """Libraries probe their surroundings as they load, and carry on when refused."""
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None

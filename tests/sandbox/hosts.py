"""Makes this process, and all that it starts, see a kernel that lacks something.

python tests/sandbox/hosts.py LACK[,LACK] COMMAND...
"""

import ctypes
import errno
import os
import sys

import pyseccomp as seccomp

_CALLS = {"landlock": ((444, 445, 446), errno.ENOSYS), "namespaces": (("unshare",), errno.EPERM)}
_DROP_CAPABILITY, _SYS_ADMIN = 24, 21


def take_away(lack):
    if lack == "privilege":  # Then root, like any other user, needs a user namespace to mount.
        ctypes.CDLL(None).prctl(_DROP_CAPABILITY, _SYS_ADMIN, 0, 0, 0)
        return
    calls, number = _CALLS[lack]
    program = seccomp.SyscallFilter(seccomp.ALLOW)
    for call in calls:
        program.add_rule(seccomp.ERRNO(number), call)
    program.load()


if __name__ == "__main__":
    for each in sys.argv[1].split(","):
        take_away(each)
    os.execvp(sys.argv[2], sys.argv[2:])

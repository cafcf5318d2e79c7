"""The seccomp filter: every system call is refused unless it is listed here."""

import contextlib
import errno
import functools
import os
import resource
import socket
import termios
from fcntl import F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_GETFL, F_GETLK, F_SETFD, F_SETFL, F_SETLK, F_SETLKW

from samewise.core.errors import SandboxError
from samewise.sandbox.nameless import nameless_file

_CLONE_THREAD = 0x10000 | 0x400  # With CLONE_FILES, so that the quota sees every thread's files.
_OWNER = 0o700
_LAST_PLAIN_ADVICE = 25  # Higher ones let root poison pages of physical memory.

# None of these reaches beyond the process, the files that it already holds, or the names and sizes of files.
_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 ftruncate getdents64 chdir fchdir
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd
    mmap munmap mremap mprotect brk futex set_robust_list rseq set_tid_address sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm pause restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit sysinfo uname
    getpid getppid gettid getuid geteuid getgid getegid getrandom exit exit_group
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 pipe pipe2 getsockname recvfrom
"""
# Landlock keeps these inside the child's own folder. It has no say over modes, owners and times, so those are refused.
_IN_ITS_FOLDER = "unlink unlinkat rmdir rename renameat"
# These succeed, and do nothing. No one else uses the folder, and a real lock could hold up another process.
_IGNORED = "fsync fdatasync flock"
# An old libseccomp lacks these names. Calls that are this recent have one number on all common architectures.
_RECENT = {"clone3": 435, "close_range": 436, "faccessat2": 439}
_UNSUPPORTED = "listxattr llistxattr flistxattr"


@functools.cache
def compile_filter() -> bytes:
    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError) as error:
        raise SandboxError(
            f"libseccomp could not be loaded ({error}); install it, e.g. apt install libseccomp2"
        ) from error

    def equals(position: int, value: int, mask: int = 0xFFFFFFFF) -> object:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    rules: list[tuple[object, ...]] = [(name,) for name in f"{_ALLOWED} {_IN_ITS_FOLDER}".split()]
    # Landlock decides which paths open. Before its third version it missed O_TRUNC on a file opened for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        rules += [(name, equals(flags, 0, os.O_TRUNC))]
        rules += [(name, equals(flags, mode, os.O_ACCMODE)) for mode in (os.O_WRONLY, os.O_RDWR)]
    # F_SETOWN and its kin would have the kernel signal another process.
    commands = (F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK)
    rules += [("fcntl", equals(1, code)) for code in commands]
    rules += [("ioctl", equals(1, code)) for code in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)]
    rules += [
        ("clone", equals(0, _CLONE_THREAD, _CLONE_THREAD)),
        ("close_range", equals(2, 0)),
        # A folder that its owner could not list could be neither weighed nor cleared away.
        ("mkdir", equals(1, _OWNER, _OWNER)),
        ("mkdirat", equals(2, _OWNER, _OWNER)),
        ("umask", equals(0, 0, _OWNER)),
        ("renameat2", equals(4, 0)),
        ("madvise", seccomp.Arg(2, seccomp.LE, _LAST_PLAIN_ADVICE)),
        ("prlimit64", equals(0, 0), seccomp.Arg(2, seccomp.EQ, 0)),
        ("prlimit64", equals(0, 0), equals(1, resource.RLIMIT_STACK)),
        # asyncio wakes itself through a connected pair of stream sockets, which can reach nothing else.
        ("socketpair", equals(0, socket.AF_UNIX), equals(1, socket.SOCK_STREAM, 0xF)),
        ("sendto", seccomp.Arg(4, seccomp.EQ, 0)),
    ]
    program = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    # As a tree. The kernel tries a new filter on every system call, which with a flat list slows every child.
    with contextlib.suppress(OSError):  # It came with libseccomp 2.5.
        program.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)
    for call, *conditions in rules:
        program.add_rule(seccomp.ALLOW, _RECENT.get(str(call), call), *conditions)
    for name in _IGNORED.split():
        program.add_rule(seccomp.ERRNO(0), name)
    for code in (F_SETLK, F_SETLKW):
        program.add_rule(seccomp.ERRNO(0), "fcntl", equals(1, code))
    for name in _UNSUPPORTED.split():
        program.add_rule(seccomp.ERRNO(errno.ENOTSUP), name)
    # Its flags are behind a pointer, out of a filter's sight. This answer makes the C library fall back to `clone`.
    program.add_rule(seccomp.ERRNO(errno.ENOSYS), _RECENT["clone3"])
    with os.fdopen(nameless_file(), "w+b") as file:
        program.export_bpf(file)
        file.seek(0)
        return file.read()

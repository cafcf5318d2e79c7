"""Says what the sandbox enforces on this machine, by trying it."""

import platform
import sys
from dataclasses import dataclass

from samewise.core.errors import SandboxError
from samewise.core.program import Interface
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import Sandbox, canary
from samewise.worker.protocol import FILE_LIMIT, MEMORY_LIMIT, Limits, Subject
from samewise.worker.quota import MOST_BYTES, MOST_FILES

_TRIALS = {
    "time": ("while True: pass", "timeout", "limited in CPU seconds"),
    "memory": (f"bytearray({MEMORY_LIMIT * 2})", "memory", f"limited to {MEMORY_LIMIT >> 30} GiB"),
    "output": (f"import os; os.pwrite(1, b'.', {FILE_LIMIT})", "flood", f"limited to {FILE_LIMIT >> 20} MiB a file"),
    "bytes in its folder": (
        f"for name in 'abc': open(name, 'wb').truncate({MOST_BYTES // 2})\nwhile True: pass",
        "flood",
        f"limited to {MOST_BYTES >> 20} MiB",
    ),
    "files in its folder": (
        f"for name in range({MOST_FILES + 1}): open(str(name), 'w')\nwhile True: pass",
        "flood",
        f"limited to {MOST_FILES:,}",
    ),
}


@dataclass(frozen=True, slots=True)
class Diagnosis:
    name: str
    holds: bool
    detail: str


def examine() -> tuple[Diagnosis, ...]:
    try:
        sandbox = Sandbox()
        held = canary(sandbox.warm(), sandbox.folders.new())
    except SandboxError as error:
        return (Diagnosis("sandbox", False, str(error)),)
    findings = [Diagnosis("sandbox", all(held.values()), _means())]
    findings += [Diagnosis(name, holds, "denied" if holds else "possible") for name, holds in held.items()]
    if all(held.values()):
        for name, (source, expected, detail) in _TRIALS.items():
            with Runner(sandbox, Subject(source=source, interface=Interface("script"))) as runner:
                [trace] = runner.run([("",)], Limits(call=0.05 if expected == "timeout" else 5))
            findings.append(Diagnosis(name, trace.kind == expected, detail))
    return tuple(findings)


def _means() -> str:
    if sys.platform == "darwin":
        return f"Seatbelt and resource limits, on macOS {platform.mac_ver()[0]}"
    from samewise.worker.landlock import version

    files = f"Landlock version {version()}" if version() else "A mount namespace"
    return f"{files}, seccomp and resource limits, on Linux {platform.release()}"

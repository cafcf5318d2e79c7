"""The user's own interpreter and project, as far as programs may see them."""

import functools
import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from samewise.core.errors import InputError, SamewiseError, SandboxError
from samewise.core.scratch import ScratchFolder

MAX_PROJECT_FILES = 1_000_000
WAYS_OUT = (
    ". Run samewise where the kernel has Landlock (Linux 5.13 or later) or allows user namespaces, as in a virtual "
    "machine. If this machine is itself disposable and holds no secrets, --unsafe-no-sandbox (unsafe_no_sandbox=True) "
    "runs programs unconfined"
)

_MODULE_SUFFIXES = (".py", ".so")
_QUESTION = (
    "import json, site, sys; print(); "
    "print(json.dumps([sys.version_info[:2], sys.executable, site.ENABLE_USER_SITE, site.getusersitepackages(), "
    "site.getsitepackages()]))"
)


def require_supported_system() -> None:
    if sys.platform not in ("linux", "darwin"):
        raise SandboxError(f"the sandbox needs Linux or macOS, not {sys.platform}; on Windows, run samewise in WSL 2")


class Interpreter(NamedTuple):
    executable: str
    packages: tuple[str, ...]


@functools.cache
def find_interpreter(python: str | None) -> Interpreter:
    """`python` is an interpreter, or a virtual environment's folder. None is the one that runs samewise."""
    if python is None:
        user = [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)
        return Interpreter(sys.executable, (*user, *site.getsitepackages()))
    command = Path(python, "bin", "python") if Path(python).is_dir() else python
    try:
        answer = subprocess.run(
            [command, "-E", "-c", _QUESTION], capture_output=True, timeout=60, stdin=subprocess.DEVNULL
        )
        if not answer.stdout.strip():
            raise ValueError("it is not Python 3.11 or later")
        version, executable, has_user, user_folder, folders = json.loads(answer.stdout.splitlines()[-1])
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise InputError(f"{python} cannot be used as the Python interpreter: {error}") from error
    if version < [3, 11]:
        raise InputError(f"{python} is Python {version[0]}.{version[1]}; programs need Python 3.11 or later")
    return Interpreter(executable, (*[user_folder] * bool(has_user), *folders))


def snapshot(project: str) -> str:
    """A folder with a copy of the project's modules and nothing else, so that its other files stay out of reach."""
    root = Path(project).resolve()
    if not root.is_dir():
        raise InputError(f"the project {project} is not a folder")
    try:
        modules = tuple(
            (path, status.st_mtime_ns, status.st_size) for path in _modules(root) for status in [path.stat()]
        )
        return str(_copy(root, modules).path)
    except OSError as error:
        # No InputError, which a batch would hold against the problem for good.
        raise SamewiseError(f"cannot copy the project {project} to a temporary folder: {error}") from error


def _modules(root: Path) -> Iterator[Path]:
    count = 0
    for folder, folders, files in os.walk(root):
        # Nothing can be imported from a folder such as .git, and a virtual environment is for --python.
        folders[:] = sorted(n for n in folders if n.isidentifier() and not Path(folder, n, "pyvenv.cfg").exists())
        count += len(files)
        if count > MAX_PROJECT_FILES:
            raise InputError(f"the project {root} has over {MAX_PROJECT_FILES:,} files; name a folder inside it")
        for path in (Path(folder, name) for name in sorted(files) if name.endswith(_MODULE_SUFFIXES)):
            # A link could lead to any file at all.
            if (
                path.name.partition(".")[0].isidentifier()
                and path.is_file()
                and path.resolve().name.endswith(_MODULE_SUFFIXES)
            ):
                yield path


@functools.lru_cache(maxsize=8)
def _copy(root: Path, modules: tuple[tuple[Path, int, int], ...]) -> ScratchFolder:
    """Remembered by the files' times and sizes, so that a long-lived process sees the user's edits."""
    copy = ScratchFolder()
    for path, *_ in modules:
        target = copy.path / path.relative_to(root)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    return copy

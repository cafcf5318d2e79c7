"""The user's search path for shared libraries, which some interpreters and packages cannot start without."""

import os
from collections.abc import Iterator
from pathlib import Path

VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH")
_FOLDER_NAMES = ("lib", "lib32", "lib64")


def search_paths() -> dict[str, str]:
    """For the server's environment. It starts in another folder, so the paths are made absolute."""
    return {name: ":".join(folders) for name in VARIABLES if (folders := _folders(os.environ.get(name, "")))}


def take_readable() -> Iterator[str]:
    """What children may read. The loader has noted the variables by now, so they are removed.

    Such a path may well name the user's home, so a folder that is not plainly for libraries gives only those.
    """
    for name in VARIABLES:
        for folder in map(Path, _folders(os.environ.pop(name, ""))):
            if folder.name in _FOLDER_NAMES or folder.name.endswith("-linux-gnu"):
                yield str(folder)
            else:
                found = (path for pattern in ("*.so", "*.so.[0-9]*", "*.dylib") for path in folder.glob(pattern))
                yield from (str(path) for path in found if path.is_file())


def _folders(value: str) -> list[str]:
    return [str(Path(folder).absolute()) for folder in value.split(":") if folder]

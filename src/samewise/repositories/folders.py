"""Writes versions of a project to folders for the sandbox, which may read all that is there and change none of it."""

import os
from pathlib import Path, PurePosixPath

from samewise.core.errors import InputError
from samewise.repositories.git import Files, is_hidden


class Folders:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._count = 0
        self._written: dict[str, tuple[bytes, str]] = {}

    def write(self, files: Files) -> Path:
        self._count += 1
        root = self._scratch / str(self._count)
        names = [name for name in files if not is_hidden(name)]
        if strange := [name for name in names if PurePosixPath(name).is_absolute()]:
            raise InputError(f"the repository holds a file named {strange[0]}, which leads out of it")
        for folder in sorted({"", *(name.rpartition("/")[0] for name in names)}):
            (root / folder).mkdir(parents=True, exist_ok=True)
        for name in names:
            file = f"{root}/{name}"
            data, first = self._written.setdefault(name, (files[name], file))
            if first != file and data == files[name]:  # Nearly all files are the same in every version.
                os.link(first, file)
            else:
                with open(file, "wb", buffering=0) as stream:  # noqa: PTH123 (pathlib doubles the time)
                    stream.write(files[name])
        return root

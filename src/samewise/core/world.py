"""All that a program can reach while a scenario runs. Every program gets the same, fresh, and none of it is real."""

import io
from typing import Literal, NamedTuple

USUAL_TIME = 1710498600.0
"""Friday 15 March 2024, 10:30 UTC."""
MOST_DRAWS = 200
STAND_INS, END_OF_STAND_INS = "# Stand-ins", "# End of the stand-ins"
"""Around that part of a world's set-up code."""


class Archive(NamedTuple):
    kind: Literal["zip", "tar", "tar.gz", "gz"]
    members: tuple[tuple[str, str], ...]
    """Names, each with its text. A `gz` has one."""


class Database(NamedTuple):
    script: str
    """The SQL that makes it."""


Content = str | bytes | Archive | Database | None
"""None is a folder."""

REFUSED, TIMED_OUT = -1, -2


class Reply(NamedTuple):
    """From a server or a command."""

    status: int
    """An HTTP status or an exit status, or else `REFUSED` (for a command: there is no such program) or `TIMED_OUT`."""
    body: str | bytes | Archive = ""
    media_type: str = "text/plain"


class World(NamedTuple):
    files: tuple[tuple[str, Content], ...] = ()
    """Paths start from the working directory, or lie in one of `places`."""
    ages: tuple[tuple[str, float], ...] = ()
    """How many seconds ago some of the files were last changed."""
    places: tuple[str, ...] = ()
    """Absolute paths that stand for parts of the program's own folder."""
    lists_backwards: bool = False
    """A disk lists a folder in any order. Here that is by name, or the reverse."""
    now: float | None = None
    """None, here and for `seed`, is the usual one, where it plays no part."""
    seed: int | None = None
    draws: int = 1
    """If more, the scenario is run with that many seeds, and what holds of all the runs is compared."""
    varies_own_seeds: bool = False
    """After the first of those runs, a seed that the program sets stands for another."""
    replies: tuple[Reply, ...] = ()
    """To the first, second and later requests for each address. The last repeats. With none, there is no network."""
    outcomes: tuple[Reply, ...] = ()
    """The same for each command."""
    argv: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()
    libraries: tuple[str, ...] = ()
    """The packages that the programs import. They decide which stand-ins are written out when the world is shown."""


def as_bytes(content: str | bytes | Archive) -> bytes:
    """The same bytes each time: no archive holds the time at which it was made."""
    if not isinstance(content, Archive):
        return content.encode(errors="replace") if isinstance(content, str) else content
    import gzip
    import tarfile
    import zipfile

    buffer = io.BytesIO()
    if content.kind == "zip":
        with zipfile.ZipFile(buffer, "w") as zipped:
            for name, text in content.members:
                zipped.writestr(zipfile.ZipInfo(name), text)
    elif content.kind == "gz":
        buffer.write(as_bytes(content.members[0][1]))
    else:
        with tarfile.open(fileobj=buffer, mode="w") as tarred:
            for name, text in content.members:
                member = tarfile.TarInfo(name)
                member.size = len(as_bytes(text))
                tarred.addfile(member, io.BytesIO(as_bytes(text)))
    return gzip.compress(buffer.getvalue(), mtime=0) if content.kind.endswith("gz") else buffer.getvalue()

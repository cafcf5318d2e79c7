"""Replies kept on disk, so that a rerun or a resume costs nothing."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import msgspec

from samewise.core.errors import InputError
from samewise.models.concurrency import side_by_side
from samewise.models.protocol import Decoding, Model, Prompt, Reply, Request

CACHE_FORMAT = 1
_SECONDS_TO_WAIT_FOR_A_WRITER = 60


def default_cache_folder() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SAMEWISE_CACHE") or shared / "samewise")


class CachedModel:
    """A model that is asked only what it has not answered before. Several processes may share the folder."""

    def __init__(self, model: Model, folder: Path, *, concurrency: int | None = None) -> None:
        """With a `concurrency`, each reply is asked for alone and kept at once, so that a failure or Ctrl-C loses none.

        Without, the model gets all requests together, as one that computes them in a batch must.
        """
        self._model, self._concurrency = model, concurrency
        self._file = folder / f"replies-v{CACHE_FORMAT}.sqlite"
        self.name, self.identity, self.chat = model.name, model.identity, model.chat
        self.surely_random = model.surely_random
        with self._database() as database:
            database.execute("CREATE TABLE IF NOT EXISTS replies (key BLOB PRIMARY KEY, reply BLOB NOT NULL)")

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        return self._model.fits(prompt, decoding)

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        replies = self._read(requests)
        missing = [request for request in dict.fromkeys(requests) if request not in replies]
        parts = [[request] for request in missing] if self._concurrency else [missing] * bool(missing)
        for fresh in side_by_side(self._fetch, parts, self._concurrency or 1):
            replies |= fresh
        return [replies[request] for request in requests]

    def _key(self, request: Request) -> bytes:
        return hashlib.sha256(ascii((self.identity, request)).encode()).digest()

    def _read(self, requests: Sequence[Request]) -> dict[Request, Reply]:
        with self._database() as database:
            return {
                request: replace(msgspec.json.decode(stored, type=Reply), cached=True)
                for request in requests
                for (stored,) in database.execute("SELECT reply FROM replies WHERE key = ?", (self._key(request),))
            }

    def _fetch(self, requests: Sequence[Request]) -> dict[Request, Reply]:
        replies = dict(zip(requests, self._model.sample(requests), strict=True))
        rows = [(self._key(request), msgspec.json.encode(reply)) for request, reply in replies.items() if _lasts(reply)]
        with self._database() as database:
            database.executemany("INSERT OR IGNORE INTO replies VALUES (?, ?)", rows)
        return replies

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """A connection for each use, so that none is shared between threads or carried over a fork."""
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER)) as database, database:
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"the reply cache {self._file} cannot be used ({error}); choose another --cache or give --no-cache"
            ) from error


def _lasts(reply: Reply) -> bool:
    """An empty or unfinished reply is often a passing fault, and gets another try. The token limit does not pass."""
    return reply.finish == "cut_off" or (reply.finish != "unknown" and bool(reply.text))

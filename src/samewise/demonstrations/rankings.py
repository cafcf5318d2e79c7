"""The ways to order a pool for a statement. Each gives positions in the pool, the best first."""

import math
import random
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from samewise.demonstrations.folder import Learned
from samewise.demonstrations.routing import Router
from samewise.demonstrations.words import search_terms

Ranking = Callable[[str], Iterable[int]]

_MOST_QUERY_TERMS = 256


def by_chance(size: int, seed: int) -> Ranking:
    """A new draw for each statement, so that one lucky set of demonstrations cannot decide a study."""

    def rank(statement: str) -> Iterator[int]:
        chance, seen = random.Random(ascii((seed, statement))), set[int]()
        while len(seen) < size:
            if (position := chance.randrange(size)) not in seen:
                seen.add(position)
                yield position

    return rank


def by_bm25(statements: Sequence[str]) -> Ranking:
    index, lock = sqlite3.connect(":memory:", check_same_thread=False), threading.Lock()
    index.execute("CREATE VIRTUAL TABLE pool USING fts5(terms, content='')")
    index.executemany(
        "INSERT INTO pool(rowid, terms) VALUES (?, ?)", enumerate(map(" ".join, map(search_terms, statements)))
    )

    def rank(statement: str) -> Iterator[int]:
        # A term holds only letters and digits, and the quotes keep one like NEAR from being read as an operator.
        query = " OR ".join(f'"{term}"' for term in list(dict.fromkeys(search_terms(statement)))[:_MOST_QUERY_TERMS])
        with lock:
            rows = index.execute("SELECT rowid FROM pool(?) ORDER BY rank, rowid", (query or '""',)).fetchall()
        matches = dict.fromkeys(position for (position,) in rows)
        yield from matches
        yield from (position for position in range(len(statements)) if position not in matches)

    return rank


def by_meaning(statements: Sequence[str]) -> Ranking:
    from samewise.demonstrations.meaning import Encoder

    encoder, lock = Encoder(), threading.Lock()
    vectors = encoder.encode_pool(statements)

    def rank(statement: str) -> Iterable[int]:
        with lock:
            cosines = vectors @ encoder.encode([statement])[0]
        return map(int, cosines.argsort(descending=True, stable=True).numpy())

    return rank


def by_concept(learned: Learned, *, normalised: bool = False) -> Ranking:
    """The whole pool, by the probability of the tokens of the statement's task after each candidate."""
    router = Router([solved.prompt for solved in learned.pool], learned.settings.members)
    order = cache(lambda task: concept_order(learned.scores.logprobs, task, normalised=normalised))
    return lambda statement: order(router.route(statement))


def concept_order(logprobs: Sequence[Sequence[float]], task: int, *, normalised: bool) -> list[int]:
    """Normalised, a task's probability is divided by the sum over all tasks. A lone task's is left as it is."""
    if normalised and len(logprobs[0]) > 1:
        scores = [_log_odds(row, task) for row in logprobs]
    else:
        scores = [row[task] for row in logprobs]
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)


def _log_odds(logprobs: Sequence[float], task: int) -> float:
    """Orders as the normalised probability does, but does not round to 1 for every good candidate."""
    others = [logprob for other, logprob in enumerate(logprobs) if other != task]
    largest = max(others)
    return logprobs[task] - largest - math.log(sum(math.exp(logprob - largest) for logprob in others))

"""Clusters as Sharma and David make them, kept as a baseline: CrossHair on pairs, then the transitive closure.

Unlike samewise's own clustering, this knows no domain, and counts a pair as equivalent whenever no difference turns up.
"""

import contextlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from samewise.core.program import Interface, Program
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.protocol import Job, Subject

SECONDS = 5.0
"""For a condition, and for a path. A pair gets twice as long."""


@dataclass(frozen=True, slots=True)
class PairwiseClusters:
    clusters: tuple[int, ...]
    """For each program."""
    pairs: int
    """How many were searched."""
    failed: int
    """The searches that broke down or were stopped. They count as equivalent, like any other without a find."""
    seconds: float
    """CPU time."""


def pairwise_clusters(
    programs: Sequence[Program],
    interface: Interface | None,
    preamble: str,
    sandbox: Sandbox,
    *,
    seconds: float = SECONDS,
    every_pair: bool = False,
) -> PairwiseClusters:
    """Copies, and pairs that are already joined, are searched only with `every_pair`: they cannot change the result."""
    searches: list[tuple[str, float]] = []

    def equivalent(first: int, second: int) -> bool:
        one, other = programs[first], programs[second]
        if interface is None or one.flaw or other.flaw:
            return False
        key = frozenset((one.fingerprint, other.fingerprint))
        if every_pair or key not in known:
            subjects = [Subject(source=each.source, interface=interface, preamble=preamble) for each in (one, other)]
            searches.append(_search(subjects, seconds, sandbox))
            known[key] = searches[-1][0] != "differs"
        return known[key]

    known = {frozenset([program.fingerprint]): True for program in programs}
    clusters = transitive_closure(len(programs), equivalent, every_pair=every_pair)
    failed = sum(finding == "failed" for finding, _ in searches)
    return PairwiseClusters(clusters, len(searches), failed, sum(spent for _, spent in searches))


def transitive_closure(count: int, joined: Callable[[int, int], bool], *, every_pair: bool = False) -> tuple[int, ...]:
    """A cluster number for each item, in order of first appearance."""
    leaders = list(range(count))
    for first, second in itertools.combinations(range(count), 2):
        if (every_pair or leaders[first] != leaders[second]) and joined(first, second):
            kept, dropped = sorted((leaders[first], leaders[second]))
            leaders = [kept if leader == dropped else leader for leader in leaders]
    numbers = {leader: number for number, leader in enumerate(dict.fromkeys(leaders))}
    return tuple(numbers[leader] for leader in leaders)


def _search(subjects: Sequence[Subject], seconds: float, sandbox: Sandbox) -> tuple[str, float]:
    allowed = 2 * seconds
    with sandbox.child(preload=("samewise.worker.pairwise",)) as child:
        child.send(Job("pairwise", (*subjects, seconds)))
        answer = child.receive(first=allowed, each=allowed, total=0)
    with contextlib.suppress(ValueError, IndexError):
        finding, spent = answer.lines[0].split("\t")
        return finding, min(allowed, abs(float(spent)))
    return "failed", allowed if answer.ending == "overstayed" else 0.0

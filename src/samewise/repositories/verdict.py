"""From what was seen of some patches to clusters, a choice and a verdict. No model is fitted: these are counts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from samewise.core.problem import Sample
from samewise.core.result import Cluster, Explanation, Finding, SampleResult, Status
from samewise.core.settings import Settings
from samewise.repositories.result import PatchesResult
from samewise.repositories.search.witnesses import Witness
from samewise.scoring.entropy import scores

_STATUSES: dict[str, Status] = {"breaks_test": "fails_example", "fails_test": "fails_example", "crash": "crashes"}
_UNCALIBRATED = "The confidence is a share of votes, and is uncalibrated."


@dataclass
class Patch:
    name: str
    diff: str = ""
    version: int = 0
    """Its place among the versions that are run. 0 if it is not run."""
    cluster: int | None = None
    finding: Finding | None = None
    untested: tuple[str, ...] = ()
    was_run: bool = False
    """Some scenario ran what it changes."""
    is_like_the_base: bool = False
    failed_votes: dict[str, list[str]] = field(default_factory=dict)
    """For each patch that brings tests, those that this one fails."""

    @property
    def status(self) -> Status:
        if not self.version:
            return "invalid"
        return _STATUSES[self.finding.kind] if self.finding else "ok" if self.was_run else "untested"


@dataclass(frozen=True)
class Evidence:
    between: Sequence[Witness] = ()
    common: Sequence[Witness] = ()
    turned: Callable[[Witness, int], Witness] = lambda witness, version: witness
    """Gives a witness the test that pins what a version does."""
    tried: int = 0
    existing_tests: int = 0
    unrunnable_tests: int = 0
    import_roots: dict[str, str] = field(default_factory=dict)


def decide(patches: Sequence[Patch], evidence: Evidence, settings: Settings) -> PatchesResult:
    rivals = [each for each in patches if each.version]
    # A patch that no scenario ran agrees with nothing.
    keys = [(each.cluster,) if each.was_run else (None, number) for number, each in enumerate(patches)]
    groups = [[number for number, own in enumerate(keys) if own == key] for key in dict.fromkeys(keys)]
    backers = [
        [at for at in group if patches[at].status == "ok"] for key in keys for group in groups if keys[group[0]] == key
    ]
    confidences = [
        _share_of_votes(each, [patches[other].name for other in backers[at]], len(rivals))
        for at, each in enumerate(patches)
    ]
    groups.sort(key=lambda group: (-len(group), -max(confidences[at] for at in group), not patches[group[0]].version))
    clusters = [next(place for place, group in enumerate(groups) if at in group) for at in range(len(patches))]
    usable = [at for at, each in enumerate(patches) if each.status in ("ok", "untested")]
    chosen = max(
        usable, key=lambda at: (confidences[at], len(backers[at]), -len(patches[at].untested), -at), default=None
    )
    members = [] if chosen is None else backers[chosen] or [chosen]
    untested = tuple(f"{patches[at].name}: {each}" for at in members for each in patches[at].untested)
    confidence = 0.0 if chosen is None else confidences[chosen]
    doubt = _doubt(patches, members, len(rivals), untested)
    if not doubt and confidence < (settings.min_confidence or 0):
        doubt = "Its share of the votes is below the minimum confidence."
    leaders = {str(place): patches[group[0]].version for place, group in enumerate(groups) if patches[group[0]].was_run}
    between, common = (
        [
            replace(e, test="") if chosen is None else evidence.turned(e, patches[chosen].version)
            for e in sorted(each, key=_gravity)
        ]
        for each in (evidence.between, evidence.common)
    )
    agreed = f"{len(members)} of {len(rivals)} patches behave alike, with no finding and nothing untested."
    return PatchesResult(
        verdict="abstain" if doubt else "accept",
        reason=f"{doubt or agreed} {_UNCALIBRATED}",
        chosen=chosen,
        confidence=confidence,
        samples=tuple(
            SampleResult(
                cluster=clusters[at],
                confidence=confidences[at],
                agreement=len(groups[clusters[at]]) / len(rivals) if each.was_run else 0.0,
                status=each.status,
                detail=each.finding.detail
                if each.finding
                else None
                if each.was_run
                else "no scenario ran what it changes",
            )
            for at, each in enumerate(patches)
        ),
        scores=scores(clusters, [Sample("")] * len(patches)),
        differences=tuple(each.difference(leaders) for each in between),
        findings=tuple(each.finding for each in patches if each.finding),
        untested=untested,
        clusters=tuple(
            Cluster(samples=tuple(group), code=patches[chosen if chosen in group else group[0]].diff)
            for group in groups
        ),
        explanation=Explanation(
            inputs_tried=evidence.tried, examples=evidence.existing_tests, domain=_assumed(evidence)
        ),
        common=tuple(each.difference({"base": 0, "all": rivals[0].version}) for each in common),
        like_base=tuple(at for at, each in enumerate(patches) if each.is_like_the_base),
        failed_votes={
            each.name: sorted({name for names in each.failed_votes.values() for name in names})
            for each in patches
            if any(each.failed_votes.values())
        },
        import_roots=evidence.import_roots,
    )


def _gravity(witness: Witness) -> int:
    return witness.split.gravity


def _share_of_votes(patch: Patch, backers: Sequence[str], rivals: int) -> float:
    """Each patch votes for its own cluster, and its new tests give half a vote to any other that passes them all.

    One more vote is cast for none, so that no count of patches reads as certainty.
    """
    if patch.status != "ok":
        return 0.0
    passed = sum(not failed for author, failed in patch.failed_votes.items() if author not in backers)
    return (len(backers) + passed / 2) / (rivals + 1)


def _doubt(patches: Sequence[Patch], members: Sequence[int], rivals: int, untested: Sequence[str]) -> str | None:
    if not members:
        return "Every patch has a fault."
    if patches[members[0]].status == "untested":
        return "No scenario ran what the patches change."
    if rivals == 1:
        return "One patch has none to agree with."
    if len(members) < 2 or 3 * len(members) < 2 * rivals:
        return f"No cluster has a clear majority: the best has {len(members)} of {rivals} patches."
    if untested:
        return f"{len(members)} of {rivals} patches behave alike, but not all that they change was exercised."
    return None


def _assumed(evidence: Evidence) -> tuple[str, ...]:
    count = f"{evidence.existing_tests:,} existing tests were run, the nearest to the changes first"
    return (f"{count}; {evidence.unrunnable_tests:,} of them pass on no version in the sandbox",)

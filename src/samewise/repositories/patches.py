"""The pipeline of `check --git`: all patches run the same scenarios, and are clustered by what they give."""

import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.result import Finding
from samewise.core.settings import Settings
from samewise.repositories.candidates import read_candidate
from samewise.repositories.changes import WHOLE_FILE, Pair
from samewise.repositories.diffs import show_patch
from samewise.repositories.direct import DirectSearch, is_typed
from samewise.repositories.edits import AFTER, Edit
from samewise.repositories.git import Files, PatchError, Repository
from samewise.repositories.intent import is_meant_to_differ
from samewise.repositories.modules import is_test_file
from samewise.repositories.project import Project, Version
from samewise.repositories.result import PatchesResult
from samewise.repositories.search.splits import Judge, by_key
from samewise.repositories.search.witnesses import Goal, Witness
from samewise.repositories.suite.usage import Usage, facts
from samewise.repositories.unreached import Propose, Unreached, propose_nothing, unreached_in
from samewise.repositories.verdict import Evidence, Patch, decide
from samewise.repositories.voting import Tally
from samewise.sandbox.sandbox import shared_sandbox
from samewise.worker.project.protocol import Run

MAX_CANDIDATES = 20
_MOST_DIRECT = 12
"""Searches on single functions, each between two patches."""
_MOST_NEIGHBOURS = 5
"""Versions whose code is read against that of one patch."""
_PROSE = (".md", ".rst", ".txt", ".adoc", ".pyi")


def compare_patches(
    base: str,
    names: Sequence[str],
    settings: Settings,
    *,
    folder: Path = Path(),
    tests: Sequence[str] = (),
    proposed_tests: Sequence[str] = (),
    propose: Propose = propose_nothing,
) -> PatchesResult:
    """`names` are revisions, patch files or worktrees. The other arguments are as for `compare_revisions`."""
    if not 0 < len(names) <= MAX_CANDIDATES:
        raise InputError(f"give from 1 to {MAX_CANDIDATES} candidates, not {len(names):,}")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{repeated[0]} is given twice, and cannot vouch for itself")
    if settings.calibration:
        raise InputError("a calibration is for programs, and says nothing of patches")
    shared_sandbox(settings)
    repository = Repository.around(folder)
    files = repository.at(base)
    patches = [Patch(name) for name in names]
    versions = [Version(files, files)]
    for number, patch in enumerate(patches):
        try:
            own = read_candidate(repository, base, patch.name)
            version, patch.diff = Version(files, own), show_patch(files, own)
        except PatchError as error:
            patch.finding = Finding(sample=number, kind="does_not_apply", input="", detail=f"does not apply: {error}")
            continue
        version.edits += [each for each in version.found.additions() if version.keeps(each.path)]
        if not (patch_flaw := _flaw(number, files, version)):
            patch.version = len(versions)
            versions.append(version)
        patch.finding = patch_flaw
    suite = repository.selected(tests, [path for each in versions for path in each.files], tests=True)
    # A patch cannot change what the existing tests rest on.
    test_files = {path: data for each in reversed(versions) for path, data in each.files.items() if is_test_file(path)}
    if len(versions) == 1:
        return decide(patches, Evidence(), settings)
    with Project(repository, versions, test_files, settings) as project:
        return decide(patches, _Contest(project, patches).run(suite.__contains__, proposed_tests, propose), settings)


def _flaw(number: int, base: Files, version: Version) -> Finding | None:
    """What rules a patch out without running it."""
    for each in version.found.settled:
        if each.name == WHOLE_FILE and (each.reason or "").startswith("it cannot be read"):
            return Finding(sample=number, kind="crash", input="", detail=f"{each.path}: SyntaxError: {each.reason}")
    if not (version.edits or version.found.settled or any(version.changes.moves()) or _data_changed(base, version)):
        return Finding(
            sample=number,
            kind="changes_nothing",
            input="",
            detail="changes nothing but tests, comments or layout" if version.files != base else "changes nothing",
        )
    return None


def _data_changed(base: Files, version: Version) -> list[str]:
    paths = (path for path in {*base, *version.files} if base.get(path) != version.files.get(path))
    return sorted(
        path for path in paths if not (path.endswith((".py", *_PROSE)) or is_test_file(path) or "." not in path)
    )


class _Contest:
    def __init__(self, project: Project, patches: Sequence[Patch]) -> None:
        self._project = project
        self._patches = {patch.version: (number, patch) for number, patch in enumerate(patches) if patch.version}
        self._direct = DirectSearch(project, Problem())
        # What most patches add is the task. To lack what only a few add splits no cluster.
        counts = Counter(name for each in project.versions for name in each.found.new_names)
        self._own_names = frozenset(name for name, count in counts.items() if 2 * count <= len(self._patches) > 1)
        self._search = project.search(Judge(project.settings.ignore, self._own_names))
        self._tally = Tally(self._search.bench)
        self._from_base = Goal(0, tuple(self._patches))

    def run(self, is_in_suite: Callable[[str], bool], proposed: Sequence[str], propose: Propose) -> Evidence:
        search, versions = self._search, list(self._patches)
        pairs = [Goal(one, (other,)) for one, other in itertools.combinations(versions, 2)]
        search.leads.goals = list(dict.fromkeys([*pairs, self._from_base, *(Goal(0, (each,)) for each in versions)]))
        suites = [self._project.tests(each, is_in_suite) for each in (0, *versions)]
        search.run_as_written(heapq.merge(*suites, key=lambda test: -test.score), self._count)
        search.offer(self._project.proposed(proposed))
        search.run()
        if samples := list(self._samples()):
            search.offer(samples)
            search.run(briefly=True)
        self._search_directly()
        if (unreached := self._unreached()) and (texts := propose(unreached)):
            search.offer(self._project.proposed(texts))
            search.run(briefly=True)
        clusters = self._clusters()
        for version, (number, patch) in self._patches.items():
            patch.cluster = next(place for place, members in enumerate(clusters) if version in members)
            patch.finding = self._finding(number, version)
            patch.untested = tuple(dict.fromkeys([*self._untested(version), *self._unshown(version)]))
            patch.was_run = (
                any(search.targets.times_compared(version, e) for e in self._project.versions[version].edits)
                or not patch.untested
            )
            patch.is_like_the_base = patch.was_run and not search.leads.tells_apart(0, version)
            patch.failed_votes = {
                self._patches[author][1].name: self._tally.failed(version, author) for author in self._tally.authors
            }
        leaders = [members[0] for members in clusters]
        return Evidence(
            between=[
                each
                for each in search.leads.witnesses
                if any(search.leads.tells_apart(*pair, [each]) for pair in itertools.combinations(leaders, 2))
            ],
            common=[
                each for each in search.leads.witnesses if self._from_base.split(search.judge, each.usage, each.runs)
            ],
            turned=search.leads.maker.turned,
            tried=search.tried,
            existing_tests=self._tally.existing,
            unrunnable_tests=self._tally.unrunnable,
            import_roots=self._project.roots_by_module(),
        )

    def _count(self, usage: Usage, runs: Sequence[Run]) -> None:
        is_own = any(
            facts(step).mentions & self._own_names or facts(step).binds & self._own_names for step in usage.steps
        )
        self._tally.add(usage, runs, is_fair=not is_own and self._project.surface.is_public(usage))

    def _unreached(self) -> list[Unreached]:
        """In the patches that may yet be chosen, those with the most allies first."""
        versions = [version for cluster in sorted(self._clusters(), key=len, reverse=True) for version in cluster]
        sound = (version for version in versions if not self._finding(self._patches[version][0], version))
        edits = ((version, edit) for version in sound for edit in self._project.versions[version].edits)
        return list(unreached_in(self._project, self._search.targets, edits))

    def _clusters(self) -> list[list[int]]:
        clusters: list[list[int]] = []
        for version in self._patches:
            alike = (
                each for each in clusters if not any(self._search.leads.tells_apart(version, other) for other in each)
            )
            if home := next(alike, None):
                home.append(version)
            else:
                clusters.append([version])
        return clusters

    def _entries(self, version: int, edit: Edit) -> list[Pair]:
        """The public definitions through which an edit is called."""
        if self._project.is_public(version, edit.pair.after, edit.name) and edit.name in edit.pair.after.definitions:
            return [edit.pair]
        return self._project.public_callers(version, edit)[:2]

    def _samples(self) -> Iterator[Usage]:
        """Inputs made from signatures, for what no test reached."""
        seen: set[tuple[str, str]] = set()
        for version, edit in self._search.targets.numbered():
            for pair in self._entries(version, edit) if self._search.targets.unreached(version, edit) else ():
                if (pair.after.path, pair.name) not in seen and len(seen) < _MOST_DIRECT:
                    seen.add((pair.after.path, pair.name))
                    yield from self._direct.samples(Pair(pair.name, pair.after, pair.after), (version, version))

    def _search_directly(self) -> None:
        """Between patches that are alike so far. It has the solver, for a boundary that mutation has missed."""
        versions, search = self._project.versions, self._search
        jobs = (
            (leader, member, name, path)
            for leader, *members in self._clusters()
            for member in members
            for name, path in dict.fromkeys(
                (pair.name, pair.after.path)
                for each in (leader, member)
                for edit in versions[each].edits
                for pair in self._entries(each, edit)
                if is_typed(pair) or not search.tests_near
            )
        )
        for leader, member, name, path in itertools.islice(jobs, _MOST_DIRECT):
            one, other = (versions[each].changes.module(AFTER, path) for each in (leader, member))
            if not one or not other or name not in one.definitions or name not in other.names:
                continue
            if search.leads.tells_apart(leader, member) or versions[leader].files == versions[member].files:
                continue
            with suppress(InputError):  # What could not be called is still listed as untested.
                _, found = self._direct.compare(pair := Pair(name, one, other), (leader, member))
                search.offer(filter(None, (self._direct.usage(each.input, pair, member) for each in found.differences)))

    def _finding(self, number: int, version: int) -> Finding | None:
        if failure := self._tally.failure_of(version, number):
            return failure
        for witness in self._search.leads.witnesses:
            if self._crashes(witness, version):
                return Finding(sample=number, kind="crash", input=witness.code, detail=witness.outcome(version))
        return None

    @staticmethod
    def _crashes(witness: Witness, version: int) -> bool:
        """Whether it trips over an input that suits the tests' types, and that the base does not trip over."""
        own, base = (by_key(witness.runs[each]).get(witness.split.key) for each in (version, 0))
        is_crash = own is not None and own.kind == "crash" and own.name != "AssertionError"
        return is_crash and witness.usage.trust != "guess" and not (base and base.is_exception)

    def _untested(self, version: int) -> Iterator[str]:
        own = self._project.versions[version]
        for edit in own.edits:
            if failure := self._search.leads.doubt_about(version, edit):
                yield f"{edit.path} {edit.name}: {failure}."
            yield from (f"No compared scenario ran {line}" for line in self._search.targets.unreached(version, edit))
        yield from (f"{each.path} {each.name}: {each.reason}." for each in own.found.settled if each.reason)
        for path in _data_changed(self._project.versions[0].files, own):
            yield f"{path} has changed, and it is not known whether any scenario read it."

    def _unshown(self, version: int) -> Iterator[str]:
        """Where it is plainly unlike the base or another patch, and yet nothing told them apart."""
        versions, leads = self._project.versions, self._search.leads
        alike = [each for each in range(len(versions)) if each != version and not leads.tells_apart(each, version)]
        for other in alike[:_MOST_NEIGHBOURS]:
            edits = (Version(versions[other].files, versions[version].files) if other else versions[version]).edits
            if edits and all(map(is_meant_to_differ, edits)):
                name = self._patches[other][1].name if other else "the base"
                yield f"It looks meant to differ from {name}, but no scenario showed how: {edits[0].first_line}"

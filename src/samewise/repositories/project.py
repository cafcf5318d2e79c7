"""Versions of a project, set up to be compared: what each changed, its folder in the sandbox, and a search over all."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from random import Random

from samewise.core.errors import InputError
from samewise.core.limits import MAX_PROPOSED_CHARACTERS, require_within
from samewise.core.program import Program
from samewise.core.scratch import ScratchFolder
from samewise.core.settings import Settings
from samewise.repositories.callers import CallGraph, Located
from samewise.repositories.changes import Changes, Pair
from samewise.repositories.edits import AFTER, BEFORE, Edit, Edits, Watched
from samewise.repositories.folders import Folders
from samewise.repositories.functions import plain_name
from samewise.repositories.git import Files, Repository
from samewise.repositories.modules import Module, is_test_file, place
from samewise.repositories.search.bench import Bench
from samewise.repositories.search.calls import Calls
from samewise.repositories.search.corpus import Corpus
from samewise.repositories.search.hints import Hints
from samewise.repositories.search.mutation import Mutator
from samewise.repositories.search.pacing import LIMITS
from samewise.repositories.search.rounds import Search
from samewise.repositories.search.splits import Judge
from samewise.repositories.search.surface import Surface
from samewise.repositories.search.targets import Targets
from samewise.repositories.suite.collecting import collect
from samewise.repositories.suite.modules import SuiteModules
from samewise.repositories.suite.ranking import Ranked, ranked_tests, suite_files
from samewise.repositories.suite.relaxing import relaxed
from samewise.repositories.suite.rewriting import usages_of
from samewise.repositories.suite.usage import Usage
from samewise.sandbox.sandbox import shared_sandbox
from samewise.statements.test_files.salvage import as_module
from samewise.worker.project.protocol import Tree

_PROBED_CALLERS, _MOST_TEST_ROOTS, _MOST_PROPOSED = 10, 20, 300


class Version:
    """The files of one version, and how they differ from those of the base."""

    def __init__(
        self, base: Files, files: Files, keeps: Callable[[str], bool] = lambda path: not is_test_file(path)
    ) -> None:
        """`keeps` says which files count as the project's code."""
        self.files, self.keeps = files, keeps
        code = {path for path in {*base, *files} if path.endswith(".py") and (keeps(path) or not is_test_file(path))}
        self.changes = Changes(*({path: side[path] for path in side if path in code} for side in (base, files)))
        self.graph = CallGraph(files)
        self.found = Edits(self.changes, self.graph)
        self.edits = [each for each in self.found.edits if keeps(each.path) or keeps(each.pair.before.path)]

    def callers(self, edits: Sequence[Edit]) -> list[tuple[Located, int]]:
        own = [Located(each.module.path, each.name, each.node) for edit in edits for each in edit.watched]
        return list(self.graph.callers(own))


class Project(ExitStack):
    """The first version is the base. All get the same tests and the same files for them, so only their code differs."""

    def __init__(
        self, repository: Repository, versions: Sequence[Version], test_files: Files, settings: Settings
    ) -> None:
        super().__init__()
        self.versions, self.settings = versions, settings
        self._repository, self._test_files = repository, test_files
        self._words: dict[str, float] = {}
        self._folders: dict[int, Path] = {}
        self.surface = Surface(versions[0].files)
        project, root = Path(settings.project or "").resolve(), repository.root.resolve()
        if settings.project and not project.is_relative_to(root):
            raise InputError(f"the project {settings.project} is outside the repository {root}")
        self._named_root = project.relative_to(root).as_posix() if settings.project else None

    def place(self, version: int, module: Module) -> tuple[str, str]:
        """The folder from which the module is imported, and its dotted name."""
        return place(module, self.versions[version].files, self._named_root)

    def program(self, version: int, module: Module) -> Program:
        """The module for the search on single functions, among the other modules of its own time."""
        root, name = self.place(version, module)
        return Program(module.outline.source, str(version), project=str(self._folder(version) / root), module=name)

    def is_public(self, version: int, module: Module, name: str) -> bool:
        return self.surface.offers(self.place(version, module)[1], name)

    def public_callers(self, version: int, edit: Edit) -> list[Pair]:
        """The public definitions that lead to an edit, in any module, the nearest first."""
        changes = self.versions[version].changes
        pairs: dict[Pair, None] = {}
        for caller, _ in self.versions[version].callers([edit]):
            name = caller.name.partition(".")[0]
            before, after = (changes.module(side, caller.path) for side in (BEFORE, AFTER))
            if not before or not after or (caller.path, name) == (edit.path, edit.name):
                continue
            if name in before.definitions and self.is_public(0, before, name):
                pairs[Pair(name, before, after)] = None
        return list(pairs)

    def search(self, judge: Judge) -> Search:
        rng = Random(self.settings.seed)
        edits = [each.edits for each in self.versions]
        callers = [each.callers(each.edits) for each in self.versions]
        probed = [list(self._watched(version, each)) for version, each in enumerate(callers)]
        targets = Targets(edits, probed)
        hints = Hints([edit for own in edits for edit in own], [each for own in callers for each in own], rng)
        hints.favour_disputed(edits[1:])
        for each in self.versions[1:]:
            hints.read_tables(each.edits, each.graph)
        known = [function for each in self.versions for function in each.graph.parsed()]
        mutator = Mutator(hints, partial(Calls, hints, known, self._import_of, rng), rng)
        sandbox = shared_sandbox(self.settings)
        trees = []
        for version, probes in enumerate(targets.probes):
            conditions = targets.condition_probes[version]
            trees.append(Tree(str(self._folder(version)), self._code_roots, self._test_roots, probes, conditions))
            sandbox.warm(project=trees[-1].root)  # It starts on another core while the next folder is written.
        self._words = _words(edits, [each for own in callers for each in own])
        bench = self.enter_context(Bench(sandbox, trees, self._write))
        return Search(
            bench,
            targets,
            judge,
            self.surface,
            mutator,
            Corpus(targets, rng),
            LIMITS[self.settings.effort].for_versions(len(self.versions)),
        )

    def tests(self, version: int, keeps: Callable[[str], bool]) -> Iterator[Ranked]:
        """Those of the base, or those that a version has added or changed. `keeps` chooses among the files."""
        base, files = self.versions[0].files, self.versions[version].files
        paths = [path for path in suite_files(files) if keeps(path) and (not version or files[path] != base.get(path))]
        package = next((self.place(at, edit.pair.after)[1] for at, edit in self._edits()), "").partition(".")[0]
        earlier = [path for path in paths if version and path in base]
        known = {test.text for test in ranked_tests(SuiteModules(base), earlier, {}, package)}
        for test in ranked_tests(SuiteModules(files), paths, self._words, package):
            if test.text not in known or self._moves:
                yield test._replace(usages=(replace(self._following_moves(e), author=version) for e in test.usages))

    def proposed(self, texts: Sequence[str]) -> list[Usage]:
        """The calls in unchecked test modules. A text with no test in it is taken as one scenario."""
        require_within("".join(texts), MAX_PROPOSED_CHARACTERS, "the text of the proposed tests")
        sources = (as_module(text).encode(errors="replace") for text in texts)
        files = {f"test_proposed_{number}.py": source for number, source in enumerate(sources)}
        modules = SuiteModules(self.versions[0].files | files)
        usages = []
        for module in filter(None, map(modules.get, files)):
            tests = [usage for test in collect(module) for usage in islice(usages_of(test), _MOST_PROPOSED)]
            usages += tests or [Usage(tuple(map(ast.unparse, module.statements)))]
        return [
            replace(relaxed(self.surface.public_part(each)), trust="guess", origin="")
            for each in usages[:_MOST_PROPOSED]
        ]

    @cached_property
    def _code_roots(self) -> tuple[str, ...]:
        """The folders from which the changed modules are imported, and the usual ones."""
        roots = [self.place(version, each.pair.after)[0] for version, each in self._edits()]
        return tuple(dict.fromkeys([*filter(None, [self._named_root]), *roots, "src", "."]))

    @cached_property
    def _test_roots(self) -> tuple[str, ...]:
        """Those that pytest would add for the tests."""
        modules = SuiteModules(self._test_files | self.versions[0].files)
        own = [path for each in self.versions for path in each.files if path.endswith(".py") and is_test_file(path)]
        folders = {path.rpartition("/")[0]: path for path in own}
        of_tests = sorted(
            {str(modules.import_root(path)) for path in folders.values()}, key=lambda each: (each.count("/"), each)
        )
        return tuple(each for each in of_tests if each not in self._code_roots)[:_MOST_TEST_ROOTS]

    def roots_by_module(self) -> dict[str, str]:
        """For each top-level module, the folder from which it is imported."""
        roots: dict[str, str] = {}
        for root in reversed([*self._code_roots, *self._test_roots]):
            for path in {*self.versions[0].files, *self.versions[-1].files}:
                if path.endswith(".py") and (root == "." or path.startswith(f"{root}/")):
                    roots[PurePosixPath(path.removeprefix(f"{root}/")).parts[0].removesuffix(".py")] = root
        return roots

    def _edits(self) -> Iterator[tuple[int, Edit]]:
        return ((version, edit) for version, each in enumerate(self.versions) for edit in each.edits)

    @cached_property
    def _writer(self) -> tuple[Folders, Files]:
        return Folders(self.enter_context(ScratchFolder())), self._repository.generated()

    def _folder(self, version: int) -> Path:
        if version not in self._folders:
            self._folders[version] = self._write(version)
        return self._folders[version]

    def _write(self, version: int) -> Path:
        writer, generated = self._writer
        return writer.write(generated | self.versions[version].files | self._test_files)

    def _watched(self, version: int, callers: Sequence[tuple[Located, int]]) -> Iterator[Watched]:
        for caller, distance in callers[:_PROBED_CALLERS]:
            if distance <= 2 and (module := self.versions[version].changes.module(AFTER, caller.path)):
                yield Watched(AFTER, module, caller.name, caller.node, caller.path)

    def _import_of(self, function: Located) -> str | None:
        name = function.name.partition(".")[0]
        for version, each in enumerate(self.versions[1:], 1):
            if (module := each.changes.module(AFTER, function.path)) and name in module.names:
                return self.import_step(version, module, name) if self.is_public(version, module, name) else None
        return None

    def import_step(self, version: int, module: Module, name: str) -> str | None:
        dotted = self.place(version, module)[1]
        step = f"from {dotted} import {name}"
        return self._moves.get(step, step) if all(map(str.isidentifier, dotted.split("."))) else None

    @cached_property
    def _moves(self) -> dict[str, str]:
        """For the import of a definition that has left its module, a step that finds it in either place."""
        moves: dict[str, str] = {}
        for version, each in enumerate(self.versions[1:], 1):
            for name, old, new in each.changes.moves():
                homes = [f"from {self.place(at, module)[1]} import {name}" for at, module in ((version, new), (0, old))]
                if all(part.isidentifier() for home in homes for part in home.split()[1].split(".")):
                    moves |= dict.fromkeys(homes, "try:\n    {}\nexcept ImportError:\n    {}".format(*homes))
        return moves

    def _following_moves(self, usage: Usage) -> Usage:
        """A test that a version left as it was has to go on working as it is."""
        path = usage.origin.partition("::")[0]
        if not self._moves or len({each.files.get(path) for each in self.versions}) == 1:
            return usage
        return usage.with_steps(self._moves.get(step, step) for step in usage.steps)


def _words(edits: Sequence[Sequence[Edit]], callers: Sequence[tuple[Located, int]]) -> dict[str, float]:
    """The names by which a test may be known to come near the change, with weights."""
    words = {
        name: 1.5 / distance
        for each, distance in reversed(callers)
        for name in (each.name.partition(".")[0], each.called_as)
    }
    for edit in (edit for own in edits for edit in own):
        # Where a function is reached through a table or by a format's name, tests have only a part of its name.
        parts = (part for each in edit.watched for part in plain_name(each.name).split("_") if len(part) > 4)
        words = dict.fromkeys(parts, 1.2) | words
        file = PurePosixPath(edit.path)
        words |= {file.parent.name or file.stem: 1.0, file.stem: 1.5, edit.name: 3.0}
        words |= {plain_name(each.name): 4.0 for each in edit.watched if not each.name.endswith("__")}
    return words

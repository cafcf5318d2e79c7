"""Runs the same scenarios on every version, each in a confined child of its own."""

import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from samewise.sandbox.child import Child
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.project.protocol import Run, Tree, read_run
from samewise.worker.protocol import Job

Steps = tuple[str, ...]

_IMPORT_ALLOWANCE = 15.0
_MOST_DEATHS = 30
"""In one version. Each costs a fresh import of the project."""


class Bench(ExitStack):
    def __init__(self, sandbox: Sandbox, trees: Sequence[Tree], copy: Callable[[int], Path]) -> None:
        """`copy` writes a version to another folder."""
        super().__init__()
        self.seconds = 0.0
        """CPU time, in all the children."""
        self._sandbox, self._trees, self._copy = sandbox, trees, copy
        self._twins: dict[int, _Version] = {}
        self._versions = [self.enter_context(_Version(sandbox, tree)) for tree in trees]

    def run(self, scenarios: Sequence[Steps], limit: float, *, seed: int = 0, every: int = 0) -> list[tuple[Run, ...]]:
        """For each scenario, its run on each version. The project starts afresh for `every` so many."""
        for version in self._versions:
            version.start(scenarios, limit, seed, every)
        runs = [version.finish(scenarios, limit, seed, every) for version in self._versions]
        self.seconds += sum(run.seconds for each in runs for run in each)
        return list(zip(*runs, strict=True))

    def run_twin(self, version: int, steps: Steps, limit: float, seed: int) -> Run:
        """On the same version in another folder and interpreter, where no address or path is the same."""
        if version not in self._twins:
            tree = self._trees[version]._replace(root=str(self._copy(version)))
            self._twins[version] = self.enter_context(_Version(self._sandbox, tree))
        self._twins[version].start([steps], limit, seed, 1)
        [run] = self._twins[version].finish([steps], limit, seed, 1)
        self.seconds += run.seconds
        return run


class _Version:
    def __init__(self, sandbox: Sandbox, tree: Tree) -> None:
        self._sandbox, self._tree = sandbox, tree
        self._child: Child | None = None
        self._deaths = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child:
            self._child.close()

    def start(self, scenarios: Sequence[Steps], limit: float, seed: int, every: int) -> None:
        if scenarios and self._deaths < _MOST_DEATHS:
            if not (self._child and self._child.alive):
                self._child = self._sandbox.child(project=self._tree.root, folder=True)
            self._child.send(Job("project.steps", (self._tree, list(scenarios), limit, seed, every)))

    def finish(self, scenarios: Sequence[Steps], limit: float, seed: int, every: int) -> list[Run]:
        runs: list[Run] = []
        while (left := len(scenarios) - len(runs)) and self._deaths < _MOST_DEATHS:
            assert self._child is not None
            each = 2 * limit + _IMPORT_ALLOWANCE
            reply = self._child.receive(first=each, each=each, total=left * limit + 2 * _IMPORT_ALLOWANCE)
            runs += map(read_run, reply.lines[:left])
            # Status 0 is our own worker making way for a fresh child, having answered for what it ran.
            is_orderly = reply.ending != "overstayed" and not reply.status and reply.lines
            if len(runs) < len(scenarios) and not is_orderly:
                is_late = reply.ending == "overstayed" or reply.status == -signal.SIGVTALRM
                runs.append(
                    Run("does not finish in time", 2 * limit, limit) if is_late else Run("ends the interpreter")
                )
            if len(runs) < len(scenarios):
                self.close()
                self._deaths += 1
                self.start(scenarios[len(runs) :], limit, seed, every)
        return runs + [Run("was not run, since the interpreter ended too often")] * (len(scenarios) - len(runs))

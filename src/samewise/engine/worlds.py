"""Gives cases the worlds that the programs look for, and knows whether the task is one of chance or of the clock."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING
from zlib import crc32

from samewise.core.program import Args
from samewise.core.scenario import Scenario
from samewise.core.trace import AMBIENT, DRAWS, SKIPPED, WANTS, Trace
from samewise.core.world import USUAL_TIME, World
from samewise.engine.candidate import Candidate
from samewise.engine.case import Case
from samewise.engine.specification import Specification
from samewise.inputs.worlds.wants import Wants, wants_in
from samewise.sandbox.runner import Run, run_all
from samewise.worker.protocol import Limits

if TYPE_CHECKING:
    from samewise.inputs.worlds.furnishing import Furnisher

_ROUNDS = 6
"""Each thing supplied may lead to the next: a file names a folder, and a query a table."""
_OF_CHANCE = (
    r"(?i)\brandom(?!_state)|shuffl|\bdice\b|\bdie\b|\bcoin (?:flip|toss)|\buuid|\bsalt\b|\bnonce|jitter|\bsimulat"
    r"|\b(?:generat|creat)\w+ (?:\w+ ){0,3}(?:passwords?|tokens?)\b|\btemporary (?:file|dir|folder)"
)
_OF_THE_CLOCK = r"(?i)\b(?:current|today|now|timestamps?|elapsed|expir\w+|ago)\b"
_AT_A_PATH = ("opening", "changing files", "Permission denied", "Operation not permitted")
_SEED = r"(?i)seed|random_state"


class Worlds:
    def __init__(self, spec: Specification, seed: int, *, exact: bool) -> None:
        self._spec, self._seed, self._exact = spec, seed, exact
        self._successes: Counter[int] = Counter()
        """For each style of content, how often programs could take it, less how often they could not."""
        self.is_used = False
        """Whether any program has asked anything of its world. Until then, nothing here costs time."""
        self.steady: set[Candidate] = set()
        """They use chance, but were seen to answer alike whatever they draw."""

    @cached_property
    def furnisher(self) -> "Furnisher":
        from samewise.inputs.guessing.clues import Clues
        from samewise.inputs.worlds.expectations import Expectations
        from samewise.inputs.worlds.furnishing import Furnisher

        spec = self._spec
        return Furnisher(Expectations(Clues(spec.interface, spec.prompt, spec.sources, self._exact)), exact=self._exact)

    @cached_property
    def takes_a_seed(self) -> bool:
        """Then right programs may turn one seed into different draws, though a caller of the old one would notice."""
        return not self._exact and any(re.search(_SEED, each.name) for each in self._spec.interface.parameters)

    @property
    def style(self) -> int:
        return self._styles()[0]

    def try_out(
        self, candidates: Sequence[Candidate], inputs: Sequence[Args], limits: Callable[[Candidate], Limits]
    ) -> list[list[Trace]]:
        """Runs inputs that belong to no table, each in the world that it needs."""

        def run(cases: Sequence[Case]) -> list[list[Trace]]:
            return run_all([Run(each.runner, [case.packed for case in cases], limits(each)) for each in candidates])

        results = run(cases := [Case(None, Scenario(args)) for args in inputs])
        self.furnish(cases, results, run)
        return results

    def furnish(
        self,
        cases: Sequence[Case],
        results: list[list[Trace]],
        run: Callable[[Sequence[Case]], list[list[Trace]]],
    ) -> None:
        """Moves each case in which something was missed to a world that has it, and replaces its results."""
        self.is_used = self.is_used or any(t.aspects and t.aspect(WANTS) for traces in results for t in traces)
        if not self.is_used:
            return
        styles: dict[int, list[int]] = {}
        for place, case in enumerate(cases):
            if case.wants is None and any(_misses_something(case, traces[place]) for traces in results):
                case.wants, styles[place] = Wants(), self._styles()
        for _ in range(_ROUNDS):
            columns = {place: [traces[place] for traces in results] for place in styles}
            styles = {p: its for p, its in styles.items() if self._improve(cases[p], columns[p], its)}
            if not styles:
                break
            for traces, again in zip(results, run([cases[place] for place in styles]), strict=True):
                for place, trace in zip(styles, again, strict=True):
                    traces[place] = trace
        for place, case in enumerate(cases):
            if self._is_nonsense(case, [traces[place] for traces in results]):
                for traces in results:
                    traces[place] = SKIPPED

    def _is_nonsense(self, case: Case, traces: Sequence[Trace]) -> bool:
        """Whether we gave the programs a path that leads out of their folder, or one that no caller would give."""
        is_blocked = any(trace.kind == "blocked" and trace.detail.startswith(_AT_A_PATH) for trace in traces)
        if case.scenario.origin == "made" and any(trace.detail == "File name too long" for trace in traces):
            return True
        if case.scenario.origin == "user" or not (is_blocked or case.wants):
            return False
        from samewise.inputs.worlds.odd_paths import are_odd, lead_outside

        if is_blocked:
            return lead_outside(case.scenario, case.wants, self._spec.prompt)
        return case.scenario.origin == "made" and are_odd(case.args, case.wants or Wants(), exact=self._exact)

    def _improve(self, case: Case, traces: Sequence[Trace], styles: list[int]) -> bool:
        """Supplies what was missed or else, if no program could use what it found, tries the next style."""
        assert case.wants is not None
        case.wants.add(traces)
        before = case.scenario.world or World()
        seed = crc32(f"{self._seed} {case.scenario.args!r} {case.scenario.code}".encode(errors="replace"))
        world = self.furnisher.furnish(case.scenario, case.wants, styles[0], seed)
        if world == before and (world.replies or any(content for _, content in world.files)):
            is_taken = 2 * sum(trace.kind == "value" for trace in traces) >= case.wants.programs
            self._successes[styles[0]] += 2 if is_taken else -1
            while not is_taken and world == before and len(styles) > 1 and self._successes[styles[0]] < _ROUNDS:
                del styles[0]
                world = self.furnisher.furnish(case.scenario, case.wants, styles[0], seed)
        if world != before:
            case.move_to(world._replace(libraries=self._libraries))
        return world != before

    def _styles(self) -> list[int]:
        from samewise.inputs.worlds.contents import STYLES

        return sorted(range(STYLES), key=lambda style: -self._successes[style])

    @cached_property
    def _libraries(self) -> tuple[str, ...]:
        from samewise.core.facts import facts_of

        imports = [name for source in self._spec.sources for name in facts_of(source).imports]
        return tuple(sorted({name.partition(".")[0] for name in imports}))

    def excused(self, candidates: Sequence[Candidate]) -> set[str]:
        """Of `chance` and `clock`, those on which an answer may depend, since that is the task."""
        if not self.is_used:
            return set()
        used = [{want[0] for trace in each.traces for want in wants_in(trace)} for each in candidates]
        ran = [its for its, each in zip(used, candidates, strict=True) if any(t.answered for t in each.traces)]
        return {kind for kind in ("chance", "clock") if self._is_the_task(kind, [kind in its for its in ran])}

    def mere_draws(
        self, candidates: Sequence[Candidate], traces: Sequence[Trace], *, with_own_seeds: bool = True
    ) -> list[int]:
        """The numbers of the traces that are each one draw of many, so that their differing shows nothing."""
        if not self.is_used:
            return []
        kinds = {("chance",), ("seeded",)} if with_own_seeds and self.takes_a_seed else {("chance",)}
        drew = {n: not kinds.isdisjoint(wants_in(trace)) for n, trace in enumerate(traces) if trace.answered}
        if not any(drew.values()) or not self._is_the_task("chance", list(drew.values())):
            return []
        return [n for n in drew if drew[n] and not traces[n].aspect(DRAWS) and candidates[n] not in self.steady]

    def _is_the_task(self, kind: str, uses: Sequence[bool]) -> bool:
        if self._exact:
            return any(uses)
        return (2 * sum(uses) > len(uses) > 1) or kind in self._stated

    @cached_property
    def _stated(self) -> set[str]:
        words = {"chance": _OF_CHANCE, "clock": _OF_THE_CLOCK}
        return {kind for kind, pattern in words.items() if re.search(pattern, self._spec.prompt)}

    def spelled_out(self, case: Case, traces: Mapping[Candidate, Trace]) -> Case:
        """The same case, with the usual time and seed written into its world if they play a part."""
        used = {want[0] for trace in traces.values() for want in wants_in(trace)}
        world = case.scenario.world or World()
        if "clock" in used and world.now is None:
            world = world._replace(now=USUAL_TIME)
        if "chance" in used and world.seed is None:
            world = world._replace(seed=0)
        return case if world == World() else case.in_world(world._replace(libraries=self._libraries))


def _misses_something(case: Case, trace: Trace) -> bool:
    """The user's own example gets no files: it must bring those that it needs."""
    if case.scenario.origin == "user" and trace.kind != "blocked":
        return False
    return any(want[0] not in AMBIENT for want in wants_in(trace))

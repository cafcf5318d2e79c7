"""The first thing that a caller sees differently in two runs, and whether that is the project's doing or ours."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from samewise.core.comparison import NOTICED, Rules, alike
from samewise.core.limits import guarded_parsing
from samewise.core.trace import IN_THE_SCENARIO, WRONG_TYPE, Trace
from samewise.repositories.suite.usage import Usage, facts
from samewise.worker.flattening import encode
from samewise.worker.project.protocol import EFFECT, RAISED, Observation, Run
from samewise.worker.project.views import UNNAMED

_ASPECTS = {"out": "output", "err": "output", "logs": "logs", "warnings": "warnings"}
_PATCHING = ("patch", "setattr", "delattr", "spy")
_NOTHING_TO_PATCH = re.compile("does not have the attribute|module .* has no attribute")
_UNDEFINED = ("NameError", "UnboundLocalError")
_NOT_THERE = ("AttributeError", "ImportError", "ModuleNotFoundError", "TypeError")

Key = tuple[int, int, int, str]


class Split(NamedTuple):
    """Two observations of one place. None stands for no exception, or for no such effect."""

    key: Key
    first: Observation | None
    second: Observation | None

    @property
    def step(self) -> int:
        return self.key[0]

    @property
    def nature(self) -> tuple[str, ...]:
        """What a smaller scenario has to keep, so as to show the same difference."""
        effect = self.key[3] if self.key[1] == EFFECT else ""
        return effect, *(each.text if each and each.is_exception else "" for each in (self.first, self.second))

    @property
    def gravity(self) -> int:
        """From 0, the gravest: a new crash, a new refusal, another answer, a failure that is gone, an effect."""
        if self.key[1] == EFFECT:
            return 4
        if self.first and self.first.is_exception:
            return 3
        return ("crash", "raises").index(self.second.kind) if self.second and self.second.is_exception else 2


def by_key(run: Run) -> dict[Key, Observation]:
    return {each[:4]: each for each in run.observations()}


@dataclass(frozen=True, slots=True)
class Judge:
    ignored: Collection[str] = ()
    """Aspects that do not count."""
    new_names: frozenset[str] = frozenset()
    """To lack one of these is no difference, since no earlier caller can have used it."""
    _varying: set[tuple[int | str, ...]] = field(default_factory=set)
    """What is not the same in two runs of one version, such as the time."""

    def split(self, usage: Usage, first: Run, second: Run) -> Split | None:
        """None also where the first difference comes from a scenario that makes no sense."""
        if first.failure or second.failure or first.seen == second.seen:
            return None
        found = next(self._splits(usage, first, second), None)
        return found if found and self._makes_sense(usage, found) else None

    def are_comparable(self, usage: Usage, first: Run, second: Run) -> bool:
        """Whether both ran to their ends, and gave the same but for what is new and for attributes that vary."""
        if first.failure or second.failure or first.seen == second.seen:
            return not (first.failure or second.failure)
        split = next(self._splits(usage, first, second, even_varying=True), None)
        return split is None or self._is_of_a_new_name(split)

    def is_fair(self, usage: Usage, first: Run, second: Run) -> bool:
        """Whether both ran to their ends, and gave the same or differed in a way that counts."""
        if first.failure or second.failure or first.seen == second.seen:
            return not (first.failure or second.failure)
        split = next(self._splits(usage, first, second), None)
        if split is None:  # A patch that lacks a parameter and one that trips over its value both raise TypeError.
            return usage.trust == "test" or _type_errors(first) == _type_errors(second)
        return self._makes_sense(usage, split)

    def agree(self, one: Observation | None, other: Observation | None) -> bool:
        return self._is_same(one, other) if one and other else one is other

    def learn_what_varies(self, usage: Usage, first: Run, second: Run) -> bool:
        """From two runs on one version. Says whether there was anything."""
        steps = usage.closed()
        splits = [] if first.failure or second.failure else list(self._splits(usage, first, second))
        self._varying.update(_place(steps, each.key) for each in splits)
        return bool(splits)

    def _splits(self, usage: Usage, first: Run, second: Run, *, even_varying: bool = False) -> Iterator[Split]:
        """A view that one side lacks is no difference: it is of an attribute that no step asked for."""
        steps, ours, theirs = usage.closed(), by_key(first), by_key(second)
        keys = sorted(ours | theirs, key=lambda key: (key[0], key[1] == EFFECT, key[1] != RAISED))
        for key in keys:
            one, other = ours.get(key), theirs.get(key)
            if (
                one == other
                or not 0 <= key[0] < len(steps)
                or (key[1] == EFFECT and _ASPECTS.get(key[3]) in self.ignored)
            ):
                continue
            if _place(steps, key) in self._varying and not (even_varying and key[3] == "{}"):
                continue
            is_always_seen = key[1] == EFFECT or (key[1] == RAISED and not key[3])
            if (one and other and not self._is_same(one, other)) or (is_always_seen and not (one and other)):
                yield Split(key, one, other)

    def _is_same(self, one: Observation, other: Observation) -> bool:
        if one.is_exception and other.is_exception:
            return one.name == other.name
        if one.kind != other.kind or one.text == other.text:
            return one.kind == other.kind
        if one.kind == "object":
            return "types" in self.ignored or UNNAMED in (one.text, other.text)
        rules = replace(Rules(), aspects=NOTICED.difference(self.ignored))
        return alike(_trace(one.text), _trace(other.text), rules)

    def _is_of_a_new_name(self, split: Split) -> bool:
        return any(
            not self.new_names.isdisjoint(re.findall(r"'(?:\w+\.)*(\w+)'", each.detail))
            for each in (split.first, split.second)
            if each and each.kind == "crash" and each.name in _NOT_THERE
        )

    def _makes_sense(self, usage: Usage, split: Split) -> bool:
        steps = usage.closed()
        crashes = [each for each in (split.first, split.second) if each and each.kind == "crash"]
        if self._is_of_a_new_name(split):
            return False
        is_patching = not facts(steps[split.step]).mentions.isdisjoint(_PATCHING)
        if is_patching and any(_NOTHING_TO_PATCH.search(each.detail) for each in crashes):
            return False  # The test knows more of the project's insides than a caller may.
        if usage.trust == "test":
            return True
        # No input excuses a name that is not defined.
        is_a_bug = any(each.name in _UNDEFINED and not each.detail.startswith(IN_THE_SCENARIO) for each in crashes)
        if (len(crashes) == 2 and not is_a_bug) or any(each.name == "RecursionError" for each in crashes):
            return False
        return usage.trust == "kept" or not any(each.name in WRONG_TYPE for each in crashes)


def _type_errors(run: Run) -> list[tuple[int, str]]:
    return [
        (each.step, each.detail) for each in run.observations() if each.kind == "crash" and "TypeError" in each.name
    ]


def _place(steps: Sequence[str], key: Key) -> tuple[int | str, ...]:
    """An attribute that varies does so in any scenario. A value is known only by its step."""
    step, site, _, view = key
    attribute = re.search(r"\.\w+\)*$", view)
    return (attribute[0].rstrip(")"),) if attribute else (steps[step], site, view)


def _trace(literal: str) -> Trace:
    try:
        with guarded_parsing():
            return Trace("value", encode(ast.literal_eval(literal)))
    except (SyntaxError, TypeError):
        return Trace("opaque")

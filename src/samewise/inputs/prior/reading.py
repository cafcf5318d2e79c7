"""Which traits count as unusual in a problem, and how much less an input with them counts."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from samewise.core.domain import Collection, Domain, Integer, Mapping, Real, Text
from samewise.core.program import Args
from samewise.inputs.prior.narrowing import narrowed, tied
from samewise.inputs.prior.traits import CHARACTERS, Look, Trait, look_of, traits_of
from samewise.inputs.shapes import parts
from samewise.inputs.steps import is_steps

# The chance that an input is legal although it has a trait that no example has.
CHANCES = {
    "negative": 0.2,
    "negative item": 0.5,
    "huge": 0.4,
    "given": 0.5,
    "zero": 0.4,
    "zero item": 0.7,
    "no size": 0.02,
    "empty": 0.5,
    "empty item": 0.4,
    "ragged": 0.3,
    "capitals": 0.6,
    "letters": 0.3,
    "digits": 0.6,
    "spaces": 0.6,
    "stray spaces": 0.6,
    "symbols": 0.5,
    "beyond ASCII": 0.4,
    "with other characters": 0.1,
    "of another width": 0.2,
    "unsorted": 0.3,
    "of unequal lengths": 0.2,
    "not the length": 0.15,
    "beyond the length": 0.2,
    "out of order": 0.4,
}
_LENGTH_NAMES = re.compile(r"(?i)n|m|size|length|len|\w+_(?:size|len|length)")
_GROUP_SIZE = (
    r"\b(?:lists|tuples|chunks|groups|batches|pieces|windows|pages) of (?:size |length |at most |up to )?`?{}\b"
)
_LOW_NAMES = re.compile(r"(?i)start\w*|lo|low\w*|min\w*|left|l|begin")


@dataclass(frozen=True)
class Prior:
    domain: Domain
    unusual: frozenset[Trait] = frozenset()
    looks: dict[str, Look] = field(default_factory=dict)

    def broken(self, args: Args) -> frozenset[Trait]:
        return self.unusual and self.unusual.intersection(traits_of(self.domain, args, self.looks))

    def describe(self) -> Iterator[str]:
        by_names: dict[tuple[str, ...], list[str]] = {}
        for kind, names in sorted(self.unusual):
            by_names.setdefault(names, []).append(kind)
        for names, kinds in by_names.items():
            yield f"{' and '.join(names)} counted less when: {', '.join(kinds)}"

    def usual_domain(self) -> Domain:
        """The part of the domain that breaks no habit, as far as a domain can say it."""
        variables = []
        for variable in self.domain.variables:
            kinds = {kind for kind, names in self.unusual if names == (variable.name,)}
            shape = narrowed(variable.shape, kinds, self.looks.get(variable.name, Look(None, None)), "")
            for kind, (name, *others) in sorted(self.unusual):
                if name == variable.name and others:
                    shape = tied(shape, kind, others[0])
            variables.append(replace(variable, shape=shape))
        return replace(self.domain, variables=tuple(variables))


def chance(broken: frozenset[Trait]) -> float:
    return math.prod(CHANCES[kind] for kind in sorted({trait.kind for trait in broken}))


def read_prior(domain: Domain, examples: Sequence[Args], prompt: str) -> Prior:
    """A statement that gives its bounds leaves nothing to habit, but for the lower ends that it omits."""
    if domain.layout:
        return Prior(domain)
    looks = {
        variable.name: look_of([args[position] for args in examples if position < len(args)])
        for position, variable in enumerate(domain.variables)
    }
    seen = {trait for args in examples for trait in traits_of(domain, args, looks)}
    words = prompt.lower()
    possible = [*_single_traits(domain, examples, words), *_paired_traits(domain, examples, words)]
    possible += [Trait("of another width", (name,)) for name, look in looks.items() if look.width]
    possible += [Trait("with other characters", (name,)) for name, look in looks.items() if look.alphabet]
    if domain.bounded:
        possible = [trait for trait in possible if trait.kind.removesuffix(" item") in ("empty", "negative", "zero")]
    return Prior(domain, frozenset(possible) - seen, looks)


def _single_traits(domain: Domain, examples: Sequence[Args], words: str) -> Iterator[Trait]:
    for position, variable in enumerate(domain.variables):
        values = [args[position] for args in examples if position < len(args)]
        kinds = {"given"} if variable.optional else set()
        if isinstance(variable.shape, Integer) and variable.shape.high is None:
            kinds.add("huge")
        for part in parts(variable.shape):
            suffix = "" if part is variable.shape or part in getattr(variable.shape, "options", ()) else " item"
            if isinstance(part, Text | Collection | Mapping) and not part.length.low:
                kinds.add("empty" + suffix)
            if isinstance(part, Integer | Real) and part.low is None:
                kinds |= {"negative" + suffix, "zero" + suffix}
            if isinstance(part, Text) and part.alphabet is None and not part.template:
                kinds |= {"stray spaces", "beyond ASCII", *(CHARACTERS if values else ())}
            if isinstance(part, Collection) and isinstance(part.item, Collection):
                kinds.add("ragged")
        lists = [value for value in values if isinstance(value, list) and len(value) > 2]
        if len(lists) > 2 or (not values and re.search(r"(?<!a )(?<!single )\bsorted (?:list|array)", words)):
            kinds.add("unsorted")
        if re.search(r"negative|\bsign", words.replace("non-negative", "").replace("nonnegative", "")):
            kinds -= {"negative", "negative item", "zero", "zero item"}
        if isinstance(variable.shape, Integer) and re.search(_GROUP_SIZE.format(variable.name.lower()), words):
            kinds.add("no size")
        if re.search(r"(?<!non-)(?<!non )(?<!not )\bempty", words):
            kinds.discard("empty")
        if re.search(r"case\b|capital", words):
            kinds.discard("capitals")
        if is_steps(variable):
            kinds.discard("empty")
        yield from (Trait(kind, (variable.name,)) for kind in kinds)


def _paired_traits(domain: Domain, examples: Sequence[Args], words: str) -> Iterator[Trait]:
    for first, second in combinations([each for each in domain.variables if not is_steps(each)], 2):
        names = (second.name, first.name)
        match first.shape, second.shape:
            case (Collection(), Collection()) | (Text(), Text()):
                if len(examples) > 1 or (isinstance(first.shape, Collection) and first.shape == second.shape):
                    yield Trait("of unequal lengths", names)
            case Collection() | Text(), Integer(where=None):
                if _LENGTH_NAMES.fullmatch(second.name) and (examples or not re.search(rf"\b{second.name}\b", words)):
                    yield Trait("not the length", names)
                if len(examples) > 1 or re.fullmatch(r"(?i)[nmkl]|index|i|j|idx|pos\w*", second.name):
                    yield Trait("beyond the length", names)
            case Integer(), Integer() if _LOW_NAMES.fullmatch(first.name):
                yield Trait("out of order", names)

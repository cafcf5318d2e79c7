"""Decides which inputs to try next."""

from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

from samewise.core.program import Args
from samewise.engine.specification import Specification
from samewise.inputs.constants import DRAWN_ANYWAY, around_constants
from samewise.inputs.drawing import draw, small_cases
from samewise.inputs.membership import contains
from samewise.inputs.mutation import mutate
from samewise.inputs.prior import Prior
from samewise.inputs.shrinking import complexity

_SIZES = (2, 4, 4, 6, 6, 8, 10, 14, 20)
_EXTREMES: tuple[int | str, ...] = (2**31, 10**18 + 2, "Straße")
_EQUAL_BUT_FOR_CASE = ("Straße", "STRASSE")
_MOST_MATCHES = 24
_RECENT = 24
_TYPICAL = 8
_LARGEST_SEED = 2000
"""Items and characters. What is made from a larger input takes long to make, and is too large to show."""


class Proposer:
    def __init__(self, spec: Specification, prior: Prior, rng: Random, *, extremes: bool = False) -> None:
        """`extremes`: also try numbers past 32 bits or a float's precision, odd letters, and regexes' near misses."""
        self._extremes = (*_EXTREMES, *spec.pool.matches[:_MOST_MATCHES]) if extremes else ()
        self._spec, self._rng = spec, rng
        self._domain, self._usual = prior.domain, prior.usual_domain()
        self._small = [small_cases(self._usual), *([small_cases(self._domain)] if prior.unusual else [])]
        seeds = (args for args in (*spec.shown, *spec.demos) if complexity(args)[0] <= _LARGEST_SEED)
        self._seeds = [args for args in seeds if contains(self._domain, args)]
        self._promising = list(self._seeds)
        self._required = (
            sum(not variable.optional for variable in self._domain.variables) if not self._domain.layout else 1
        )
        self._rounds = 0

    def keep(self, args: Args) -> None:
        """This input showed something new, so those near it may too."""
        self._promising.append(args)

    def propose(self, count: int) -> list[Args]:
        """About `count` inputs inside the domain. Some may have been proposed before."""
        self._rounds += 1
        inputs = self._seeds[:count] if self._rounds == 1 else []
        if self._rounds == 1 and self._spec.uses_data_libraries:
            inputs += self._typical()
        for cases in self._small:
            inputs += islice(cases, count // (5 if self._rounds < 3 else 8))
        fresh = (self._mutated() if self._rng.random() < 0.45 else self._drawn() for _ in range(count * 3 // 4))
        return [self._with_defaults(self._with_own_key(args)) for args in (*inputs, *fresh) if args is not None]

    def _typical(self) -> Iterator[Args]:
        """A call that draws a chart or fits a model is slow, so only the first few inputs are run."""
        drawn = (draw(self._usual, self._rng, 2 + size, self._spec.pool, typical=True) for size in range(_TYPICAL))
        return (args for args in drawn if args is not None)

    def _with_own_key(self, args: Args) -> Args:
        """A key that is drawn on its own is hardly ever in the dictionary that comes with it."""
        keys = [key for each in args if type(each) is dict for key in each]
        if keys and len(args) > 1 and self._rng.random() < 0.5:
            key = self._rng.choice(keys)
            for place, value in enumerate(args):
                if type(value) is type(key) and contains(
                    self._domain, keyed := (*args[:place], key, *args[place + 1 :])
                ):
                    return keyed
        return args

    def _with_defaults(self, args: Args) -> Args:
        """Programs may differ in their defaults, so half the calls leave some optional arguments off."""
        if self._required < len(args) and self._rng.random() < 0.5:
            return args[: self._rng.choice((self._required, self._rng.randrange(self._required, len(args))))]
        return args

    def at_constants(self) -> Iterator[Args]:
        constants = [value for value in self._spec.pool.ints if abs(value) > DRAWN_ANYWAY]
        bases = [args for args in (draw(self._usual, self._rng, 4, self._spec.pool) for _ in range(4)) if args]
        ordered: list[int | str] = [*constants[:6], *self._spec.pool.disputed[:12], *self._extremes, *constants[6:]]
        for base in bases[:1] if self._extremes else ():
            twins = cycle(_EQUAL_BUT_FOR_CASE)
            if contains(self._domain, args := tuple(next(twins) if type(each) is str else each for each in base)):
                yield args
        yield from around_constants(self._domain, bases, ordered, self._rng)

    def _drawn(self) -> Args | None:
        domain = self._usual if self._rng.random() < 0.7 else self._domain
        size = self._rng.choice(_SIZES[: 4 + 2 * self._rounds])
        return draw(domain, self._rng, size, self._spec.pool)

    def _mutated(self) -> Args | None:
        rng = self._rng
        if not self._promising:
            return self._drawn()
        args = rng.choice(self._seeds if self._seeds and rng.random() < 0.35 else self._promising[-_RECENT:])
        domain = self._usual if rng.random() < 0.5 and contains(self._usual, args) else self._domain
        for _ in range(rng.choice((1, 1, 2, 3))):
            args = mutate(domain, args, rng, self._spec.pool) or args
        return args

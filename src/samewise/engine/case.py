"""One column of the table: a scenario, where it came from, and how the programs' traces in it compare."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from samewise.core.program import Args
from samewise.core.scenario import Scenario
from samewise.core.world import World
from samewise.inputs.prior import Trait
from samewise.inputs.shrinking import complexity
from samewise.worker.protocol import pack

if TYPE_CHECKING:
    from samewise.inputs.worlds.wants import Wants

PLAUSIBLE = 0.4
"""An input that has this chance of being legal is worth the user's attention."""


class Variation(NamedTuple):
    """A way to make more than a plain call of an input. It holds for simpler inputs too, so the scenario can shrink."""

    write: Callable[[Args], str]
    """From the arguments to the scenario's code."""
    repeats_answer: bool = False
    """A program that keeps no state answers as it does to the plain call."""
    enters: bool = False
    """The call stands in a `with` statement."""


@dataclass(eq=False)
class Case:
    plain: Args | None
    """The input as the domain has it. None for a scenario that is only code."""
    scenario: Scenario
    broken: frozenset[Trait] = frozenset()
    chance: float = 1.0
    """That the scenario is legal."""
    variation: Variation | None = None
    labels: tuple[int, ...] = ()
    wants: "Wants | None" = None
    """What the programs have looked for in its world. If this is set, the world is final."""
    packed: bytes = field(init=False)

    def __post_init__(self) -> None:
        self.packed = pack(self.scenario)

    def move_to(self, world: World | None) -> None:
        self.scenario = self.scenario._replace(world=world)
        self.packed = pack(self.scenario)

    def in_world(self, world: World | None, likelihood: float = 1.0) -> "Case":
        """The same input, in a world that is final."""
        from samewise.inputs.worlds.wants import Wants

        scenario = self.scenario._replace(world=world, origin="made", expected="")
        return Case(
            self.plain, scenario, self.broken, self.chance * likelihood, self.variation, wants=self.wants or Wants()
        )

    @property
    def args(self) -> Args:
        """As the programs get them."""
        return self.scenario.args

    @cached_property
    def complexity(self) -> Any:
        size, weight, spelling = complexity(self.plain or ())
        return size + len(self.scenario.code) // 4, weight, spelling

    @cached_property
    def kind(self) -> Hashable:
        """Loops that count down never end on negative numbers, however small, so those are a kind apart."""
        return self.broken, any(type(arg) in (int, float) and arg < 0 for arg in self.plain or ())

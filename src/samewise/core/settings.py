"""How to judge, apart from what is judged."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from samewise.core.calibration import Calibration
from samewise.core.errors import InputError
from samewise.core.trace import ASPECTS

Effort = Literal["quick", "normal", "thorough"]

DEFAULT_MIN_CONFIDENCE = 0.9


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    effort: Effort = "normal"
    seed: int = 0
    time_limit: float | None = None
    """CPU seconds allowed at the largest legal input. None takes the statement's limit, or a default."""
    min_confidence: float | None = None
    """None takes the calibration's threshold, or the default."""
    calibration: Calibration | None = None
    python: str | None = None
    """Another interpreter, or its virtual environment, to run the programs with its packages."""
    project: str | None = None
    """A folder whose modules the programs may import."""
    unsafe_no_sandbox: bool = False
    ignore: tuple[str, ...] = ()
    """Aspects of behaviour that are left out of the comparison on purpose."""

    def __post_init__(self) -> None:
        if self.effort not in get_args(Effort):
            raise InputError(f"effort is {self.effort!r}; choose one of {', '.join(get_args(Effort))}")
        if unknown := [name for name in self.ignore if name not in ASPECTS]:
            raise InputError(f"{unknown[0]!r} is no aspect to ignore; choose among {', '.join(ASPECTS)}")
        if self.time_limit is not None and not 0 < self.time_limit < math.inf:
            raise InputError(f"the time limit is {self.time_limit}; give a number of seconds above 0")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"the minimum confidence is {self.min_confidence}; give a number from 0 to 1")

    @property
    def threshold(self) -> float:
        """The confidence at which a program is accepted."""
        if self.min_confidence is not None:
            return self.min_confidence
        if self.calibration is not None and self.calibration.threshold is not None:
            return self.calibration.threshold
        return DEFAULT_MIN_CONFIDENCE

"""What each level of effort spends. Counts come first, so that one seed gives one result; seconds are CPU seconds."""

from dataclasses import dataclass

from samewise.core.settings import Effort


@dataclass(frozen=True, slots=True, kw_only=True)
class Budget:
    round_size: int
    most_rounds: int
    patience: int
    """The search ends after this many rounds that show nothing new."""
    constants: int
    call: float
    """For a small input. A program that needs more is not yet held to be hanging."""
    patient_call: float
    """For an example, and to confirm that a program hangs."""
    doubts_slowness: bool
    """Whether a program that was seen to slow down gradually is still checked for hanging."""
    program: float
    """For all of one program's small inputs."""
    shrink_steps: int
    size_patterns: int
    solver_paths: int
    solver_seconds: float
    least_chance: float = 0.04
    """An input that is less likely than this to be legal is not worth a run, nor a split."""


BUDGETS: dict[Effort, Budget] = {
    "quick": Budget(
        round_size=24,
        most_rounds=2,
        patience=1,
        constants=9,
        call=0.01,
        patient_call=0.25,
        doubts_slowness=False,
        program=0.06,
        shrink_steps=6,
        size_patterns=0,
        solver_paths=0,
        solver_seconds=0,
    ),
    "normal": Budget(
        round_size=50,
        most_rounds=8,
        patience=2,
        constants=60,
        call=0.015,
        patient_call=0.6,
        doubts_slowness=True,
        program=0.2,
        shrink_steps=20,
        size_patterns=4,
        solver_paths=12,
        solver_seconds=0.15,
    ),
    "thorough": Budget(
        round_size=150,
        most_rounds=30,
        patience=6,
        constants=300,
        call=0.1,
        patient_call=3,
        doubts_slowness=True,
        program=3,
        shrink_steps=60,
        size_patterns=7,
        solver_paths=400,
        solver_seconds=8,
    ),
}

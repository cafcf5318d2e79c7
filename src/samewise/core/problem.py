"""What the user asks to have judged."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Sample:
    """A program, or a model's raw reply that holds one."""

    code: str
    logprob: float | None = None
    """The sum of the reply's token log-probabilities."""
    n_tokens: int | None = None
    model: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    """A task and the programs written for it. It has no place for labels, so none can reach the scoring."""

    samples: tuple[Sample, ...] = ()
    task_id: str | int | None = None
    prompt: str = ""
    entry_point: str | None = None
    starter_code: str = ""
    preamble: str = ""
    """What the target environment runs before each program."""
    examples: tuple[str, ...] = ()
    """The user's own examples, such as `f([1, 2]) == 3`, or `1 2\\n => 3` for a script."""
    user_tests: tuple[str, ...] = ()
    """The text of the user's pytest, unittest or doctest files. Not `tests`, which data sets use for hidden ones."""
    proposed_tests: tuple[str, ...] = ()
    """The text of tests that nobody has checked. Their calls are inputs, and their assertions only votes."""
    requires: str | None = None
    """A precondition: an expression over the parameters, or over `stdin` for a script."""
    compare: str | None = None
    """When two answers count as alike: an expression over `a`, `b` and the parameters (or `stdin`)."""

"""`samewise.solve`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from samewise.api.arguments import Options, Tests, as_problem, as_settings
from samewise.core.errors import InputError, require
from samewise.demonstrations.protocol import Selector
from samewise.models.loading import ModelLike, load_models
from samewise.models.protocol import DEFAULT_MODEL, DEFAULT_TEMPERATURE, Decoding
from samewise.solving.asking import Ask
from samewise.solving.loop import SamplingPlan, Solver
from samewise.solving.result import SolveResult
from samewise.solving.stopping import DEFAULT_SAMPLES
from samewise.witnessing.solving import with_witness


def solve(
    prompt: str,
    model: ModelLike | Sequence[ModelLike] = DEFAULT_MODEL,
    *,
    n: int = DEFAULT_SAMPLES,
    entry_point: str | None = None,
    starter_code: str | None = None,
    preamble: str | None = None,
    examples: Sequence[str] = (),
    tests: Tests = (),
    proposed_tests: Sequence[str] = (),
    requires: str | None = None,
    compare: str | None = None,
    ask: Ask | None = None,
    demos: Selector | Path | str | None = None,
    early_stopping: bool = True,
    propose_inputs: bool = True,
    witness: bool = False,
    mutual_information: bool = False,
    temperature: float = DEFAULT_TEMPERATURE,
    top_k: int | None = None,
    top_p: float | None = None,
    max_tokens: int | None = None,
    base_url: str | None = None,
    api_key: str | None = None,
    cache: Path | str | bool = True,
    **options: Unpack[Options],
) -> SolveResult:
    """Samples up to `n` programs for the prompt, and says which one to trust, if any.

    `model` is anything that `load_model` takes, or a list of such for one vote. To solve many problems with a local
    model, load it once and pass that. `ask` is called with a `Query` for as long as the verdict is to abstain.
    With `witness`, the first model is heard before that: it writes tests, a plain reference, and rulings.
    """
    settings = as_settings(options)
    require(int, "a whole number", n=n)
    require(int | None, "a whole number", top_k=top_k, max_tokens=max_tokens)
    require(int | float, "a number", temperature=temperature, top_p=top_p or 1)
    plan = SamplingPlan(
        n=n,
        decoding=Decoding(temperature=temperature, top_k=top_k, top_p=top_p, max_tokens=max_tokens),
        early_stopping=early_stopping,
        propose_inputs=propose_inputs,
        mutual_information=mutual_information,
    )
    problem = as_problem(
        (), prompt, entry_point, starter_code, preamble, examples, requires, compare, tests, proposed_tests
    )
    if isinstance(demos, str | Path):
        from samewise.demonstrations.selectors import load_selector

        demos = load_selector(demos, seed=settings.seed, project=settings.project)
    elif demos is not None and not hasattr(demos, "select"):
        raise InputError(f"demos is of type {type(demos).__name__}; give the path of a pool, or a selector")
    several = model if isinstance(model, Sequence) and not isinstance(model, str) else [model]
    models = load_models(several, base_url=base_url, api_key=api_key, cache=cache)
    solver = Solver(models, plan, settings, demos)
    return (with_witness(solver) if witness else solver).solve(problem, ask)

"""The options of the commands that sample from a model, and what they are turned into."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli.demo_options import add_demo_options, selector_from
from samewise.core.errors import InputError
from samewise.core.settings import Settings
from samewise.models.protocol import DEFAULT_CONCURRENCY, DEFAULT_MODEL, DEFAULT_TEMPERATURE, Decoding, Model
from samewise.solving.stopping import DEFAULT_SAMPLES

if TYPE_CHECKING:
    from samewise.solving.loop import Solver


def add_model_options(
    parser: argparse.ArgumentParser, *, samples: int = DEFAULT_SAMPLES, required: bool = False
) -> None:
    """What `models_from` and `decoding_from` read. Where a model is `required`, the help names the default one."""
    add = parser.add_argument_group("the model").add_argument
    add(
        "--model",
        action="append",
        metavar="MODEL",
        help="hf:NAME, a folder, openai:NAME or anthropic:NAME; repeat it for one vote of several models"
        + f" (default: {DEFAULT_MODEL})" * required,
    )
    add("-n", type=int, default=samples, metavar="N", help=f"the most samples for a problem (default: {samples})")
    add("--base-url", metavar="URL", help="the server of the openai: models or, if there are none, the anthropic: ones")
    add("--api-key-env", metavar="NAME", help="the environment variable that holds that server's key")
    add("--completions", action="store_true", help="prompt it as a base model, with text to continue")
    add(
        "--temperature",
        type=float,
        default=DEFAULT_TEMPERATURE,
        metavar="T",
        help="how freely to draw (default: %(default)s)",
    )
    add("--top-k", type=int, metavar="K", help="draw from the K likeliest tokens (default: the provider's)")
    add("--top-p", type=float, metavar="P", help="draw from the likeliest tokens that add up to P")
    add("--max-tokens", type=int, metavar="N", help="the longest reply (default: the provider's)")
    add(
        "--concurrency",
        type=int,
        default=DEFAULT_CONCURRENCY,
        metavar="N",
        help="the most requests in flight to a model (default: %(default)s)",
    )
    add("--device", metavar="NAME", help="for a local model: cpu, cuda, cuda:1, ... (default: a GPU if there is one)")
    add("--cache", type=Path, metavar="DIR", help="where replies are kept (default: ~/.cache/samewise)")
    add("--no-cache", action="store_true", help="neither read nor keep replies")


def add_solver_options(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    """What `solver_from` reads."""
    add_model_options(parser, required=required)
    add = parser.add_argument_group("what to buy").add_argument
    add("--no-early-stopping", action="store_true", help="draw all N samples, however clear the verdict")
    add("--no-proposed-inputs", action="store_true", help="do not ask the model for inputs to try")
    add("--mutual-information", action="store_true", help="measure it too, with N samples and N more")
    add_demo_options(parser)


def models_from(args: argparse.Namespace) -> list[Model]:
    from samewise.models.loading import load_models

    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    key = os.environ.get(args.api_key_env) if args.api_key_env else None
    if args.api_key_env and not key:
        # The name is not shown, in case it is the key itself.
        raise InputError("the variable that --api-key-env names is not set; give a variable's name, not the key")
    return load_models(
        args.model or [DEFAULT_MODEL],
        base_url=args.base_url,
        api_key=key,
        concurrency=args.concurrency,
        device=args.device,
        chat=False if args.completions else None,
        cache=not args.no_cache and (args.cache or True),
    )


def decoding_from(args: argparse.Namespace) -> Decoding:
    return Decoding(temperature=args.temperature, top_k=args.top_k, top_p=args.top_p, max_tokens=args.max_tokens)


def solver_from(args: argparse.Namespace, settings: Settings) -> "Solver":
    from samewise.solving.loop import SamplingPlan, Solver

    plan = SamplingPlan(
        n=args.n,
        decoding=decoding_from(args),
        early_stopping=not args.no_early_stopping,
        propose_inputs=not args.no_proposed_inputs,
        mutual_information=args.mutual_information,
    )
    return Solver(models_from(args), plan, settings, selector_from(args))

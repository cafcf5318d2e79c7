"""The options with which a command puts solved problems into its prompts."""

import argparse
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli.terminal import tell
from samewise.core.errors import InputError
from samewise.demonstrations.protocol import DEFAULT_SHOTS, SELECTORS

if TYPE_CHECKING:
    from samewise.demonstrations.pool import Solved
    from samewise.demonstrations.selectors import PoolSelector


def add_demo_options(parser: argparse.ArgumentParser) -> None:
    """What `selector_from` reads, besides the command's own --seed and --project."""
    group = parser.add_argument_group("demonstrations")
    group.add_argument(
        "--demos",
        type=Path,
        metavar="POOL",
        help="what to show the model: a project's folder, a pool's file, or a folder from samewise demos learn",
    )
    add_selector_options(group)


def add_selector_options(group: argparse._ActionsContainer) -> None:
    group.add_argument(
        "--selector", choices=SELECTORS, help="how to choose (default: bm25, or latent-normalised if learned)"
    )
    add_shots_option(group)


def add_shots_option(group: argparse._ActionsContainer) -> None:
    group.add_argument("-k", "--shots", type=int, metavar="N", help=f"how many to show (default: {DEFAULT_SHOTS})")


def shots_from(args: argparse.Namespace) -> int:
    return DEFAULT_SHOTS if args.shots is None else int(args.shots)


def selector_from(args: argparse.Namespace) -> "PoolSelector | None":
    if args.demos is None:
        if args.selector not in (None, "none") or args.shots:
            raise InputError("--selector and --shots choose from a pool; name one with --demos")
        return None
    from samewise.demonstrations.selectors import load_selector

    selector = load_selector(args.demos, args.selector, shots=shots_from(args), seed=args.seed, project=args.project)
    if args.selector != "none":
        announce(args, selector.pool)
    return selector


def announce(args: argparse.Namespace, pool: Sequence["Solved"]) -> None:
    """Before anything is sampled: which of the user's code may leave the machine, and whether programs can use it."""
    functions = sum(solved.function is not None for solved in pool)
    if not functions or not shots_from(args):
        return
    if hosted := _hosted_models(args):
        tell(
            f"samewise: for each problem, the source of up to {shots_from(args)} of the {functions:,} documented "
            f"functions in {args.demos} is sent to {hosted}, with their imports"
        )
    if args.project is None and args.python is None:
        tell("samewise: warning: without --project, a program cannot import the modules that the demonstrations use")


def name_what_is_sent(args: argparse.Namespace, chosen: Sequence["Solved"]) -> None:
    if _hosted_models(args):
        for solved in chosen:
            if solved.function:
                tell(f"samewise: sending {solved.function} ({solved.record.get('place')})")


def _hosted_models(args: argparse.Namespace) -> str:
    from samewise.models.loading import SERVED

    return " and ".join(name for name in args.model or () if name.startswith(SERVED))


def demos_digest(args: argparse.Namespace) -> str:
    """Changes when the demonstrations would, so that a resumed run is not continued with others."""
    if args.demos is None:
        return ""
    from samewise.demonstrations.selectors import Source

    choice = (Source.read(args.demos, args.project), args.selector, shots_from(args))
    return hashlib.sha256(ascii(choice).encode()).hexdigest()

"""`samewise demos`."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from samewise.cli.demo_options import add_selector_options, shots_from
from samewise.cli.files import read_text
from samewise.cli.stages import stage_progress
from samewise.cli.terminal import Line, show, tell
from samewise.core.errors import InputError
from samewise.core.files import write_whole
from samewise.core.problem import Problem
from samewise.demonstrations.protocol import MBPP_SPLITS
from samewise.demonstrations.recipe import DEFAULT_STEPS, Objective, Recipe

if TYPE_CHECKING:
    from samewise.demonstrations.folder import Learned
    from samewise.demonstrations.pool import Solved


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, summary, add_options, action in (
        ("pool", "gather solved problems into one file", _configure_pool, _pool),
        ("learn", "learn each task's concept tokens, and score the pool by them", _configure_learn, _learn),
        ("select", "print the demonstrations for a statement", _configure_select, _select),
    ):
        subparser = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        subparser.set_defaults(action=action)
        add_options(subparser)


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0


def _add_pool_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pools",
        nargs="+",
        type=Path,
        metavar="POOL",
        help="a project; JSON lines with prompt, code and optionally task; MBPP; HumanEval; or the results of batch",
    )
    group = parser.add_argument_group("what to keep")
    group.add_argument("--split", choices=MBPP_SPLITS, help="of MBPP, only this part")
    group.add_argument("--max-chars", type=int, metavar="N", help="only pairs of at most this many characters")
    group.add_argument(
        "--hold-out",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="leave out these problems and their near copies (of MBPP, the test split); can be repeated",
    )


def _configure_pool(parser: argparse.ArgumentParser) -> None:
    _add_pool_options(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help="a new file for the pool")


def _configure_learn(parser: argparse.ArgumentParser) -> None:
    _add_pool_options(parser)
    parser.add_argument("--model", required=True, help="hf:NAME, or a folder; it stays frozen")
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="DIR", help="if learning was begun there, it is resumed"
    )
    group, usual = parser.add_argument_group("training"), Recipe()
    for option, kind, default, summary in (
        ("--steps", int, DEFAULT_STEPS, "steps of gradient descent"),
        ("--batch-size", int, usual.batch_size, "pairs in a step"),
        ("--learning-rate", float, usual.learning_rate, "AdamW's step size"),
        ("--tokens", int, usual.tokens, "concept tokens for each task"),
        ("--seed", int, usual.seed, "one seed gives one result"),
    ):
        group.add_argument(option, type=kind, default=default, metavar="N", help=f"{summary} (default: {default})")
    group.add_argument(
        "--clusters",
        type=int,
        metavar="N",
        help="tasks to make of the records that name none (default: found, up to 8)",
    )
    group.add_argument(
        "--objective",
        choices=get_args(Objective),
        default=usual.objective,
        help="code is the published loss; both also makes a task's tokens likelier after its own pairs "
        f"(default: {usual.objective})",
    )
    group.add_argument("--device", help="such as cpu or cuda (default: a GPU, if there is one)")


def _configure_select(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("demos", type=Path, metavar="POOL", help="a project, a pool's file or a learned folder")
    parser.add_argument("--prompt", required=True, metavar="FILE", help="the statement (- for standard input)")
    parser.add_argument("--entry", metavar="NAME", help="the function to be written, which is never shown")
    add_selector_options(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the selector random (default: 0)")
    parser.add_argument("--json", action="store_true", help="print a list of the pool's records, the best first")


def _pool(args: argparse.Namespace) -> None:
    import msgspec

    if args.output.exists():
        raise InputError(f"{args.output} exists; give a new file")
    pool = _pool_from(args)
    write_whole(args.output, msgspec.json.Encoder().encode_lines(solved.record for solved in pool))
    tell(f"wrote {len(pool):,} solved problems to {args.output}")


def _learn(args: argparse.Namespace) -> None:
    recipe = Recipe(**{name: getattr(args, name) for name in Recipe.__dataclass_fields__})
    pool = _pool_from(args)
    from samewise.demonstrations.concepts.learning import learn

    with stage_progress() as progress:
        learned = learn(
            pool, args.model, args.output, steps=args.steps, recipe=recipe, device=args.device, progress=progress
        )
    show(_summary(learned))


def _select(args: argparse.Namespace) -> None:
    from samewise.demonstrations.selectors import load_selector

    statement = read_text(args.prompt, "the prompt")
    if not statement.strip():
        raise InputError(f"the prompt {args.prompt} is empty; give the statement to choose demonstrations for")
    selector = load_selector(args.demos, args.selector, shots=shots_from(args), seed=args.seed)
    chosen = selector.choose(Problem(prompt=statement, entry_point=args.entry))
    if args.json:
        print(json.dumps([solved.record for solved in chosen]))
        return
    for number, solved in enumerate(chosen, 1):
        show([[(f"# {number}. {solved.function or solved.task or ''}".rstrip(), "bold")]])
        if not solved.function:  # A function's own docstring is its statement.
            show([(line, "dim")] for line in solved.prompt.strip().split("\n"))
        show([line] for line in [*solved.code.strip().split("\n"), ""])


def _pool_from(args: argparse.Namespace) -> tuple["Solved", ...]:
    from samewise.demonstrations.pool import read_gists, read_pool, without_copies

    pool = read_pool(*args.pools, split=args.split)
    if args.max_chars is not None:
        pool = tuple(solved for solved in pool if len(solved.prompt) + len(solved.code) <= args.max_chars)
    kept = without_copies(pool, read_gists(args.hold_out, split="test"))
    if args.hold_out:
        tell(f"left out {len(pool) - len(kept):,} of {len(pool):,} as copies or near copies of held-out problems")
    if not kept:
        raise InputError("--max-chars and --hold-out leave nothing of the pool")
    return kept


def _summary(learned: "Learned") -> list[Line]:
    losses, sizes = learned.scores.losses, Counter(learned.settings.members)
    tenth = max(1, len(losses) // 10)
    first, last = sum(losses[:tenth]) / tenth, sum(losses[-tenth:]) / tenth
    return [
        [f"{len(losses):,} steps: the loss on code went from {first:.2f} to {last:.2f}"],
        *([f"{sizes[number]:6,}  {name}"] for number, name in enumerate(learned.settings.tasks)),
    ]

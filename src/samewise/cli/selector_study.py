"""`samewise eval --demos`, which compares ways to choose demonstrations."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import model_options, options
from samewise.cli.demo_options import add_shots_option, announce, shots_from
from samewise.cli.stages import stage_progress
from samewise.cli.study_options import defaults_of, refuse_unused
from samewise.cli.terminal import tell
from samewise.core.errors import InputError
from samewise.core.files import refuse_as_output
from samewise.demonstrations.protocol import SELECTORS
from samewise.models.protocol import Decoding

if TYPE_CHECKING:
    from samewise.evaluation.benchmarks import Task
    from samewise.evaluation.selector_trials import Design

_UNUSED_OPTIONS = ("samples", "results", "nli", "work", "jobs", "min_confidence", "calibration")


def add_selector_study_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("comparing demonstrations")
    group.add_argument(
        "--demos",
        type=Path,
        metavar="POOL",
        help="a project, a pool's file or a learned folder: measure how each selector changes --model's samples",
    )
    group.add_argument(
        "--selector",
        action="append",
        choices=SELECTORS,
        help="compare this one with none and random; can be repeated (default: all that the pool allows)",
    )
    add_shots_option(group)
    group.add_argument(
        "--preset", choices=("paper",), help="sample as Joshua and Sreejith did: temperature 0.7, top k 50, 200 tokens"
    )


def check_selector_study_options(args: argparse.Namespace) -> None:
    if args.demos is None:
        refuse_unused(args, "without --demos", **defaults_of(add_selector_study_options))
        return
    if len(args.model or ()) != 1:
        raise InputError("--demos compares the samples of one model; give --model once")
    refuse_unused(
        args, "with --demos", **dict.fromkeys(_UNUSED_OPTIONS), mutual_information=False, clustering="samewise"
    )
    if args.output:
        refuse_as_output(args.output, args.demos.iterdir() if args.demos.is_dir() else [args.demos])


def run_selector_study(args: argparse.Namespace, tasks: Sequence["Task"]) -> int:
    from samewise.cli.table_view import show_study
    from samewise.demonstrations.selectors import Source
    from samewise.evaluation.selector_study import compare_selectors
    from samewise.report.selector_tables import selector_tables

    source, design, settings = Source.read(args.demos, args.project), _design(args), options.settings_from(args)
    announce(args, source.pool)
    (model,) = model_options.models_from(args)
    names = args.selector or source.selectors
    with stage_progress() as progress:
        study = compare_selectors(
            tasks, source, names, model, design, settings, shots=shots_from(args), progress=progress
        )
    if study.left_out:
        tell(f"left out {study.left_out:,} problems that the concepts were trained on; see demos learn --hold-out")
    show_study(study, selector_tables(study), args)
    return 0


def _design(args: argparse.Namespace) -> "Design":
    """An option that the user gave wins over the preset."""
    from samewise.evaluation.selector_trials import PAPER, Design

    decoding = model_options.decoding_from(args)
    base = PAPER if args.preset else Design()
    given = {name: value for name, value in asdict(decoding).items() if value != getattr(Decoding(), name)}
    samples = base.samples if args.n is None else args.n
    return Design(samples=samples, decoding=replace(base.decoding, **given), test_seconds=args.test_seconds)

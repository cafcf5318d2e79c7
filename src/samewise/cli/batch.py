"""`samewise batch`."""

import argparse
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options
from samewise.cli.convert import add_statements_option, convert
from samewise.cli.demo_options import demos_digest
from samewise.cli.model_options import add_solver_options, solver_from
from samewise.cli.study_options import defaults_of, refuse_unused
from samewise.cli.terminal import tell
from samewise.core.errors import InputError
from samewise.core.files import refuse_as_output
from samewise.core.settings import Settings

if TYPE_CHECKING:
    from samewise.batch.answering import Judge
    from samewise.batch.run import Executor


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="one problem a line (- for standard input), or another tool's file of samples")
    add("-o", "--output", required=True, metavar="OUT", help="the results, one a line; if it exists, the run resumes")
    add("-j", "--jobs", type=int, metavar="N", help="problems judged at once (default: one for each core)")
    add("--ray", metavar="ADDRESS", help="judge on a Ray cluster: HOST:PORT of its head node, or auto")
    add_statements_option(parser)
    add("--export", type=Path, metavar="FILE", help="also write the chosen programs, as samples that EvalPlus grades")
    options.add_settings_options(parser)
    add_solver_options(parser)


def run(args: argparse.Namespace) -> int:
    from samewise.batch.export import check_export
    from samewise.batch.processes import check_jobs
    from samewise.batch.run import run_batch
    from samewise.cli.progress import batch_progress

    settings = options.settings_from(args)
    check_jobs(args.jobs)
    if args.model and args.ray:
        raise InputError("--ray judges samples that exist; draw them first with --model, on one machine")
    if not args.model:
        refuse_unused(args, "without a --model to sample from", **defaults_of(add_solver_options))
    with _problems(args) as source:
        if args.export:
            check_export(source, Path(args.output), args.export, [Path(args.input), args.problems])
        judge, digest, executor = (_solving if args.model else _judging)(args, settings)
        with batch_progress() as progress:
            tally = run_batch(
                source, args.output, judge, digest, executor=executor, progress=progress, export=args.export
            )
    if tally.outdated:
        tell(
            f"samewise: warning: {tally.outdated:,} of the results in {args.output} come from an earlier samewise, "
            "which looked at less, and are kept; to judge them again, give another -o"
        )
    return 0


@contextmanager
def _problems(args: argparse.Namespace) -> Iterator[Path | str]:
    """The input as one problem a line. Converting gives the same lines each time, so that the run can be resumed."""
    from samewise.core.files import STDIN
    from samewise.core.scratch import ScratchFolder
    from samewise.evaluation.imports.gathering import is_foreign

    given = Path(args.input)
    # To a model, a line with no samples is a task to solve, whatever other fields it has.
    if not args.problems and (args.model or args.input == STDIN or not is_foreign(given)):
        yield args.input
        return
    refuse_as_output(Path(args.output), [given, args.problems])
    with ScratchFolder() as folder:
        convert(given, args.problems, folder / "problems.jsonl")
        yield folder / "problems.jsonl"


def _judging(args: argparse.Namespace, settings: Settings) -> tuple["Judge", str, "Executor"]:
    from samewise.batch.answering import judge_in_worker
    from samewise.batch.processes import Processes
    from samewise.batch.run import settings_digest

    executor: Executor = Processes(args.jobs)
    if args.ray is not None:
        from samewise.batch.cluster import RayCluster

        executor = RayCluster(args.ray, args.jobs)
    return partial(judge_in_worker, settings=settings), settings_digest(settings), executor


def _solving(args: argparse.Namespace, settings: Settings) -> tuple["Judge", str, "Executor"]:
    """While some problems wait for replies, others are judged."""
    from samewise.batch.processes import Threads
    from samewise.batch.run import settings_digest
    from samewise.core.cores import usable_cores

    jobs = args.jobs or usable_cores()
    solver = replace(solver_from(args, settings), judges=threading.Semaphore(jobs))
    models = [(model.identity, model.chat) for model in solver.models]
    digest = settings_digest(settings, solver.plan, models, demos_digest(args))
    return solver.complete, digest, Threads(args.concurrency + jobs)

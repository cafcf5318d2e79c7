"""`samewise eval`."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import model_options, options, selector_study
from samewise.cli.study_options import (
    add_study_options,
    defaults_of,
    refuse_unused,
    require_extra,
    selection_from,
    workshop_from,
)
from samewise.cli.terminal import tell
from samewise.core.errors import InputError
from samewise.core.files import refuse_as_output
from samewise.core.settings import Settings

if TYPE_CHECKING:
    from samewise.evaluation.benchmarks import Task
    from samewise.evaluation.labelled import Labelled
    from samewise.evaluation.marking import Supply
    from samewise.evaluation.workspace import Workspace

DRAWN_SAMPLES = 5
TEST_SECONDS = 5.0
NLI_MODEL = "facebook/bart-large-mnli"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="labelled problems, or a benchmark as it is published")
    add("-o", "--output", type=Path, metavar="OUT", help="save the study as JSON, for samewise report")
    add("--json", action="store_true", help="print that JSON in place of the tables")
    add = parser.add_argument_group("the study", "Recorded samples are all used, unless -n is given.").add_argument
    add("--samples", action="append", type=Path, metavar="FILE", help="samples for the benchmark; can be repeated")
    add("--test-seconds", type=float, default=TEST_SECONDS, metavar="S", help="CPU time for a test (default: 5)")
    add(
        "--clustering",
        choices=("samewise", "pairwise"),
        default="samewise",
        help="whose clusters the entropies use; pairwise is the paper's, at 5 to 10 s a pair (default: samewise)",
    )
    add("--nli", nargs="?", const=NLI_MODEL, metavar="MODEL", help=f"also run SE-NLG (default model: {NLI_MODEL})")
    add("--mutual-information", action="store_true", help="with --model, draw the second round that this needs")
    add_study_options(parser)
    model_options.add_model_options(parser, samples=DRAWN_SAMPLES)
    parser.set_defaults(n=None)
    options.add_settings_options(parser)
    selector_study.add_selector_study_options(parser)


def run(args: argparse.Namespace) -> int:
    require_extra("eval")
    _check(args)
    selector_study.check_selector_study_options(args)
    return selector_study.run_selector_study(args, _tasks(args)) if args.demos else _run_study(args)


def _run_study(args: argparse.Namespace) -> int:
    from samewise.cli.table_view import show_study
    from samewise.evaluation.study import StudyPlan, run_study
    from samewise.report.tables import study_tables

    settings = options.settings_from(args)
    plan = StudyPlan(settings=settings, clustering=args.clustering, nli_model=args.nli, results=args.results)
    with workshop_from(args) as workspace:
        study = run_study(_labelled(args, settings, workspace), plan, workspace)
        if errors := [row.error for row in study.rows if row.error]:
            tell(f"{len(errors):,} problems could not be judged, and count as abstentions; the first: {errors[0]}")
        show_study(study, study_tables(study), args)
    return 0


def _tasks(args: argparse.Namespace) -> list["Task"]:
    from samewise.evaluation.marking import select_tasks

    return [task for path in args.files for task in select_tasks(path, selection_from(args))]


def _check(args: argparse.Namespace) -> None:
    if args.samples and args.model:
        raise InputError("give either --samples or --model, not both")
    if not args.model:
        unused = defaults_of(model_options.add_model_options) | {"n": args.n, "mutual_information": False}
        refuse_unused(args, "without a --model to sample from", **unused)
    if not 0 < args.test_seconds < math.inf:
        raise InputError(f"--test-seconds is {args.test_seconds:g}; give a number of seconds above 0")
    if args.results:
        refuse_unused(args, "with --results, whose verdicts are already given", min_confidence=None, calibration=None)
    if args.output:
        refuse_as_output(args.output, [*args.files, *(args.samples or ()), args.results, args.calibration])


def _labelled(args: argparse.Namespace, settings: Settings, workspace: "Workspace") -> list["Labelled"]:
    from samewise.evaluation.labelled import read_labelled
    from samewise.evaluation.marking import DrawnSamples, RecordedSamples, mark

    selection = selection_from(args)

    def marked(supply: "Supply") -> list["Labelled"]:
        return [each for f in args.files for each in mark(f, selection, supply, settings, args.test_seconds, workspace)]

    if args.model:
        models, decoding = model_options.models_from(args), model_options.decoding_from(args)
        return marked(DrawnSamples(models, args.n or DRAWN_SAMPLES, decoding, args.seed, args.mutual_information))
    if not args.samples:
        return [each for path in args.files for each in read_labelled(path, selection)]
    recorded = RecordedSamples(args.samples, args.n, args.files)
    labelled = marked(recorded)
    if recorded.unused and not (labelled and (args.tasks or args.limit)):
        tell(f"left out the samples of {len(recorded.unused):,} ids that match no task, such as {min(recorded.unused)}")
    return labelled

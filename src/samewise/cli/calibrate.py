"""`samewise calibrate`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options
from samewise.cli.study_options import add_study_options, positive, require_extra, selection_from, workshop_from
from samewise.cli.terminal import Line, show, tell
from samewise.core.errors import InputError
from samewise.core.files import refuse_as_output
from samewise.core.settings import DEFAULT_MIN_CONFIDENCE

if TYPE_CHECKING:
    from samewise.evaluation.calibrating import Fitted

DEFAULT_DELTA = 0.05


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files", nargs="+", type=Path, metavar="FILE", help='problems as batch reads them, with "passed" in each sample'
    )
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="the file to write, for --calibration")
    add("--risk", type=float, metavar="P", help="choose a threshold at which at most this share of accepts is wrong")
    add("--delta", type=float, metavar="P", help=f"the chance that this guarantee is false (default: {DEFAULT_DELTA})")
    add("-n", type=positive, metavar="N", help="only the first N samples of each problem")
    add_study_options(parser)
    options.add_settings_options(parser, verdict=False)


def run(args: argparse.Namespace) -> int:
    require_extra("calibrate")
    from samewise.evaluation.calibrating import Risk, calibrate
    from samewise.evaluation.labelled import read_labelled
    from samewise.scoring.calibration_file import save

    if args.risk is None and args.delta is not None:
        raise InputError("--delta belongs to a guarantee; ask for one with --risk")
    risk = None if args.risk is None else Risk(args.risk, DEFAULT_DELTA if args.delta is None else args.delta)
    refuse_as_output(args.output, [*args.files, args.results])
    labelled = [each for path in args.files for each in read_labelled(path, selection_from(args))]
    with workshop_from(args) as workspace:
        fitted = calibrate(labelled, options.settings_from(args), workspace, risk, args.results)
        save(fitted.calibration, args.output)
    if fitted.unjudged:
        tell(f"left out {len(fitted.unjudged):,} problems that could not be judged; the first: {fitted.unjudged[0]}")
    show(_lines(fitted, args.output))
    return 0


def _lines(fitted: "Fitted", output: Path) -> Iterator[Line]:
    yield [f"Fitted to {fitted.samples:,} samples of {fitted.problems:,} problems."]
    yield [
        f"Calibration error: {fitted.error_before:.3f} as shipped, "
        f"{fitted.error_after:.3f} after fitting (cross-validated by problem)."
    ]
    if proof := fitted.calibration.guarantee:
        yield [
            (f"Threshold {fitted.calibration.threshold:g}", "bold"),
            f": with probability {1 - proof.delta:g}, at most {100 * proof.risk:g}% of accepts are wrong on problems "
            "like these.",
        ]
        yield [f"Of {proof.problems:,} held-out problems it accepted {proof.accepted:,}, {proof.wrong:,} wrongly."]
    else:
        yield [f"The threshold stays at {DEFAULT_MIN_CONFIDENCE}; --risk chooses one with a guarantee."]
    yield [("Next: ", "bold"), "give ", (f"--calibration {output}", "cyan"), " to check, solve, batch or eval."]

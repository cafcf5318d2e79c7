"""Calibrations as JSON files: the one that is shipped, and those that `samewise calibrate` writes."""

import functools
import json
import math
import shlex
import warnings
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from samewise.core.calibration import CALIBRATION_FORMAT, EVIDENCE_EDITION, Calibration
from samewise.core.errors import InputError, SamewiseWarning
from samewise.core.files import write_whole

MAX_CHARACTERS = 100_000

_SHIPPED = Path(__file__).with_name("default_calibration.json")
_ADVICE = "make one with samewise calibrate"
_FIRST_EVIDENCE = """
    fails_example example_in_doubt passes_examples other_answer allies support rivals outvoted unanswered hangs
    uncovered monotony returns_nothing too_slow hopelessly_slow slow_script nearly_too_slow others_too_slow
    size_unchecked length compound_answer
"""
_EARLIER_EVIDENCE = {1: frozenset(_FIRST_EVIDENCE.split())}
"""The pieces of each earlier edition, which tell one that has gone from one that is misspelt."""


@functools.cache
def shipped() -> Calibration:
    return replace(_read(_SHIPPED), edition=EVIDENCE_EDITION)


def load(path: str | Path) -> Calibration:
    """One that was fitted to an earlier edition of the evidence is migrated, with a `SamewiseWarning`."""
    calibration = _read(Path(path))
    known = _EARLIER_EVIDENCE.get(calibration.edition, frozenset()) | shipped().weights.keys()
    if unknown := sorted(calibration.weights.keys() - known):
        raise InputError(f"{path} weighs {unknown[0]!r}, which is no evidence in this version of samewise; {_ADVICE}")
    if calibration.edition == EVIDENCE_EDITION:
        return calibration
    migrated = _migrated(calibration)
    warnings.warn(_notice(path, calibration, migrated), SamewiseWarning, stacklevel=2)
    return migrated


def _migrated(old: Calibration) -> Calibration:
    """Keeps the user's weights and threshold. New evidence gets its shipped weight, since zero would ignore a fault."""
    current, earlier = shipped().weights, _EARLIER_EVIDENCE[old.edition]
    weights = {name: weight for name, weight in current.items() if name not in earlier}
    weights |= {name: weight for name, weight in old.weights.items() if name in current}
    return replace(old, edition=EVIDENCE_EDITION, weights=weights, guarantee=None)


def _notice(path: str | Path, old: Calibration, new: Calibration) -> str:
    changes = []
    if gone := sorted(old.weights.keys() - new.weights.keys()):
        changes.append(f"dropped: {', '.join(gone)}")
    if added := sorted(new.weights.keys() - old.weights.keys()):
        changes.append(f"at their shipped weights: {', '.join(added)}")
    detail = f" ({'; '.join(changes)})" if changes else ""
    loss, options = "its confidences may be off", ""
    if old.guarantee:
        loss = f"its guarantee of at most {100 * old.guarantee.risk:g}% wrong accepts has lapsed"
        options = f" --risk {old.guarantee.risk:g} --delta {old.guarantee.delta:g}"
    return (
        f"{path} was fitted to the evidence of an earlier samewise, and is migrated{detail}, so {loss}; "
        f"to renew it, run samewise calibrate LABELLED -o {shlex.quote(str(path))}{options}"
    )


def save(calibration: Calibration, path: str | Path) -> None:
    write_whole(Path(path), f"{json.dumps(asdict(calibration), indent=2, allow_nan=False)}\n".encode())


def _read(path: Path) -> Calibration:
    try:
        with path.open(encoding="utf-8-sig") as file:
            record = msgspec.json.decode(file.read(MAX_CHARACTERS), type=dict)
        if (found := record.get("format")) != CALIBRATION_FORMAT:
            raise ValueError(f"its format is {found!r}, and this samewise reads format {CALIBRATION_FORMAT}")
        calibration = msgspec.convert({"edition": 1} | record, Calibration)
        _validate(calibration, set(record))
    except OSError as error:
        raise InputError(f"cannot read the calibration {path}: {error.strerror}") from None
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise InputError(f"{path} is not a calibration: {error}; {_ADVICE}") from None
    return calibration


def _validate(calibration: Calibration, fields: set[str]) -> None:
    # A misspelt `threshold` would otherwise fall back to the default without a word.
    if unknown := sorted(fields - set(Calibration.__dataclass_fields__)):
        raise ValueError(f"it has an unknown field {unknown[0]!r}")
    if calibration.edition not in (*_EARLIER_EVIDENCE, EVIDENCE_EDITION):
        raise ValueError(f"its edition is {calibration.edition}, and this samewise reads up to {EVIDENCE_EDITION}")
    if not math.isfinite(sum(map(abs, (calibration.intercept, *calibration.weights.values())))):
        raise ValueError("its coefficients are too large")
    if calibration.threshold is not None and not 0 <= calibration.threshold <= 1:
        raise ValueError(f"its threshold is {calibration.threshold}, and must be from 0 to 1")

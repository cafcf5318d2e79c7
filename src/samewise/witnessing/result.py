"""The results of `check` and `diff`, with what the witness did and cost."""

from dataclasses import dataclass, fields
from typing import Any

from samewise.core.result import DiffResult, Result
from samewise.repositories.result import PatchesResult, RevisionResult
from samewise.solving.result import Testimony


@dataclass(frozen=True, slots=True, kw_only=True)
class WitnessedResult(Result):
    witness: Testimony


@dataclass(frozen=True, slots=True, kw_only=True)
class WitnessedDiff(DiffResult):
    witness: Testimony


@dataclass(frozen=True, slots=True, kw_only=True)
class WitnessedRevisions(RevisionResult):
    witness: Testimony


@dataclass(frozen=True, slots=True, kw_only=True)
class WitnessedPatches(PatchesResult):
    witness: Testimony


def fields_of(result: Result | DiffResult | RevisionResult) -> dict[str, Any]:
    return {each.name: getattr(result, each.name) for each in fields(result)}

"""The measures of Joshua and Sreejith, for one problem."""

import math
import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from samewise.demonstrations.pool import tidied

_TOKEN = re.compile(r"\w+|\S")


def pass_at(k: int, passed: Sequence[bool]) -> float:
    """The chance that k samples drawn from these hold one that passes: the unbiased estimator of Chen et al."""
    return 1 - math.comb(len(passed) - sum(passed), k) / math.comb(len(passed), k)


def similarity(code: str, reference: str) -> float:
    """One less the Levenshtein distance between the two programs' tokens, as a share of the longer."""
    return Levenshtein.normalized_similarity(*(_TOKEN.findall(tidied(text)) for text in (code, reference)))

"""How many samples to buy: a few, and more only while they could change the verdict."""

from collections import Counter

from samewise.core.result import Result

DEFAULT_SAMPLES = 10
_FIRST_DRAW = 3
_WITHIN_REACH = 0.03
"""About what two more agreeing samples add to a high confidence."""
_CLEAR_LEAD = 2
_LEAST_NOVELTY = 0.5


def first_draw(models: int) -> int:
    """Every model is heard, and twice, since one that contradicts itself is no witness."""
    return max(_FIRST_DRAW, 2 * models)


def next_draw(drawn: int) -> int:
    """Each draw is followed by a judging of all samples so far, so draws grow, to keep the total linear."""
    return max(2, drawn // 2)


def is_settled(result: Result, threshold: float) -> bool:
    """Whether more samples are unlikely to change the verdict or the pick."""
    if result.verdict == "accept":
        return True
    if result.confidence >= threshold - _WITHIN_REACH:
        return False
    if sound := Counter(sample.cluster for sample in result.samples if sample.status == "ok"):
        # The doubt that remains beside a clear leader lies in the statement, where samples cannot help.
        first, second, *_ = [*sorted(sound.values(), reverse=True), 0]
        return first - second >= _CLEAR_LEAD
    # Good and Turing: the share of behaviours seen only once is the chance that the next sample brings a new one.
    sizes = Counter(sample.cluster for sample in result.samples)
    return list(sizes.values()).count(1) < _LEAST_NOVELTY * len(result.samples)

"""Ask, don't guess: the one question whose answer tells the most, and that answer as an example."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from samewise.core.advice import in_the_running
from samewise.core.errors import InputError, require
from samewise.core.problem import Problem, Sample
from samewise.core.program import Interface
from samewise.core.result import Difference, Question, Result
from samewise.programs import extract
from samewise.statements.examples import parse_example

_LEAST_WEIGHT = 0.01
_NO_OUTPUT = "\n"
"""For a script that prints nothing, since an empty answer passes over the input."""


@dataclass(frozen=True, slots=True)
class Option:
    output: str
    samples: tuple[int, ...]
    """The programs still in the running that give it."""


@dataclass(frozen=True, slots=True)
class Query:
    input: str
    """A call, or the text of stdin."""
    options: tuple[Option, ...]
    """The likeliest first. The right output may be none of them."""
    interface: Interface

    def example(self, output: str) -> str:
        """The example that says `output` is right: a Python value, `raises NAME`, or what a script prints.

        Raises InputError if it cannot be read.
        """
        require(str, "it as text, such as '[1, 2]' or 'raises ValueError'", output=output)
        return _example(self.input, output, self.interface)


Ask = Callable[[Query], str | None]
"""Gives the right output for the query's input, "" to pass over that input, or None to be asked no more."""


def next_query(result: Result, skip: Collection[str] = ()) -> Query | None:
    """The input that best splits the programs or, where they agree, one whose output is worth confirming.

    Inputs in `skip` are passed over. None if there is nothing to ask.
    """
    require(Result, "a result of check or solve", result=result)
    if (interface := _interface_of(result)) is None:
        return None
    queries = [*_splitting(result, interface), *(_confirming(each, result, interface) for each in result.questions)]
    return next((query for query in queries if query.options and query.input not in skip), None)


def ask_until_settled(result: Result, ask: Ask, learn: Callable[[str], Result]) -> Result:
    """`learn` takes each answer as an example, and judges again."""
    asked: list[str] = []
    while result.verdict == "abstain" and (query := next_query(result, skip=asked)):
        asked.append(query.input)
        if (output := ask(query)) is None:
            break
        if output != "":
            result = learn(query.example(output))
    return result


def _interface_of(result: Result) -> Interface | None:
    if result.kind == "script":
        return Interface("script")
    sample = Sample(result.code or "")
    return extract(Problem(samples=(sample,), prompt=result.prompt, entry_point=result.entry_point))[0]


def _splitting(result: Result, interface: Interface) -> Iterator[Query]:
    """The most telling first."""
    splits = [(difference, _givers(difference, result)) for difference in result.differences]
    for difference, givers in sorted(splits, key=lambda split: -_information(split[1].values(), result)):
        if len(givers) > 1:
            outputs = sorted(filter(None, givers), key=lambda output: -_weight(givers[output], result))
            readable = (output for output in outputs if _is_readable(difference.input, output, interface))
            yield Query(difference.input, tuple(Option(each, tuple(givers[each])) for each in readable), interface)


def _confirming(question: Question, result: Result, interface: Interface) -> Query:
    agreeing = next(cluster.samples for cluster in result.clusters if result.chosen in cluster.samples)
    if not _is_readable(question.input, question.output, interface):
        return Query(question.input, (), interface)
    output = parse_example(question.example, interface).expected if interface.kind == "script" else question.output
    return Query(question.input, (Option(output or _NO_OUTPUT, agreeing),), interface)


def _givers(difference: Difference, result: Result) -> dict[str | None, list[int]]:
    """The samples that give each output. Under None, those that give nothing which could be the answer."""
    givers, running = defaultdict(list), in_the_running(result)
    for number, sample in enumerate(result.samples):
        if number in running and str(sample.cluster) in difference.outcomes:
            output = difference.answers.get(str(sample.cluster))
            givers[_NO_OUTPUT if output == "" else output].append(number)
    return givers


def _weight(samples: Iterable[int], result: Result) -> float:
    return sum(max(result.samples[number].confidence, _LEAST_WEIGHT) for number in samples)


def _information(groups: Iterable[list[int]], result: Result) -> float:
    """The entropy of the answer, taking each group to be right in proportion to its programs' confidence."""
    weights = [_weight(group, result) for group in groups]
    return -sum(weight / sum(weights) * math.log(weight / sum(weights)) for weight in weights)


def _is_readable(call: str, output: str, interface: Interface) -> bool:
    with suppress(InputError):
        return bool(_example(call, output, interface))
    return False


def _example(call: str, output: str, interface: Interface) -> str:
    if interface.kind == "script":
        example = f"{call!r} => {output!r}"
    else:
        example = f"{call} {output}" if output.startswith("raises ") else f"{call} == {output}"
    parse_example(example, interface)
    return example

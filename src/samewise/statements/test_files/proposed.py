"""Reads unchecked tests: their inputs, and what they claim. Nothing is run here, and no test is an error."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from samewise.core.errors import InputError
from samewise.core.facts import facts_of
from samewise.core.limits import MAX_TESTS, parse_python
from samewise.core.program import Args, Example, Interface
from samewise.core.proposal import Proposal
from samewise.inputs.shrinking import complexity
from samewise.statements.examples.literals import UnfitError, UnreadableError, arguments, evaluate
from samewise.statements.examples.sessions import Step, read_sessions
from samewise.statements.test_files.claims import Claims
from samewise.statements.test_files.collecting import collect
from samewise.statements.test_files.imports import StandIn
from samewise.statements.test_files.salvage import salvage
from samewise.statements.test_files.trees import Body, Function, bound_names, last_name, read_names, rewritten, walk

_SEEDS, _LARGEST_SEED = 8, 400
_MOST_IN_CODE = 60
"""Tests that are more than one call on literals. Each costs as much to read as fifty that are not."""
_LARGEST = 4000
"""Characters in the values of one assertion, written out."""


def read_proposals(
    texts: Sequence[str], interface: Interface, own: frozenset[str], *, is_stateful: bool
) -> tuple[Proposal, ...]:
    """The distinct ones, those in most texts first. `own` are the programs' names."""
    reader = _Reader(interface, own, is_stateful)
    tests: dict[str, list[Step]] = {}
    times: Counter[str] = Counter()
    for text in dict.fromkeys(texts):
        with suppress(RecursionError):
            found = {"\n".join(ast.dump(each) + shown for each, shown in steps): steps for steps in reader.tests(text)}
            tests |= found
            times.update(found.keys())
    proposals: dict[str, Proposal] = {}
    for key, count in times.most_common():
        if len(proposals) >= MAX_TESTS:
            break
        for each in reader.proposals(tests[key]):
            earlier = proposals.get(repr(each))
            proposals[repr(each)] = each._replace(times=count + (earlier.times if earlier else 0))
    return tuple(proposals.values())[:MAX_TESTS]


def commonest_inputs(proposals: Sequence[Proposal]) -> list[Args]:
    """A few to show the types, and for the search to start from. A large one may be a test of speed."""
    inputs = (args for each in proposals if not (each.claim and each.claim.raises) for args in each.inputs)
    small = (args for args in inputs if max(complexity(args)[:2]) <= _LARGEST_SEED)
    return list(islice(small, _SEEDS))


class _Reader:
    def __init__(self, interface: Interface, own: frozenset[str], is_stateful: bool) -> None:
        self._interface, self._own, self._is_stateful = interface, own, is_stateful
        self._claims = Claims(interface, own, is_stateful)
        self._in_code = 0

    def tests(self, text: str) -> Iterator[list[Step]]:
        """An assertion that rests on nothing is a test of its own, so that it counts as one wherever it is repeated."""
        if ">>>" in text:
            yield from read_sessions(text)
        body = [each for statement in salvage(text) for each in self._as_meant(statement)]
        imports: Body = [each for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
        if imports:
            body = StandIn(body, self._own).applied(body)
        local = bound_names([each for each in body if not isinstance(each, ast.Assert)])
        rest = []
        for each in body:
            if isinstance(each, ast.Assert) and not self._is_stateful and local.isdisjoint(read_names([each])):
                yield [Step(ast.Assert(each.test), "")]
            else:
                rest.append(each)
        for _, test in collect(rest):
            if not isinstance(test, str):
                yield [Step(each, "") for each in test]

    def _as_meant(self, statement: ast.stmt) -> Body:
        match statement:
            case ast.FunctionDef("check", ast.arguments(args=[ast.arg(candidate)]), body):
                entry = ast.Name(self._interface.name, ast.Load())
                return rewritten(body, lambda node: entry if getattr(node, "id", None) == candidate else node)
            case ast.Expr(ast.Compare() as claim):
                return [ast.Assert(claim)]
        # A model often adds its own solution, which would be tested in the program's place.
        is_solution = isinstance(statement, Function | ast.ClassDef) and statement.name in self._own
        return [] if is_solution and not getattr(statement, "name", "").lower().startswith("test") else [statement]

    def proposals(self, steps: list[Step]) -> list[Proposal]:
        with suppress(UnreadableError, InputError, RecursionError, SyntaxError):
            if len(steps) == 1 and (plain := self._plain(steps[0].statement)):
                return [Proposal(plain, inputs=(plain.args,))] if len(repr(plain)) <= _LARGEST else []
            if self._interface.kind != "script" and self._in_code < _MOST_IN_CODE:
                self._in_code += 1
                return list(self._coded(steps))
        return []

    def _plain(self, statement: ast.stmt) -> Example | None:
        match statement:
            case ast.Assert(ast.Compare(ast.Call() as call, [ast.Eq() | ast.Is()], [expected])):
                if (args := self._arguments(call)) is not None:
                    with suppress(UnreadableError):
                        value = evaluate(expected)
                        return Example(args, str(value) if self._interface.kind == "script" else value)
        return None

    def _arguments(self, call: ast.Call) -> Args | None:
        """Of a call of the entry point on literals. Raises UnfitError where they do not fit its parameters."""
        if self._interface.kind == "script":
            match call:
                case ast.Call(ast.Name("run"), [ast.Constant(str(stdin))], []):
                    return (stdin.removesuffix("\n") + "\n",)
        elif self._interface.kind != "class" and last_name(call) == self._interface.name:
            try:
                return arguments(call, self._interface, {})
            except UnfitError:
                raise
            except UnreadableError:
                return None
        return None

    def _coded(self, steps: list[Step]) -> Iterator[Proposal]:
        calls = self._claims.calls(steps)
        for example in self._claims.examples("", steps):
            claim = replace(example, from_user=False)
            if not claim.code:
                yield Proposal(claim, inputs=(claim.args,))
                continue
            with suppress(UnfitError):
                yield self._of_code(claim.code, claim)
        for code in calls:
            with suppress(UnfitError):
                yield self._of_code(code, None)

    def _of_code(self, code: str, claim: Example | None) -> Proposal:
        body = parse_python(code).body
        calls = [node for node in walk(body) if isinstance(node, ast.Call)]
        literal = {call: args for call in calls if (args := self._arguments(call)) is not None}
        last = getattr(body[-1], "value", None)
        checks = any(isinstance(node, ast.Assert) for node in walk(body)) or any(
            last_name(call).startswith(("assert", "raises", "fail")) for call in calls
        )
        is_input = isinstance(last, ast.Call | ast.Name | ast.Attribute) and last_name(last) != "bool" and not checks
        is_plain_call = len(body) == 1 and last in literal
        return Proposal(
            claim,
            tuple(literal.values()),
            code if is_input and not is_plain_call and not facts_of(code).may_vary else "",
        )

"""What the parent asks of a child that holds one version of a project, and what comes back."""

import ast
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

MODULE = "samewise_scenario"
"""The `__name__` under which steps run."""

RAISED, EFFECT = -1, -2
"""The sites of a step's exception, and of what it printed, logged or warned."""

Position = tuple[int, int]
"""A statement's line and column."""
Span = tuple[int, int, int | None, int | None]
"""Where an expression starts and ends."""

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, ast.JoinedStr, ast.GeneratorExp)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)


class Tree(NamedTuple):
    """One version of the project, as a read-only folder."""

    root: str
    code_roots: tuple[str, ...]
    test_roots: tuple[str, ...]
    """Folders to import from. Those of the code come before the installed packages, and those of the tests after."""
    probes: dict[str, dict[Position, int]]
    """By file: the statements whose runs are counted, with their numbers."""
    conditions: Mapping[str, Mapping[Span, tuple[int, int]]] = {}
    """By file: the conditions that are counted likewise, with a number for true and one for false.

    A parameter stands for the condition that it does not have its default.
    """


class Observation(NamedTuple):
    """One thing that a caller saw."""

    step: int
    site: int
    """The place of the expression in `sites` of the step; or RAISED or EFFECT."""
    turn: int
    """How often the site had run before, in a loop."""
    view: str
    """The expression that shows it, with `{}` for the site's value. For EFFECT, the aspect."""
    kind: Literal["value", "object", "raises", "crash"]
    text: str
    """A literal for a value, and otherwise the name of the type."""
    detail: str = ""
    """An exception's message. Shown, but never compared."""

    @property
    def is_exception(self) -> bool:
        return self.kind in ("raises", "crash")

    @property
    def name(self) -> str:
        """An exception's, without its module."""
        return self.text.rpartition(".")[2]


class Run(NamedTuple):
    """One scenario on one version."""

    failure: str
    """Why it says nothing: it was blocked, or over a limit. Empty if it ran to its end."""
    seconds: float = 0.0
    busy: float = 0.0
    """The part of that time that was not spent on imports."""
    hits: Mapping[int, Mapping[int, int]] = {}
    """For each step, how often each probed statement ran in it."""
    conditions: int = 0
    """A bit for each way that a condition in the probed statements went."""
    classes: Mapping[int, list[str]] = {}
    """For each step that gave one of the project's objects, the names of its class and that one's bases."""
    operands: Sequence[tuple[int, str | int, str | int]] = ()
    """Some of what the probed statements compared: the statement's number, and the two sides."""
    seen: str = "[]"
    """The observations. They stay text until two runs differ, which few do."""

    def observations(self) -> list[Observation]:
        try:
            rows = json.loads(self.seen)
            return [Observation(int(a), int(b), int(c), *map(str, rest)) for a, b, c, *rest in rows]  # type: ignore[arg-type]
        except (ValueError, TypeError, OverflowError, RecursionError):
            return []


def write_run(run: Run) -> str:
    head = [run.failure, run.seconds, run.busy, run.hits, hex(run.conditions), run.classes, run.operands]
    return f"{json.dumps(head)}\t{run.seen}"


def read_run(line: str) -> Run:
    head, _, seen = line.partition("\t")
    try:
        failure, seconds, busy, hits, conditions, classes, operands = json.loads(head)
        return Run(
            str(failure)[:300],
            min(1e3, max(0.0, float(seconds))),
            min(1e3, max(0.0, float(busy))),
            {int(step): {int(key): int(count) for key, count in each.items()} for step, each in hits.items()},
            abs(int(conditions[:4096], 16)),
            {int(step): list(map(str, names)) for step, names in classes.items()},
            [
                (int(number), one, other)
                for number, one, other in operands
                if {type(one), type(other)} in ({str}, {int})
            ],
            seen,
        )
    except (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError):
        return Run("sent back something that is not a result")


def constant_defaults(signature: ast.arguments) -> dict[ast.arg, ast.Constant]:
    positional = zip(reversed([*signature.posonlyargs, *signature.args]), reversed(signature.defaults), strict=False)
    pairs = [*positional, *zip(signature.kwonlyargs, signature.kw_defaults, strict=True)]
    return {name: default for name, default in pairs if isinstance(default, ast.Constant)}


def span(node: ast.expr | ast.arg) -> Span:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def sites(step: ast.AST) -> list[tuple[ast.expr, bool]]:
    """The expressions of a step whose values are observed, each with whether it is a statement's whole value."""
    return list(_sites(step, whole=False))


def _sites(node: ast.AST, *, whole: bool) -> Iterator[tuple[ast.expr, bool]]:
    is_an_address = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("id", "hash")
    if isinstance(node, ast.expr) and (whole or isinstance(node, ast.Call)) and not is_an_address:
        yield node, whole
    if not isinstance(node, _SCOPES + _COMPREHENSIONS):
        for child in ast.iter_child_nodes(node):
            yield from _sites(child, whole=isinstance(node, ast.Expr))

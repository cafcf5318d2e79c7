"""A scenario that uses a project, as a list of steps, and what those steps bind and need."""

import ast
import functools
import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, TypeVar

from samewise.core.limits import parse_python
from samewise.programs.outline import Definition

_Copied = TypeVar("_Copied")


@dataclass(frozen=True, slots=True)
class Usage:
    steps: tuple[str, ...]
    """A Python statement each."""
    origin: str = ""
    """The test that it came from, as pytest names it."""
    trust: Literal["test", "kept", "guess"] = "test"
    """How sure it is to make sense: a test as written, a variant that keeps to the tests' types, or a guess."""
    author: int = 0
    """The version whose test it is. 0 is the base."""

    def with_steps(self, steps: Iterable[str]) -> Self:
        return replace(self, steps=tuple(steps))

    def closed(self) -> tuple[str, ...]:
        """The steps, and then one for each variable that they may have changed, which shows its last state."""
        names = dict.fromkeys(name for step in self.steps for name in facts(step).variables)
        return (*self.steps, *(name for name in names if name not in self.steps[-1:]))


class Facts(NamedTuple):
    tree: ast.stmt
    """Shared, so it must be copied before it is changed."""
    binds: frozenset[str]
    uses: frozenset[str]
    variables: tuple[str, ...]
    """The names that it assigns to something other than a constant, and any folder that it may write to."""
    mentions: frozenset[str]
    """Its names and attributes."""
    literals: tuple[object, ...]

    @property
    def is_import(self) -> bool:
        return isinstance(self.tree, ast.Import | ast.ImportFrom)


@functools.lru_cache(maxsize=20_000)
def facts(step: str) -> Facts:
    tree = parse_python(step).body[0]
    nodes = list(ast.walk(tree))
    uses = frozenset(each.id for each in nodes if type(each) is ast.Name)
    variables = [name for name in ("tmp_path",) if name in uses]
    variables += sorted(bound_by(_assignments(tree)) - {"self", "_"})
    mentions = uses.union(each.attr for each in nodes if type(each) is ast.Attribute)
    literals = tuple(each.value for each in nodes if type(each) is ast.Constant)
    return Facts(tree, frozenset(bound_by([tree])), uses, tuple(variables), mentions, literals)


def _assignments(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.With):
        return [each for inner in node.body for each in _assignments(inner)]
    return [node] if isinstance(node, ast.Assign | ast.AnnAssign) and not isinstance(node.value, ast.Constant) else []


def names_in(nodes: Iterable[ast.AST]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if type(each) is ast.Name}


def bound_by(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that statements bind in their own scope."""
    names, waiting = set(), list(nodes)
    for node in waiting:
        if isinstance(node, Definition):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and not isinstance(getattr(node, "ctx", None), ast.Load):
            names.add(node.id)
        elif not isinstance(node, ast.Lambda | ast.comprehension):
            waiting += ast.iter_child_nodes(node)
    return names


def needed_for(steps: Sequence[str], places: Iterable[int], *, effects: bool = True) -> list[int]:
    """The places given, and those of the earlier steps that bind what they use.

    With `effects`, also the earlier steps that use the same variables, since they may have changed them.
    """
    kept = set(places)
    wanted: set[str] = set()
    variables = {name for step in steps if not facts(step).is_import for name in facts(step).binds}
    variables |= {"tmp_path", "tmpdir"}
    for place in range(max(kept, default=-1), -1, -1):
        each = facts(steps[place])
        is_setting = "*" in each.binds or (effects and not each.uses.isdisjoint(("monkeypatch", "mocker")))
        if place in kept or each.binds & wanted or is_setting or (effects and each.uses & wanted & variables):
            kept.add(place)
            if isinstance(each.tree, ast.Assign) and isinstance(each.tree.targets[0], ast.Name):
                wanted = (wanted | each.uses) - each.binds | each.binds & names_in([each.tree.value])
            else:
                wanted |= each.uses
    return sorted(kept)


def copied(tree: _Copied) -> _Copied:
    """A deep copy of syntax trees, several times quicker than `copy.deepcopy`."""
    return pickle.loads(pickle.dumps(tree))  # type: ignore[no-any-return]


def statement(text: str) -> ast.stmt:
    return parse_python(text).body[0]


def assignment(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value, lineno=0)


def last_name(node: ast.AST) -> str:
    """`raises` for `pytest.raises` and for `pytest.raises(...)`."""
    if isinstance(node, ast.Call):
        node = node.func
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))

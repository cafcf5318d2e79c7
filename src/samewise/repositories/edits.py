"""What changed inside each definition, down to the statements that a scenario has to run. Nothing here runs code."""

import ast
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from samewise.programs.outline import Definition, Function, Statement, fingerprint, is_bare_constant, is_stub
from samewise.repositories.callers import CallGraph, Located
from samewise.repositories.changes import Changes, Pair
from samewise.repositories.conditions import new_conditions
from samewise.repositories.functions import Head, bare, functions_in, heads, is_private, mentions, plain_name
from samewise.repositories.modules import Module
from samewise.repositories.result import Change
from samewise.repositories.spelling import spelt_alike
from samewise.worker.project.protocol import constant_defaults

BEFORE, AFTER = 0, 1
_PLAIN_DECORATORS = frozenset(
    [
        "property",
        "setter",
        "deleter",
        "cached_property",
        "classmethod",
        "staticmethod",
        "abstractmethod",
        "contextmanager",
    ]
)


class Watched(NamedTuple):
    """A function that gets probes."""

    side: int
    module: Module
    name: str
    node: Function
    home: str
    """Its file before any move, so that both sides number a statement alike."""


class Line(NamedTuple):
    function: Watched
    head: Head

    def __str__(self) -> str:
        module, number = self.function.module, self.head.node.lineno
        place = f"{module.path}:{number}" + (" (before)" if self.function.side == BEFORE else "")
        return f"{place}: {module.outline.source.split(chr(10))[number - 1].strip()[:120]}"


class Condition(NamedTuple):
    line: Line
    node: ast.expr | ast.arg
    """For a parameter, the condition is that it does not have its default."""

    def when(self, outcome: bool) -> str:
        place = f"{self.line.function.module.path}:{self.node.lineno}"
        place += " (before)" if self.line.function.side == BEFORE else ""
        if isinstance(self.node, ast.arg):
            return f"{place} with {'a value for' if outcome else 'the default of'} `{self.node.arg}`"
        return f"{place} with `{ast.unparse(self.node)[:120]}` {str(outcome).lower()}"


@dataclass(eq=False)
class Edit:
    """The change to one function or class."""

    pair: Pair
    watched: list[Watched] = field(default_factory=list)
    required: list[Line] = field(default_factory=list)
    """New and deleted statements. Each has to run."""
    readers: list[Line] = field(default_factory=list)
    """Unchanged statements that use something changed. One has to run."""
    around: list[ast.AST] = field(default_factory=list)
    """What changed outside any function, on either side: variables, imports, signatures and bases."""
    helpers: list[Watched] = field(default_factory=list)
    """The new functions that it uses."""

    def conditions(self) -> list[Condition]:
        """Those that are new, and those that a public function has lost. Each has to go both ways."""
        was, now = ([each for each in self.watched if each.side == side] for side in (BEFORE, AFTER))
        old, new = [each.node for each in was], [each.node for each in now]
        compared = {each.name for each in was} & {each.name for each in now}
        lines = [each for each in self.required if each.function.name in compared or each.function in self.helpers]
        lines = [each for each in lines if each.function.side == AFTER]
        wanted = new_conditions(old, new)
        if not wanted and not is_private(self.name):  # Otherwise the new ones may stand for the lost ones.
            wanted = new_conditions(new, old)
            lines = [
                e
                for each in was
                if each.name in compared and not is_private(plain_name(each.name))
                for e in _lines(each)
            ]
        return [Condition(line, node) for line in lines for node in ast.walk(line.head.bare) if node in wanted]

    def new_parameters(self) -> Iterator[Condition]:
        """Those with a constant for a default, with which all their lines may run and yet show nothing of them."""
        known = {each.name: _parameters(each.node) for each in self.watched if each.side == BEFORE}
        for function in self.watched:
            is_changed = function.side == AFTER and (function.name in known or function in self.helpers)
            for line in _lines(function)[:1] if is_changed and not is_private(plain_name(function.name)) else ():
                for parameter in constant_defaults(function.node.args):
                    if parameter.arg not in known.get(function.name, ()):
                        yield Condition(line, parameter)

    @property
    def first_line(self) -> str:
        return str([*self.required, *self.readers, self.name][0])

    @property
    def path(self) -> str:
        return self.pair.after.path

    @property
    def name(self) -> str:
        return self.pair.name


class Edits:
    """`settled` needs no running. `dependents` changed only by using one of `edits`."""

    def __init__(self, changes: Changes, graph: CallGraph) -> None:
        self._changes, self._graph = changes, graph
        found = list(changes)
        self.settled = [each for each in found if isinstance(each, Change)]
        self._helpers = {each.name: each.path for each in self.settled if each.status == "added"}
        self._variables: dict[tuple[str, str], set[str]] = {}
        edits = {(each.after.path, each.name): self._edit(each) for each in found if isinstance(each, Pair)}
        for edit in list(edits.values()):
            self._add_broken_callers(edit, edits)
        self.edits = [each for each in edits.values() if each.required or each.readers or each.around]
        self.dependents = [each.pair for each in edits.values() if each not in self.edits]
        self.new_names = self._new_names()
        """Functions, classes, methods and parameters that no earlier caller can have used."""

    def additions(self) -> Iterator[Edit]:
        """Each new public definition, and each class's new public methods, as an edit whose statements are all new."""
        for name, path in self._helpers.items():
            if not name.startswith("_") and (module := self._changes.module(AFTER, path)):
                yield self._addition(Pair(name, module, module), {})
        for pair in (*(each.pair for each in self.edits), *self.dependents):
            was = dict(functions_in([pair.before.definitions[pair.name]]))
            if pair.name in pair.after.definitions and (edit := self._addition(pair, was)).required:
                yield edit

    def _addition(self, pair: Pair, was: Container[str]) -> Edit:
        edit, now = Edit(pair), functions_in([pair.after.definitions[pair.name]])
        new = {name: node for name, node in now if name not in was}
        self._add_whole(edit, pair.after, [(e, new.pop(e)) for e in list(new) if not is_private(plain_name(e))])
        self._add_helpers(edit, new)
        return edit

    @staticmethod
    def whole(pair: Pair) -> Edit:
        """A dependent, as an edit that any call exercises."""
        edit = Edit(pair)
        for name, node in functions_in([pair.after.definitions[pair.name]]):
            edit.readers += _lines(_watch(edit, AFTER, name, node))[:1]
        return edit

    def _edit(self, pair: Pair) -> Edit:
        edit = Edit(pair)
        old, new = pair.before.definitions[pair.name], pair.after.definitions.get(pair.name)
        was, now = dict(functions_in([old])), dict(functions_in([new] if new else []))
        if new is None:  # It is now imported or assigned here.
            edit.around += [node for each in pair.after.basis(pair.name) for node in each.nodes]
            edit.readers += [line for name in was for line in _lines(_watch(edit, BEFORE, name, was[name]))[:1]]
            return edit
        for name in was:
            if name in now and _digest([was[name]]) != _digest([now[name]]):
                _add_statements(edit, name, was[name], now[name])
            elif name not in now and not is_private(plain_name(name)):
                edit.required += _lines(_watch(edit, BEFORE, name, was[name]))[:1]
        self._add_readers(edit, old, new, now)
        self._add_helpers(edit, {name: node for name, node in now.items() if name not in was})
        return edit

    def _add_readers(self, edit: Edit, old: Definition, new: Definition, functions: dict[str, Function]) -> None:
        pair = edit.pair
        names = self._changed_variables(pair.before, pair.after) & mentions(new)
        shells = [dict(_shell(each)) for each in (old, new)]
        changed = [
            (name, node)
            for shell, other in (shells, shells[::-1])
            for name, node in shell.items()
            if name not in other or _digest([node]) != _digest([other[name]]) or names & mentions(node)
        ]
        edit.around += [node for _, node in changed]
        wanted = names | {name.rpartition(".")[2] for name, _ in changed}
        for name, node in functions.items() if wanted else ():
            is_heading = bool(wanted & mentions(bare(node)))
            if wanted & mentions(node):
                lines = _lines(_watch(edit, AFTER, name, node))
                edit.readers += (
                    lines[:1] if is_heading else [each for each in lines if wanted & mentions(each.head.bare)]
                )
        if changed and not edit.readers:
            edit.readers += [
                line for name in functions for line in _lines(_watch(edit, AFTER, name, functions[name]))[:1]
            ]
        if edit.readers and pair.after.path in self._changes.stale:
            edit.around += self._changes.changed_assignments
        for module in (pair.before, pair.after) if edit.readers else ():
            basis = {each: None for name in sorted(names) for each in module.basis(name) if not each.is_definition}
            edit.around += [node for each in basis for node in each.nodes]

    def _changed_variables(self, old: Module, new: Module) -> set[str]:
        """The module's names, other than its own definitions, that stand for something else now."""
        if (old.path, new.path) not in self._variables:
            stale = self._changes.stale.get(new.path, set())
            names = {
                name
                for name in (old.names | new.names) - new.definitions.keys()
                if old.meaning(name) != new.meaning(name)
                or any(each in stale for each in new.basis(name) if not each.is_definition)
            }
            if old.meaning("*") != new.meaning("*") or any("import *" in each.text for each in stale):
                names |= {name for each in new.statements for name in each.uses} - new.names
            self._variables[old.path, new.path] = names
        return self._variables[old.path, new.path]

    def _add_helpers(self, edit: Edit, methods: dict[str, Function]) -> None:
        """New functions and methods belong to the edit that uses them. A new method may also override an old one."""
        has_bases = bool(getattr(edit.pair.after.definitions[edit.name], "bases", None))
        special = [name for name in methods if name.endswith("__") or (has_bases and not is_private(plain_name(name)))]
        self._add_whole(edit, edit.pair.after, [(name, methods.pop(name)) for name in special])
        seen: set[str] = set()
        while used := {name for line in (*edit.required, *edit.readers) for name in mentions(line.head.bare)} - seen:
            seen |= used
            self._add_whole(edit, edit.pair.after, [each for each in methods.items() if plain_name(each[0]) in used])
            for name in sorted(used & self._helpers.keys()):
                if module := self._changes.module(AFTER, self._helpers[name]):
                    self._add_whole(edit, module, functions_in([module.definitions[name]]))

    @staticmethod
    def _add_whole(edit: Edit, module: Module, functions: Iterable[tuple[str, Function]]) -> None:
        for name, node in functions:
            edit.watched.append(Watched(AFTER, module, name, node, module.path))
            edit.helpers.append(edit.watched[-1])
            edit.required += _lines(edit.watched[-1])

    def _add_broken_callers(self, edit: Edit, edits: dict[tuple[str, str], Edit]) -> None:
        """Statements anywhere that still use a parameter or a method as it was. Each has to run."""
        new = edit.pair.after.definitions.get(edit.name)
        now = dict(functions_in([new] if new else []))
        for name, old in functions_in([edit.pair.before.definitions[edit.name]]) if new else ():
            if name in now and _takes_the_same_calls(old, now[name]):
                continue
            called = Located(edit.path, name, old).called_as
            lost = _parameters(old) - _parameters(now[name]) if name in now else set()
            for user in self._graph.users(called, edit.path, None if lost or is_private(called) else 8):
                owner = user.name.partition(".")[0]
                before, after = (self._changes.module(side, user.path) for side in (BEFORE, AFTER))
                if not before or not after or owner not in before.definitions or owner not in after.definitions:
                    continue
                other = edits.setdefault((user.path, owner), Edit(Pair(owner, before, after)))
                for line in _lines(Watched(AFTER, after, user.name, user.node, user.path)):
                    if _is_broken(line.head.bare, called, old, now.get(name), is_near=user.path == edit.path):
                        _watch(other, AFTER, user.name, user.node)
                        other.required.append(line)

    def _new_names(self) -> set[str]:
        names = set(self._helpers)
        for pair in (*(each.pair for each in self.edits), *self.dependents):
            was = dict(functions_in([pair.before.definitions[pair.name]]))
            names |= pair.after.names - pair.before.names
            for name, node in functions_in(filter(None, [pair.after.definitions.get(pair.name)])):
                names |= _parameters(node) - _parameters(was[name]) if name in was else {plain_name(name)}
        return {name for name in names if not name.endswith("__")}


def _add_statements(edit: Edit, name: str, old: Function, new: Function) -> None:
    was, now = _lines(_watch(edit, BEFORE, name, old)), _lines(_watch(edit, AFTER, name, new))
    changed: list[Line] = []
    respelt = [heads(each) for each in spelt_alike(old, new, name.rpartition(".")[0])]
    texts = [[head.text for head in side] for side in respelt]
    for tag, start, end, first, last in SequenceMatcher(None, texts[0], texts[1], autojunk=False).get_opcodes():
        if tag == "equal":  # A statement that moved into or out of a block is changed only if nothing else is.
            pairs = zip(was[start:end], now[first:last], strict=True)
            edit.readers += [other for one, other in pairs if one.head.depth != other.head.depth]
        else:
            # Callers may never have reached the inside of what a private function has lost.
            outermost = min((line.head.depth for line in was[start:end]), default=0)
            is_inner = is_private(plain_name(name)) or is_private(edit.name)
            changed += now[first:last] or [
                line for line in was[start:end] if not is_inner or line.head.depth == outermost
            ]
    carried = {now[place] for place in _inside_kept_blocks(*respelt)} if changed else set()
    edit.required += [e for e in changed if e not in carried and (e.function.side == AFTER or not is_stub(old))]
    if _digest([bare(old)]) != _digest([bare(new)]):
        edit.around += [bare(old), bare(new)]
        edit.required += now[:1]
    elif not changed and any(map(_may_read_annotations, new.decorator_list)):
        edit.readers += now[:1]


def _inside_kept_blocks(was: Sequence[Head], now: Sequence[Head]) -> list[int]:
    """Where a compound statement has only moved within its function, it is enough to run its first line."""
    counts = [Counter(_digest([head.node]) for head in side if hasattr(head.node, "body")) for side in (was, now)]
    kept = {digest for digest, count in counts[1].items() if count <= counts[0][digest]}
    blocks = [head.node for head in now if hasattr(head.node, "body") and _digest([head.node]) in kept]
    inner = {node for block in blocks for node in ast.walk(block) if node is not block}
    return [place for place, head in enumerate(now) if head.node in inner]


def _may_read_annotations(decorator: ast.expr) -> bool:
    return ast.unparse(decorator).rpartition(".")[2] not in _PLAIN_DECORATORS


def _watch(edit: Edit, side: int, name: str, node: Function) -> Watched:
    watched = Watched(side, edit.pair.after if side else edit.pair.before, name, node, edit.pair.before.path)
    if watched not in edit.watched:
        edit.watched.append(watched)
    return watched


def _lines(function: Watched) -> list[Line]:
    return [Line(function, head) for head in heads(function.node)]


def _digest(nodes: Sequence[ast.stmt]) -> str:
    return fingerprint([Statement(list(nodes), "")])


def _shell(node: ast.stmt, prefix: str = "") -> Iterator[tuple[str, ast.stmt]]:
    """What a class holds apart from its methods, by name: its heading, its attributes, and those of inner classes."""
    if isinstance(node, ast.ClassDef):
        yield f"{prefix}{node.name}.(heading)", bare(node)
        for place, each in enumerate(node.body):
            match each:
                case ast.Assign([ast.Name(name), *_]) | ast.AnnAssign(ast.Name(name)):
                    # An annotation alone makes a field only where a decorator or a base reads it.
                    if node.decorator_list or node.bases or each.value:
                        yield f"{prefix}{node.name}.{name}", each if node.decorator_list or node.bases else bare(each)
                case ast.ClassDef():
                    yield from _shell(each, f"{prefix}{node.name}.")
                case _ if not (isinstance(each, Function | ast.Pass) or is_bare_constant(each)):
                    yield f"{prefix}{node.name}.({place})", each


def _parameters(function: Function) -> set[str]:
    return {each.arg for each in (*function.args.args, *function.args.kwonlyargs)}


def _takes_the_same_calls(old: Function, new: Function) -> bool:
    was, now = ([each.arg for each in (*node.args.posonlyargs, *node.args.args)] for node in (old, new))
    required = [
        {*names[: len(names) - len(node.args.defaults)]}
        | {each.arg for each, default in zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True) if not default}
        for names, node in ((was, old), (now, new))
    ]
    return now[: len(was)] == was and _parameters(old) <= _parameters(new) and required[1] <= required[0]


def _is_broken(node: ast.stmt, called: str, old: Function, new: Function | None, *, is_near: bool) -> bool:
    """Whether it may use the function in a way that no longer works. Far from it, a name alone is weak evidence."""
    if new is None:
        return (is_near or is_private(called)) and any(getattr(each, "attr", None) == called for each in ast.walk(node))
    lost = _parameters(old) - _parameters(new)
    is_renaming = len(old.args.args) == len(new.args.args) and len(lost) == len(_parameters(new) - _parameters(old)) > 0
    calls = [each for each in ast.walk(node) if isinstance(each, ast.Call) and called in _callee(each)]
    if any(keyword.arg in lost for call in calls for keyword in call.keywords):
        return True
    return not is_renaming and any(is_near or isinstance(call.func, ast.Name) for call in calls)


def _callee(call: ast.Call) -> tuple[str | None, ...]:
    return getattr(call.func, "id", None), getattr(call.func, "attr", None)

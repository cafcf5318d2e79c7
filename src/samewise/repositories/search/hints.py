"""What the changed code says about the inputs that matter to it: its constants, patterns, types and parameters."""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any

from samewise.inputs.patterns import strings_matching
from samewise.programs.outline import is_bare_constant
from samewise.repositories.callers import CallGraph, Located
from samewise.repositories.edits import Edit
from samewise.repositories.functions import heads, is_message, is_private, mentions, plain_name
from samewise.repositories.suite.usage import bound_by, last_name, names_in

CHANGED, NEAR, FAR = 12.0, 2.0, 0.3
"""The weights of what stands in a changed line, elsewhere in its function, and in a caller."""

_LONGEST_WORD, _LONGEST_ROW = 40, 6
_MOST_NAMES, _MOST_ROWS = 12, 8
_PATTERN_MARKS = ("\\d", "\\w", "\\s", "(?", "]+", "]*", "]{", ".*", ".+", ")?", "|")
_TYPE_TESTS = {"fspath": "Path", "callable": "Callable", **dict.fromkeys(("isnan", "isinf", "isfinite"), "float")}
_CONVERSIONS = ("int", "float", "str", "list", "tuple", "iter", "dict", "set", "bytes", "bool")


class Hints:
    def __init__(self, edits: Iterable[Edit], callers: Sequence[tuple[Located, int]], rng: Random) -> None:
        self.constants: dict[type, Counter[Any]] = defaultdict(Counter)
        self.types: Counter[str] = Counter()
        """Those that the code asks about or converts to. `None` is one, and so is `subclass`."""
        self.names: Counter[str] = Counter()
        """Variables, attributes and parameters."""
        self.environment: Counter[str] = Counter()
        """The variables that the code looks up there."""
        self.functions: list[tuple[Located, float]] = []
        """The public ones that lead to the change."""
        self._rng = rng
        for edit in edits:
            self._read_edit(edit)
        for caller, distance in callers:
            self._read(caller.node.body if distance <= 2 else (), FAR / distance)
            self._add_function(caller, NEAR / distance**2)

    def favour_disputed(self, patches: Sequence[Sequence[Edit]]) -> None:
        """A constant that some patches use more than others is where they are likeliest to part."""
        own = [Counter(_constants([line.head.bare for edit in each for line in edit.required])) for each in patches]
        for value in (value for each in own for value in each if len({other[value] for other in own}) > 1):
            self._add_constant(value, 3 * CHANGED)

    def read_tables(self, edits: Iterable[Edit], graph: CallGraph) -> None:
        """A constant that a changed line names is defined, or stands in a table, beside the inputs that lead to it."""
        named = {
            (last_name(node), edit.path): None
            for edit in edits
            for line in edit.required
            if not is_message(line.head.bare)
            for node in _outermost_names(line.head.bare)
            if last_name(node)[:1].isupper() and not hasattr(builtins, last_name(node))
        }
        for name, path in list(named)[:_MOST_NAMES]:
            if len(rows := graph.rows_naming(name, path)) <= _MOST_ROWS:
                self._read(rows, CHANGED, total=True)

    def choose(self, counts: "Counter[Any]", default: Any = None) -> Any:
        return self._rng.choices(list(counts), list(counts.values()))[0] if counts else default

    def _read_edit(self, edit: Edit) -> None:
        changed = [line.head.bare for line in (*edit.required, *edit.readers)]
        texts = [
            {(e.name, head.text): head.bare for e in edit.watched if e.side == side for head in heads(e.node)}
            for side in (0, 1)
        ]
        changed += [node for key, node in texts[0].items() if key not in texts[1]]
        self._read(changed, CHANGED, total=True)
        was, now = (dict.fromkeys(_constants(list(side.values()))) for side in texts)
        novel = [value for value in (*was, *now) if was and (value not in was or value not in now)]
        for value in novel:
            self._add_constant(value, 2 * CHANGED * min(1, 6 / len(novel)))
        # The statements that set or test the same variables decide whether a changed one runs.
        variables = names_in(changed) - {"self", "cls"}
        related = [
            node
            for node in texts[1].values()
            if variables & (bound_by([node]) | names_in(filter(None, [getattr(node, "test", None)])))
        ]
        self._read(related, CHANGED / 2, total=True)
        for function in edit.watched:
            self._read([function.node.args, *function.node.body], NEAR, total=True)
            self._add_function(Located(function.module.path, function.name, function.node), CHANGED)
        # Of a long table, the entries that only one side has are what changed.
        entries = Counter(each for node in dict.fromkeys(edit.around) for each in dict.fromkeys(_entries(node)))
        for row, count in entries.items():
            for value in row:
                self._add_constant(value, CHANGED if count == 1 else FAR)
        self._read(edit.around, FAR)
        used = {name for node in changed for name in mentions(node)}
        for module in (edit.pair.before, edit.pair.after):
            scopes = [module.outline.tree, module.definitions.get(edit.name)]
            values = [
                e for scope in scopes for e in getattr(scope, "body", ()) if isinstance(e, ast.Assign | ast.AnnAssign)
            ]
            for node in values:
                if used & {
                    name
                    for each in getattr(node, "targets", None) or [getattr(node, "target", node)]
                    for name in mentions(each)
                }:
                    self._read([node], CHANGED / 2, total=True)

    def _add_function(self, function: Located, weight: float) -> None:
        if not is_private(plain_name(function.name)):
            self.functions.append((function, weight))

    def _read(self, nodes: Iterable[ast.AST], weight: float, *, total: bool = False) -> None:
        """With `total`, many constants share the weight of a few, so that a long function drowns no short one."""
        nodes = list(nodes)
        constants = list(dict.fromkeys(_constants(nodes)))
        for value in constants:
            self._add_constant(value, weight * min(1, 10 / len(constants)) if total else weight)
        for node in (each for top in nodes for each in ast.walk(top)):
            for name in _types(node):
                self.types[name] = max(self.types[name], weight)  # type: ignore[assignment]
            if variable := _environment_variable(node):
                self.environment[variable] = max(self.environment[variable], weight)  # type: ignore[assignment]
            if name := getattr(node, "attr", None) or getattr(node, "id", None) or "":
                self.names[name.lstrip("_")] = max(self.names[name.lstrip("_")], weight)  # type: ignore[assignment]

    def _add_constant(self, value: Any, weight: float) -> None:
        words = [value]
        if isinstance(value, str) and any(mark in value for mark in _PATTERN_MARKS) and len(value) > 3:
            words = strings_matching(value, self._rng, 8 if weight >= NEAR else 2)
            words += [mark for mark in dict.fromkeys(value) if not mark.isalnum() and weight > NEAR]
            weight /= 3
        for word in words:
            if not isinstance(word, str | bytes) or len(word) <= _LONGEST_WORD * (1 if word is value else 3):
                counts = self.constants[type(word)]
                counts[word] = max(counts[word], weight)  # type: ignore[assignment]


def _outermost_names(statement: ast.stmt) -> list[ast.AST]:
    owners = {node.value for node in ast.walk(statement) if isinstance(node, ast.Attribute) and node.attr[0].isupper()}
    return [node for node in ast.walk(statement) if isinstance(node, ast.Name | ast.Attribute) and node not in owners]


def _entries(statement: ast.AST) -> Iterator[tuple[Any, ...]]:
    """Each constant alone, and those of each row of a table together, since a row is found by its key."""
    yield from ((each,) for each in _constants([statement]))
    for node in ast.walk(statement):
        if isinstance(node, ast.Dict):
            yield from (tuple(_constants([*filter(None, row)])) for row in zip(node.keys, node.values, strict=True))
        elif isinstance(node, ast.Tuple | ast.Call) and len(row := tuple(_constants([node]))) <= _LONGEST_ROW:
            yield row


def _constants(nodes: Sequence[ast.AST]) -> Iterator[Any]:
    """Without docstrings, annotations and messages."""
    waiting = list(nodes)
    for node in waiting:
        if isinstance(node, ast.Constant) and type(node.value) in (int, float, str, bytes):
            yield node.value
        elif isinstance(node, ast.BinOp) and (value := _folded(node)) is not None:
            yield value
        if not (is_message(node) or is_bare_constant(node) or isinstance(node, ast.arg)):
            waiting += ast.iter_child_nodes(node)


def _folded(node: ast.expr) -> int | None:
    """The value of `60 * 60` or `2**31`."""
    match node:
        case ast.Constant(int(value)) if abs(value) < 1 << 70:
            return value
        case ast.BinOp(left, operator, right) if (one := _folded(left)) and (other := _folded(right)):
            if isinstance(operator, ast.Mult) and abs(one * other) < 1 << 200:
                return one * other
            if isinstance(operator, ast.Pow | ast.LShift) and 0 < other <= 70 and abs(one) <= 1024:
                return int(one**other) if isinstance(operator, ast.Pow) else one << other
    return None


def _environment_variable(node: ast.AST) -> str | None:
    match node:
        case (
            ast.Call(ast.Attribute(owner, "get") | owner, [ast.Constant(str(name)), *_])
            | ast.Subscript(owner, ast.Constant(str(name)))
            | ast.Compare(ast.Constant(str(name)), _, [owner])
        ) if last_name(owner) in ("environ", "getenv") and name.isidentifier():
            return name
    return None


def _types(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
            yield "None"
        case ast.Call(ast.Name("isinstance"), [_, kinds]):
            yield from sorted(mentions(kinds))
        case ast.Call() if last_name(node) in _TYPE_TESTS:
            yield _TYPE_TESTS[last_name(node)]
        case ast.Assign(_, ast.Tuple(items)):
            yield from (last_name(each) for each in items if last_name(each) in _CONVERSIONS)
        case (
            ast.Call(ast.Name("type"), [ast.Name("self")]) | ast.Attribute(attr="__class__") | ast.Call(ast.Name("cls"))
        ):
            yield "subclass"
        case ast.Call(ast.Name(name), [_]) if name in _CONVERSIONS:
            yield f"for {name}"

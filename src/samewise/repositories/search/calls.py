"""Mutations that make calls which no test makes: of the functions near the change, and with their other keywords."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from random import Random

from samewise.programs.outline import Function
from samewise.repositories.callers import Located
from samewise.repositories.functions import is_private, plain_name
from samewise.repositories.search.draft import Draft, Unsuitable
from samewise.repositories.search.hints import FAR, NEAR, Hints
from samewise.repositories.search.literals import Literals
from samewise.repositories.search.pool import Pool, Value
from samewise.repositories.suite.inlining import parameters
from samewise.repositories.suite.usage import facts, last_name

_BINARY = {
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "and": "&",
    "or": "|",
    "xor": "^",
}
_SPECIAL = {
    **{f"__{name}__": f"{{0}} {sign} {{1}}" for name, sign in _BINARY.items()},
    **{f"__r{name}__": f"{{1}} {sign} {{0}}" for name, sign in _BINARY.items()},
    **{f"__{name}__": f"{name}({{0}})" for name in ("len", "repr", "str", "bool", "int", "float", "abs", "next")},
    "__hash__": "len({{{0}, {1}}})",
    "__iter__": "iter({0})",
    "__reversed__": "reversed({0})",
    "__neg__": "-{0}",
    "__contains__": "{1} in {0}",
    "__getitem__": "{0}[{1}]",
    "__missing__": "{0}[{1}]",
    "__setitem__": "{0}[{1}] = {2}",
    "__delitem__": "del {0}[{1}]",
    "__copy__": "copy.copy({0})",
    **dict.fromkeys(("__deepcopy__", "__reduce__", "__getstate__", "__setstate__"), "copy.deepcopy({0})"),
}
_FIRST_VALUES = {"bool": True, "int": 1, "float": 1.5, "str": "a", "bytes": b"a"}
_GUESSES = ("None", "True", "False", "0", "1", "2", "-1", "''", "[]", "()", "{}", "[1, 2, 3]", "lambda x: x")


class Calls:
    def __init__(
        self,
        hints: Hints,
        known: Iterable[Located],
        import_of: Callable[[Located], str | None],
        rng: Random,
        pool: Pool,
        literals: Literals,
    ) -> None:
        """`known` gives signatures, and `import_of` the step that imports a public function or class."""
        self._hints, self._import_of, self._rng, self._pool, self._literals = hints, import_of, rng, pool, literals
        self._signatures: dict[str, list[Function]] = defaultdict(list)
        for function in (*known, *(each for each, _ in hints.functions)):
            if function.node.name == "__init__" or not function.node.name.startswith("_"):
                self._signatures[function.called_as].append(function.node)
        # What `**options` may carry to the changed code: its optional parameters, and the names that it looks up.
        self._handed_on = [
            word for word, weight in hints.constants[str].items() if weight > NEAR and word.isidentifier()
        ]
        for near, _ in hints.functions[:4]:
            required = parameters(near.node)
            self._handed_on += [
                e.arg for e in (*near.node.args.args, *near.node.args.kwonlyargs) if e.arg not in required
            ]

    def add_keyword(self, draft: Draft) -> None:
        with draft.editing(lambda node: isinstance(node, ast.Call) and bool(self._keywords(node))) as call:
            name = self._hints.choose(self._keywords(call))
            value = self.value_for(draft, last_name(call), name)
            call.keywords.append(ast.keyword(name, ast.parse(value, mode="eval").body))

    def add_call(self, draft: Draft) -> None:
        function = self._function()
        owner, name = function.name.partition(".")[0], plain_name(function.name)
        if "." not in function.name or name in ("__init__", "__new__"):
            draft.insert(f"{self._imported(draft, function)}({self._arguments(draft, function)})")
            return
        bound = {name for step in draft.steps for name in facts(step).binds}
        holders = [text for text, names in draft.classes.items() if owner in names and facts(text).uses & bound]
        holder = self._rng.choice(holders) if holders else None
        if any(last_name(mark) in ("classmethod", "staticmethod") for mark in function.node.decorator_list):
            holder = holder or self._imported(draft, function)
        if holder is None:
            raise Unsuitable
        if name in _SPECIAL:
            others = [self._operand(draft, holders or [holder]) for _ in range(2)]
            draft.taken(Value("", ("import copy",) if "copy." in _SPECIAL[name] else ()))
            draft.insert(_SPECIAL[name].format(f"({holder})", *others))
        elif function.name.endswith(".setter"):
            draft.insert(f"({holder}).{name} = {self.value_for(draft, '', name)}")
        elif name == "__call__" or not name.startswith("_"):
            attribute = "" if name == "__call__" else f".{name}"
            is_property = any("property" in last_name(mark) for mark in function.node.decorator_list)
            draft.insert(f"({holder}){attribute}" + ("" if is_property else f"({self._arguments(draft, function)})"))
        else:
            raise Unsuitable

    def change_callee(self, draft: Draft) -> None:
        """Passes what a test gives to one function to its neighbour near the change."""
        function = self._function()
        is_method = "." in function.name and function.node.name != "__init__"
        if function.called_as != function.node.name and is_method:
            raise Unsuitable

        def callees(tree: ast.AST) -> list[tuple[ast.expr, None]]:
            calls = (each for each in ast.walk(tree) if isinstance(each, ast.Call))
            return [(each.func, None) for each in calls if last_name(each) in self._signatures]

        with draft.replacing(callees) as edit:
            if is_method and not isinstance(edit.node, ast.Attribute):
                raise Unsuitable
            owner = ast.unparse(getattr(edit.node, "value", edit.node))
            edit.text = f"({owner}).{function.called_as}" if is_method else self._imported(draft, function)
            draft.is_guess = True

    def value_for(self, draft: Draft, function: str, name: str, position: int | None = None) -> str:
        """From the tests if they pass one, else of the type that the signature shows, else a guess."""
        rng, values = self._rng, self._pool.values
        passed = [*values.get((function, name), ()), *values.get((function, -1 if position is None else position), ())]
        if (passed := passed or values.get(("", name), [])) and rng.random() < 0.6:
            return draft.taken(rng.choice(passed))
        if shown := [value for node in self._signatures.get(function, ()) for value in _shown_values(node, name)]:
            value = rng.choice(shown)
            return repr(value if value is None or rng.random() < 0.2 else self._literals.mutated(value))
        draft.is_guess = True
        variables = [each for step in draft.steps for each in facts(step).variables]
        options = [*_GUESSES, *variables, *[repr(self._literals.word()), repr(self._literals.mutated(1))] * 3]
        return rng.choice(options)

    def _function(self) -> Located:
        if not (functions := self._hints.functions):
            raise Unsuitable
        return self._rng.choices(functions, [weight for _, weight in functions])[0][0]

    def _imported(self, draft: Draft, function: Located) -> str:
        if (step := self._import_of(function)) is None:
            raise Unsuitable
        return draft.taken(Value(function.name.partition(".")[0], (step,)))

    def _arguments(self, draft: Draft, function: Located) -> str:
        names = [name for name in parameters(function.node) if name not in ("self", "cls")]
        keywords = {each.arg for each in function.node.args.kwonlyargs}
        values = [self.value_for(draft, function.called_as, name, place) for place, name in enumerate(names)]
        return ", ".join(
            f"{name}={each}" if name in keywords else each for name, each in zip(names, values, strict=True)
        )

    def _operand(self, draft: Draft, holders: list[str]) -> str:
        if self._rng.random() < 0.4:
            return f"({self._rng.choice(holders)})"
        draft.is_guess = True
        literals = [each for step in draft.steps for each in facts(step).literals]
        return (
            repr(self._rng.choice(literals))
            if literals and self._rng.random() < 0.7
            else f"({self.value_for(draft, '', '')})"
        )

    def _keywords(self, call: ast.Call) -> "Counter[str]":
        """Those that the call could take and does not, weighed by how near the change they are used."""
        name = last_name(call)
        names = list(self._pool.keywords.get(name, ()))
        for function in self._signatures.get(name, ()):
            positional = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
            names += [*positional[len(call.args) :], *(each.arg for each in function.args.kwonlyargs)]
            if function.args.kwarg:
                names += self._handed_on
        given = {each.arg for each in call.keywords}
        weights = {
            each: max(self._hints.names[each], self._hints.constants[str][each], FAR)
            for each in names
            if each not in given and not is_private(each)
        }
        return Counter(weights)


def _shown_values(function: Function, name: str) -> list[object]:
    """A value of each plain type that a parameter's default or annotation shows."""
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults, *arguments.kw_defaults]
    values: list[object] = []
    for each, default in zip((*positional, *arguments.kwonlyargs), defaults, strict=True):
        if each.arg == name:
            if isinstance(default, ast.Constant) and type(default.value).__name__ in _FIRST_VALUES:
                values.append(default.value)
            annotation = ast.unparse(each.annotation).strip("'") if each.annotation else ""
            for word in re.split(r"[|,]", re.sub(r"^[\w.]*(?:Optional|Union)\[|\]$", "", annotation)):
                if word.strip() in _FIRST_VALUES:
                    values.append(_FIRST_VALUES[word.strip()])
            if "None" in annotation or "Optional" in annotation:
                values.append(None)
    return values

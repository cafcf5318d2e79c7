"""Makes a scenario from another by small changes to its literals, its arguments and the order of its steps."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from samewise.repositories.search.calls import Calls
from samewise.repositories.search.corpus import Entry
from samewise.repositories.search.draft import Draft, Unsuitable
from samewise.repositories.search.hints import NEAR, Hints
from samewise.repositories.search.literals import Literals
from samewise.repositories.search.pool import Pool, slots
from samewise.repositories.search.retyping import other_types
from samewise.repositories.suite.usage import Usage, facts, last_name, needed_for

_MUTABLE = (bool, int, float, str, bytes)
_MOST_STEPS = 80


class Mutator:
    def __init__(self, hints: Hints, calls: Callable[[Pool, Literals], Calls], rng: Random) -> None:
        self._hints, self._rng = hints, rng
        self.pool = Pool()
        self.literals = Literals(hints, rng)
        self._calls = calls(self.pool, self.literals)
        self._donors: list[Usage] = []
        self._moves: dict[Callable[[Draft], None], float] = {
            self._literal: 12,
            self._as_compared: 4,
            self._collection: 2.5,
            self._from_other_tests: 3,
            self._retyped: 1.5,
            self._dropped_argument: 0.8,
            self._swapped_arguments: 0.4,
            self._peeled: 0.5,
            self._named_argument: 0.7,
            self._emptied_result: 0.7,
            self._reordered: 1.5,
            self._spliced: 1.5,
            self._with_setting: 0.4,
            self._with_environment: 3 if hints.environment else 0,
            self._calls.add_keyword: 2.5,
            self._calls.add_call: 2.5,
            self._calls.change_callee: 0.8,
        }

        self._weights = list(self._moves.values())
        self._made: dict[Usage, list[Callable[[Draft], None]]] = {}
        self._uses: Counter[object] = Counter()
        self._gains: dict[object, float] = defaultdict(float)

    def learn(self, usage: Usage) -> None:
        """From a test that comes near the change."""
        self._donors.append(usage)
        self.pool.add(usage)
        for value in _literals_in(usage.steps):
            if type(value) in self.literals.known and len(known := self.literals.known[type(value)]) < 2000:
                known.append(value)

    def mutant(self, entry: Entry) -> Usage:
        rng, usage = self._rng, entry.usage
        draft = Draft(*self._focused(usage.steps, rng.choice(entry.anchors)), entry, rng)
        left, made = rng.choice((1, 1, 1, 1, 2, 2, 3, 5)), []
        for move in rng.choices(list(self._moves), self._weights, k=4 * left + 4):
            try:
                move(draft)
            except Unsuitable:
                continue
            made.append(move)
            if not (left := left - 1):
                break
        is_guess = draft.is_guess or usage.trust == "guess"
        mutant = replace(usage.with_steps(draft.steps[:_MOST_STEPS]), trust="guess" if is_guess else "kept")
        self._made[mutant] = made
        return mutant

    def reward(self, gains: Mapping[Usage, float]) -> None:
        """Favours the kinds of mutation whose mutants have done well."""
        for mutant, gain in gains.items():
            for move in self._made.get(mutant, ()):
                self._uses[move] += 1
                self._gains[move] += gain
        self._made.clear()
        mean = (sum(self._gains.values()) + 1) / (self._uses.total() + 1)
        self._weights = [
            weight * min(3, (self._gains[move] / mean + 20) / (self._uses[move] + 20))
            for move, weight in self._moves.items()
        ]

    def _focused(self, steps: Sequence[str], anchor: int) -> tuple[list[str], str]:
        """Mostly the anchor with what it needs and a few steps that follow from it, since the rest only costs time."""
        kept: Sequence[int] = range(len(steps))
        if self._rng.random() < 0.8:
            defined = {name for step in steps if not facts(step).is_import for name in facts(step).binds}
            own = facts(steps[anchor]).uses & defined | facts(steps[anchor]).binds
            later = [place for place in range(anchor + 1, len(steps)) if facts(steps[place]).uses & own]
            chosen = [anchor, *later[: self._rng.choice((0, 1, 2, 6))]]
            kept = needed_for(steps, chosen, effects=self._rng.random() < 0.6)
        return [steps[place] for place in kept], steps[anchor]

    def _literal(self, draft: Draft) -> None:
        with draft.replacing(_weighted_literals) as edit:
            edit.text = repr(self.literals.mutated(getattr(edit.node, "value", 0), _literals_in(draft.steps)))

    def _as_compared(self, draft: Draft) -> None:
        """Where the code compared a part of the input with something, puts that something in its place."""
        rng = self._rng
        if not draft.operands:
            raise Unsuitable
        seen, wanted = rng.choice(rng.choice(draft.operands))
        if rng.random() < 0.2:
            seen, wanted = wanted, seen
        if isinstance(seen, int):
            with draft.editing(
                lambda node: type(getattr(node, "value", None)) is int and getattr(node, "value", 0) == seen
            ) as node:
                node.value = wanted + rng.choice((0, 0, 1, -1))
            return
        pattern = re.compile(re.escape(seen), re.IGNORECASE)
        wanted = rng.choice(
            (wanted, wanted, wanted.lower(), wanted.upper())
            if seen != wanted
            else (wanted.swapcase(), wanted.title(), "")
        )

        def holds_it(node: ast.AST) -> bool:
            return isinstance(node, ast.Constant) and isinstance(node.value, str) and bool(pattern.search(node.value))

        with draft.editing(holds_it) as node:
            start, end = rng.choice([each.span() for each in pattern.finditer(node.value)])
            rest = rng.choice((node.value[end:], node.value[end:], " " + node.value[start:], node.value[start:]))
            node.value = node.value[:start] + wanted + rest

    def _collection(self, draft: Draft) -> None:
        def is_collection(node: ast.AST) -> bool:
            return isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict) and not isinstance(
                getattr(node, "ctx", None), ast.Store
            )

        rng = self._rng
        with draft.editing(is_collection) as node:
            is_dict = isinstance(node, ast.Dict)
            items: list[Any] = list(zip(node.keys, node.values, strict=True)) if is_dict else node.elts
            place = rng.randint(0, max(len(items) - 1, 0))
            match rng.randrange(8) if items else 0:
                case 0 | 1:
                    like: Any = (
                        items[place] if items else (ast.Constant("a"), ast.Constant(1)) if is_dict else ast.Constant(1)
                    )
                    draft.is_guess |= not items
                    new = (
                        (self._varied(like[0], as_word=True), self._varied(like[1])) if is_dict else self._varied(like)
                    )
                    items.insert(rng.randint(0, len(items)), new)
                case 2:
                    del items[place]
                case 3:
                    items = items[:place]
                case 4:
                    items = rng.sample(items, len(items))
                case 5:
                    items.insert(place, rng.choice(items))
                case 6 if type(number := getattr(items[place], "value", None)) is int and abs(number) < 1 << 50:
                    items.insert(place + 1, ast.Constant(float(number)))  # Equal, and yet it shows which one was kept.
                case _:
                    items = (items * (size := self.literals.size(300)))[:size]
            if is_dict:
                node.keys, node.values = [key for key, _ in items], [value for _, value in items]
            else:
                node.elts = items

    def _varied(self, node: ast.expr, *, as_word: bool = False) -> ast.expr:
        if not isinstance(node, ast.Constant) or type(node.value) not in _MUTABLE:
            return node
        if as_word and isinstance(node.value, str) and self._rng.random() < 0.6:
            return ast.Constant(self.literals.word())
        return ast.Constant(self.literals.mutated(node.value))

    def _from_other_tests(self, draft: Draft) -> None:
        """What another test passes in the same place."""
        with draft.replacing(
            lambda tree: [(node, slot) for slot, node in slots(tree) if self.pool.values.get(slot)]
        ) as edit:
            edit.text = draft.taken(self._rng.choice(self.pool.values[edit.note]))

    def _retyped(self, draft: Draft) -> None:
        """A value of a type that the code asks about. Only the changed lines make that a sure input."""
        kind = self._hints.choose(self._hints.types) if self._rng.random() < 0.75 else None
        if kind == "subclass":
            self._subclassed(draft)
            return
        with draft.replacing(lambda tree: [(node, slot) for slot, node in slots(tree)]) as edit:
            options = other_types(edit.node, kind or self._rng.choice(("None", "for iter", "for float")))
            if not (options := options or self.pool.made_by.get(kind or "", [])):
                raise Unsuitable
            edit.text = draft.taken(self._rng.choice(options))
            draft.is_guess |= kind is None or self._hints.types[kind] <= NEAR

    def _subclassed(self, draft: Draft) -> None:
        names = {function.name.partition(".")[0] for function, _ in self._hints.functions}
        names.update(each[0] for each in draft.classes.values() if each)
        with draft.replacing(
            lambda tree: [(e, None) for e in ast.walk(tree) if _is_read(e) and last_name(e) in names]
        ) as edit:
            edit.text = f"Sub{last_name(edit.node)}"
            edit.before = f"class {edit.text}({ast.unparse(edit.node)}):\n    pass"

    def _dropped_argument(self, draft: Draft) -> None:
        with draft.editing(lambda node: isinstance(node, ast.Call) and bool(node.args or node.keywords)) as call:
            if call.keywords and self._rng.random() < 0.8:
                del call.keywords[self._rng.randrange(len(call.keywords))]
            elif call.args:
                call.args.pop()
                draft.is_guess = True

    def _swapped_arguments(self, draft: Draft) -> None:
        def has_two(node: ast.AST) -> bool:
            return isinstance(node, ast.Compare | ast.BinOp) or (isinstance(node, ast.Call) and len(node.args) > 1)

        with draft.editing(has_two) as node:
            if isinstance(node, ast.Compare):
                node.left, node.comparators[0] = node.comparators[0], node.left
            elif isinstance(node, ast.BinOp):
                node.left, node.right = node.right, node.left
            else:
                one, other = self._rng.sample(range(len(node.args)), 2)
                node.args[one], node.args[other] = (
                    node.args[other],
                    self._rng.choice((node.args[one], node.args[other])),
                )
                draft.is_guess = True

    def _peeled(self, draft: Draft) -> None:
        """The whole of a value of which the test looked at a part."""
        with draft.editing(
            lambda node: isinstance(node, ast.Expr) and len(_calls_in(node.value)) > isinstance(node.value, ast.Call)
        ) as node:
            node.value = self._rng.choice(_calls_in(node.value))

    def _named_argument(self, draft: Draft) -> None:
        """A collection becomes a variable, so that a change to it shows at the end."""
        collections = (ast.List, ast.Dict, ast.Set)
        with draft.replacing(
            lambda tree: [(e, s) for s, e in slots(tree) if isinstance(e, collections) and s[0] != "="]
        ) as edit:
            edit.text = f"argument_{len(draft.steps)}"
            edit.before = f"{edit.text} = {ast.unparse(edit.node)}"

    def _emptied_result(self, draft: Draft) -> None:
        """The caller changes what it was given and asks again, which shows whether that is shared."""
        places = [place for place, step in enumerate(draft.steps) if isinstance(facts(step).tree, ast.Expr)]
        if not places:
            raise Unsuitable
        step = draft.steps[place := self._rng.choice(places)]
        draft.steps[place:place] = [f"given = {step}", "given.clear()"]

    def _reordered(self, draft: Draft) -> None:
        rng, steps = self._rng, draft.steps
        actions = [place for place, step in enumerate(steps) if not facts(step).binds]
        if not actions:
            raise Unsuitable
        place = rng.choice(actions)
        step = steps[place]
        match rng.randrange(6):
            case 0:
                del steps[place]
            case 1 if "\n" not in step:
                steps[place] = f"for _ in range({self.literals.size(1500)}):\n    {step}"
            case 2:
                draft.insert(steps.pop(place))
            case _:
                draft.insert(step)

    def _spliced(self, draft: Draft) -> None:
        """A step of another test, which uses variables that this one has too."""
        donor = self._rng.choice(self._donors or [Usage(())]).steps
        bound = {name for step in draft.steps for name in facts(step).binds}
        imports = {name for step in donor if facts(step).is_import for name in facts(step).binds}
        places = [place for place, step in enumerate(donor) if facts(step).uses & bound - imports]
        if not places:
            raise Unsuitable
        place = self._rng.choice(places)
        for each in needed_for(donor, [place], effects=False)[:-1]:
            if not facts(donor[each]).binds <= bound:
                draft.insert(donor[each], early=True)
        draft.insert(donor[place])
        draft.is_guess = True

    def _with_environment(self, draft: Draft) -> None:
        name = self._hints.choose(self._hints.environment)
        draft.steps.insert(0, f"monkeypatch.setenv({name!r}, {self.literals.word().replace(chr(0), '')!r})")

    def _with_setting(self, draft: Draft) -> None:
        """An attribute, in one of the scenario's classes, that the changed code may look up by name."""
        name = self.literals.word()
        if not name.isidentifier() or name.startswith("_") or self._hints.constants[str][name] <= NEAR:
            raise Unsuitable
        with draft.editing(lambda node: isinstance(node, ast.ClassDef)) as node:
            node.body.append(ast.parse(f"_ = {self._calls.value_for(draft, '', name)}").body[0])
            node.body[-1].targets[0].id = name


def _weighted_literals(tree: ast.AST) -> list[tuple[ast.Constant, None]]:
    """Text is there more often the longer it is. An index mostly just picks a part of a result, so it is left out."""
    found = []
    waiting = [tree]
    for node in waiting:
        if isinstance(node, ast.Constant) and type(node.value) in _MUTABLE:
            count = (
                len(node.value).bit_length() + 1
                if isinstance(node.value, str)
                else 1
                if node.value is True or node.value is False
                else 2
            )
            found += [(node, None)] * count
        elif isinstance(node, ast.Subscript) and not isinstance(node.value, ast.Name):
            waiting.append(node.value)
        elif isinstance(node, ast.For) and last_name(node.target) == "_":
            waiting += node.body
        elif not isinstance(node, ast.JoinedStr | ast.MatchValue):
            waiting += ast.iter_child_nodes(node)
    return found


def _is_read(node: ast.AST) -> bool:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)


def _calls_in(node: ast.expr) -> list[ast.expr]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Call)]


def _literals_in(steps: Sequence[str]) -> list[Any]:
    return [value for step in steps for value in facts(step).literals]

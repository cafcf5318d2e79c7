"""All that hints at the types of one function's or method's parameters. Nothing is read until it is asked for."""

import ast
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from samewise.core.limits import parse_expression, parse_python
from samewise.core.program import Interface, Parameter
from samewise.inputs.guessing.documentation import Entry, documented
from samewise.inputs.guessing.lessons import Lessons
from samewise.inputs.guessing.usage import Finding, Function, findings_in, keys_looked_up

_PROGRAMS_READ = 6
_LONGEST_SOURCE = 20_000
"""A longer program gives no clues, since reading it would cost more than the trial runs that they spare."""
_LONGEST_STATEMENT = 6000
_DATA_LIBRARIES = ("numpy", "pandas", "matplotlib", "seaborn", "scipy", "sklearn")


@dataclass(frozen=True)
class Clues:
    interface: Interface
    prompt: str
    programs: tuple[str, ...]
    exact: bool = False
    """The question is whether the programs differ, so whatever a caller can pass is legal."""
    lessons: Lessons = field(default_factory=Lessons)

    @cached_property
    def statement(self) -> str:
        """The prompt, or where there is none, the function's own docstring."""
        return (self.prompt or next(iter(self._docstrings), ""))[:_LONGEST_STATEMENT]

    @cached_property
    def sources(self) -> list[str]:
        return [each for each in self.programs[:_PROGRAMS_READ] if len(each) <= _LONGEST_SOURCE]

    @cached_property
    def trees(self) -> list[ast.Module]:
        return list(map(_parsed, self.sources))

    @cached_property
    def functions(self) -> list[Function]:
        found = (_function_named(self.interface.name, tree) for tree in self.trees)
        return [function for function in found if function]

    @cached_property
    def findings(self) -> list[list[Finding]]:
        """For each program, what it does with the parameters."""
        names = [each.name for each in self.interface.parameters]
        return [findings_in(function, names) for function in self.functions]

    @cached_property
    def uses_data_libraries(self) -> bool:
        if not self.mention(*_DATA_LIBRARIES):
            return False
        imports = (
            node for tree in self.trees for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)
        )
        modules = (getattr(node, "module", None) or alias.name for node in imports for alias in node.names)
        return any(module.partition(".")[0] in _DATA_LIBRARIES for module in modules)

    def mention(self, *words: str) -> bool:
        """A quick test of whether the programs are worth parsing for one of these."""
        return any(word in source for source in self.sources for word in words)

    def uses(self, name: str, depth: int, prefix: str) -> list[str]:
        """What the programs' findings of one kind say about a part of a parameter, the commonest first."""
        traits = (t for found in self.findings for place, t in dict.fromkeys(found) if place == (name, depth))
        votes = Counter(trait.removeprefix(prefix) for trait in traits if trait.startswith(prefix))
        return [trait for trait, _ in votes.most_common()]

    def stated(self, name: str) -> Entry | None:
        return documented(self.statement).get(name)

    def entries(self, name: str) -> list[Entry]:
        """What the programs' own docstrings say of a parameter."""
        return [entries[name] for entries in map(documented, self._docstrings) if name in entries]

    def description(self, name: str) -> str:
        return (self.stated(name) or next(iter(self.entries(name)), Entry())).description

    def default(self, parameter: Parameter) -> object:
        """The value of a default that is a literal, or names one in the module. Otherwise `...`."""
        try:
            node = parse_expression(parameter.default or "...")
            return ast.literal_eval(self.constants.get(node.id, node) if isinstance(node, ast.Name) else node)
        except (ValueError, SyntaxError, TypeError, RecursionError):
            return ...

    @cached_property
    def constants(self) -> dict[str, ast.expr]:
        """What names are bound to: in the module, or if they are lists of texts, anywhere."""
        assignments = [
            (node.targets[0].id, node.value)
            for tree in reversed(self.trees)
            for node in ast.walk(tree)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
            if not node.col_offset or getattr(node.value, "elts", None)
        ]
        return dict(assignments)

    @cached_property
    def texts(self) -> list[str]:
        """The programs' string constants."""
        constants = (node.value for tree in self.trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
        return list(dict.fromkeys(each for each in constants if isinstance(each, str)))

    @cached_property
    def keys(self) -> set[str]:
        """The constants with which the programs look anything up."""
        return {key for tree in self.trees for node in ast.walk(tree) for key in keys_looked_up(node)}

    @cached_property
    def _docstrings(self) -> list[str]:
        if not self.mention('"""', "'''"):
            return []
        return list(filter(None, map(ast.get_docstring, self.functions)))


@lru_cache(maxsize=2 * _PROGRAMS_READ)
def _parsed(source: str) -> ast.Module:
    return parse_python(source)


def _function_named(name: str, tree: ast.Module) -> Function | None:
    return next((node for node in ast.walk(tree) if isinstance(node, Function) and node.name == name), None)

"""What a caller can do with an object of a class: methods, properties, attributes, operators and `with`."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from samewise.core.program import Member, Parameter
from samewise.programs.entry import EntryPoint
from samewise.programs.outline import Function
from samewise.programs.signatures import signature

SLEEP = Member("time.sleep", "time.sleep({})", (Parameter("seconds", "Literal[1, 0.5, 2, 5, 61, 3601, 86401]"),), False)

_ARITHMETIC = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "matmul": "@",
    "and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>",
}  # fmt: skip
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OPERATORS = {
    **{name: f"it {sign} {{}}" for name, sign in (_ARITHMETIC | _COMPARISONS).items()},
    **{f"r{name}": f"{{}} {sign} it" for name, sign in _ARITHMETIC.items()},
    **{f"i{name}": f"it {sign}= {{}}" for name, sign in _ARITHMETIC.items()},
    **{name: f"{name}(it)" for name in ("len", "str", "bool", "int", "float", "abs", "next")},
    "iter": "iter(it)",
    "reversed": "reversed(it)",
    "neg": "-it",
    "invert": "~it",
    "contains": "{} in it",
    "getitem": "it[{}]",
    "setitem": "it[{}] = {}",
    "delitem": "del it[{}]",
}
_SELDOM_THE_JOB = {"__repr__": "repr(it)", "__hash__": "it in dict.fromkeys([it])"}
"""Right programs differ in these, unless the statement asks for them. A hash's own value is no behaviour."""
_SCALES = ("mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "rmul")
_FOR_A_FRAMEWORK = ("validator", "serializer", "overload", "deleter")
_MOST_IN_A_BLOCK = 3


def functions_of(lineage: Sequence[ast.ClassDef]) -> dict[str, Function]:
    """With a property's setter under its name and `=`."""
    functions = (each for node in reversed(lineage) for each in node.body if isinstance(each, Function))
    return {
        each.name + ("=" if _is_marked(each, "setter") else ""): each
        for each in functions
        if not _is_marked(each, *_FOR_A_FRAMEWORK)
    }


def has_methods(node: ast.ClassDef) -> bool:
    return any(_of_function({node.name: set()}, name, function) for name, function in functions_of([node]).items())


def members_of(lineage: Sequence[ast.ClassDef], others: Sequence[ast.ClassDef], statement: str | None) -> list[Member]:
    """`others` are all the program's classes, whose objects a method may take."""
    functions = functions_of(lineage)
    offers = {node.name: {*functions_of([node]), *_attributes([node])} for node in (lineage[0], *others)}
    members = [member for name, function in functions.items() for member in _of_function(offers, name, function)]
    if "__enter__" in functions:
        members += _blocks([each for each in members if each.parameters and each.template.startswith("it")])
    members += [
        Member(name, template)
        for name, template in _SELDOM_THE_JOB.items()
        if name in functions and (statement is None or name.strip("_") in statement)
    ]
    attributes = (name for name in _attributes(lineage) if name not in functions)
    members += [Member(name, f"it.{name}") for name in attributes if statement is None or _names(statement, name)]
    return members


def decorators_of(lineage: Sequence[ast.ClassDef]) -> tuple[str, ...]:
    return tuple(ast.unparse(mark) for node in lineage for mark in node.decorator_list)


def implied_members(lineage: Sequence[ast.ClassDef]) -> list[Member]:
    """Those that a decorator gives it. A field is also set, which a frozen class refuses."""
    marks = "".join(decorators_of(lineage))
    names = ["lt", "le", "gt", "ge"] if "order=True" in marks or "total_ordering" in marks else []
    members = []
    if "dataclass" in marks:
        names += [] if "eq=False" in marks else ["eq"]
        shown = ["__repr__"] if "repr=False" not in marks else []
        shown += ["__hash__"] if re.search("frozen=True|unsafe_hash=True|eq=False", marks) else []
        members += [Member(name, _SELDOM_THE_JOB[name]) for name in shown]
        members += [Member(f"{name}=", f"it.{name} = it.{name}", (), False) for name in _attributes(lineage)[:1]]
    members += [Member(f"__{name}__", _OPERATORS[name], (Parameter("other", lineage[0].name),)) for name in names]
    return [each for each in members if each.name not in functions_of(lineage)]


def parameters_of(method: Function) -> list[Parameter]:
    return [each for each in signature(EntryPoint("method"), method).parameters if not each.call]


def _of_function(offers: dict[str, set[str]], name: str, function: Function) -> list[Member]:
    parameters = [_with_class(each, function, offers) for each in parameters_of(function)]
    if template := name.startswith("__") and _OPERATORS.get(name.strip("_")):
        is_statement = template.startswith("del") or re.search(r"[^=!<>]= ", template)
        return [Member(name, template, tuple(parameters[: template.count("{}")]), not is_statement)]
    if name.startswith("_") and name != "__call__":
        return []
    if name.endswith("="):
        return [Member(name, f"it.{name[:-1]} = {{}}", tuple(parameters[:1]), False)]
    if _is_marked(function, "property"):
        return [Member(name, f"it.{name}")]
    # Each option is passed by name, with the others left out.
    required = [each for each in parameters if each.default is None and each.stars != "**"]
    ways = [required, *([*required, each] for each in parameters if each not in required)]
    callee = "it" if name == "__call__" else f"it.{name}"
    return [Member(name, f"{callee}({', '.join(map(_slot, way))})", tuple(way)) for way in ways]


def _slot(parameter: Parameter) -> str:
    is_named = not parameter.stars and (parameter.keyword_only or parameter.default is not None)
    return f"{parameter.name}={{}}" if is_named else f"{parameter.stars}{{}}"


def _with_class(parameter: Parameter, function: Function, offers: dict[str, set[str]]) -> Parameter:
    """An operand is most often of the same class, and another object is of the class that has what is asked of it.

    `offers` has the members of each class, the method's own first.
    """
    if parameter.annotation not in (None, "object", "Any", "Self"):
        return parameter
    name = function.name.strip("_") if function.name.startswith("__") else ""
    if parameter.annotation == "Self" or (name in _COMPARISONS | _ARITHMETIC and name not in _SCALES):
        return replace(parameter, annotation=next(iter(offers)))
    attributes = (node for node in ast.walk(function) if isinstance(node, ast.Attribute))
    asked = {node.attr for node in attributes if getattr(node.value, "id", None) == parameter.name}
    asked = {each for each in asked if not any(hasattr(kind, each) for kind in (list, dict, set, str))}
    fitting = (owner for owner, offered in offers.items() if asked and not asked.isdisjoint(offered))
    return replace(parameter, annotation=next(fitting, parameter.annotation))


def _blocks(changes: Sequence[Member]) -> Iterator[Member]:
    """A `with` block that ends well, and one that fails."""
    for change in [Member("", "pass"), *changes[:_MOST_IN_A_BLOCK]]:
        block = f"with it:\n    {change.template}"
        yield Member("with", block, change.parameters, False)
        yield Member("with", f"{block}\n    raise ValueError", change.parameters, False)


def _attributes(lineage: Sequence[ast.ClassDef]) -> list[str]:
    """The public ones that every object has from the start."""
    names = [each.target for node in lineage for each in node.body if isinstance(each, ast.AnnAssign)]
    initialiser = functions_of(lineage).get("__init__")
    stored = [
        node.attr
        for node in (ast.walk(initialiser) if initialiser else ())
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
    ]
    return [name for name in dict.fromkeys([*map(ast.unparse, names), *stored]) if not name.startswith("_")]


def _names(statement: str, attribute: str) -> bool:
    """As code, since a word such as `items` may be there for any reason."""
    name = re.escape(attribute)
    return bool(re.search(rf"[.`]{name}\b|\b{name}`? (?:attribute|field|property)|attributes? `?{name}\b", statement))


def _is_marked(function: Function, *endings: str) -> bool:
    marks = (each.func if isinstance(each, ast.Call) else each for each in function.decorator_list)
    return any(ast.unparse(mark).endswith(endings) for mark in marks)

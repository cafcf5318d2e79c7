"""A class as an entry point: how it is built, and what can then be done with it."""

import ast
from collections import Counter
from collections.abc import Sequence

from samewise.core.errors import InputError
from samewise.core.facts import facts_of
from samewise.core.program import STEPS, Interface, Member, Parameter
from samewise.programs.entry import EntryPoint
from samewise.programs.members import (
    SLEEP,
    decorators_of,
    functions_of,
    has_methods,
    implied_members,
    members_of,
    parameters_of,
)
from samewise.programs.outline import SOLUTION, Outline


def class_entry(entry: EntryPoint, outlines: Sequence[Outline]) -> EntryPoint | None:
    """The class that is named as the entry point, or that the code is all about, having no function and no stdin."""
    if entry.kind == "method" or (entry.kind == "script" and any(outline.reads_stdin for outline in outlines)):
        return None
    votes = Counter(name for outline in outlines for name in _classes(outline, entry.name))
    most = max(votes.values(), default=0)
    leaders = [name for name, count in votes.items() if count == most]
    if len(leaders) > 1:
        raise InputError(f"cannot tell which class to try: it could be {', '.join(leaders[:10])}; name it with --entry")
    return EntryPoint("function", leaders[0]) if leaders else None


def _classes(outline: Outline, wanted: str) -> list[str]:
    """The one wanted, or else those that no other class uses. Each has something to call, or only fields."""
    classes = [node for node in outline.tree.body if isinstance(node, ast.ClassDef) and node.name != SOLUTION]
    if wanted:
        return [node.name for node in classes if node.name == wanted and (has_methods(node) or _constructor([node]))]
    used = {n.id for node in classes for n in ast.walk(node) if isinstance(n, ast.Name) and n.id != node.name}
    outermost = [node for node in classes if node.name not in used]
    only_defines = all(each.is_definition or each.is_import for each in outline.statements)
    with_fields = [node.name for node in outermost if only_defines and _fields(node)]
    return [node.name for node in outermost if has_methods(node)] or with_fields


def class_interface(name: str, outlines: Sequence[Outline], statement: str | None = None) -> Interface:
    """`outlines` are in order of authority. A member counts if most versions of the class have it.

    A public attribute counts only if the `statement` names it, where there is one.
    A class that only holds or validates its fields is called as a function is.
    """
    outlines = [each for each in outlines if _lineage(name, each)]
    versions = [_lineage(name, each) for each in outlines]
    constructor = _constructor(versions[0])
    is_redecorated = statement is None and len({decorators_of(each) for each in versions}) > 1
    if not (is_redecorated or any(map(has_methods, versions[0])) or "__init__" in functions_of(versions[0])):
        return Interface("function", name, tuple(constructor))
    classes = [node for each in outlines for node in each.tree.body if isinstance(node, ast.ClassDef)]
    offered = [members_of(lineage, classes, statement) for lineage in versions]
    implied = implied_members(versions[0]) if is_redecorated else []
    offered[0] += implied
    votes = Counter(name for its in offered for name in {member.name for member in its})
    enough = min(len(versions) // 2 + 1, max(votes.values(), default=0))
    if statement is None:  # A caller of the first version would miss any of its methods.
        own = [*functions_of(versions[0]), *(member.name for member in implied)]
        votes.update({name: enough for name in own if name in votes})
    first = {member.name: its for its in reversed(offered) for member in its}
    members = [each for name, count in votes.items() if count >= enough for each in first[name] if each.name == name]
    # A skeleton has no bodies to show what its methods take.
    members = [max(_same_in(offered, each), key=_typed) for each in members]
    members.sort(key=lambda member: member.template)
    if any(facts_of(each.source).reads_clock for each in outlines):
        members.append(SLEEP)
    return Interface("class", name, (Parameter(STEPS), *constructor), members=tuple(members))


def _same_in(offered: Sequence[Sequence[Member]], member: Member) -> list[Member]:
    return [each for its in offered for each in its if each.template == member.template]


def _typed(member: Member) -> int:
    return sum(bool(each.annotation) for each in member.parameters)


def _lineage(name: str, outline: Outline) -> list[ast.ClassDef]:
    """The class, and then those of the same program that it inherits from."""
    classes = {node.name: node for node in outline.tree.body if isinstance(node, ast.ClassDef)}
    lineage = [classes.pop(name)] if name in classes else []
    for node in lineage:
        lineage += [classes.pop(base.id) for base in node.bases if isinstance(base, ast.Name) and base.id in classes]
    return lineage


def _constructor(lineage: Sequence[ast.ClassDef]) -> list[Parameter]:
    if initialiser := functions_of(lineage).get("__init__"):
        return [each for each in parameters_of(initialiser) if not each.stars]
    fields = {each.name: each for node in reversed(lineage) for each in _fields(node)}
    return sorted(fields.values(), key=lambda each: each.default is not None)


def _fields(node: ast.ClassDef) -> list[Parameter]:
    """Those of a dataclass or a model. Their bounds are left off, since refusing what breaks them is its job."""
    fields = []
    for each in node.body if node.decorator_list or node.bases else ():
        match each:
            case ast.AnnAssign(ast.Name(name), kind, value) if name[0] != "_" and "ClassVar" not in ast.unparse(kind):
                if isinstance(kind, ast.Subscript) and ast.unparse(kind.value).endswith("Annotated"):
                    kind = getattr(kind.slice, "elts", [kind])[0]
                default = ast.unparse(value) if value and _is_default(value) else None
                fields.append(Parameter(name, ast.unparse(kind), default, keyword_only=True))
    return fields


def _is_default(value: ast.expr) -> bool:
    """`Field(ge=0)` is none."""
    if not (isinstance(value, ast.Call) and ast.unparse(value.func).lower().endswith("field")):
        return True
    first = [each for each in value.args if ast.unparse(each) != "..."]
    return bool(first) or any((keyword.arg or "").startswith("default") for keyword in value.keywords)

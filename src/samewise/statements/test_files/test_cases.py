"""Writes the methods of a test class as plain functions, and unittest's assertions as `assert`."""

import ast
from collections.abc import Mapping

from samewise.core.limits import parse_expression
from samewise.statements.test_files.trees import Body, Function, bound_names, rewritten, statements, walk

_ASSERTIONS = {
    **dict.fromkeys(("Equal", "ListEqual", "TupleEqual", "DictEqual", "SetEqual", "MultiLineEqual"), "{a} == {b}"),
    "NotEqual": "{a} != {b}",
    "True": "{a}",
    "False": "not {a}",
    "Is": "{a} is {b}",
    "IsNot": "{a} is not {b}",
    "IsNone": "{a} is None",
    "IsNotNone": "{a} is not None",
    "In": "{a} in {b}",
    "NotIn": "{a} not in {b}",
    "IsInstance": "isinstance({a}, {b})",
    "Greater": "{a} > {b}",
    "GreaterEqual": "{a} >= {b}",
    "Less": "{a} < {b}",
    "LessEqual": "{a} <= {b}",
}
_ITSELF = ("self", "cls")
SET_UP = ("setUpClass", "setup_class", "setUp", "asyncSetUp", "setup_method")


def members_of(test_class: ast.ClassDef, classes: Mapping[str, ast.ClassDef]) -> Body:
    """Its statements and those of its bases in the same file, with `self.x` as the variable `x`."""
    members = [_with_one_self(each) for each in _inherited(test_class, classes)]
    stored = {node.attr for node in walk(members) if _is_attribute(node) and isinstance(node.ctx, ast.Store)}  # type: ignore[attr-defined]
    attributes = stored | bound_names(members)
    taken = {getattr(node, "id", None) or getattr(node, "arg", None) for node in walk(members)}
    taken -= bound_names([each for each in members if isinstance(each, ast.Assign)])

    def variable(name: str) -> str:
        return f"self_{name}" if name in taken else name

    def changed(node: ast.AST) -> ast.AST | Body:
        match node:
            case ast.Expr() if _calls_the_base(node):
                return []  # The base's own method has been put before this one.
            case ast.Attribute(ast.Name("self" | "cls"), name, use) if name in attributes:
                return ast.Name(variable(name), use)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), name)) as call) if name.startswith("assert"):
                return _asserted(name.removeprefix("assert"), call) or node
            case ast.With([ast.withitem(ast.Call(ast.Attribute(ast.Name("self"), "subTest")))], body):
                return body
        return node

    members = rewritten(members, changed)
    for member in members:
        if isinstance(member, Function):
            _as_function(member, {variable(name) for name in stored})
        if isinstance(member, Function | ast.ClassDef):
            member.name = variable(member.name)
    return rewritten(members, _with_a_case)


def _inherited(test_class: ast.ClassDef, classes: Mapping[str, ast.ClassDef]) -> Body:
    others = {name: each for name, each in classes.items() if each is not test_class}
    bases = [others[name] for name in map(ast.unparse, reversed(test_class.bases)) if name in others]
    members = [member for base in bases for member in _inherited(base, others)]
    for member in test_class.body:
        if isinstance(member, Function) and not (member.name in SET_UP and any(map(_calls_the_base, member.body))):
            members = [each for each in members if getattr(each, "name", None) != member.name]
        members.append(member)
    return members


def _calls_the_base(statement: ast.stmt) -> bool:
    """`super().setUp()`, or `Base.setUp(self)`."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner, name))):
            return name in SET_UP and getattr(owner, "id", None) not in _ITSELF
    return False


def _with_one_self(member: ast.stmt) -> ast.stmt:
    """The methods of a class inside a test have a `self` of their own, which gets another name."""

    def renamed(node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Name) and node.id in _ITSELF:
            node.id = f"own_{node.id}"
        elif isinstance(node, ast.arg) and node.arg in _ITSELF:
            node.arg = f"own_{node.arg}"
        return node

    def changed(node: ast.AST) -> ast.AST | Body:
        is_inner = isinstance(node, Function) and (node.lineno, node.col_offset) != (member.lineno, member.col_offset)
        if is_inner and isinstance(node, Function) and any(each.arg in _ITSELF for each in node.args.args):
            return rewritten([node], renamed)
        return node

    return rewritten([member], changed)[0]


def _is_attribute(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in _ITSELF


def _as_function(method: Function, shared: set[str]) -> None:
    method.args.args = [each for each in method.args.args if each.arg not in _ITSELF]
    kinds = ("staticmethod", "classmethod")
    method.decorator_list = [each for each in method.decorator_list if ast.unparse(each) not in kinds]
    if names := sorted(shared & bound_names(method.body)):
        method.body.insert(0, ast.Global(names))


def _with_a_case(node: ast.AST) -> ast.AST:
    """What else is asked of `self`, any TestCase can give."""
    is_read = isinstance(node, ast.Name) and node.id in _ITSELF and isinstance(node.ctx, ast.Load)
    return parse_expression("unittest.TestCase()") if is_read else node


def _asserted(kind: str, call: ast.Call) -> Body:
    """Nothing, for an assertion that is better left to unittest."""
    parts = dict(zip("ab", call.args, strict=False))
    if any(isinstance(each, ast.Starred) for each in call.args[:2]):
        return []
    if kind == "Raises" and len(call.args) > 1:
        inner = ast.Call(call.args[1], call.args[2:], call.keywords)
        return statements("with unittest.TestCase().assertRaises({a}): {call}", a=call.args[0], call=inner)
    if kind in _ASSERTIONS and len(parts) >= _ASSERTIONS[kind].count("{"):
        return statements(f"assert {_ASSERTIONS[kind]}", **parts)
    return []

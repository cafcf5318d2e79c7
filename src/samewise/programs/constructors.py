"""A constructor mostly stores its arguments, so what they are shows only in how the other methods use them."""

import ast
import copy

from samewise.programs.outline import Function


def with_later_uses(functions: dict[str, Function]) -> Function:
    """`__init__`, followed by the other methods' bodies, in which each stored argument goes by its own name."""
    constructor = copy.copy(functions["__init__"])
    parameters = {node.arg for node in ast.walk(constructor.args) if isinstance(node, ast.arg)}
    stored = {
        target.attr: value.id
        for node in ast.walk(constructor)
        if isinstance(node, ast.Assign)
        for target, value in _pairs(node.targets[0], node.value)
        if isinstance(target, ast.Attribute) and isinstance(value, ast.Name) and value.id in parameters
    }
    if stored:
        others = [copy.deepcopy(each) for name, each in functions.items() if name != "__init__"]
        renaming = _Renaming(stored, parameters - {"self"})
        constructor.body = [*constructor.body, *(renaming.visit(line) for each in others for line in each.body)]
    return constructor


def _pairs(target: ast.expr, value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return list(zip(target.elts, value.elts, strict=False))
    return [(target, value)]


class _Renaming(ast.NodeTransformer):
    def __init__(self, stored: dict[str, str], parameters: set[str]) -> None:
        self._stored, self._parameters = stored, parameters

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if getattr(node.value, "id", None) == "self" and node.attr in self._stored:
            return ast.Name(self._stored[node.attr], node.ctx)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """A method's own variable of the same name is another thing."""
        return ast.Name(f"{node.id}_", node.ctx) if node.id in self._parameters else node

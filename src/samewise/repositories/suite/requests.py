"""Puts plain values in the place of pytest's `request` and configuration, in a test, a fixture or a hook."""

import ast
import re
from collections.abc import Collection
from typing import Any

from samewise.core.limits import parse_expression

_ROOTS = ("request", "pytestconfig", "metafunc")
_CONFIG = r"(?:request\.config|metafunc\.config|pytestconfig)"
_PLAIN = {
    r"request\.(?:cls|instance)": "self",
    r"request\.(?:node\.(?:name|originalname|nodeid)|function\.__name__)": "{name!r}",
    r"request\.(?:node\.)?(?:path|fspath)": "pathlib.Path(os.path.abspath({path!r}))",
    r"request\.module\.__file__": "os.path.abspath({path!r})",
    r"request\.node\.get_closest_marker\([^()]*\)": "None",
    rf"{_CONFIG}\.(?:rootpath|rootdir)": "pathlib.Path(os.path.abspath('.'))",
    rf"{_CONFIG}\.(?:get(?:option|ini)\([^()]*\)|option\.\w+)": "None",
}


class WithoutRequest(ast.NodeTransformer):
    def __init__(self, test: str, *, parameter: str | None = None, fixtures: Collection[str] = ()) -> None:
        """`parameter` names the variable for `request.param`, and `fixtures` those that may be asked for by name."""
        self._path, *_, self._name = test.split("::")
        self._parameter, self._fixtures = parameter, fixtures

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.arg(name) if name in _ROOTS:
                return None
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("request"), "addfinalizer" | "applymarker"))):
                return ast.Pass()
            case ast.Attribute(ast.Name("request"), "param") if self._parameter:
                return ast.Name(self._parameter, ast.Load())
            case ast.Call(ast.Name("getattr"), [ast.Name("request"), ast.Constant("param"), default]):
                return ast.Name(self._parameter, ast.Load()) if self._parameter else default
            case ast.Call(ast.Name("hasattr"), [ast.Name("request"), ast.Constant("param")]):
                return ast.Constant(bool(self._parameter))
            case ast.Call(ast.Attribute(ast.Name("request"), "getfixturevalue"), [ast.Constant(str(name))]):
                return ast.Name(name, ast.Load()) if name.isidentifier() else node
            case ast.Call(ast.Attribute(ast.Name("request"), "getfixturevalue"), [name]):
                known = ast.Dict([*map(ast.Constant, self._fixtures)], [*map(ast.Name, self._fixtures)])
                return ast.Subscript(known, self.visit(name))
            case ast.Call() | ast.Attribute() if (text := ast.unparse(node)).startswith(_ROOTS):
                for pattern, plain in _PLAIN.items():
                    if re.fullmatch(pattern, text):
                        return parse_expression(plain.format(name=self._name, path=self._path))
        return self.generic_visit(node)

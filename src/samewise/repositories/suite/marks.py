"""What a test's decorators mean: marks for pytest, and context managers that wrap the call."""

import ast

from samewise.programs.outline import Function
from samewise.repositories.suite.collecting import CollectedTest
from samewise.repositories.suite.inlining import substituted
from samewise.repositories.suite.modules import SuiteModule
from samewise.repositories.suite.usage import last_name

Mark = tuple[SuiteModule, ast.expr]

_ABOUT_COLLECTING = frozenset(["given", "example", "settings", "seed", "expand", "parametrize", "flaky", "tag"])


def marks_of(test: CollectedTest) -> list[Mark]:
    """The decorators of the test and of its classes, and any `pytestmark`, each with its module."""
    constants = {name: value for name, found in test.members.items() if (value := _value(found[0].node))}
    marks = [
        (each.module, substituted(mark, constants) if constants else mark)
        for each in (test.function, *test.classes)
        for mark in getattr(each.node, "decorator_list", ())
    ]
    shared = [
        *test.members.get("pytestmark", ()),
        *((test.module, node) for node in test.module.bindings.get("pytestmark", ())),
    ]
    for module, node in shared:
        if value := _value(node):
            marks += [(module, mark) for mark in getattr(value, "elts", [value])]
    return [_spelt_out(*each) for each in marks]


def is_context_manager(module: SuiteModule, mark: ast.expr) -> bool:
    """Whether a decorator, such as `@patch(...)`, may be written as `with`. A test mostly runs without any other."""
    if not isinstance(mark, ast.Call) or "mark." in ast.unparse(mark.func):
        return False
    if (found := module.resolve(mark.func)) and isinstance(found.node, Function):
        return any(last_name(each) == "contextmanager" for each in found.node.decorator_list)
    return last_name(mark) not in _ABOUT_COLLECTING and not last_name(mark).startswith("skip")


def gives_a_mock(mark: ast.Call) -> bool:
    name = ast.unparse(mark.func)
    without_new = 1 if name.endswith("patch") else 2 if name.endswith("patch.object") else None
    return len(mark.args) == without_new and not any(each.arg == "new" for each in mark.keywords)


def _spelt_out(module: SuiteModule, mark: ast.expr) -> Mark:
    """A mark that is kept in a variable."""
    found = module.resolve(mark) if isinstance(mark, ast.Name | ast.Attribute) else None
    return (found.module, value) if found and (value := _value(found.node)) else (module, mark)


def _value(node: ast.stmt) -> ast.expr | None:
    return node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None

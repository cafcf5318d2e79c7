"""The examples in docstrings and in text files, as steps."""

import ast
import builtins
import doctest
from collections.abc import Container, Iterator

from samewise.core.limits import parse_python
from samewise.repositories.suite.usage import Usage, facts, last_name

_MOST_STEPS = 400


def usage_of_examples(text: str, origin: str, module: str, names: Container[str]) -> Usage | None:
    """The examples see the `names` of their module, or else of the package that `module` names."""
    try:
        examples = doctest.DocTestParser().get_examples(text)
    except ValueError:
        return None
    steps = [step for example in examples for step in _steps(example)][:_MOST_STEPS]
    bound = {name for step in steps for name in facts(step).binds}
    bound -= {name for step in steps for name in facts(step).variables if f" = {name}(" in step}
    package = module.partition(".")[0]
    imports = []
    for name in sorted({name for step in steps for name in facts(step).uses} - bound):
        if name in names:
            imports.append(f"from {module} import {name}")
        elif name == package:
            imports.append(f"import {package}")
        elif name[0].isupper() and not hasattr(builtins, name):  # As a conftest.py would offer it.
            imports.append(f"from {package} import {name}")
    is_importable = all(map(str.isidentifier, module.split(".")))
    return Usage((*(imports if is_importable else ()), *steps), origin) if steps else None


def _steps(example: doctest.Example) -> Iterator[str]:
    try:
        nodes = parse_python(example.source).body
    except SyntaxError:
        return
    for node in nodes:
        if isinstance(node, ast.Expr) and example.want and not example.exc_msg and last_name(node.value) != "print":
            yield f"assert repr({ast.unparse(node.value)}) == {example.want.strip()!r}"
        else:
            yield ast.unparse(node)

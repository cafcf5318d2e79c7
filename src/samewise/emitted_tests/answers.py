"""The user's answers, as pytest tests."""

import ast
import re
import textwrap
from collections.abc import Sequence

from samewise.core.imports import free_names, with_imports
from samewise.core.limits import parse_python
from samewise.statements.examples.code import split_raises


def with_answers(earlier: str, answers: Sequence[str], module: str) -> str:
    """What to add to a file that holds `earlier`. Each answer is an example, such as `f(1) == 2`."""
    first = max(map(int, re.findall(r"(?m)^def test_answer_(\d{1,9})\(", earlier)), default=0) + 1
    tests = "\n\n".join(f"def test_answer_{number}():\n{_body(each)}\n" for number, each in enumerate(answers, first))
    own = sorted(name for name in free_names(list(ast.walk(parse_python(with_imports(tests))))) if name != "pytest")
    imports = with_imports(tests).removesuffix(tests).splitlines()
    if "pytest." in tests:
        imports.append("import pytest")
    imports += [f"from {module} import {name}" for name in own]
    missing = "".join(f"{line}\n" for line in imports if line not in earlier.splitlines())
    return "\n\n".join(filter(None, ["\n" if earlier else "", missing, tests])).replace("\n\n\n\n", "\n\n\n")


def _body(answer: str) -> str:
    code, exception = split_raises(answer)
    *earlier, last = parse_python(code).body
    lines = list(map(ast.unparse, earlier))
    if exception:
        lines += [f"with pytest.raises({exception}):", textwrap.indent(ast.unparse(last), "    ")]
    else:
        lines.append(f"assert {ast.unparse(last)}")
    return textwrap.indent("\n".join(lines), "    ")

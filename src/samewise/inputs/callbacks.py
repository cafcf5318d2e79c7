"""Functions to pass where a program takes one: pure, printing their calls, counting them, failing, or async.

Each is one expression, so that an input that holds it runs as it is shown.
"""

import ast

from samewise.core.domain import Choice
from samewise.core.values import Source

_OF_ONE = {
    "bool": ("bool(x)", "not x", "True", "False", "len(str(x)) % 2 == 1", "str(x) < '3'"),
    "int": ("len(str(x))", "0", "-len(str(x))", "sum(map(ord, str(x))) % 3"),
    "str": ("str(x)", "str(x).upper()", "str(x)[:1]", "''"),
    "any": ("x", "str(x)", "0", "x * 2", "len(str(x))", "sum(map(ord, str(x))) % 3", "None"),
}
_OF_A_NUMBER = {"bool": ("x > 0", "x % 2 == 0"), "int": ("x + 1", "-x", "x % 2"), "any": ("-x", "x % 2")}
_OF_TWO = {
    "bool": ("x == y", "x < y", "x > y"),
    "int": ("(x > y) - (x < y)", "(x < y) - (x > y)"),
    "str": ("f'{x}{y}'",),
    "any": ("x + y", "x", "y", "max(x, y)", "(x, y)"),
}
_OF_ANY = {"bool": ("True", "False"), "int": ("1", "0"), "str": ("'a'", "''"), "any": ("1", "0", "None")}
_COUNTED = "calls.append(0) or {}"
_KINDS = {"bool": "bool", "int": "int", "float": "int", "str": "str"}


def callbacks(arguments: list[ast.expr]) -> Choice:
    """For the parameters of a `Callable[...]`. The plainest come first."""
    takes, gives = [*arguments, None, None][:2]
    inputs = [ast.unparse(each) for each in takes.elts] if isinstance(takes, ast.List) else None
    is_async = isinstance(gives, ast.Subscript) and ast.unparse(gives.value).endswith(("Awaitable", "Coroutine"))
    kind = _KINDS.get(ast.unparse(gives).rstrip("]").rpartition("[")[2].rpartition(" ")[2] if gives else "", "any")
    if inputs is not None and len(inputs) in (1, 2):
        head = seen = "x" if len(inputs) == 1 else "x, y"
        bodies = [*(_OF_ONE if len(inputs) == 1 else _OF_TWO)[kind]]
        if inputs in (["int"], ["float"]):
            bodies = [*_OF_A_NUMBER.get(kind, ()), *bodies]
        texts = [(head, body) for body in bodies]
    else:
        head, seen = "*args, **kwargs", "args, kwargs"
        bodies = [*(["(args, kwargs)"] if kind == "any" and inputs != [] else []), *_OF_ANY[kind]]
        texts = [(head, body) for body in bodies]
        # What retries or remembers shows only with a function that does not give the same every time.
        counting = "*args, calls=[], **kwargs"
        texts += [
            (counting, _COUNTED.format(body))
            for body in ("len(calls)", "1 // (len(calls) > 1)", "1 // (len(calls) > 2)")
        ]
    texts += [(head, f"print('called with', {seen}) or {bodies[0]}"), (head, "1 // 0"), (head, "int('fails')")]
    if is_async:
        # They take different times, so that those which run together finish out of order.
        texts = [(head, f"asyncio.sleep({-place % 3}, {body})") for place, (head, body) in enumerate(texts)]
    return Choice(tuple(Source(f"lambda {head}: {body}") for head, body in texts))

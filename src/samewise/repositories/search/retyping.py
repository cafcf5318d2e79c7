"""The same value in another type, for code that asks about types or converts between them."""

import ast
import re

from samewise.repositories.search.pool import Value

_SEQUENCES = ("list", "tuple", "set", "frozenset", "iter")
_LIKE = {
    "Mapping": "dict",
    "MutableMapping": "dict",
    "Sequence": "tuple",
    "Iterable": "iter",
    "Iterator": "iter",
    "Generator": "iter",
    "Collection": "set",
    "Number": "float",
    "Real": "float",
    "Integral": "int",
    "PathLike": "Path",
    "PurePath": "Path",
    "Set": "set",
    "IOBase": "StringIO",
    "TextIOBase": "StringIO",
}
_SAMPLES = {
    "None": ("None",),
    "bool": ("True", "False"),
    "int": ("0", "1"),
    "float": ("1.5", "float('inf')", "float('nan')"),
    "str": ("''", "'a'"),
    "bytes": ("b''", "b'a'"),
    "dict": ("{}", "{'a': 1}"),
    "list": ("[]", "[1, 2, 3]"),
    "tuple": ("()", "(1, 2, 3)"),
    "set": ("{1}",),
    "bytearray": ("bytearray(b'a')",),
    "memoryview": ("memoryview(b'a')",),
    "complex": ("1j",),
    "range": ("range(3)",),
    "slice": ("slice(1, None)", "slice(None, None, -1)"),
    "Callable": ("lambda *_: 1",),
    "Decimal": ("decimal.Decimal('1.10')",),
    "Fraction": ("fractions.Fraction(1, 3)",),
    "date": ("datetime.date(2020, 2, 29)",),
    "time": ("datetime.time(23, 59)",),
    "datetime": (
        "datetime.datetime(2020, 2, 29, 23, 59)",
        "datetime.datetime(2020, 1, 1, tzinfo=datetime.timezone.utc)",
    ),
    "timedelta": ("datetime.timedelta(1, 30)",),
    "UUID": ("uuid.UUID(int=1)",),
    "Enum": ("enum.Enum('Kind', 'ONE').ONE",),
}
_CONVERTERS = {
    **{name: name for name in ("str", "float", "int")},
    "Decimal": "decimal.Decimal",
    "Fraction": "fractions.Fraction",
    "Path": "pathlib.Path",
    "Pattern": "re.compile",
    "StringIO": "io.StringIO",
    "BytesIO": "io.BytesIO",
    "deque": "collections.deque",
    "OrderedDict": "collections.OrderedDict",
    "Mapping": "types.MappingProxyType",
}


def other_types(node: ast.expr, kind: str) -> list[Value]:
    """Expressions to stand in the node's place. `for int` asks for what `int(...)` would be given."""
    texts = _other_types(node, kind)
    return [Value(each, tuple(f"import {name}" for name in re.findall(r"^([a-z]+)\.", each))) for each in texts]


def _other_types(node: ast.expr, kind: str) -> list[str]:
    text, value = ast.unparse(node), getattr(node, "value", None) if isinstance(node, ast.Constant) else None
    is_sequence = isinstance(node, ast.List | ast.Tuple | ast.Name) or text.startswith("range(")
    if kind.startswith("for "):
        if kind.removeprefix("for ") in _SEQUENCES:
            return [f"{each}({text})" for each in ("list", "tuple", "iter")] if is_sequence else []
        if isinstance(value, str):
            return [value] if value.isdecimal() and value.isascii() else ["0", "1"] if kind == "for str" else []
        if type(value) is float:
            return [repr(text), "float('inf')", "float('nan')", "-float('inf')", text.partition(".")[0]]
        return [repr(text), f"{text}.0", f"{text}.5"] if type(value) is int else []
    converter = _CONVERTERS.get(kind) or _CONVERTERS.get(_LIKE.get(kind, ""))
    kind = _LIKE.get(kind, kind)
    options = [*_SAMPLES.get(kind, ()), *([f"{converter}({text})"] if converter else [])]
    if kind in _SEQUENCES:
        options += [f"{kind}({text})", f"{kind}({text})"] if is_sequence else [f"{kind}([{text}])"]
    elif kind == "bytes" and isinstance(value, str):
        options += [repr(value.encode(errors="replace"))] * 2
    return options

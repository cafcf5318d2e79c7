"""The same value in another type, for code that asks about types or converts between them."""

import ast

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
    "bytearray": "bytes",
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
}


def other_types(node: ast.expr, kind: str) -> list[str]:
    """Expressions to stand in the node's place. `for int` asks for what `int(...)` would be given."""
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
    kind = _LIKE.get(kind, kind)
    options = list(_SAMPLES.get(kind, ()))
    if kind in _SEQUENCES:
        options += [f"{kind}({text})", f"{kind}({text})"] if is_sequence else [f"{kind}([{text}])"]
    elif kind == "bytes" and isinstance(value, str):
        options += [repr(value.encode(errors="replace"))] * 2
    elif kind in ("str", "float", "int") and not is_sequence:
        options.append(f"{kind}({text})")
    return options

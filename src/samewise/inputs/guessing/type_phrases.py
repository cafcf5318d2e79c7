"""Turns a type as docstrings write it, such as "list of tuples of str, optional", into an annotation."""

import re

from samewise.inputs.guessing.documentation import Entry

_NOUNS = {
    "int": "int integer",
    "float": "float double",
    "number": "number numeric numerical",
    "str": "str string word text character char name sentence",
    "bool": "bool boolean",
    "bytes": "bytes",
    "list": "list sequence iterable sublist",
    "tuple": "tuple pair",
    "set": "set",
    "dict": "dict dictionary dictionaries mapping counter",
    "DataFrame": "dataframe",
    "Series": "series",
    "ndarray": "ndarray array matrix",
    "datetime": "datetime",
    "date": "date",
    "timedelta": "timedelta",
    "Axes": "axes",
    "Callable": "callable function",
}
_TYPE_OF = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
_HOLDERS = ("list", "tuple", "set", "dict")
_JOINTS = ("of", "containing", "contains")
_FILLERS = frozenset(
    [
        "a",
        "an",
        "the",
        "input",
        "given",
        "pandas",
        "pd",
        "numpy",
        "np",
        "python",
        "1d",
        "2d",
        "nested",
        "non-empty",
        "two-dimensional",
    ]
)
_MOST_ADJECTIVES = 2


def annotation_of(entry: Entry) -> str | None:
    """The description may say more than the type: `(list): A list of words`. Without a type, it may open with one."""
    written = re.split(r",? *\b(?:optional|default)|, +(?![^\[]*\])", entry.type, flags=re.IGNORECASE)[0]
    if "[" in entry.type and (bracketed := re.match(r"[\w.]+\[.*\]", entry.type)):
        return bracketed[0]
    stated = _phrase(written.split(" or ")[0])
    described = _phrase(re.split(r"[,.;:(]", entry.description)[0])
    if not entry.type:
        return described
    is_finer = stated and described and described.startswith(stated.rstrip("]").removesuffix(", ..."))
    return described if is_finer else stated


def _phrase(text: str) -> str | None:
    words = [word.rpartition(".")[2] for word in re.findall(r"[\w.-]+", text.lower())]
    opening = [word for word in words if word not in _FILLERS]
    if not opening or not _type_of(opening[0]):
        return None
    kind = _read(opening)
    if kind == "list" and "nested" in words:
        return "list[list]"
    is_plain_array = kind == "ndarray" and not {"numpy", "np", "ndarray"} & set(re.findall(r"\w+", text.lower()))
    return "Sequence" if is_plain_array else kind


def _type_of(word: str) -> str | None:
    return _TYPE_OF.get(word) or _TYPE_OF.get(word.removesuffix("s").removesuffix("-like"))


def _read(words: list[str]) -> str | None:
    start = next((at for at, word in enumerate(words[: _MOST_ADJECTIVES + 1]) if _type_of(word)), None)
    if start is None:
        return None
    kind, rest = _type_of(words[start]), words[start + 1 :]
    item = _read(rest[1:]) if kind in _HOLDERS and rest and rest[0] in _JOINTS else None
    if not item:
        return kind
    return {"tuple": f"tuple[{item}, ...]", "dict": f"dict[str, {item}]"}.get(str(kind), f"{kind}[{item}]")

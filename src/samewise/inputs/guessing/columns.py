"""The columns of a data frame, or the keys of a record: those that the statement names and the programs pick out."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.usage import Function

_MOST_COLUMNS = 10
_TAKE_COLUMNS = (
    "groupby", "sort_values", "set_index", "drop_duplicates", "pivot", "pivot_table", "explode", "value_counts", "get",
    "pop", "drop", "issubset", "issuperset", "itemgetter",
)  # fmt: skip
_COLUMN_KEYWORDS = frozenset(["by", "on", "subset", "x", "y", "hue", "column", "values", "id_vars", "left_on"])
_NAME = r"""(?:'[^'\n]{1,30}'|"[^"\n]{1,30}"|`[^`\n]{1,30}`|\w+)(?: \([^()\n]{1,40}\))?"""
_LISTED = re.compile(
    rf"(?i)(?:\b(?:frame|dataframe|df|table|csv|records?|rows?|dict\w*) (?:with|containing|having|has|that has)"
    rf"(?: the)?(?: following)?(?: \w+)??(?: columns?| keys| fields)?|\bcolumns|\bkeys|\bfields)"
    r"(?: named| are)?:? [\[(]?"
    rf"({_NAME}(?:, (?!and |or ){_NAME}){{0,12}}(?:,? and (?!returns?\b|writes?\b){_NAME})?)"
)
_OF_THE_ANSWER = re.compile(r"(?i)\b(?:return|output|creat|generat|add|new|result|produc|build|convert)")


def column_names(clues: Clues) -> list[str]:
    """A name that only some programs pick, and the statement lacks, is their invention, and so is left out."""
    readings = [_read_and_made(clues, function) for function in clues.functions]
    votes = Counter(name for read, _ in readings for name in read)
    made = Counter(name for _, its in readings for name in its)
    takes_all = clues.exact or "more keys" in clues.lessons.wanted
    picked = [
        name
        for name, count in votes.items()
        if count >= made[name] and (takes_all or 2 * count > len(readings) or _is_named(name, clues.statement))
    ]
    stated = [name for name in _listed(clues.statement) if made[name] <= votes[name]]
    return list(dict.fromkeys([*stated, *picked, *clues.lessons.keys]))[:_MOST_COLUMNS]


def listed_for(clues: Clues, parameter: str) -> list[str]:
    """The columns in brackets after a table's name, as in "orders (id, amount)"."""
    found = re.search(rf"\b{re.escape(parameter)}`? ?\(({_NAME}(?:, {_NAME}){{1,12}})\)", clues.statement)
    names = [name.strip("'\"`") for name in re.findall(_NAME, found[1])] if found else []
    return [] if "optional" in names else names


def labels_given(clues: Clues) -> list[str]:
    """The names that most programs give to the columns of rows, as in `DataFrame(rows, columns=[...])`."""
    keywords = (node for tree in clues.trees for node in ast.walk(tree) if isinstance(node, ast.keyword))
    votes = Counter(tuple(_names(each.value, clues)) for each in keywords if each.arg == "columns")
    return list(next((names for names, _ in votes.most_common() if names), ()))


def _is_named(name: str, statement: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", statement))


def _listed(statement: str) -> Iterator[str]:
    """Lists such as "a DataFrame with columns 'a' and 'b'", unless they describe the answer."""
    inputs = re.split(r"(?i)\n\s*(?:returns:|the function should output|>>>)", statement)[0]
    for sentence in re.split(r"(?<=[a-z')\]]\.)\s|\n", inputs):
        for found in _LISTED.finditer(sentence):
            written = [re.sub(r" \(.*", "", each) for each in re.findall(_NAME, found[1]) if each != "and"]
            quoted = [each[1:-1] for each in written if each[0] in "'\"`"]
            is_code = len(written) > 2 or any("_" in each for each in written)
            if not _OF_THE_ANSWER.search(sentence[: found.start()]) or "given" in sentence[: found.start()].lower():
                yield from quoted or (written if is_code and len(written) > 1 else ())


def _read_and_made(clues: Clues, function: Function) -> tuple[list[str], set[str]]:
    """The names that a program reads before it has made them, and those that it makes first."""
    events = [
        (getattr(node, "lineno", 0) + 0.5 * is_made, name, is_made)
        for node in ast.walk(function)
        for name, is_made in _mentions(node, clues)
    ]
    first: dict[str, bool] = {}
    for _, name, is_made in sorted(events, key=lambda event: event[0]):
        first.setdefault(name, is_made)
    return [name for name, is_made in first.items() if not is_made], {name for name in first if first[name]}


def _mentions(node: ast.AST, clues: Clues) -> Iterator[tuple[str, bool]]:
    """Names of columns, each with whether it is being made."""
    match node:
        case ast.Subscript(ast.Attribute(_, "rcParams" | "environ" | "headers" | "spines")):
            pass
        case ast.Subscript(_, index, context):
            yield from ((name, isinstance(context, ast.Store)) for name in _names(index, clues))
        case ast.Compare(name, [ast.In() | ast.NotIn()], [ast.Attribute(_, "columns")]):
            yield from ((each, False) for each in _names(name, clues))
        case ast.Assign([ast.Name(target)], value) if re.search(
            r"(?i)(?:required|expected).*(?:col|key|field)", target
        ):
            yield from ((name, False) for name in _names(value, clues))
        case ast.Assign([ast.Attribute(_, "columns")], value):
            yield from ((name, True) for name in _names(value, clues))
        case ast.Dict(keys):
            yield from ((name, True) for key in keys if key for name in _names(key, clues))
        case ast.Call(ast.Attribute(_, method), arguments, keywords):
            if method in _TAKE_COLUMNS:
                yield from ((name, False) for each in arguments[:1] for name in _names(each, clues))
            for each in keywords:
                if each.arg in _COLUMN_KEYWORDS or (each.arg in ("columns", "index") and method in _TAKE_COLUMNS):
                    yield from ((name, False) for name in _names(each.value, clues))
                elif each.arg in ("columns", "name", "var_name", "value_name"):
                    renamed = getattr(each.value, "values", [each.value])
                    yield from ((name, True) for value in renamed for name in _names(value, clues))
                elif method in ("agg", "assign") and each.arg:
                    yield each.arg, True
            if method == "agg":  # Its dictionary's keys are read. Being on the same line, they come first.
                read = (key for each in arguments for key in getattr(each, "keys", ()) if key)
                yield from ((name, False) for key in read for name in _names(key, clues))


def _names(node: ast.expr, clues: Clues) -> list[str]:
    node = clues.constants.get(node.id, node) if isinstance(node, ast.Name) else node
    texts = (getattr(each, "value", None) for each in getattr(node, "elts", [node]))
    return [text for text in texts if isinstance(text, str) and 0 < len(text) <= 40 and text.isprintable()]

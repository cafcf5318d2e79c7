"""What a value must be, going by the library function that it is given to, or the attribute that is asked of it."""

import ast
from collections.abc import Iterator
from datetime import datetime, timedelta

FORMAT, DATE_PATTERN = "format:", "date:"

HANDLES = {"axes": "Axes", "connection": "Connection", "cursor": "Cursor", "file": "TextIO"}
"""The traits of objects that are made in one way only, with their annotations."""

_FIRST_ARGUMENT = {
    "url": "urlparse urlsplit urlopen urlretrieve urljoin urldefrag requests.get requests.post requests.head httpx.get",
    "query": "parse_qs parse_qsl",
    "json": "json.loads",
    "csv": "StringIO",
    "html": "BeautifulSoup html.fromstring",
    "xml": "fromstring parseString",
    "zone": "pytz.timezone timezone ZoneInfo gettz tz_convert tz_localize",
    "date": "fromisoformat to_datetime parser.parse isoparse date_range strptime",
    "hex": "fromhex unhexlify",
    "base64": "b64decode urlsafe_b64decode",
    "ip": "ip_address IPv4Address inet_aton",
    "cidr": "ip_network IPv4Network",
    "uuid": "UUID",
    "version": "Version parse_version version.parse",
    "regex": "re.compile re.match re.fullmatch re.search re.findall re.finditer re.sub re.split",
    "glob": "glob rglob",
    "folder": "listdir scandir os.walk makedirs isdir rmtree",
    "file name": "open read_csv read_json read_excel isfile savefig to_csv",
    "path": "basename dirname splitext normpath PurePath PurePosixPath",
    "encoding": "encode decode",
    "sql": "execute read_sql read_sql_query",
}
_FORMAT_OF_FUNCTION = {name: format for format, names in _FIRST_ARGUMENT.items() for name in names.split()}
_KEYWORDS = {
    **dict.fromkeys(("color", "edgecolor"), FORMAT + "colour"),
    **dict.fromkeys(("delimiter", "sep"), FORMAT + "separator"),
    **dict.fromkeys(("random_state", "n_clusters", "n_components", "periods", "bins"), "int"),
    **dict.fromkeys(("by", "subset", "hue"), "column"),
    "freq": FORMAT + "frequency",
    "encoding": FORMAT + "encoding",
    "ax": "axes",
}
_ATTRIBUTES = {
    "frame": "columns groupby iterrows itertuples select_dtypes sort_values set_index dropna fillna drop_duplicates"
    " corr pivot pivot_table to_csv to_json to_dict iloc loc empty dtypes drop isnull isna apply describe merge melt",
    "series": "rolling expanding ewm shift pct_change cummax cummin interpolate",
    "array": "shape ndim reshape flatten ravel T dtype size astype",
    "axes": "set_title set_xlabel set_ylabel set_rlabel_position set_xlim set_ylim",
    "connection": "cursor commit rollback execute executemany",
    "cursor": "fetchall fetchone fetchmany",
    "file": "read readline readlines seek",
    "moment": "strftime isoformat tzinfo astimezone weekday year month timestamp",
}
_TRAIT_OF_ATTRIBUTE = {name: trait for trait, names in _ATTRIBUTES.items() for name in names.split()}
_TRAIT_OF_CLASS = {"DataFrame": "frame", "ndarray": "array", "Series": "series", "datetime": "moment", "Axes": "axes"}
_OF_A_PATH = {
    **dict.fromkeys(("glob", "rglob", "iterdir", "mkdir"), "folder"),
    **dict.fromkeys(("open", "read_text", "read_bytes", "write_text", "write_bytes"), "file name"),
}
_TAKE_A_TABLE = ("fit", "fit_transform", "fit_predict", "heatmap", "imshow", "pairplot", "inv", "svd")


def is_a_field(attribute: str) -> bool:
    """Whether it is no attribute of a built-in or a library's type, and so is one of the caller's own object."""
    is_built_in = any(hasattr(kind, attribute) for kind in (str, dict, list, int, datetime, timedelta))
    return not is_built_in and attribute not in {*_TRAIT_OF_ATTRIBUTE, "str", "dt", "plot", "at", "flat"}


def library_implications(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    match node:
        case ast.Attribute(ast.Call(ast.Name("Path") | ast.Attribute(_, "Path"), [value]), name) if name in _OF_A_PATH:
            yield from ((value, FORMAT + _OF_A_PATH[name]), (value, "text"))
        case ast.Attribute(value, name) if name in _TRAIT_OF_ATTRIBUTE:
            yield value, _TRAIT_OF_ATTRIBUTE[name]
        case ast.Attribute(ast.BinOp(left, ast.Sub(), right), "days" | "total_seconds"):
            yield from ((left, "moment"), (right, "moment"))
        case ast.BinOp(value, _, ast.Call(ast.Name(name) | ast.Attribute(_, name))) if name.endswith("delta"):
            yield value, "moment"
        case ast.Subscript(ast.Attribute(value, "shape"), ast.Constant(1)) | ast.Subscript(value, ast.Tuple()):
            yield from ((value, "array"), (value, "table"))
        case ast.Call(ast.Name("isinstance"), [value, kinds]):
            names = (getattr(kind, "id", None) or getattr(kind, "attr", "") for kind in ast.walk(kinds))
            yield from ((value, _TRAIT_OF_CLASS[name]) for name in names if name in _TRAIT_OF_CLASS)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as function, arguments, keywords):
            owner = getattr(function, "value", None)
            qualified = f"{getattr(owner, 'id', None) or getattr(owner, 'attr', '')}.{name}"
            yield from _of_call(name, qualified, arguments, keywords)


def _of_call(
    name: str, qualified: str, arguments: list[ast.expr], keywords: list[ast.keyword]
) -> Iterator[tuple[ast.AST, str]]:
    yield from ((each.value, _KEYWORDS[each.arg]) for each in keywords if each.arg in _KEYWORDS)
    if name == "date_range":
        yield from ((each.value, FORMAT + "date") for each in keywords if each.arg in ("start", "end"))
    if not arguments:
        return
    first = arguments[0]
    if format := _FORMAT_OF_FUNCTION.get(qualified) or _FORMAT_OF_FUNCTION.get(name):
        yield from ((first, FORMAT + format), (first, "text"))
    match name, arguments:
        case "strptime", [_, ast.Constant(str(pattern))]:
            yield first, DATE_PATTERN + pattern
        case "seed" | "default_rng" | "RandomState", _:
            yield first, "int"
        case "groupby" | "sort_values" | "set_index", _:
            yield first, "column"
        case "load" | "reader" | "DictReader", _ if qualified.startswith(("json.", "csv.")):
            yield first, "file"
        case "read_sql" | "read_sql_query", [_, connection, *_]:
            yield connection, "connection"
        case "zip" | "plot" | "scatter", [_, _, *_]:
            yield from ((each, "parallel") for each in arguments)
        case "fit" | "train_test_split", [_, labels, *_]:
            yield from ((each, trait) for each in (first, labels) for trait in ("parallel", "array"))
            yield from ((first, "table"), (labels, "labels"))
        case "merge" | "merge_asof", _ if any(each.arg in ("on", "how", "left_on") for each in keywords):
            yield from ((each, "frame") for each in arguments[:2])
        case "DataFrame", _:
            yield first, "rows"
    if name in _TAKE_A_TABLE or any(each.arg == "axis" for each in keywords):
        yield first, "table"

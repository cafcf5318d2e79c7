"""What a column of a frame, or a field of a record, holds: from its name, and what the programs do with it."""

import ast
import re
from collections.abc import Iterator

from samewise.core.domain import BOOLEAN, Choice, Collection, Either, Format, Integer, Real, Shape, Text
from samewise.inputs.forms import MOMENT, Form, array_form, timestamp_form
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.format_details import date_patterns
from samewise.inputs.guessing.meanings import format_for, kind_named
from samewise.inputs.guessing.wording import words_of

_TEXT_METHODS = frozenset(["str", "lower", "upper", "strip", "split", "startswith", "endswith", "replace", "title"])
_NUMERIC_METHODS = frozenset(["mean", "sum", "median", "std", "cumsum", "diff", "round", "corr", "quantile"])
_TEXT_WORDS = frozenset(["string", "str", "word", "words"])
_SELDOM = 7
_LABELS = ("A", "B", "C")
_BY_WORD: dict[Shape, str] = {
    Integer(1, 4): "id",
    Integer(0, 100): "age count quantity qty score goals penalties stock units views likes total",
    Integer(2019, 2024): "year",
    Integer(1, 12): "month",
    Choice((0, 1)): "target",
    Real(0): "price amount sales salary revenue cost weight height balance duration volume income",
    BOOLEAN: "is has active enabled done",
}
_SHAPE_OF_WORD = {word: shape for shape, words in _BY_WORD.items() for word in words.split()}
_SIGNED = re.compile(r"(?i)(?<!non-)(?<!non )\bnegative|below zero")
MISSING = re.compile(r"(?i)\bmissing (?:value|data|entr)|\bnans?\b|\bnull values|\bimput")


def field_form(clues: Clues, name: str, *, in_frame: bool) -> Form:
    uses = set(_uses(clues, name))
    compared = sorted(use[1:] for use in uses if use.startswith("="))
    kind = kind_named(name)
    if compared:
        return Form(Choice((*compared, "other")))
    if "dt" in uses or "parsed" in uses or kind == "date":
        is_text = not in_frame or "text" in uses or "strptime" in uses or "text dates" in clues.lessons.wanted
        if is_text and "dt" not in uses and "numeric" not in uses:
            return Form(Text(format=Format("date", date_patterns(clues, name, -1))))
        if "numeric" in uses:
            return Form(Integer(0))
        pattern = "%Y-%m-%d %H:%M:%S" if re.search("(?i)time|_at$", name) else "%Y-%m-%d"
        return timestamp_form(Text(format=Format("date", (pattern,)))) if in_frame else MOMENT
    if "array" in uses and not in_frame:
        return array_form(Collection(Real(), Integer(1)))
    if not kind and not uses - {"list"} and name not in _SHAPE_OF_WORD:  # Only errors can say what it holds.
        uses |= {want.removesuffix("s") for want in clues.lessons.wanted & {"text", "lists"}}
    if _TEXT_WORDS.intersection(words_of(name)):
        uses.add("text")
    if "list" in uses or _holds_lists(clues, name):
        return Form(Collection(Integer(0), Integer(3, 3) if in_frame else Integer(0)))
    if "numeric" not in uses and (kind or "text" in uses) and not ("numbers" in clues.lessons.wanted and not uses):
        if kind in ("label", "person") and "text" not in uses:
            return Form(Choice(("Alice", "Bob", "Carol") if kind == "person" else _LABELS))
        return Form(Text(Integer(1), format=format_for(clues, name, -1, ()) or Format("label", strict=False)))
    known = (_SHAPE_OF_WORD[word] for word in reversed(words_of(name)) if word in _SHAPE_OF_WORD)
    if clues.exact or _SIGNED.search(clues.statement):  # A refund or a debt is still an amount.
        known = (Real() if shape == Real(0) else shape for shape in known)
    if "group" in uses and "numeric" not in uses:
        return Form(next(known, Choice((1, 2, 3))))
    return Form(
        with_gaps(clues, next(known, Real() if in_frame else Integer())) if in_frame else next(known, Integer())
    )


def with_gaps(clues: Clues, shape: Shape) -> Shape:
    """Some of a column's numbers are missing, where the statement, or in a `diff` the code, speaks of that.

    Real frames have gaps whatever is said, so a `diff` always leaves a few.
    """
    has_gaps = MISSING.search(clues.statement) or (
        clues.exact and clues.mention("isna", "notna", "null", "dropna", "fillna")
    )
    if has_gaps and isinstance(shape, Real | Integer):
        return Either((shape, shape, shape, Choice((None,))))
    return Either((*[shape] * _SELDOM, Choice((None,)))) if clues.exact and isinstance(shape, Real) else shape


def _holds_lists(clues: Clues, name: str) -> bool:
    quoted = rf"""['"`]{re.escape(name)}['"`]"""
    sign = rf"(?i)\blists (?:\w+ ){{0,3}}in the {quoted}|{quoted}(?: column)?,? (?:\w+ ){{0,2}}(?:a list|lists)\b"
    return bool(re.search(sign, clues.statement))


def _uses(clues: Clues, name: str) -> Iterator[str]:
    """Words for what is done with the field. `=text` is a comparison with that text."""

    def is_it(node: ast.AST) -> bool:
        match node:
            case ast.Subscript(_, key) | ast.Call(ast.Attribute(_, "get"), [key, *_]):
                return is_its_name(key)
            case ast.Attribute(_, attribute):
                return attribute == name
        return False

    def is_its_name(node: ast.AST) -> bool:
        return name in (getattr(node, "value", None), getattr(node, "id", None))

    for node in (node for function in clues.functions for node in ast.walk(function)):
        match node:
            case ast.Attribute(value, attribute) if is_it(value):
                if attribute in _TEXT_METHODS:
                    yield "text"
                elif attribute in _NUMERIC_METHODS:
                    yield "numeric"
                elif attribute in ("dt", "year", "strftime", "weekday"):
                    yield "dt" if not clues.mention("to_datetime") else "parsed"
                elif attribute in ("reshape", "flatten"):
                    yield "array"
                elif attribute in ("append", "extend", "explode"):
                    yield "list"
            case ast.Compare(left, [operator], [right]) if is_it(left):
                constants = [each.value for each in getattr(right, "elts", [right]) if isinstance(each, ast.Constant)]
                if isinstance(operator, ast.Eq | ast.NotEq | ast.In | ast.NotIn):
                    yield from (f"={each}" for each in constants if isinstance(each, str) and each)
                if any(type(each) in (int, float) for each in constants):
                    yield "numeric"
            case ast.BinOp(left, ast.Mult() | ast.Div(), right) if is_it(left) or is_it(right):
                yield "numeric"
            case ast.For(_, source) | ast.comprehension(_, source) if is_it(source) and not clues.uses_data_libraries:
                yield "list"
            case ast.Call(ast.Name(called) | ast.Attribute(_, called), [first, *_]):
                if is_it(first) and called in ("to_datetime", "strptime", "fromisoformat"):
                    yield "parsed" if called == "to_datetime" else "strptime"
                    yield "parsed"
                elif is_it(first) and called in ("int", "float", "Decimal"):
                    yield "numeric"
                elif is_it(first) and called in ("sum", "len") and not clues.uses_data_libraries:
                    yield "list"
                elif called == "groupby" and any(map(is_its_name, getattr(first, "elts", [first]))):
                    yield "group"

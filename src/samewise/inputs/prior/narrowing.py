"""Narrows a shape to the values that lack some traits."""

from dataclasses import replace
from typing import Literal

from samewise.core.domain import Collection, Either, Integer, Mapping, Real, Row, Shape, Text
from samewise.inputs.prior.traits import Look


def narrowed(shape: Shape, kinds: set[str], look: Look, suffix: str) -> Shape:
    width = look.width
    if isinstance(shape, Text) and look.alphabet and not shape.alphabet:
        shape = replace(shape, alphabet=look.alphabet)
    match shape:
        case Integer(low=None) | Real(low=None) if "negative" + suffix in kinds:
            return replace(shape, low=1 if "zero" + suffix in kinds and isinstance(shape, Integer) else 0)
        case Either(options):
            return Either(tuple(narrowed(option, kinds, look, suffix) for option in options))
        case Row():
            return replace(shape, items=tuple(narrowed(item, kinds, Look(None, None), " item") for item in shape.items))
        case Text() | Collection() | Mapping():
            is_row = not isinstance(shape, Mapping) and bool(suffix) != (getattr(shape, "kind", "tuple") == "tuple")
            if width and (is_row or (suffix and isinstance(shape, Collection))) and shape.length.high is None:
                shape = replace(shape, length=Integer(width, width))
            elif "empty" + suffix in kinds and not shape.length.low:
                shape = replace(shape, length=replace(shape.length, low=1))
    if isinstance(shape, Collection):
        item = narrowed(shape.item, kinds, look, " item")
        order: Literal["ascending"] | None = (
            "ascending" if "unsorted" in kinds and isinstance(item, Integer | Real) else None
        )
        rectangular = "ragged" in kinds and isinstance(item, Collection)
        return replace(shape, item=item, order=shape.order or order, rectangular=shape.rectangular or rectangular)
    return shape


def tied(shape: Shape, kind: str, other: str) -> Shape:
    length = f"len({other})"
    if kind == "of unequal lengths" and isinstance(shape, Text | Collection):
        return replace(shape, length=Integer(length, length))
    if isinstance(shape, Integer):
        ties = {
            "not the length": Integer(length, length),
            "beyond the length": replace(shape, high=length),
            "out of order": replace(shape, low=other),
        }
        return ties.get(kind, shape)
    return shape

"""Narrows types to values that make sense: `str` to URLs, `dict` to records, a count to what is not negative.

Where the question is whether programs differ, nothing is ruled out, and sensible values are only made likelier.
"""

import re
from collections.abc import Sequence, Sized
from dataclasses import replace
from typing import Any, TypeGuard

from samewise.core.domain import Choice, Collection, Domain, Either, Format, Integer, Mapping, Real, Row, Shape, Text
from samewise.core.program import Args, Parameter
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.meanings import format_for
from samewise.inputs.guessing.numbers import ordered_pairs, sensible_number
from samewise.inputs.guessing.records import keyed, nested, record_of
from samewise.inputs.guessing.usage import EQUALS
from samewise.inputs.membership import fits
from samewise.inputs.shapes import parts, record_shape, with_strictness

_NAMES = ("extension", "glob", "file name")
_COLUMN = re.compile(r"^col(?:umn)?(?:_name)?$")
_ALTERNATIVES = re.compile(r"""(?:['"`]\w[\w -]{0,20}['"`](?:,? or |, )){1,12}['"`]\w[\w -]{0,20}['"`]""")
_VALIDATES = re.compile(r"(?i)^(?:is|has|can)_|valid|^check|verify|^match|sanit")
_SPEAKS_OF_BAD_TEXT = re.compile(
    r"(?i)\bvalid(?:at|ity)|\binvalid|malformed|\b(?:is|not) (?:an? )?valid|ill-formed|unpars"
)
_SPEAKS_OF_EMPTY = re.compile(r"(?i)(?<!non-)(?<!non )(?<!not )(?<!not be )\bempty")


def specialised(domain: Domain, clues: Clues, shown: Sequence[Args], built: Sequence[bool]) -> Domain:
    """`shown` are legal inputs, which stay inside. The shapes of variables that are `built` are left as they are."""
    parameters = clues.interface.parameters
    others = [each for each in domain.variables if not isinstance(each.shape, Mapping)]
    textual = [each for each in others if any(isinstance(part, Text) for part in parts(each.shape))]
    variables = []
    for position, (variable, parameter) in enumerate(zip(domain.variables, parameters, strict=True)):
        values = [args[position] for args in shown if position < len(args)]
        shape = variable.shape
        if not built[position]:
            is_alone = len({repr(each.shape) for each in textual}) == 1 and not variable.optional
            narrowed = _Specialiser(clues, parameter, is_alone, shown).whole(shape, values)
            shape = narrowed if narrowed == shape or all(fits(narrowed, value, {}) for value in values) else shape
        variables.append(replace(variable, shape=_loosened(shape, clues)))
    domain = replace(domain, variables=tuple(variables))
    return domain if clues.exact else _related(domain, clues, shown)


def _loosened(shape: Shape, clues: Clues) -> Shape:
    """Ill-formed text is legal for a function that is there to refuse it, and for any that a `diff` looks at."""
    if not any(isinstance(part, Text) and part.format for part in parts(shape)):
        return shape
    return with_strictness(shape, False) if _takes_any(clues) else shape


def _takes_any(clues: Clues) -> bool:
    return bool(clues.exact or _VALIDATES.search(clues.interface.name) or _SPEAKS_OF_BAD_TEXT.search(clues.statement))


def _related(domain: Domain, clues: Clues, shown: Sequence[Args]) -> Domain:
    domain = replace(domain, relations=(*domain.relations, *ordered_pairs(domain, clues, shown)))
    lists = {each.name: at for at, each in enumerate(domain.variables) if isinstance(each.shape, Collection)}
    if len(lists) < 2:
        return domain
    if "equal lengths" not in clues.lessons.wanted:
        lists = {
            name: at for name, at in lists.items() if clues.uses_data_libraries and clues.uses(name, 0, "parallel")
        }
    if any(
        len({len(args[at]) for at in lists.values() if at < len(args) and isinstance(args[at], Sized)}) > 1
        for args in shown
    ):
        return domain
    first, *others = lists or [""]
    length = Integer(f"len({first})", f"len({first})")
    tied = (
        replace(each, shape=replace(each.shape, length=length))
        if each.name in others and isinstance(each.shape, Collection)
        else each
        for each in domain.variables
    )
    return replace(domain, variables=tuple(tied))


def _takes(shape: Shape, values: list[Any]) -> TypeGuard[Choice]:
    """Whether these values of the examples can be added to a choice."""
    return isinstance(shape, Choice) and all(isinstance(each, int | float) or _is_flat(each) for each in values)


def _is_flat(value: Any) -> bool:
    return isinstance(value, tuple) and all(isinstance(each, int | float) for each in value)


class _Specialiser:
    def __init__(self, clues: Clues, parameter: Parameter, is_alone: bool, shown: Sequence[Args]) -> None:
        self.related = [value for args in shown for value in args]
        self.clues, self.parameter, self.is_alone = clues, parameter, is_alone
        self.default = clues.default(parameter) if parameter.default else ...

    def whole(self, shape: Shape, values: list[Any]) -> Shape:
        if not self.clues.exact and (number := sensible_number(shape, self.parameter.name, self.default, self.clues)):
            return Choice(tuple(dict.fromkeys([*number.values, *values]))) if _takes(number, values) else number
        if self.default not in (..., None) and fits(shape, self.default, {}):
            return self._part(shape, self.parameter.name, 0, [*values, self.default])
        return self._part(shape, self.parameter.name, 0, values)

    def _part(self, shape: Shape, name: str, depth: int, values: list[Any]) -> Shape:
        """`values` are those that the examples have at this place. Inside a record, `name` is the field's."""
        match shape:
            case Text(alphabet=None, template=(), format=None) if shape.length.high is None:
                return self._text(shape, name, depth, [value for value in values if isinstance(value, str)])
            case Either(options):
                return Either(tuple(self._part(option, name, depth, values) for option in options))
            case Collection():
                items = [
                    item for value in values if isinstance(value, list | tuple | set | frozenset) for item in value
                ]
                item = self._part(shape.item, name, depth + 1, items)
                # Names of columns, categories and patterns, which a default lists, are each given once.
                are_names = isinstance(self.default, list) and isinstance(item, Text) and not self.clues.exact
                if are_names and not depth and shape.length == Integer(0):
                    shape = replace(shape, distinct=True, length=Integer(1, len(set(items))))
                elif isinstance(item, Text) and item.format and item.format.name in _NAMES and not self.clues.exact:
                    shape = replace(shape, distinct=True)
                return self._sized(replace(shape, item=item))
            case Row(items):
                rows = [value for value in values if isinstance(value, list | tuple) and len(value) == len(items)]
                cells = (self._part(item, "", depth + 1, [row[at] for row in rows]) for at, item in enumerate(items))
                return replace(shape, items=tuple(cells))
            case Mapping():
                return self._mapping(shape, name, depth, [value for value in values if isinstance(value, dict)])
        return shape

    def _text(self, shape: Text, name: str, depth: int, texts: list[str]) -> Shape:
        is_own = name == self.parameter.name
        format = format_for(self.clues, name, depth, texts, is_alone=self.is_alone and is_own)
        if is_own and not depth and _COLUMN.search(name) and self.clues.uses_data_libraries:
            from samewise.inputs.guessing.columns import labels_given

            if (labels := labels_given(self.clues)) and set(texts) <= set(labels):
                return Choice(tuple(labels))
        if is_own and not depth and not format and (options := self._options(name, texts)):
            return Text(format=Format("label", options, strict=False)) if _takes_any(self.clues) else Choice(options)
        is_setting = is_own and self.parameter.default is not None and texts
        is_field = bool(name) and not is_own
        if not format and (is_setting or is_field) and all(len(text) < 40 for text in texts):
            known = [*texts, *self.clues.uses(name, depth, EQUALS)]
            format = Format("label", tuple(dict.fromkeys(known)), strict=bool(is_setting))
        elif not format and not texts and (compared := self.clues.uses(name, depth, EQUALS)):
            format = Format("label", tuple(compared), strict=False) if all(len(each) > 1 for each in compared) else None
        return replace(shape, format=format)

    def _options(self, name: str, texts: list[str]) -> tuple[str, ...]:
        """The statement's list of alternatives, as in `'mean', 'min' or 'max'`, if the programs test for some."""
        for listed in _ALTERNATIVES.findall(self.clues.statement):
            options = tuple(re.split("['\"`]", listed)[1::2])
            compared = self.clues.uses(name, 0, EQUALS)
            if compared and {*compared, *texts} <= set(options):
                return options
        return ()

    def _mapping(self, shape: Mapping, name: str, depth: int, values: list[dict[Any, Any]]) -> Shape:
        if not shape.fields:
            if not depth and (deep := nested(self.clues, self.parameter, shape, values, self.related)):
                return deep
            shape = record_of(self.clues, name, depth, shape, values) or shape
        if shape.fields:
            fields = {
                key: self._part(field, key, -1, [value[key] for value in values if key in value])
                for key, field in shape.fields
            }
            return record_shape(fields, shape.optional)
        items = [item for value in values for item in value.values()]
        return replace(keyed(self.clues, shape, values), value=self._part(shape.value, "", depth + 1, items))

    def _sized(self, shape: Collection) -> Collection:
        """What numpy or a chart makes of no data, or of ragged rows, is an accident, unless the task speaks of it."""
        clues = self.clues
        if clues.exact or shape.length != Integer(0) or not clues.uses_data_libraries:
            return shape
        if clues.lessons.width and isinstance(shape.item, Collection):
            width = Integer(clues.lessons.width, clues.lessons.width)
            shape = replace(shape, item=replace(shape.item, length=width))
        if "more rows" in clues.lessons.wanted and isinstance(shape.item, Collection | Row | Integer | Real | Choice):
            return replace(shape, length=Integer(12))
        return shape if _SPEAKS_OF_EMPTY.search(clues.statement) else replace(shape, length=Integer(1))

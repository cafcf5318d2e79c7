"""One signature for all of a problem's programs, merged from the starter code, the prompt and the samples."""

import ast
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from typing import Any

from samewise.core.limits import guarded_parsing
from samewise.core.program import Interface, Parameter
from samewise.programs.blocks import ParsedReply
from samewise.programs.context import Context
from samewise.programs.entry import EntryPoint
from samewise.programs.higher_order import keywords_read, returned_functions, with_callback_type
from samewise.programs.outline import Function, Outline


def describe(entry: EntryPoint, context: Context, replies: Sequence[ParsedReply]) -> Interface:
    """Names and defaults come from the problem, else from most samples. So does each annotation, on its own."""
    if entry.kind == "script":
        return Interface("script")
    given = _signatures(entry, context.outlines)
    if given and given[0].returns and all(parameter.annotation for parameter in given[0].parameters):
        return given[0]
    last_blocks = [next((b for b in reversed(reply.blocks) if entry.function_in(b)), None) for reply in replies]
    written = _signatures(entry, filter(None, last_blocks))
    if not given and not written:
        return Interface(entry.kind, entry.name)
    base = given[0] if given else _commonest(written)
    given, written = ([s for s in group if len(s.parameters) == len(base.parameters)] for group in (given, written))
    parameters = tuple(
        replace(
            parameter,
            annotation=_agreed(*([s.parameters[place].annotation for s in group] for group in (given, written))),
        )
        for place, parameter in enumerate(base.parameters)
    )
    returns = _agreed([each.returns for each in given], [each.returns for each in written])
    return replace(base, parameters=parameters, returns=returns)


def _commonest(signatures: list[Interface]) -> Interface:
    """By number of parameters first, since samples that name theirs differently are still called alike."""
    counts = Counter(len(each.parameters) for each in signatures)
    names = Counter(tuple(p.name for p in each.parameters) for each in signatures)
    return max(signatures, key=lambda s: (counts[len(s.parameters)], names[tuple(p.name for p in s.parameters)]))


def _agreed(given: list[str | None], written: list[str | None]) -> str | None:
    votes = Counter(filter(None, written))
    return next(filter(None, given), None) or max(votes, key=votes.__getitem__, default=None)


def _signatures(entry: EntryPoint, outlines: Iterable[Outline]) -> list[Interface]:
    functions = [function for outline in outlines if (function := entry.function_in(outline))]
    distinct = {function: signature(entry, function) for function in set(functions)}
    return [distinct[function] for function in functions]


def signature(entry: EntryPoint, function: Function | ast.Lambda) -> Interface:
    """If it returns a function, the parameters of that follow its own."""
    parameters = _parameters(function)
    is_static = "staticmethod" in map(_text, getattr(function, "decorator_list", ()))
    if entry.kind == "method" and not is_static:
        parameters = parameters[1:]
    returns = _annotation(getattr(function, "returns", None))
    for call, inner in enumerate(returned_functions(function), 1):
        parameters += [replace(each, call=call) for each in _parameters(inner, taken={p.name for p in parameters})]
        if not any(each.call == call for each in parameters):
            parameters.append(Parameter(f"call{call}", "Literal[(),]", stars="*", call=call))
        returns = _annotation(getattr(inner, "returns", None))
    return Interface(entry.kind, entry.name, tuple(parameters), returns)


def parameter_names(source: str, interface: Interface) -> list[str]:
    """This program's own, in its order, without those that are starred."""
    function = EntryPoint(interface.kind, interface.name).function_in(Outline(source))
    if function is None:
        return []
    given = function.args
    return [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]


def _parameters(function: Function | ast.Lambda, taken: Set[str] = frozenset()) -> list[Parameter]:
    spec = function.args

    def parameter(each: ast.arg, default: ast.expr | None = None, **how: Any) -> Parameter:
        annotation = with_callback_type(_annotation(each.annotation), each.arg, function)
        name = each.arg + "_" if each.arg in taken and not how.get("keyword_only") else each.arg
        return Parameter(name, annotation, _text(default), **how)

    positional = [*spec.posonlyargs, *spec.args]
    parameters = list(map(parameter, positional, [None] * (len(positional) - len(spec.defaults)) + spec.defaults))
    if spec.vararg:
        rest = parameter(spec.vararg, stars="*")
        kind = f"tuple[{rest.annotation}, ...]" if rest.annotation else "tuple"
        parameters.append(replace(rest, annotation=kind, default="()" if parameters else None))
    parameters += [parameter(*pair, keyword_only=True) for pair in zip(spec.kwonlyargs, spec.kw_defaults, strict=True)]
    if spec.kwarg:
        rest = parameter(spec.kwarg, stars="**")
        keys = [
            key
            for key in (*keywords_read(spec.kwarg.arg, function), "a", "b")
            if key not in {p.name for p in parameters}
        ]
        values = rest.annotation if rest.annotation not in (None, "Any", "object") else "Union[int, str, None]"
        parameters.append(replace(rest, annotation=f"dict[Literal{list(dict.fromkeys(keys))}, {values}]", default="{}"))
    return parameters


def _annotation(node: ast.expr | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else _text(node)


def _text(node: ast.expr | None) -> str | None:
    if node is None:
        return None
    if isinstance(node, ast.Name):
        return node.id
    with suppress(SyntaxError), guarded_parsing():
        return ast.unparse(node)
    return "..."

"""Examples that are more than literals: they become code for the sandbox to run. Nothing is run here."""

import ast
import re
from collections.abc import Iterator, Sequence

from samewise.core.imports import with_imports
from samewise.core.limits import parse_python
from samewise.core.program import Example
from samewise.core.values import Source
from samewise.statements.examples.literals import UnreadableError, evaluate, expression
from samewise.statements.examples.sessions import Step

_TRACEBACK = re.compile(
    r"(?s)(?:Traceback .*\n[ \t]*+|^)(?:\w+\.)*(\w*(?:Error|Exception|Warning)\b|(?<=\s)[A-Z]\w*)(?::[^\n]*)?"
)
_RAISES = re.compile(r"(?s)(.*\S)\s++raises\s++(?:\w+\.)*([A-Z]\w*+)\s*+")
_COMMENT = re.compile(r"\s+# [^'\"\n]*$")


class Session:
    """Each step that shows something is an example of its own, with only the earlier steps that it rests on."""

    def __init__(self, steps: Sequence[Step], entry: str, own: frozenset[str], *, is_stateful: bool = False) -> None:
        self._steps, self._entry, self._own, self._is_stateful = steps, entry, own, is_stateful
        statements = [step.statement for step in steps if not isinstance(step.statement, ast.Import | ast.ImportFrom)]
        self._variables = {name for statement in statements for name in _names(statement, ast.Store)}
        aliases = (node for step in steps for node in ast.walk(step.statement) if isinstance(node, ast.alias))
        self._imported = {alias.asname or alias.name for alias in aliases}

    def example(self, place: int) -> Example | None:
        """None if the step claims nothing of the program."""
        statement, shown = self._steps[place]
        if raised := _TRACEBACK.fullmatch(shown):
            found = Example((), raises=raised[1], code=self._code(place, statement))
        elif isinstance(statement, ast.Assert):
            found = self._claim(place, statement.test)
        elif isinstance(statement, ast.Expr) and shown in ("", "True") and _is_claim(statement.value):
            found = self._claim(place, statement.value)
        elif shown and not isinstance(statement, ast.Assign | ast.Import | ast.ImportFrom):
            shown = _COMMENT.sub("", shown)
            found = Example((), _value(shown), code=self._code(place, statement), expected_text=shown)
        else:
            return None
        return found if self._is_called_in(parse_python(found.code)) else None

    def calls(self, place: int) -> Iterator[str]:
        """Code for each call of the entry point in the step, whose answer programs can be compared on."""
        statement = self._steps[place].statement
        for node in ast.walk(statement) if isinstance(statement, ast.Expr | ast.Assign | ast.Assert) else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == self._entry:
                yield self._code(place, ast.Expr(node))

    def _claim(self, place: int, claim: ast.expr) -> Example:
        match claim:
            case ast.Compare(left, [ast.Eq()], [right]):
                if self._is_called_in(right) and not self._is_called_in(left):
                    left, right = right, left
                code, expected = self._code(place, ast.Expr(left), also=right), _value(ast.unparse(right))
                if isinstance(expected, Source):
                    expected = Source(with_imports(expected.text, self._own | self._variables | self._imported))
                return Example((), expected, code=code)
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return Example((), True, code=self._code(place, ast.Expr(claim)))
        return Example((), True, code=self._code(place, ast.Expr(ast.Call(ast.Name("bool", ast.Load()), [claim], []))))

    def _code(self, place: int, last: ast.stmt, also: ast.AST | None = None) -> str:
        needed = (_names(last, ast.Load) | _names(also or last, ast.Load)) & self._variables
        lines = [ast.unparse(last)]
        for statement, shown in reversed(self._steps[:place]):
            reads, binds = _names(statement, ast.Load) & self._variables, _names(statement, ast.Store)
            is_set_up = not (self._is_called_in(statement) or reads or isinstance(statement, ast.Assign) or shown)
            if self._is_stateful or is_set_up or needed & (reads | binds):
                text = ast.unparse(statement)
                if _TRACEBACK.fullmatch(shown):
                    text = ast.unparse(
                        ast.With([ast.withitem(expression("contextlib.suppress(Exception)"))], [statement], lineno=0)
                    )
                lines.append(text)
                needed = (needed - binds if isinstance(statement, ast.Assign) else needed) | reads
        return with_imports("\n".join(reversed(lines)), self._own)

    def _is_called_in(self, node: ast.AST) -> bool:
        return any(self._entry in (getattr(n, "id", None), getattr(n, "attr", None)) for n in ast.walk(node))


def split_raises(text: str) -> tuple[str, str | None]:
    """The code, and the exception that it ends by naming, if any."""
    raising = _RAISES.fullmatch(text)
    return (raising[1], raising[2]) if raising else (text, None)


def typed_steps(text: str) -> list[Step]:
    """Statements of Python, of which the last may end in `raises NAME`. Raises SyntaxError."""
    code, exception = split_raises(text)
    statements = parse_python(code).body
    last_shows = f"Traceback :\n {exception}" if exception else ""
    return [Step(each, last_shows if each is statements[-1] else "") for each in statements]


def _is_claim(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).rpartition(".")[2] in ("isinstance", "all", "isclose", "allclose", "equals")
    return isinstance(node, ast.Compare | ast.BoolOp) or (
        isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    )


def _value(text: str) -> object:
    try:
        return evaluate(expression(text))
    except UnreadableError:
        return Source(text)


def _names(node: ast.AST, use: type) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}

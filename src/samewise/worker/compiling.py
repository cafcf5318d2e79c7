"""From a program's source to its code, with probes, and what its syntax says about how to run it. Nothing is run.

The parent does this where it shares the children's interpreter: once for all of a program's children, and in a process
whose memory is its own. A child has to copy every page that the compiler touches, which takes several times as long.
"""

import ast
import contextlib
import functools
import marshal
import re

from samewise.worker.coverage import Probes
from samewise.worker.protocol import Compiled, Subject

FILENAME = "<program>"

_REACHES_OUT = re.compile(
    r"global|setattr|delattr|vars|exec|eval|modules|recursionlimit|std(?:in|out|err)|__(?!init__)\w+__"
)
_ARITHMETIC = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)


def compile_subject(subject: Subject) -> Compiled:
    source: str | ast.Module = subject.source
    probes, keeps_state = Probes(), True
    with contextlib.suppress(RecursionError):  # Python compiles text that is nested too deeply for a tree.
        tree = ast.parse(subject.source, FILENAME)
        keeps_state = _keeps_state(subject, tree)
        if subject.coverage == "lines":
            probes.mark_lines(tree)
        elif subject.coverage:
            probes.instrument(tree)
        source = tree
    return Compiled(_marshalled(source, FILENAME), _preamble(subject.preamble), probes.conditions, keeps_state)


@functools.lru_cache(maxsize=1)
def _preamble(source: str) -> bytes:
    return _marshalled(source, "<preamble>")


def _marshalled(source: str | ast.Module, filename: str) -> bytes:
    return marshal.dumps(compile(source, filename, "exec", dont_inherit=True, optimize=0))


def _keeps_state(subject: Subject, tree: ast.Module) -> bool:
    if subject.interface.kind == "script" or _REACHES_OUT.search(subject.source) or not all(map(_is_inert, tree.body)):
        return True
    # A function or a class may carry state in its attributes, as in `f.calls += 1`.
    return "." in subject.source and any(
        type(node) is ast.Attribute and type(node.ctx) is not ast.Load and getattr(node.value, "id", None) != "self"
        for node in ast.walk(tree)
    )


def _is_inert(statement: ast.stmt) -> bool:
    """Whether it makes nothing that a call could fill in, such as a list, a cache or a mutable default."""
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.FunctionDef(args=parameters, decorator_list=[]):
            return all(map(_is_constant, filter(None, [*parameters.defaults, *parameters.kw_defaults])))
        case ast.ClassDef(bases=[], keywords=[], decorator_list=[]):
            return all(map(_is_inert, statement.body))
        case ast.Assign([ast.Name()], value):
            return _is_constant(value)
    return False


def _is_constant(value: ast.expr) -> bool:
    return all(isinstance(node, _ARITHMETIC) for node in ast.walk(value))

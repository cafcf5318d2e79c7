"""From a program's source to its code, with probes, and what its syntax says about how to run it. Nothing is run.

The parent does this where it shares the children's interpreter: once for all of a program's children, and in a process
whose memory is its own. A child has to copy every page that the compiler touches, which takes several times as long.
"""

import ast
import contextlib
import dis
import functools
import marshal
from types import CodeType

from samewise.worker.coverage import Probes
from samewise.worker.protocol import Compiled, Subject

FILENAME = "<program>"

_STORES = frozenset(dis.opmap[name] for name in ("STORE_ATTR", "DELETE_ATTR", "STORE_GLOBAL", "DELETE_GLOBAL"))
_REACHING_OUT = frozenset(
    "globals f_globals vars getattr setattr delattr exec eval modules setrecursionlimit stdin stdout stderr "  # noqa: SIM905
    "__dict__ __globals__ __defaults__ __kwdefaults__ __annotations__ __setattr__".split()
)
_ARITHMETIC = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)


def compile_subject(subject: Subject) -> Compiled:
    source: str | ast.Module = subject.source
    probes, is_inert = Probes(), False
    with contextlib.suppress(RecursionError):  # Python compiles text that is nested too deeply for a tree.
        tree = ast.parse(subject.source, FILENAME)
        is_inert = subject.interface.kind != "script" and all(map(_is_inert, tree.body))
        if subject.coverage == "lines":
            probes.mark_lines(tree)
        elif subject.coverage:
            probes.instrument(tree)
        source = tree
    code = _compile(source, FILENAME)
    keeps_state = not is_inert or _may_store(code)
    return Compiled(marshal.dumps(code), _preamble(subject.preamble), probes.conditions, keeps_state)


@functools.lru_cache(maxsize=1)
def _preamble(source: str) -> bytes:
    return marshal.dumps(_compile(source, "<preamble>"))


def _compile(source: str | ast.Module, filename: str) -> CodeType:
    code: CodeType = compile(source, filename, "exec", dont_inherit=True, optimize=0)
    return code


def _may_store(code: CodeType) -> bool:
    """In a global, or in an attribute, as in `f.calls += 1`."""
    return (
        not _STORES.isdisjoint(code.co_code[::2])
        or not _REACHING_OUT.isdisjoint(code.co_names)
        or any(_may_store(inner) for inner in code.co_consts if isinstance(inner, CodeType))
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

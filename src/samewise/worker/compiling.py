"""From a program's source to its code, with probes. Nothing is run.

The parent does this where it shares the children's interpreter: once for all of a program's children, and in a process
whose memory is its own. A child has to copy every page that the compiler touches, which takes several times as long.
"""

import ast
import contextlib
import functools
import marshal
from types import CodeType

from samewise.core.facts import facts_of
from samewise.worker.coverage import Probes
from samewise.worker.loop_probes import LoopProbes
from samewise.worker.protocol import Compiled, Subject

FILENAME = "<program>"


def compile_subject(subject: Subject) -> Compiled:
    source: str | ast.Module = subject.source
    probes = Probes()
    with contextlib.suppress(RecursionError):  # Python compiles text that is nested too deeply for a tree.
        tree = ast.parse(subject.source, FILENAME)
        if subject.coverage and "while" in subject.source:
            LoopProbes().visit(tree)
        if subject.coverage == "lines":
            probes.mark_parameters(tree, subject.interface.name)
            probes.mark_lines(tree)
        elif subject.coverage:
            probes.instrument(tree)
        source = tree
    code = _compile(source, FILENAME)
    count = len(probes.conditions)
    return Compiled(marshal.dumps(code), _preamble(subject.preamble), count, facts_of(subject.source))


@functools.lru_cache(maxsize=1)
def _preamble(source: str) -> bytes:
    return marshal.dumps(_compile(source, "<preamble>"))


def _compile(source: str | ast.Module, filename: str) -> CodeType:
    code: CodeType = compile(source, filename, "exec", dont_inherit=True, optimize=0)
    return code

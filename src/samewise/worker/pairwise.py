"""The published baseline: CrossHair's own search for a difference between two programs, as it comes."""

import io
import sys
import time
from collections.abc import Callable
from typing import Any

import crosshair.core_and_libs  # noqa: F401 (registers its models of the standard library)
from crosshair.diff_behavior import diff_behavior
from crosshair.fnutil import FunctionInfo
from crosshair.options import DEFAULT_OPTIONS

from samewise.worker.child import reply
from samewise.worker.loading import Loader
from samewise.worker.protocol import Subject


def serve(first: Subject, second: Subject, seconds: float) -> None:
    """`seconds` limits both a condition and a path. Replies with what was found, and the CPU time that it took."""
    started = time.process_time()
    options = DEFAULT_OPTIONS.overlay(per_condition_timeout=seconds, per_path_timeout=seconds)
    try:
        one, other = (FunctionInfo.from_fn(_function(subject)) for subject in (first, second))
        differences = diff_behavior(one, other, options, on_nondeterminism=lambda: None)
        finding = "failed" if isinstance(differences, str) else "differs" if differences else "alike"
    except BaseException:  # CrossHair's own errors are no Exceptions.
        finding = "failed"
    reply(f"{finding}\t{time.process_time() - started:.3f}")


def _function(subject: Subject) -> Callable[..., Any]:
    loader = Loader(subject)
    loader.import_ahead()
    loader.prepare()
    names = loader.new_module()
    if subject.interface.kind != "script":
        loader.execute(names)
        return loader.entry(names)

    def script(stdin: str) -> list[str]:
        """CrossHair compares functions, so a script becomes one from its input to the tokens that it prints."""
        sys.stdin, sys.stdout = reader, writer = io.StringIO(stdin), io.StringIO()
        # The built-in `input` takes only real strings.
        given = {"stdin": reader, "stdout": writer, "input": lambda *_: reader.readline().rstrip("\n")}
        try:
            loader.execute({**names, **given})
        except SystemExit as ending:
            if ending.code:
                raise RuntimeError("exits with an error") from None
        return writer.getvalue().split()

    return script

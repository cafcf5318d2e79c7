from contextlib import ExitStack

import pytest

from samewise.core.problem import Problem, Sample
from samewise.core.settings import Settings
from samewise.engine.candidate import distinct_programs
from samewise.engine.investigation import investigate
from samewise.programs import extract
from samewise.sandbox.sandbox import shared_sandbox


@pytest.fixture
def table_of():
    """A table of functions `f(n: int)` with these bodies, run on these numbers and no others."""
    with ExitStack() as stack:

        def make(bodies, numbers, exact=False):
            samples = tuple(Sample("def f(n: int):\n    " + body.replace("\n", "\n    ")) for body in bodies)
            problem, settings = Problem(samples=samples), Settings()
            interface, programs = extract(problem)
            arguments = shared_sandbox(settings), problem, settings, interface, distinct_programs(programs)
            table = stack.enter_context(investigate(*arguments, exact=exact)).table
            table.add(table.cases_of((n,) for n in numbers))
            return table

        yield make

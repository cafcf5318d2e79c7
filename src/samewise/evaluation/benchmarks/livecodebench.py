"""LiveCodeBench's code generation problems."""

import base64
import json
import pickletools
import re
import zlib
from itertools import islice

import msgspec

from samewise.core.errors import InputError
from samewise.core.problem import Problem
from samewise.core.program import Example
from samewise.evaluation.benchmarks.task import Cases, Task
from samewise.worker.loading import LEETCODE_PREAMBLE

MAX_TEST_BYTES = 1 << 30
"""One problem's private tests, unpacked."""

# What the benchmark's grader runs before every program, scripts included.
_PREAMBLE = f"{LEETCODE_PREAMBLE}sys.setrecursionlimit(50_000)\n"
_METHOD = re.compile(r"^[ \t]+def (\w+)\(", re.MULTILINE)
_PICKLE_FRAMING = ("PROTO", "FRAME", "MEMOIZE", "PUT", "BINPUT", "STOP")


class _Test(msgspec.Struct):
    input: str
    output: str
    testtype: str

    def example(self) -> Example:
        if self.testtype == "stdin":
            return Example((self.input,), self.output)
        return Example(tuple(json.loads(line) for line in self.input.strip().split("\n")), json.loads(self.output))


class LiveCodeBench(msgspec.Struct):
    question_id: str
    question_content: str
    public_test_cases: str
    private_test_cases: str = ""
    starter_code: str = ""
    difficulty: str | None = None

    def task(self) -> Task:
        method = _METHOD.search(self.starter_code)
        problem = Problem(
            task_id=self.question_id,
            prompt=self.question_content,
            entry_point=method[1] if method else None,
            starter_code=self.starter_code,
            preamble=_PREAMBLE,
        )
        return Task(
            problem=problem,
            benchmark="LiveCodeBench",
            reference=None,
            tests=Cases(self.examples),
            difficulty=self.difficulty,
        )

    def examples(self) -> list[Example]:
        try:
            texts = (self.public_test_cases, _unpack(self.private_test_cases or "[]"))
            return [test.example() for text in texts for test in msgspec.json.decode(text, type=list[_Test])]
        except (ValueError, RecursionError, zlib.error, msgspec.MsgspecError) as error:
            raise InputError(f"the tests of {self.question_id} cannot be read: {error}") from error


def _unpack(tests: str) -> str:
    """Private tests are JSON, either plain or pickled, compressed and in base64."""
    if tests.lstrip().startswith("["):
        return tests
    inflater = zlib.decompressobj()
    pickled = inflater.decompress(base64.b64decode(tests), MAX_TEST_BYTES)
    if inflater.unconsumed_tail:
        raise ValueError(f"they unpack to more than {MAX_TEST_BYTES:,} bytes")
    # The pickle is only taken apart, never loaded: even one that names no function can exhaust the memory or the stack.
    steps = (step for step in pickletools.genops(pickled) if step[0].name not in _PICKLE_FRAMING)
    match list(islice(steps, 2)):
        case [(opcode, str(text), _)] if "UNICODE" in opcode.name:
            return text
    raise ValueError("their pickle holds something other than one text")

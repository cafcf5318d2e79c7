"""Puts a project's tests in the order in which they are likely to reach a change, reading no more than that needs."""

import ast
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

from samewise.programs.outline import Definition
from samewise.repositories.modules import is_test_file
from samewise.repositories.suite.collecting import CollectedTest, collect
from samewise.repositories.suite.doctests import usage_of_examples
from samewise.repositories.suite.modules import SuiteModule, SuiteModules
from samewise.repositories.suite.rewriting import usages_of
from samewise.repositories.suite.usage import Usage

_WORD, _PART = re.compile(r"\w+"), re.compile(r"[a-z]{5,}")
_TEXT_FILES = (".rst", ".md", ".txt")
_BYTES_AT_ONCE = 300_000
"""So much of the suite is parsed and ranked before any more is looked at."""
_MOST_WORDS = 24


class Ranked(NamedTuple):
    score: float
    text: str
    """Its name and its source."""
    usages: Iterator[Usage]
    """The test's sets of parameters. Nothing is rewritten until they are asked for."""


def suite_files(files: Mapping[str, bytes]) -> list[str]:
    """The files that hold tests or examples."""
    return [path for path, data in files.items() if _holds_tests(path) or _holds_examples(path, data)]


def ranked_tests(
    modules: SuiteModules, paths: Sequence[str], words: Mapping[str, float], package: str
) -> Iterator[Ranked]:
    """`words` are names near the change, with weights. Examples in text files may use `package` with no import."""
    heaviest = sorted(words, key=lambda word: -words[word])[:_MOST_WORDS]
    holders = {word: {path for path in paths if word.encode() in modules.files[path]} for word in heaviest}
    # A name that most files have says little.
    weights = {word: words[word] * math.log(1.5 + len(paths) / (1 + len(holders[word]))) for word in heaviest}

    def by_name(path: str) -> float:
        parts = set(re.split(r"[\W_]+", path.lower()))
        return sum(weight for word, weight in weights.items() if word.lower().strip("_") in parts)

    scores = {path: by_name(path) + sum(w for word, w in weights.items() if path in holders[word]) for path in paths}
    waiting = sorted(paths, key=lambda path: (scores[path], path))
    while waiting:
        tests: list[Ranked] = []
        size = 0
        while waiting and size < _BYTES_AT_ONCE:
            size += len(modules.files[path := waiting.pop()])
            for text, usages in _tests_in(modules, path, package):
                own = sum(weights.get(word, 0) for word in {*_WORD.findall(text), *_PART.findall(text)})
                tests.append(Ranked(own + scores[path] / 4, text, usages))
        yield from sorted(tests, key=lambda each: -each.score)


def _holds_tests(path: str) -> bool:
    name = PurePosixPath(path).name
    is_named = name.startswith("test") or name.endswith(("_test.py", "_tests.py"))
    return name.endswith(".py") and is_named and is_test_file(path)


def _holds_examples(path: str, data: bytes) -> bool:
    return path.endswith((".py", *_TEXT_FILES)) and b">>> " in data


def _tests_in(modules: SuiteModules, path: str, package: str) -> Iterator[tuple[str, Iterator[Usage]]]:
    """Each with the text by which it is ranked."""
    if path.endswith(_TEXT_FILES):
        text = modules.files[path].decode(errors="replace")
        yield text, _examples(text, path, package, ())
    elif module := modules.get(path):
        if _holds_tests(path):
            yield from ((_text_of(test), _lazily(test)) for test in collect(module))
        if _holds_examples(path, modules.files[path]):
            yield from _docstrings(module)


def _lazily(test: CollectedTest) -> Iterator[Usage]:
    try:
        yield from usages_of(test)
    except RecursionError:  # Python could not compile it either.
        return


def _text_of(test: CollectedTest) -> str:
    shared = [found[0] for name, found in test.members.items() if not name.startswith("test")]
    return "\n".join([test.name, *(each.module.segment(each.node) for each in (test.function, *shared))])


def _docstrings(module: SuiteModule) -> Iterator[tuple[str, Iterator[Usage]]]:
    parts = PurePosixPath(module.path).relative_to(module.modules.import_root(module.path)).with_suffix("").parts
    dotted = ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
    examples = partial(_examples, module=dotted, names=module.bindings)
    owners: list[tuple[str, ast.Module | Definition]] = [(dotted, module.tree)]
    for name, node in owners:
        if isinstance(node, ast.Module | ast.ClassDef):
            owners += [(f"{name}.{each.name}", each) for each in node.body if isinstance(each, Definition)]
        if ">>> " in (text := ast.get_docstring(node) or ""):
            yield f"{name}\n{text}", examples(text, f"{module.path}::{name}")


def _examples(text: str, origin: str, module: str, names: Sequence[str] | Mapping[str, object]) -> Iterator[Usage]:
    if usage := usage_of_examples(text, origin, module, names):
        yield usage

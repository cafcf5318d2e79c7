"""`--git` with a witness, which is shown each module in which changed lines never ran, and writes scenarios."""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from samewise.core.limits import parse_python
from samewise.repositories.result import PatchesResult, RevisionResult
from samewise.repositories.unreached import Unreached
from samewise.witnessing.prompts import for_scenarios
from samewise.witnessing.result import WitnessedPatches, WitnessedRevisions, fields_of
from samewise.witnessing.witness import Witness

_MOST_MODULES, _MOST_LINES, _MOST_CHARACTERS = 8, 30, 16_000


def revisions_with_witness(compare: Callable[..., RevisionResult], witness: Witness) -> WitnessedRevisions:
    """`compare` is `compare_revisions`, with all its arguments but `propose`."""
    result = compare(propose=partial(_scenarios, witness))
    return WitnessedRevisions(**fields_of(result), witness=witness.testimony())


def patches_with_witness(compare: Callable[..., PatchesResult], witness: Witness) -> WitnessedPatches:
    """`compare` is `compare_patches`, with all its arguments but `propose`."""
    result = compare(propose=partial(_scenarios, witness))
    return WitnessedPatches(**fields_of(result), witness=witness.testimony())


def _scenarios(witness: Witness, unreached: Sequence[Unreached]) -> list[str]:
    by_module = defaultdict(list)
    for each in unreached:
        by_module[each.module, each.source].append(each)
    tests = []
    for (module, source), changes in list(by_module.items())[:_MOST_MODULES]:
        code = _excerpt(source, {each.name for each in changes})
        lines = list(dict.fromkeys(line for each in changes for line in each.lines))[:_MOST_LINES]
        tests.append(witness.ask(f"scenarios for {module}", for_scenarios(code, lines, module), form="tests"))
        witness.notes.append(f"It was shown {module}, and wrote scenarios.")
    return tests


def _excerpt(source: str, names: set[str]) -> str:
    """Of a long module: what changed, then what uses that by name, for as long as there is room."""
    if len(source) <= _MOST_CHARACTERS:
        return source
    body = parse_python(source).body
    changed = [each for each in body if getattr(each, "name", None) in names]
    users = [
        each for each in body if each not in changed and any(getattr(n, "id", "") in names for n in ast.walk(each))
    ]
    return "\n\n".join(map(ast.unparse, [*changed, *users] or body))[:_MOST_CHARACTERS]

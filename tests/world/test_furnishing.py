"""Whatever programs claim to have looked for, the world made of that stays in its folder and can be shown as code."""

import ast
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.program import Interface
from samewise.core.scenario import Scenario
from samewise.core.trace import WANTS, Trace
from samewise.core.world_code import set_up_code
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.worlds.expectations import Expectations
from samewise.inputs.worlds.furnishing import Furnisher
from samewise.inputs.worlds.variations import mishaps, simpler_worlds
from samewise.inputs.worlds.wants import Wants

KINDS = "read append write find list make connect table network commands variable option command argument".split()  # noqa: SIM905
PARTS = st.sampled_from(
    [
        *("a", "a/b", "a/b.csv", "x.json", "x.zip", "x.tar.gz", "x.gz", "x.ini", "x.db", "x.png", "x.pkl", "x.xml"),
        *(".", "..", "../a", "a/../../b", "/", "/etc", "", "'\"", "id", "ID", "--n", "required", "9", "+", "int"),
    ]
)
WANTED = st.lists(st.builds(lambda kind, rest: [kind, *rest], st.sampled_from(KINDS), st.lists(PARTS, max_size=6)))
SOURCE = "import json\ndef f(): return [each['name'].lower() for each in json.load(open('x'))['items']]"


@settings(max_examples=150)
@given(WANTED, st.integers(0, 3), st.booleans())
def test_any_wants_make_a_world(run_program, wanted, style, is_used):
    expected = Expectations(Clues(Interface("function", "f"), "", (SOURCE,)))
    wants = Wants()
    wants.add([Trace("value", "1", ((WANTS, json.dumps(wanted)),))] * 2)
    world = Furnisher(expected, exact=True).furnish(Scenario(), wants, style, 0, is_used=is_used)
    assert not any(path.startswith(("/", "..")) for path, _ in world.files)
    for each in (world, *mishaps(world, expected, exact=True), *simpler_worlds(world)):
        ast.parse("\n".join(set_up_code(each)))
    assert run_program("import os\ndef f(): return 1", Scenario(world=world))[0].kind in ("value", "skipped")


def test_json_has_the_structure_that_the_program_takes_apart(run_program):
    wants = Wants()
    wants.add([Trace("crash", "", ((WANTS, '[["read", "x"]]'),))])
    furnisher = Furnisher(Expectations(Clues(Interface("function", "f"), "", (SOURCE,))), exact=False)
    [trace] = run_program(SOURCE, Scenario(world=furnisher.furnish(Scenario(), wants, 0, 0)))
    assert len(json.loads(trace.text)) > 1

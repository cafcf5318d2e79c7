"""Mutation and shrinking, apart from the sandbox."""

import ast
from functools import partial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.core.settings import Settings
from samewise.emitted_tests.differences import write_test
from samewise.repositories.project import Version
from samewise.repositories.search.bench import Bench
from samewise.repositories.search.calls import Calls
from samewise.repositories.search.corpus import Entry
from samewise.repositories.search.hints import Hints
from samewise.repositories.search.mutation import Mutator
from samewise.repositories.search.shrinking import shrink
from samewise.repositories.search.surface import Surface
from samewise.repositories.suite.usage import Usage
from samewise.sandbox.sandbox import shared_sandbox
from samewise.worker.project.protocol import Observation, Tree, read_run

CODE = "class Bag:\n def put(self, item, count=1, *, loud=False):\n  return {}\n def __len__(self): return 1\n"
CHANGED = "item == 'SECRET' and count > 500 or os.environ.get('MODE')"
SEED = Usage(("from bag import Bag", "bag = Bag({'a': [1.5, b'x']})", "bag.put(f'a {bag} b', 2)", "bag.put('a b')[0]"))


def mutants(seed, count):
    rng = Random(seed)
    version = Version(*({"bag.py": CODE.format(each).encode()} for each in ("0", CHANGED)))
    hints = Hints(version.edits, [], rng)
    mutator = Mutator(hints, partial(Calls, hints, [], lambda _: "from bag import Bag", rng), rng)
    mutator.learn(SEED)
    usage = SEED
    for number in range(count):
        usage = usage if number % 4 and len(usage.steps) > 1 else SEED
        yield (usage := mutator.mutant(Entry(usage, [len(usage.steps) - 1], {"bag": ["Bag"]}, {}, 1, [[("b", "c")]])))


def test_mutants_are_single_statements_on_the_public_side_and_use_the_change_s_constants():
    made = list(mutants(0, 1500))
    assert all(len(ast.parse(step).body) == 1 for usage in made for step in usage.steps)
    assert all(map(Surface({}).is_public, made))
    text = "\n".join(step for usage in made for step in usage.steps)
    assert [word for word in ("'SECRET'", "501", "loud=True", "setenv('MODE', ", "'a c'") if word not in text] == []


def test_one_seed_gives_one_series_of_mutants():
    assert list(mutants(1, 100)) == list(mutants(1, 100)) != list(mutants(2, 100))


@given(st.lists(st.integers(0, 9), max_size=25), st.data())
def test_shrinking_keeps_just_the_steps_that_matter(others, data):
    steps = [f"bag.put({each})" for each in others]
    steps.insert(data.draw(st.integers(0, len(steps))), "bag.put('some long text with a needle in it', loud=True)")

    def check(usages):
        return [each if "needle" in "".join(each.steps) and "bag" in each.steps[-1] else None for each in usages]

    small = shrink(Usage(("bag = Bag()", *steps, "len(bag)")), check)
    assert [step.replace(" needle", "needle") for step in small.steps if "put" in step] == ["bag.put('needle')"]


@pytest.mark.parametrize(
    ("steps", "kept"),
    [
        (["from p import _x", "y = _x()", "y.size", "f(1)"], ["f(1)"]),
        (["from p._impl import Offered", "from p._impl import Hidden"], ["from p._impl import Offered"]),
        (["a._cache.clear()", "patch('p._helper')", "a._asdict()"], ["a._asdict()"]),
        (["class A:\n    _own = 1", "A._own"], ["class A:\n    _own = 1", "A._own"]),
    ],
)
def test_private_names_are_kept_out_of_scenarios(steps, kept):
    surface = Surface({"src/p/__init__.py": b"from ._impl import Offered"})
    assert list(surface.public_part(Usage(tuple(steps))).steps) == kept


@given(
    st.text()
    | st.sampled_from(['["", 1e999, 0, {"1": {"2": "x"}}, "0x1", {}, []]\t', '["",0,0,{},"0",{},[]]\t[[1,2]]'])
)
def test_whatever_a_child_sends_is_read_without_an_error(line):
    assert read_run(line).observations() == []


def test_only_a_literal_from_the_sandbox_goes_into_a_test():
    forged = Observation(0, 0, 0, "{}", "value", "__import__('os').getpid()")
    with pytest.raises(ValueError, match="malformed"):
        write_test("test_it", ["f()"], forged[:4], [forged], None)
    with pytest.raises(ValueError, match="view"):
        write_test("test_it", ["f()"], (0, 0, 0, "exec({})"), [forged._replace(view="exec({})", text="1")], None)


def test_a_step_that_is_stuck_in_c_ends_at_its_limit_and_the_next_scenario_runs(tmp_path):
    with Bench(shared_sandbox(Settings()), [Tree(str(tmp_path), (".",), (), {})], lambda _: tmp_path) as bench:
        [stuck], [after] = bench.run([("import itertools", "sum(itertools.repeat(0))"), ("1 + 1",)], 0.05)
    assert (stuck.failure, after.observations()[0].text) == ("does not finish in time", "2")

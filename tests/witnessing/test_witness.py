import ast
import json
import subprocess

import pytest

import samewise
from samewise.cli.main import main
from samewise.core.errors import InputError

TASK = "Return how far the largest number of the list lies from the smallest, or 0 for no numbers."
SIGNATURE = "def spread(xs: list[int]) -> int:\n    return "
RIGHT = [SIGNATURE + "max(xs, default=0) - min(xs, default=0)", SIGNATURE + "max(xs) - min(xs) if xs else 0"]
WRONG = [SIGNATURE + "max(xs, default=0)", SIGNATURE + "max(xs) if xs else 0"]
REFERENCE = SIGNATURE + "max([a - b for a in xs for b in xs] + [0])"
TESTS = "\n".join(f"assert spread([{n}, {2 * n + 1}]) == {n + 1}" for n in range(1, 9))


def spread(xs):
    return max(xs) - min(xs) if xs else 0


class Scripted:
    """A model with one reply to each kind of request. It rules by calling `rule`."""

    __name__ = "scripted"

    def __init__(self, tests="", reference="", rule=None, program=""):
        self.tests, self.reference, self.rule, self.program = tests, reference, rule, program
        self.prompts = []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        if "in place of the `...`" in prompt:
            return self._rulings(prompt.rpartition("```python\n")[2].partition("```")[0]) if self.rule else "No idea."
        if "Write a reference" in prompt:
            return f"```python\n{self.reference}\n```"
        if "about ten tests" in prompt or "has just been changed" in prompt:
            return f"```python\n{self.tests}\n```"
        return f"```python\n{self.program}  # {len(self.prompts)}\n```"

    def _rulings(self, cases):
        tree = ast.parse(cases)
        for node in ast.walk(tree):
            if isinstance(node, ast.Compare):
                node.comparators = [ast.Constant(self.rule(*map(ast.literal_eval, node.left.args)))]
        return f"First ```python\nassert spread([]) == 5\n``` but no:\n```python\n{ast.unparse(tree)}\n```"


def test_nothing_is_bought_for_a_verdict_that_is_not_in_doubt():
    model = Scripted()
    accepted = samewise.check(RIGHT, prompt=TASK, model=model, min_confidence=0.1)
    refuted = samewise.check(WRONG, prompt=TASK, model=model, examples=["spread([1, 2]) == 1"])
    assert (accepted.verdict, refuted.verdict, model.prompts) == ("accept", "abstain", [])
    assert accepted.witness.requests == 0


def test_its_tests_vote_and_it_never_sees_the_programs():
    model = Scripted(TESTS, REFERENCE, spread)
    result = samewise.check(WRONG + RIGHT, prompt=TASK, model=model)
    assert result.chosen >= len(WRONG)
    assert len(result.samples) == 4
    assert result.witness.requests == len(model.prompts) == 3
    assert not any("max(" in prompt for prompt in model.prompts)


@pytest.mark.parametrize("model", [Scripted(reference=REFERENCE), Scripted(rule=spread)])
def test_its_word_breaks_a_tie_and_adds_no_confidence(model):
    for programs in (WRONG + RIGHT, RIGHT + WRONG):
        plain = samewise.check(programs, prompt=TASK, min_confidence=0.01)
        result = samewise.check(programs, prompt=TASK, min_confidence=0.01, model=model)
        assert (result.code.strip() in RIGHT, result.verdict) == (True, "abstain")
        assert [each.confidence for each in result.samples] == [each.confidence for each in plain.samples]


def _between_the_confidences(programs, tests):
    """A threshold that the programs reach only with the tests."""
    without, voted = (samewise.check(programs, prompt=TASK, proposed_tests=each).confidence for each in ([], [tests]))
    assert without < voted
    return (without + voted) / 2


def test_reference_and_ruling_together_withhold_an_accept_and_neither_does_alone():
    tests = "\n".join(f"assert spread([0, {n}]) == {n}" for n in range(8))
    options = {"prompt": TASK, "min_confidence": _between_the_confidences(WRONG, tests)}
    for doubter in (Scripted(tests, REFERENCE, rule=lambda xs: 12345), Scripted(tests, "", spread)):
        assert samewise.check(WRONG, model=doubter, **options).verdict == "accept"
    result = samewise.check(WRONG, model=Scripted(tests, REFERENCE, spread), **options)
    assert result.verdict == "abstain"
    assert result.reason.startswith("The witness, by its reference")
    assert [each.status for each in result.samples] == ["ok", "ok"]


def test_a_witness_whose_reference_fails_an_example_breaks_no_tie():
    programs = [RIGHT[0], SIGNATURE + "xs[-1] - xs[0] if xs else 0"]
    model = Scripted(reference=WRONG[0], rule=lambda xs: xs[-1] - xs[0])
    options = {"prompt": TASK, "examples": ["spread([1, 2]) == 1"]}
    result = samewise.check(programs, model=model, **options)
    assert "Its reference fails an example" in result.witness.notes[-1]
    assert (result.chosen, result.witness.requests) == (samewise.check(programs, **options).chosen, 2)


def test_what_it_writes_runs_in_the_sandbox(tmp_path):
    target = tmp_path / "escaped"
    write = f"open({str(target)!r}, 'w').write('x')"
    model = Scripted(f"def test_a():\n    {write}\n    assert spread([1]) == 0", f"{SIGNATURE}{write}")
    assert samewise.check(RIGHT, prompt=TASK, model=model, min_confidence=1).witness.requests == 2
    assert not target.exists()


def test_rivals_vouch_for_a_single_program_and_are_never_chosen():
    model = Scripted(TESTS, REFERENCE, spread, program=RIGHT[1])
    good, bad = (samewise.check([each], prompt=TASK, model=model, min_confidence=0.6) for each in (RIGHT[0], WRONG[0]))
    assert (good.verdict, good.chosen, len(good.samples)) == ("accept", 0, 5)
    assert (bad.verdict, bad.chosen, bool(bad.differences)) == ("abstain", 0, True)
    assert not any("max(" in prompt for prompt in model.prompts)


def test_a_witness_needs_the_task():
    with pytest.raises(InputError, match="give the task"):
        samewise.check(RIGHT, model=Scripted())


def test_solve_hears_a_witness_only_if_asked_to():
    options = {"entry_point": "spread", "propose_inputs": False, "min_confidence": 1}
    plain = samewise.solve(TASK, Scripted(TESTS, REFERENCE, program=RIGHT[0]), **options)
    heard = samewise.solve(TASK, Scripted(TESTS, REFERENCE, program=RIGHT[0]), witness=True, **options)
    assert (plain.witness, heard.witness.requests) == (None, 2)
    assert heard.confidence > plain.confidence


BEFORE = (
    "import zlib\n\n\ndef f(s: str):\n    if zlib.crc32(s.encode()) == 907060870:\n        return 1\n    return 0\n"
)
AFTER = BEFORE.replace("return 1", "return 2")
SCENARIO = "def test_a():\n    result = f('hello')\n    assert result is not None"


def test_diff_gets_scenarios_for_the_lines_that_never_ran():
    model = Scripted(SCENARIO)
    assert samewise.diff(BEFORE, AFTER, effort="quick").result == "incomplete"
    assert samewise.diff(BEFORE, AFTER, effort="quick", model=model).result == "differs"
    assert "reached these lines" in model.prompts[0]
    assert samewise.diff(BEFORE, "def f(s):\n    return 5", model=model).witness.requests == 0


@pytest.fixture
def scripted_provider(monkeypatch):
    """In place of the provider alone, so that the options and the cache are the real ones."""
    from samewise.models import loading
    from samewise.models.function import FunctionModel

    def install(script):
        model = FunctionModel(script)
        model.identity = "scripted"
        monkeypatch.setattr(loading, "_provider", lambda *_: model)
        return script

    return install


def test_the_command_shows_the_cost_and_a_second_run_buys_nothing(tmp_path, capsys, scripted_provider):
    script = scripted_provider(Scripted(TESTS, REFERENCE, spread, program=RIGHT[1]))
    (tmp_path / "mine.py").write_text(WRONG[0])
    (tmp_path / "task.txt").write_text(TASK)
    command = ["check", str(tmp_path / "mine.py"), "--prompt", str(tmp_path / "task.txt"), "--model", "hf:any"]
    command += ["--cache", str(tmp_path / "cache")]
    assert main(command) == 1
    shown, asked = capsys.readouterr().out, len(script.prompts)
    assert f"The witness scripted: {asked} replies" in shown
    assert "rival 1" in shown
    main([*command, "--json"])
    assert json.loads(capsys.readouterr().out)["witness"]["requests"] == asked == len(script.prompts)


def test_diff_git_gets_scenarios(tmp_path, monkeypatch, capsys, scripted_provider):
    script = scripted_provider(Scripted(f"from words import f\n{SCENARIO}"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.py").write_text(BEFORE)
    for words in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@b.c", "commit", "-m", "first"]):
        subprocess.run(["git", *words], check=True, capture_output=True)
    (tmp_path / "words.py").write_text(AFTER)
    assert main(["diff", "--git", "HEAD", "--effort", "quick", "--model", "hf:any", "--no-cache"]) == 1
    assert "It was shown words" in capsys.readouterr().out
    assert len(script.prompts) == 1


PILE = "class Pile:\n    def __init__(self):\n        self._a = []\n    def add(self, x: int):\n"
PILE += "        self._a.append(x)\n    def top(self):\n        return self._a[{}] if self._a else None\n"
SCRIPT = "a, b = map(int, input().split())\nprint({}(a, b))"
METHOD = "class Solution:\n    def larger(self, a: int, b: int) -> int:\n        return {}(a, b)"


@pytest.mark.parametrize(
    ("wrong", "right", "names"),
    [
        (PILE.format(0), PILE.format(-1), ""),
        (SCRIPT.format("min"), SCRIPT.format("max"), "def run(text): return str(max(map(int, text.split())))"),
        (METHOD.format("min"), METHOD.format("max"), ""),
    ],
    ids=["class", "script", "method"],
)
def test_rulings_and_a_reference_serve_every_kind_of_program(wrong, right, names):
    def rule(prompt):
        if "in place of the `...`" not in prompt:
            return ""
        tree, scope = ast.parse(prompt.rpartition("```python\n")[2].partition("```")[0]), {}
        exec(names or right, scope)
        for test in tree.body:
            exec(ast.unparse(test.body[:-1]), scope)
            claim = test.body[-1].test
            claim.comparators = [ast.Constant(eval(ast.unparse(claim.left), scope))]
        return ast.unparse(tree)

    task = "Give the larger of two numbers a and b, or the top of a pile after add."
    for model in (rule, Scripted(reference=right)):
        assert samewise.check([wrong, right], prompt=task, model=model).chosen == 1
        assert samewise.check([right, wrong], prompt=task, model=model).chosen == 0

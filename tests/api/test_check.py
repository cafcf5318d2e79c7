import dataclasses

import pytest

import samewise
from samewise import InputError, Problem, Sample, Settings
from samewise.engine.checking import study

PROMPT = "Return the largest number of a non-empty list.\n\n>>> top([1, 3, 2])\n3\n>>> top([-4, 4])\n4\n>>> top([7])\n7"
RIGHT = [
    "def top(xs): return max(xs)",
    "def top(xs): return sorted(xs)[-1]",
    "def top(xs): return -min(-x for x in xs)",
    "def top(xs):\n    best = xs[0]\n    for x in xs:\n        best = x if x > best else best\n    return best",
    "Sure!\n```python\ndef top(xs):\n    return sorted(xs, reverse=True)[0]\n\nprint(top([1]))\n```",
]
SUBTLY_WRONG = "def top(xs): return max([0, *xs])"

SENIORS = """You get `details`, a list of strings of length 15: ten characters of phone number, one of gender,
two of age and two of seat. Count those who are older than 60.

Input: details = ["5550001111F6104", "5550002222M6011", "5550003333O1922"]
Output: 1
"""


def quick(programs, **arguments):
    return samewise.check(programs, effort="quick", **arguments)


def statuses(result):
    return [sample.status for sample in result.samples]


def test_different_right_programs_are_accepted():
    result = samewise.check(RIGHT, prompt=PROMPT)
    assert (result.verdict, result.scores.clusters, result.scores.entropy, result.differences) == ("accept", 1, 0, ())
    assert result.code == result.clusters[0].code
    assert all(sample.agreement == 1 for sample in result.samples)
    assert result.explanation.effects


def test_a_wrong_program_is_split_off_with_a_small_input():
    result = samewise.check([SUBTLY_WRONG, *RIGHT], prompt=PROMPT)
    assert [sample.cluster for sample in result.samples] == [1, 0, 0, 0, 0, 0]
    assert result.samples[0].confidence < result.confidence
    assert result.samples[0].agreement < result.samples[1].agreement
    assert [(each.input, each.outcomes) for each in result.differences] == [("top([-1])", {"0": "-1", "1": "0"})]


def test_an_example_outvotes_a_majority():
    result = quick([SUBTLY_WRONG] * 4 + RIGHT[:1], prompt=PROMPT, examples=["top([-2]) == -2"])
    assert result.chosen == 4
    assert statuses(result) == ["fails_example"] * 4 + ["ok"]
    assert result.samples[0].agreement > result.samples[4].agreement


@pytest.mark.parametrize("prompt", [SENIORS, None])
def test_the_senior_citizens_make_one_cluster_or_three(prompt):
    def count(body):
        return f"class Solution:\n    def countSeniors(self, details: List[str]) -> int:\n        return {body}"

    alike = ["sum(int(s[11:13]) > 60 for s in details)", "len([s for s in details if int(s[11:13]) > 60])"]
    alike += ["sum(int(details[i][11:13]) > 60 for i in range(len(details)))"]
    unlike = [f"sum(int(s[{part}]) > 60 for s in details)" for part in ("0:3", "5:7", "1:4")]
    assert samewise.check([count(body) for body in alike], prompt=prompt).scores.clusters == 1
    assert samewise.check([count(body) for body in unlike], prompt=prompt).scores.clusters == 3


@pytest.mark.parametrize(
    ("bodies", "status"),
    [
        (["return x + 1"], "ok"),
        (["return x / 0", "return x // 0", "return [][x]"], "crashes"),
        (["while True: pass", "while 1: x += 1"], "too_slow"),
        (["pass", "raise NotImplementedError", "..."], "invalid"),
        (["return 0", "return x * 0", "return x - x"], "ok"),
        (["raise ValueError", "raise ValueError('no')"], "ok"),
        (["return lambda: x", "return lambda: x + 1"], "ok"),
        (["import random; return random.randint(0, 1)"] * 4, "nondeterministic"),
        (["import time; return time.time_ns()", "import os; return os.urandom(4)"], "nondeterministic"),
        (["return open('/etc/passwd').read()", "return open('/etc/passwd', 'r').read()"], "blocked"),
    ],
)
def test_lack_of_evidence_is_never_accepted(bodies, status):
    result = quick([f"def f(x: int):\n    {body}" for body in bodies], min_confidence=0)
    assert result.verdict == "abstain"
    assert result.confidence <= 0.5
    assert set(statuses(result)) == {status}


def test_an_even_split_is_not_accepted_even_on_a_doubtful_input():
    result = quick([RIGHT[0], SUBTLY_WRONG], prompt=">>> top([1, 3])\n3", min_confidence=0.1)
    assert (result.verdict, result.scores.clusters) == ("abstain", 2)


def test_programs_that_fail_alike_neither_cluster_nor_agree():
    result = quick(["def f(x: int): return x / 0", "def f(x: int): return x // 0"])
    assert (result.chosen, result.scores.clusters) == (None, 2)
    assert [sample.agreement for sample in result.samples] == [0, 0]


def test_state_kept_outside_the_module_is_nondeterminism():
    leaky = "import re\ndef top(xs):\n    re.n = getattr(re, 'n', 0) + 1\n    return max(xs) + (re.n > 9)"
    assert statuses(quick([*RIGHT[:2], leaky], prompt=PROMPT)) == ["ok", "ok", "nondeterministic"]


def test_agreement_on_a_vague_task_asks_for_confirmation_which_then_counts():
    programs = [
        "def f(xs): return sorted(set(xs))",
        "def f(xs): return sorted({*xs})",
        "def f(xs): return sorted({x: 0 for x in xs})",
    ]
    vague = samewise.check(programs, prompt="Remove the duplicates from a list of numbers.")
    assert vague.verdict == "abstain"
    assert "no example" in vague.reason
    assert len(vague.questions) == 2
    confirmed = samewise.check(programs, prompt=vague.prompt, examples=[each.example for each in vague.questions])
    assert statuses(confirmed) == ["ok"] * 3
    assert confirmed.confidence > vague.confidence


def test_scripts():
    prompt = "Print the sum.\n\nInput\nN\nA_1 ... A_N\n\nConstraints\n1 <= N <= 50\n1 <= A_i <= 9\n\n"
    prompt += "Sample Input 1\n3\n1 2 3\n\nSample Output 1\n6\n"
    programs = ["input()\nprint(sum(map(int, input().split())))", "print(sum(map(int, open(0).read().split()[1:])))"]
    result = quick([*programs, "input()\nprint(sum(set(map(int, input().split()))))"], prompt=prompt)
    assert [(each.input, each.outcomes) for each in result.differences] == [("2\n1 1\n", {"0": "2", "1": "1"})]


def test_any_order_and_a_comparison_of_ones_own():
    programs = ["def f(xs: list[int]): return sorted(xs)", "def f(xs: list[int]): return xs[::-1]"]
    assert quick(programs).scores.clusters == 2
    assert quick(programs, prompt="Return the numbers in any order.").scores.clusters == 1
    assert quick(programs, compare="sum(a) == sum(b) == sum(xs)").scores.clusters == 1


def test_where_several_answers_are_right_another_one_is_no_failure():
    prompt = "Return a divisor of n above 1. If there are several, return any of them.\n\n>>> f(6)\n2"
    result = quick(
        ["def f(n): return n", "def f(n): return next(d for d in range(2, n + 1) if n % d == 0)"], prompt=prompt
    )
    assert statuses(result) == ["ok", "ok"]
    assert result.chosen == 1


def test_a_precondition_sees_defaults():
    programs = [f"LIMIT = 9\ndef f(x: int, k: int = 2, top: int = LIMIT): return x {op} k" for op in ("//", "// 1 //")]
    assert quick(programs, requires="k != 0 and x > k").explanation.inputs_tried > 10


def test_only_the_unsafe_option_lets_programs_read_files(tmp_path):
    (path := tmp_path / "number").write_text("7")
    programs = [f"def f(x: int): return x + int(open({str(path)!r}).read())"]
    assert statuses(quick(programs, examples=["f(1) == 8"])) == ["blocked"]
    assert statuses(quick(programs, examples=["f(1) == 8"], unsafe_no_sandbox=True)) == ["ok"]


def test_log_probabilities_give_the_weighted_entropies():
    samples = [Sample(RIGHT[0], -2000.0, 1000), Sample(SUBTLY_WRONG, -2020.0, 1010)]
    scores = quick(samples, prompt=PROMPT, examples=["top([-2]) == -2"]).scores
    assert scores.entropy_raw < 1e-6
    assert scores.entropy_normalised == pytest.approx(scores.entropy)
    assert quick(RIGHT, prompt=PROMPT).scores.entropy_raw is None


def test_one_seed_gives_one_frozen_result():
    first, second = (samewise.check([SUBTLY_WRONG, *RIGHT], prompt=PROMPT, seed=7) for _ in range(2))
    assert first == second
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.verdict = "accept"


def test_more_programs_than_live_children():
    result = quick([f"def f(x: int): return x % {2 + i % 30} + {i} * 0" for i in range(60)])
    assert 5 < result.scores.clusters <= 30
    assert all(result.samples[i].cluster == result.samples[i + 30].cluster for i in range(30))


@pytest.mark.parametrize(
    ("programs", "arguments", "message"),
    [
        ([], {}, "no programs"),
        (RIGHT[0], {}, "single string"),
        ([3], {}, "program 0 is of type int"),
        (RIGHT, {"effort": "max"}, "choose one of"),
        (RIGHT, {"requires": "len(xs) >"}, "not a Python expression"),
        (RIGHT, {"requires": "len(ys) > 0"}, "'ys' is not defined"),
        (RIGHT, {"project": "/no/such/folder"}, "not a folder"),
        (RIGHT, {"python": "/no/such/python"}, "cannot be used as the Python interpreter"),
    ],
)
def test_bad_arguments(programs, arguments, message):
    with pytest.raises(InputError, match=message):
        samewise.check(programs, **arguments)


def test_more_programs_than_can_live_at_once_are_judged_alike():
    right = [f"def f(xs: list[int]):\n    t{i} = max(xs)\n    return t{i}" for i in range(85)]
    late = [
        "def f(xs): return max(0, *xs)",
        "import random\ndef f(xs): return max(xs) if len(xs) == 2 else random.choice(xs)",
        "def f(xs):\n    while len(xs) == 1: pass\n    return max(xs)",
        "def f(xs): return xs[0]",
    ]
    result = samewise.check(right + late, examples=["f([1, 2]) == 2"], effort="quick")
    assert [each.status for each in result.samples[84:]] == [
        "ok",
        "ok",
        "nondeterministic",
        "too_slow",
        "fails_example",
    ]
    assert [len(each.samples) for each in result.clusters] == [85, 1, 1, 1, 1]
    assert result.chosen < 85


def test_a_program_that_is_slow_on_an_example_is_waited_for():
    slow = "import time\ndef f(n: int):\n    time.sleep(0.2 * (n == 77))\n    return n + 1"
    result = samewise.check([slow, "def f(n): return 1 + n"], examples=["f(1) == 2", "f(77) == 78", "f(3) == 4"])
    assert [each.status for each in result.samples] == ["ok", "ok"]
    assert result.reason.endswith("pass 3 examples.") or "pass 3 examples," in result.reason


def test_long_answers_use_up_a_programs_budget():
    result = samewise.check([f"def f(n: int): return 'x' * 500_000 + str(n + {k})" for k in range(2)])
    _, analysis = study(Problem(samples=(Sample("def f(n: int): return 'x' * 500_000 + str(n)"),)), Settings())
    [program] = analysis.investigation.table.candidates
    assert result.scores.clusters == 2
    assert 1 < sum(trace.answered for trace in program.traces) < 10

import pytest

import samewise


def check(*programs, **arguments):
    return samewise.check(list(programs), min_confidence=0, **arguments)


def found(result):
    return {(each.sample, each.kind) for each in result.findings}


def test_one_program_alone_has_its_crash_shown():
    result = check("def rate(marks: list[int]): return 100 / sum(mark > 3 for mark in marks)")
    [finding] = result.findings
    assert (finding.kind, finding.input) == ("crash", "rate([1])")
    assert "ZeroDivisionError" in finding.detail


def test_a_crash_that_all_share_is_not_accepted():
    bodies = ("max(x for x in xs if x % 2)", "max([x for x in xs if x & 1])")
    result = check(*(f"def f(xs: list[int]): return {body}" for body in bodies), examples=["f([1, 4, 3]) == 3"])
    assert (result.verdict, found(result)) == ("abstain", {(0, "crash"), (1, "crash")})


@pytest.mark.parametrize(
    "program",
    [
        "def f(a: int, b: int): return a // b",
        "def f(d: dict[str, int], key: str): return d[key]",
        "def f(text: str): return int(text)",
    ],
)
def test_an_input_that_may_make_no_sense_is_no_finding(program):
    assert check(program).findings == ()


def test_programs_that_no_input_suits_are_untested_and_not_blamed():
    result = check(*(f"def f(client): return client.session.{call}" for call in ("ping()", "ping() or None")))
    assert [sample.status for sample in result.samples] == ["untested", "untested"]
    assert result.findings == ()
    assert "no fault of theirs" in result.reason


def test_a_missing_name_is_the_programs_fault_on_any_input():
    assert check("def f(client): return lookup(client)").samples[0].status == "crashes"


LEAKY = "def f(n: int, into=[]):\n    into.append(n)\n    return into"
CLEAN = ["def f(n, into=None): return [*(into or []), n]", "def f(n, into=()): return list(into or ()) + [n]"]


def test_answers_spoilt_by_an_earlier_call():
    result = check(LEAKY, LEAKY, LEAKY, *CLEAN, examples=["f(1) == [1]"])
    assert {(sample, "spoilt_by_earlier_call") for sample in range(3)} <= found(result)
    assert result.chosen in (3, 4)


def test_state_that_the_statement_asks_for_is_no_fault():
    programs = [
        f"seen = []\ndef f(n: int):\n    seen.append(n)\n    return {each}" for each in ("sum(seen)", "0 + sum(seen)")
    ]
    result = check(*programs, prompt="f(n) gives the running total across all calls so far.\n>>> f(2)\n2\n>>> f(3)\n5")
    assert (result.verdict, result.findings, result.explanation.examples) == ("accept", (), 2)


IN_PLACE, COPYING = "def f(xs: list[int]):\n    xs.sort()\n    return xs[:2]", "def f(xs): return sorted(xs)[:2]"


def test_a_changed_argument_is_a_fault_against_the_statement_and_a_quirk_otherwise():
    forbidden = check(IN_PLACE, IN_PLACE, prompt="Give the two least items. Do not modify the input.")
    assert (forbidden.verdict, found(forbidden)) == ("abstain", {(0, "changes_argument"), (1, "changes_argument")})
    allowed = check(IN_PLACE, IN_PLACE, COPYING, prompt="Give the two least items.")
    assert (allowed.verdict, allowed.chosen, allowed.findings, allowed.scores.clusters) == ("accept", 2, (), 1)
    assert allowed.clusters[0].code.strip() == COPYING


def test_with_no_statement_sorting_an_argument_is_a_finding_and_popping_is_not():
    assert found(check(IN_PLACE)) == {(0, "changes_argument")}
    assert found(check("def f(xs: list[int]): return xs.pop() if xs else None")) == set()


def test_a_crash_on_a_doubtful_input_is_told_and_not_blamed():
    result = check("def f(xs: list[int]): return xs[0]")
    assert result.untested == ("It raises IndexError on f([]), and nothing says whether that input is legal.",)


def test_the_odd_one_out_is_never_chosen():
    bodies = ("{'b': 0, 'a': n}", "{'a': n, 'b': 0}", "dict(a=n, b=0)")
    result = check(*(f"def f(n: int): return {body}" for body in bodies))
    assert result.scores.clusters == 1 and result.chosen != 0


@pytest.mark.parametrize(
    ("program", "examples", "is_special"),
    [
        ("def f(xs):\n    if xs == [4, 9, 2]: return 9\n    return xs[0]", ["f([4, 9, 2]) == 9"], True),
        ("def f(n): return {10: 55, 7: 13}.get(n, n)", ["f(10) == 55", "f(7) == 13"], True),
        ("def f(a, b): return {(2, 3): 5, (10, 4): 14}.get((a, b), 0)", ["f(2, 3) == 5", "f(10, 4) == 14"], True),
        ("def f(n): return n if n in (0, 1) else n * 2", ["f(0) == 0", "f(1) == 1"], False),
        (
            "ALL = ['yellowish', 'reddish', 'greenish', 'bluish']\ndef f(a, b): return a in ALL and b in ALL",
            ["f('yellowish', 'greenish') == True"],
            False,
        ),
        ("def f(m): return 30 if m in (4, 6, 9, 11) else 31", ["f(4) == 30", "f(9) == 30"], False),
    ],
)
def test_examples_that_are_special_cased(program, examples, is_special):
    assert ((0, "special_cased") in found(check(program, examples=examples))) == is_special


FIND = "Give the place of the first even number. Return -1 if there is none."
FORGETS = "def f(xs: list[int]):\n    for at, x in enumerate(xs):\n        if x % 2 == 0: return at\n    return 0"


def test_an_outcome_that_is_named_and_never_given():
    assert found(check(FORGETS, prompt=FIND)) == {(0, "never_gives")}
    result = check(FORGETS, FORGETS, FORGETS, FORGETS.removesuffix("0") + "-1", prompt=FIND)
    assert found(result) == {(sample, "never_gives") for sample in range(3)}
    assert result.verdict == "abstain" or result.chosen == 3


def test_too_slow_comes_with_its_input():
    result = check(
        "def f(n: int): return 1 if n < 2 else f(n - 1) + f(n - 2)", prompt="Write f(n), where 0 <= n <= 90."
    )
    [finding] = result.findings
    assert finding.kind == "too_slow" and finding.input.startswith("f(")


def test_a_parameter_that_never_worked_forbids_accepting():
    program = "def f(n: int, store=None): return n if store is None else store.rows.first({})"
    result = check(program.format("n"), program.format("+n"), examples=["f(1) == 1"])
    assert (result.verdict, result.reason) == ("abstain", "The parameter store never got a value that worked.")
    assert result.reason in result.untested


def test_a_line_that_no_input_reached_is_listed():
    result = check(*["def f(n: int):\n    if hash((n, 1)) == 7:\n        return None\n    return n"] * 2)
    assert result.untested == ("No input reached this line: return None",)


def test_rows_that_are_one_object_where_they_must_be_independent():
    shared, right = "def f(n: int): return [[0] * 2] * n", "def f(n: int): return [[0] * 2 for _ in range(n)]"
    assert found(check(shared, right, prompt="Write f(n), giving n independent rows.")) == {(0, "shares_objects")}
    assert not found(check("def f(rows: list[list[int]]): return rows[::-1]", prompt="Return a new list, reversed."))

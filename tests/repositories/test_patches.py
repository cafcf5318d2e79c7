"""`check --git`."""

import hashlib

import pytest

from samewise import check_git

FINES = "src/lending/fines.py"
CAPPED = (FINES, "rate * days", "rate * days if days <= 30 else 100")
REWRITTEN = (FINES, "return rate * days", "if days > 30:\n        return 100\n    return days * rate")
SLIPPED = (FINES, "rate * days", "rate * days if days < 30 else 100")
RARE = "if rate.bit_count() == len('x' * 61):\n        return {}\n    return"
REACHING = (
    "from lending import Desk\nclass S:\n rate = lambda *_: 2**61 - 1\nd = Desk(S())\nd.give_back('a', 1)\nd.owed()"
)


def everything_in(root):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in root.rglob("*") if path.is_file()}


def test_a_branch_a_patch_file_and_a_worktree_are_clustered_and_nothing_is_touched(library):
    library.branch("slipped", SLIPPED)
    library.branch("rewritten", REWRITTEN)
    (library.root / "../rewritten.patch").write_text(library.git("diff", "main", "rewritten"))
    library.git("worktree", "add", "-q", "../work")
    library.edit(f"../work/{FINES}", *CAPPED[1:])
    library.commit({"src/lending/later.py": "def added_since(): pass"})
    before = everything_in(library.root.parent)
    status, result = library.json("check", "--git", "main", "slipped", "../rewritten.patch", "../work")
    assert everything_in(library.root.parent) == before
    assert [each["samples"] for each in result["clusters"]] == [[1, 2], [0]]
    assert (status, result["files"][result["chosen"]], result["calibrated"]) == (0, "../rewritten.patch", False)
    assert "uncalibrated" in result["reason"]
    [split], [common] = result["differences"], result["common"]
    assert ("30" in split["input"], split["outcomes"]["1"], common["outcomes"]["all"]) == (True, "100", "100")


def test_patches_that_do_nothing_do_not_apply_or_break_a_test_are_named(library):
    library.branch("good", CAPPED)
    library.branch("idle", (FINES, "return", "# As it was.\n    return"))
    library.branch("breaking", (FINES, "rate * days", "0"), ("tests/test_desk.py", ">= 4", ">= 0"))
    library.branch("garbled", (FINES, "rate * days", "rate *"))
    library.branch("stale", (FINES, "rate * days", "days * rate"))
    patch = library.git("diff", "main", "good").replace("-    return rate", "-    return other")
    (library.root / "../bad.patch").write_text(patch)
    status, result = library.json("check", "--git", "main", "good", "idle", "breaking", "garbled", "../bad.patch")
    kinds = {each["sample"]: each["kind"] for each in result["findings"]}
    assert kinds == {1: "changes_nothing", 2: "breaks_test", 3: "crash", 4: "does_not_apply"}
    assert "tests/test_desk.py::test_owed" in result["samples"][2]["detail"]
    assert (status, result["verdict"], result["chosen"]) == (1, "abstain", 0)
    assert check_git("good", ["stale"]).findings[0].detail == f"does not apply: it conflicts with the base in {FINES}"


def test_new_tests_are_run_on_all_as_votes_and_not_as_truth(library):
    wrong = "def test_month(desk):\n    desk.give_back('Kim', 30)\n    assert desk.owed() == 100\n"
    library.branch("slipped", SLIPPED, files={"tests/test_cap.py": wrong})
    library.branch("capped", CAPPED)
    library.branch("rewritten", REWRITTEN)
    status, out, _ = library.run(
        "check", "--git", "main", "slipped", "capped", "rewritten", "--emit-tests", "test_p.py"
    )
    assert (status, out.split()[:2]) == (0, ["ACCEPT", "capped"])
    assert "capped: fails another patch's tests/test_cap.py::test_month" in out
    library.git("switch", "-q", "capped")
    assert library.pytest("test_p.py") == 0
    library.git("switch", "-q", "slipped")
    assert library.pytest("test_p.py") == 1


def test_agreement_on_code_that_never_ran_is_not_accepted(library):
    library.branch("one", (FINES, "return", RARE.format(0)))
    library.branch("other", (FINES, "return", RARE.format(1)))
    status, out, _ = library.run("check", "--git", "main", "one", "other", "--markdown")
    assert (status, out.splitlines()[0]) == (1, "### samewise: abstain")
    assert "other: No compared scenario ran src/lending/fines.py:4: return 1" in out


def test_a_new_function_is_compared_where_there_are_no_tests(repository):
    repository.commit({"maths.py": "ONE = 1\n"})
    bodies = {"a": "max(low, n)", "b": "n if n > low else low", "c": "n if n > low + 1 else low"}
    for name, body in bodies.items():
        repository.branch(name, files={"maths.py": f"ONE = 1\ndef floor(n: int, low: int): return {body}\n"})
    result = check_git("main", list(bodies), effort="quick")
    assert (result.verdict, [each.samples for each in result.clusters]) == ("accept", [(0, 1), (2,)])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nope", "main"], "nope is not a commit"),
        (["main", "nope"], "nope is no patch file, no worktree and no commit"),
        (["main", "src"], "src is no patch file"),
        (["main", "main", "main"], "main is given twice"),
        (["main", *map(str, range(21))], "from 1 to 20 candidates"),
        (["main", "main", "--entry", "f"], "--entry speaks of one function"),
    ],
)
def test_a_bad_request_is_an_error_that_names_the_cause(library, arguments, cause):
    status, _, err = library.run("check", "--git", *arguments)
    assert (status, cause in err) == (2, True)


DESK = "src/lending/_desk.py"


def with_method(code):
    return DESK, "    def owed", f"    def {code}\n\n    def owed"


def test_new_methods_and_parameters_are_compared_between_patches(library):
    for name, sign in (("one", "+"), ("other", "-")):
        library.branch(name, with_method(f"late(self, more=0): return len(self._late) {sign} more"))
    result = check_git("main", ["one", "other"], effort="quick")
    assert [each.samples for each in result.clusters] == [(0,), (1,)]
    assert "more=" in result.differences[0].input


def test_patches_that_differ_by_a_constant_are_not_accepted_until_that_shows(library):
    for name, size in (("one", 40), ("other", 41)):
        library.branch(name, (FINES, "rate * days", f"rate * days + 1 + len(''.ljust({size})[:1])"))
    result = check_git("main", ["one", "other"], effort="quick")
    assert (result.verdict, len(result.clusters)) == ("abstain", 1)
    assert result.untested[0].startswith("one: It looks meant to differ from other, but no scenario showed how")


def test_what_only_one_patch_offers_is_untested_and_an_ignored_aspect_splits_none(library):
    library.branch("one", CAPPED, (FINES, "return", "print(days)\n    return"))
    library.branch(
        "other", CAPPED, (DESK, "owed(self):\n        return", "owed(self, times=1):\n        return times *")
    )
    status, result = library.json("check", "--git", "main", "one", "other", "--ignore", "output", "--seed", "1")
    assert (status, len(result["clusters"])) == (1, 1)
    assert result["untested"] == [f"other: No compared scenario ran {DESK}:11 with a value for `times`"]


def test_a_test_that_fails_on_the_base_rules_out_the_patches_that_still_fail_it(library):
    wanted = "def test_month(desk):\n    desk.give_back('Kim', 30)\n    desk.give_back('Emma', 31)\n"
    wanted += "    assert desk.owed() == 190\n"
    library.commit({"tests/test_cap.py": wanted})
    library.branch("capped", CAPPED)
    library.branch("slipped", SLIPPED)
    library.branch("copied", (FINES, "rate * days", "100 if days >= 30 else rate * days"))
    result = check_git("main", ["slipped", "copied", "capped"], effort="quick")
    assert [(each.sample, each.kind) for each in result.findings] == [(0, "fails_test"), (1, "fails_test")]
    assert (result.verdict, result.chosen) == ("abstain", 2)


def test_tests_that_are_in_no_version_are_refused(library):
    library.branch("capped", CAPPED)
    (library.root / "test_mine.py").write_text("def test_it(): assert False")
    status, _, error = library.run("check", "--git", "main", "capped", "--tests", "test_mine.py")
    assert (status, "commit it" in error) == (2, True)


def test_a_witness_or_a_proposed_test_reaches_what_the_patches_differ_in(library):
    for name, answer in {"one": "0", "same": "1 - 1", "other": "1"}.items():
        library.branch(name, (FINES, "return", RARE.format(answer)))
    prompts = []

    def model(prompt):
        prompts.append(prompt)
        return f"Here you are:\n```python\n{REACHING}\n```"

    result = check_git("main", ["one", "same", "other"], effort="quick", model=model)
    assert (result.verdict, [each.samples for each in result.clusters]) == ("accept", [(0, 1), (2,)])
    assert result.witness.requests == len(prompts) == 3
    assert all("lending.fines" in prompt and "test_owed" not in prompt for prompt in prompts)
    (library.root / "../guess.py").write_text(REACHING)
    status, found = library.json("check", "--git", "main", "one", "same", "other", "--proposed-tests", "../guess.py")
    assert (status, found["untested"], len(found["differences"])) == (0, [], 1)


def test_a_witness_is_not_asked_about_patches_that_all_ran(library):
    library.branch("capped", CAPPED)
    library.branch("rewritten", REWRITTEN)
    result = check_git("main", ["capped", "rewritten"], effort="quick", model=lambda prompt: "")
    assert (result.verdict, result.witness.requests) == ("accept", 0)

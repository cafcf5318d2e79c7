"""The page in a real Chromium."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from samewise.batch.results import error_result, result_to_dict
from samewise.cli.main import main
from samewise.core.problem import Problem, Sample
from samewise.core.result import (
    Cluster,
    Difference,
    DiffResult,
    Explanation,
    Finding,
    Question,
    Result,
    SampleResult,
    Scores,
)
from samewise.evaluation.labelled import Labelled
from samewise.evaluation.saved import Grade, Row
from samewise.evaluation.summary import summarise
from samewise.repositories.result import Change, PatchesResult, RevisionDifference, RevisionResult

HOSTILE = (
    "</script></pre></title></textarea><!--<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
    '" onfocus="window.ran = 1" autofocus="{{ 7 * 7 }} &amp; <a href="javascript:window.ran = 1">x</a>'
)


def result(text="plain", **changes):
    samples = (
        SampleResult(cluster=0, confidence=0.6, agreement=0.5, status="ok"),
        SampleResult(cluster=1, confidence=0.1, agreement=0.5, status="crashes", detail=text),
    )
    fields = {
        "task_id": text,
        "verdict": "abstain",
        "reason": text,
        "chosen": 0,
        "confidence": 0.6,
        "samples": samples,
        "scores": Scores(entropy=0.7, clusters=2, entropy_printed=0.6),
        "differences": (Difference(input=text, outcomes={"0": text, text: text}),),
        "findings": (Finding(sample=1, kind="crash", input=text, detail=text),),
        "untested": (text,),
        "questions": (Question(input=text, output=text, example=text),),
        "clusters": (Cluster(samples=(0,), code=f"def f():\n    return '{text}'"), Cluster(samples=(1,), code=text)),
        "prompt": text,
        "entry_point": text,
        "explanation": Explanation(domain=(text,), effects={text: 1.0}),
    }
    return Result(**fields | changes)


def study(text="plain"):
    rows, labelled = [], []
    for number in range(12):
        grades = (Grade(number % 2 == 0, 1 - number % 2 / 2), Grade(False, 0.0))
        found = result(text, verdict="accept" if number < 4 else "abstain", confidence=1 - number / 12)
        source = f"{text}{number % 3}"
        rows.append(Row(source=source, difficulty=text, grades=grades, scores={text: number % 4}, result=found))
        labelled.append(Labelled(problem=Problem(samples=(Sample("x"),) * 2), grades=grades, source=source))
    return summarise(labelled, rows, {}, {text: text}, 0)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_report(browser, tmp_path):
    """Fails the test if the page logs an error, a breach of its policy included, or asks for any other file."""
    complaints, pages = [], []

    def open_(*saved, width=1200, **options):
        records = (each if isinstance(each, dict) else result_to_dict(each) for each in saved)
        (tmp_path / "saved.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        assert main(["report", str(tmp_path / "saved.jsonl"), "-o", str(tmp_path / "page.html")]) == 0
        page, address = browser.new_page(viewport={"width": width, "height": 800}, **options), tmp_path / "page.html"
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: request.url.endswith("page.html") or complaints.append(request.url))
        page.goto(address.as_uri())
        pages.append(page)
        return page

    yield open_
    for page in pages:
        page.close()
    assert not complaints


def open_first_problem(page):
    if page.locator("#list").count():
        page.locator("#list summary").first.click()
    page.wait_for_selector(".problem")


@pytest.mark.parametrize("kind", ["one", "batch", "study"])
def test_hostile_text_stays_text_and_fits_a_phone(open_report, kind):
    one = result_to_dict(result(HOSTILE)) | {"files": [HOSTILE] * 2}
    page = open_report(*([study(HOSTILE)] if kind == "study" else [one] * (1 + (kind == "batch"))), width=360)
    open_first_problem(page)
    assert page.evaluate("window.ran") is None
    assert page.locator("img, [onfocus], a[href^=javascript]").count() == 0
    assert page.locator(".cluster code").all_text_contents() == [f"def f():\n    return '{HOSTILE}'", HOSTILE]
    assert page.locator(".difference .input").first.text_content() == HOSTILE
    assert page.locator(".finding pre, .untested li").all_text_contents() == [HOSTILE] * 3
    assert page.locator(".statement pre").text_content() == HOSTILE
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_one_problem_has_its_clusters_side_by_side_in_light_and_dark(open_report):
    page = open_report(result("if \u202eadmin\ud800\x1b\0\U000e0041"))
    left, right = (each.bounding_box() for each in page.locator(".cluster pre").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]
    assert page.locator(".cluster code").last.text_content() == r"if \u202eadmin\ud800\x1b\x00\U000e0041"
    assert page.locator(".keyword").all_text_contents() == ["def", "return", "if"]
    brightness = "+getComputedStyle(document.body).backgroundColor.match(/\\d+/)"
    assert page.evaluate(brightness) > 200
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(brightness) < 50


def test_a_finding_is_shown_once_for_all_who_share_it_and_can_be_filtered_on(open_report):
    crash = Finding(sample=0, kind="crash", input="f([])", detail="raises ZeroDivisionError")
    found = result("faulty", findings=(replace(crash, sample=1, kind="too_slow"), crash, replace(crash, sample=1)))
    page = open_report(result(findings=(), untested=()), result(findings=()), found)
    page.select_option("#caveat", "with findings")
    expect(page.locator("#list .name")).to_have_text(["faulty"])
    open_first_problem(page)
    expect(page.locator(".finding .trouble")).to_have_text(["crash", "too slow"])
    expect(page.locator(".finding").first).to_contain_text("sample 0, sample 1")


def test_a_study_has_its_charts_and_finds_the_wrong_accepts(open_report):
    page = open_report(study())
    assert page.locator("#risk-coverage polyline").first.get_attribute("points").count(",") == 12
    assert page.locator("#reliability circle").count() == 2
    expect(page.locator("tbody tr", has_text="accepts that are wrong")).to_contain_text("50.0%")
    page.select_option("#verdict", "accept")
    page.select_option("#label", "fails")
    expect(page.locator("#count")).to_have_text("1 to 2 of 2")
    open_first_problem(page)
    expect(page.locator(".cluster").first).to_contain_text("passes 50% of tests")


def test_a_long_list_is_paged_searched_and_sorted(open_report):
    results = [result(f"task-{n}-", confidence=n / 1000) for n in range(300)]
    broken = result_to_dict(error_result("line 1: not JSON", None)) | {"error": "line 1: not JSON", "line": 1}
    page = open_report(*(result_to_dict(each) | {"line": n} for n, each in enumerate(results, 2)), broken)
    names = page.locator("#list .name")
    expect(names).to_have_count(50)
    expect(page.locator("#list summary").first).to_contain_text("errorproblem 1line 1: not JSON")
    page.click("#next")
    expect(page.locator("#count")).to_have_text("51 to 100 of 301")
    page.select_option("#order", "surest")
    expect(names.first).to_have_text("task-299-")
    page.fill("#search", "TASK-177-")
    expect(names).to_have_count(1)
    open_first_problem(page)
    expect(page.locator(".cluster code").last).to_have_text("task-177-")
    page.fill("#search", "nothing like it")
    expect(page.locator("#count")).to_have_text("No problem matches.")


def test_the_chosen_sample_is_shown_named_and_listed_wherever_it_stands(open_report):
    """The first release could save another sample's code for the chosen cluster."""
    clusters = [Cluster(samples=(number,), code="other") for number in range(30)]
    clusters.append(Cluster(samples=tuple(range(30, 50)), code="a tied sample"))
    page = open_report(result(samples=result().samples[:1] * 50, clusters=tuple(clusters), chosen=49, code="mine\n"))
    card = page.locator(".cluster", has=page.locator(".chosen"))
    expect(card.locator("h4")).to_have_text("cluster 30 chosen: sample 49")
    expect(card.locator("li").first).to_contain_text("sample 49")
    expect(card.locator("code")).to_have_text("mine")
    expect(page.get_by_text("And 6 smaller clusters")).to_be_visible()


@pytest.mark.parametrize("count", [1, 2])
def test_code_is_copied_whole_or_else_selected(open_report, count):
    page = open_report(*[result("a < b")] * count, permissions=["clipboard-read", "clipboard-write"])
    open_first_problem(page)
    button = page.locator(".cluster .copy").first
    button.click()
    expect(button).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "def f():\n    return 'a < b'\n"
    page.evaluate("delete Navigator.prototype.clipboard")
    button.click()
    assert page.evaluate("getSelection().toString()").startswith("def f():")


def test_the_address_keeps_the_search_the_filters_the_page_and_the_open_problem(open_report):
    page = open_report(
        *(result(f"a&b {n}", verdict=("accept", "abstain")[n % 2], confidence=n / 1000) for n in range(120))
    )
    page.fill("#search", "a&b")
    page.select_option("#verdict", "accept")
    page.select_option("#order", "surest")
    page.click("#next")
    open_first_problem(page)
    assert page.url.endswith("#search=a%26b&verdict=accept&order=surest&page=2&open=19")
    page.reload()
    expect(page.locator("#count")).to_have_text("51 to 60 of 60")
    expect(page.locator("#search")).to_have_value("a&b")
    expect(page.locator(".cluster code").last).to_have_text("a&b 18")
    page.evaluate("location.hash = 'order=none&verdict=none&page=-3&open=120'")
    expect(page.locator("#count")).to_have_text("101 to 120 of 120")
    expect(page.locator(".cluster code").last).to_have_text("a&b 119")


@pytest.mark.parametrize("width", [360, 1200])
def test_ids_are_whole_and_stand_under_their_heading(open_report, width):
    page = open_report(result("some/long_repository__name-" * 4), result(), width=width)
    name = page.locator("#list .name").first
    assert name.evaluate("each => each.scrollWidth <= each.clientWidth")
    cells = page.locator("#list summary").first.locator("span")
    for place, title in [(0, "verdict"), (1, "id"), (4, "confidence")]:
        heading = page.locator("#columns").get_by_text(title, exact=True)
        assert heading.bounding_box()["x"] == pytest.approx(cells.nth(place).bounding_box()["x"], abs=1)


def test_the_risk_curve_has_its_figures_beside_their_thresholds(open_report):
    rows = open_report(study()).locator("section", has_text="Risk at each threshold: the chosen").locator("tbody tr")
    expect(rows.nth(1).locator("th, td")).to_have_text(["0.833", "25.0% [3 of 12]", "33.3% [1 of 3]"])
    expect(rows.last).to_contain_text("100.0% [12 of 12]")


def test_patches_are_shown_with_what_they_all_change(open_report):
    common = RevisionDifference(input="f(1)", outcomes={"base": "1", "all": "2"}, cause=HOSTILE, test="def test(): 1")
    patch = "--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-old\n+new\n"
    found = PatchesResult(
        **{
            name: getattr(result(), name) for name in ("verdict", "reason", "chosen", "confidence", "samples", "scores")
        },
        clusters=(Cluster(samples=(0,), code=patch), Cluster(samples=(1,), code="")),
        common=(common,),
        like_base=(1,),
        failed_votes={"b.patch": ["test_new"]},
    )
    page = open_report(result_to_dict(found) | {"files": ["fix", "b.patch"]})
    expect(page.locator(".verdict")).to_contain_text("the best is fix, with uncalibrated confidence")
    expect(page.locator(".difference dt")).to_have_text(["base", "every patch", "behind it"])
    expect(page.locator(".removed, .added")).to_have_text(["-old", "+new"])
    expect(page.locator(".cluster").last).to_contain_text("no scenario tells it from the base")
    expect(page.locator(".cluster").last).to_contain_text("fails other patches' tests: test_new")


def test_real_patches_show_the_diff_of_the_chosen_one(open_report, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("m.py").write_text("def f(n: int):\n    return n\n")
    for command in ("init -q", "add m.py", "-c user.name=a -c user.email=a@b -c commit.gpgsign=0 commit -qm m"):
        subprocess.run(["git", *command.split()], check=True)
    for name, answer in {"a": "abs(n)", "b": "-n", "c": "0 - n"}.items():
        Path("m.py").write_text(f"def f(n: int):\n    return {answer}\n")
        subprocess.run(["git", "diff", "--no-color", f"--output={name}.patch"], check=True)
    main(["check", "--git", "HEAD", "a.patch", "b.patch", "c.patch", "--effort", "quick", "--json"])
    page = open_report(json.loads(capsys.readouterr().out))
    expect(page.locator(".chosen")).to_have_text("chosen: b.patch")
    assert page.locator(".added").all_text_contents() == ["+    return -n", "+    return abs(n)"]
    main(["diff", "--git", "HEAD", "--effort", "quick", "--json"])
    expect(open_report(json.loads(capsys.readouterr().out)).locator(".change .badge")).to_have_text(["differs"])


def test_a_refactoring_shows_each_change_and_what_is_untested(open_report):
    slip = RevisionDifference(input=HOSTILE, outcomes={"0": "1", "1": "2"}, origin=HOSTILE, test=HOSTILE)
    changes = (
        Change(path=HOSTILE, name="f", status="differs", differences=(slip,)),
        Change(path="m.py", name=HOSTILE, status="not_compared", reason=HOSTILE),
        Change(path="m.py", name="h", status="proved", domain=("n: an integer",)),
    )
    page = open_report(RevisionResult(result="differs", changes=changes, untested=(HOSTILE,)), width=360)
    expect(page.locator(".change .badge")).to_have_text(["differs", "not compared", "proved"])
    expect(page.locator(".difference dt")).to_have_text(["before", "after", "grown from"])
    assert page.locator(".input, .test code, .untested li").all_text_contents() == [HOSTILE] * 3
    assert page.evaluate("[window.ran, document.documentElement.scrollWidth <= 360]") == [None, True]


def test_two_programs_show_where_they_differ(open_report):
    slip = Difference(input="f(0)", outcomes={"0": "1", "1": "2"})
    page = open_report(DiffResult(result="differs", differences=(slip,), inputs_tried=9, inputs_compared=9))
    expect(page.locator(".difference pre")).to_have_text(["f(0)", "1", "2"])


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"kind": "study", "format": 9}, "its format is 9"),
        ({"kind": "selectors", "format": 1}, "missing required field"),
        (result_to_dict(replace(result(), chosen=5)), "samples that it does not have"),
        (None, "is empty"),
    ],
)
def test_what_cannot_be_shown_is_refused(tmp_path, capsys, record, cause):
    (tmp_path / "saved.json").write_text(json.dumps(record) if record else "\n")
    assert main(["report", str(tmp_path / "saved.json"), "-o", str(tmp_path / "page.html")]) == 2
    assert cause in capsys.readouterr().err

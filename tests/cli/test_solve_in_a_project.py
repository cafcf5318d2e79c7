"""The guide in docs/guides/demonstrations.md, and what `solve` sends of a project, against a server on loopback."""

import json
import re
import shlex
from pathlib import Path

import pytest

import samewise
from samewise.cli.main import main
from tests.api.scripted import model_of
from tests.demonstrations.pools import write_lines, write_shop, write_tiny_model
from tests.models.servers import completion, serve  # noqa: F401

GUIDE = (Path(__file__).parents[2] / "docs/guides/demonstrations.md").read_text()
IN_THE_HOUSE_MANNER = '''\
def yearly_price(cents: int) -> str:
    """The monthly price times 12."""
    require(cents >= 0, "negative price")
    return _euros(cents * 12)'''
PLAIN = "def yearly_price(cents: int) -> str:\n    return str(cents * 12)"


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(write_shop(tmp_path / "shop"))
    Path("shop/draft.py").write_text('def price_draft(cents):\n    """The monthly price."""\n    return "UNTRACKED"')


@pytest.fixture
def server(serve):  # noqa: F811
    """It follows the convention if it is shown it, and leaves the imports out."""

    def respond(call):
        code = IN_THE_HOUSE_MANNER if "_euros" in json.dumps(call.body) else PLAIN
        return completion(f"```python\n{code}\n```\nReply {call.body['seed']}.")

    server = serve(respond)
    server.options = ["--model", "openai:m", "--base-url", server.url, "--effort", "quick"]
    return server


def test_the_guide_leads_from_a_project_to_a_function(server, tmp_path, capsys):
    commands = re.findall(r"(?m)^samewise (.*)", GUIDE.partition("\n## Pools")[0].replace("\\\n", ""))
    assert [command.split()[0] for command in commands] == ["demos", "solve", "demos", "solve"]
    for command in commands:
        words = shlex.split(command.replace("--model openai:NAME", shlex.join(server.options)), comments=True)
        if "learn" in words:
            words += ["--model", write_tiny_model(tmp_path / "model"), "--steps", "2"]
        assert main(words) == 0, capsys.readouterr()
    written = Path("shop/yearly.py").read_text()
    assert written == f"from shop.errors import require\nfrom shop.prices import _euros\n\n\n{IN_THE_HOUSE_MANNER}\n"
    assert f"```python\n{written}```" in GUIDE


def test_it_names_exactly_what_it_sends(server, capsys):
    main(["solve", "task.txt", "--project", ".", "--demos", ".", "-k", "2", "--json", *server.options])
    output, sent = capsys.readouterr(), json.dumps([call.body for call in server.calls])
    assert "up to 2 of the 6 documented functions in . is sent to openai:m" in output.err
    named = re.findall(r"sending shop\.prices\.(\w+) \(shop/prices.py:\d+\)", output.err)
    assert len(named) == 2
    assert set(re.findall(r"def (\w+)", sent)) == {*named, "yearly_price"}
    assert "UNTRACKED" not in sent
    assert {sample["status"] for sample in json.loads(output.out)["samples"]} == {"ok"}


def test_without_the_project_it_says_why_programs_will_fail(server, capsys):
    assert main(["solve", "task.txt", "--demos", ".", "-n", "3", *server.options]) == 1
    assert "without --project" in capsys.readouterr().err


def test_eval_grades_against_the_projects_modules(server, capsys):
    problem = {"task_id": "shop/0", "prompt": Path("task.txt").read_text(), "entry_point": "yearly_price"}
    problem |= {"canonical_solution": "    pass", "test": "def check(f):\n    assert candidate(5) == 'EUR 0.60'"}
    command = ["eval", str(write_lines(Path("tasks.jsonl"), [problem])), "--demos", ".", "--project", "."]
    assert main([*command, "--selector", "bm25", "-n", "1", "--json", *server.options]) == 0
    output = capsys.readouterr()
    attempts = json.loads(output.out)["trials"][0]["attempts"]
    assert (attempts["none"]["passed"], attempts["bm25"]["passed"]) == ([False], [True])
    assert "is sent to openai:m" in output.err


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"])
def test_the_users_own_names_outrank_those_that_are_lent(future):
    starter = f"{future}def _euros(cents):\n    return 'own'\n\ndef yearly_price(cents: int) -> str:"
    options = {"starter_code": starter, "examples": ["yearly_price(1) == 'own'"], "n": 2, "effort": "quick"}
    result = samewise.solve("The price for a year.", model_of(IN_THE_HOUSE_MANNER), demos=".", project=".", **options)
    assert [sample.status for sample in result.samples] == ["ok", "ok"]

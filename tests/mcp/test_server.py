"""The real server in a process of its own, through the SDK's real client."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from mcp import Client, StdioServerParameters

import samewise

RIGHT = [f"from rates import RATE\ndef f(n: int): return {each}" for each in ("n * RATE", "RATE * n", "n + n + n")]
NOISY = "import os\ndef f(n: int):\n    print('noise'); os.write(1, b'{')\n    return abs(n) * 3"


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (project / "rates.py").write_text("RATE = 3\ndef rate(n: int): return n\n")
    for command in ("init -q", "add rates.py", "-c user.name=a -c user.email=a@b -c commit.gpgsign=0 commit -qm m"):
        subprocess.run(["git", *command.split()], cwd=project, check=True)
    (project / "rates.py").write_text("RATE = 3\ndef rate(n: int): return -n\n")
    (secret := tmp_path_factory.mktemp("outside") / "secret.py").write_text("def rate(n: int): return 'SECRET'\n")
    (project / "link.py").symlink_to(secret)
    (project / "linked_tests").mkdir()
    (project / "linked_tests/test_it.py").symlink_to(secret)
    (project / "a.ipynb").write_text(json.dumps({"cells": [{"cell_type": "code", "source": RIGHT[1]}]}))
    (project / ".env").write_text("KEY = 'SECRET'\n")
    (project / "checks.txt").write_text(">>> from rates import rate\n>>> rate(2)\n2\n")
    change = subprocess.run(["git", "diff", "--no-color"], cwd=project, capture_output=True, text=True).stdout
    patches = {f"{number}.patch": change.replace("-n", each) for number, each in enumerate(("-n", "0 - n", "-abs(n)"))}
    for name, patch in patches.items():
        (project / name).write_text(patch)
    outside = [str(secret), f"../{secret.parent.name}/secret.py", "link.py", ".env", ".git/config"]
    guide = (Path(__file__).parents[2] / "docs/guides/agents.md").read_text()
    listed = json.loads(re.search(r"```json\n(.*)\n```", guide)[1])["mcpServers"]["samewise"]
    arguments = ["-m", listed["command"], *listed["args"], "--effort", "quick"]
    source = {"PYTHONPATH": str(Path(samewise.__file__).parents[1])}
    others = set(psutil.Process().children(recursive=True))

    def servers():
        ours = set(psutil.Process().children(recursive=True)) - others
        return {each for each in ours if each.parent() in ours and each.parent().ppid() == psutil.Process().pid}

    async def talk():
        found = {}
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, cwd=project, env=source)
        ) as client:
            found["tools"] = {tool.name: tool for tool in (await client.list_tools()).tools}
            found["check"] = await client.call_tool("check", {"programs": [*RIGHT, NOISY], "examples": ["f(2) == 6"]})
            found["servers"] = servers()
            found["bad"] = await client.call_tool("diff", {"a": "def f(:", "b": RIGHT[0]})
            halves = {"a": "def f(n: int): return 1", "b": "def f(n: int): raise type('E', (OSError,), {})"}
            found["differs"], found["same"] = await asyncio.gather(
                client.call_tool("diff", halves),
                client.call_tool(
                    "diff", {"a": NOISY.replace("abs(n)", "n"), "b": NOISY, "requires": "n >= 0", "entry_point": ""}
                ),
            )
            found["surrogate"] = await client.call_tool("check", {"programs": ["input(); print('\\udc80')"] * 2})
            found["servers later"] = servers()
            given = {"check": {"programs": RIGHT}, "diff": {"a": RIGHT[0], "files": ["a.ipynb"]}, "diff_git": {}}
            found["nulls"] = [
                await client.call_tool(name, dict.fromkeys(found["tools"][name].input_schema["properties"]) | each)
                for name, each in given.items()
            ]
            found["git"] = await client.call_tool("diff_git", {})
            found["files"] = await client.call_tool("check", {"files": ["rates.py"], "test_files": ["checks.txt"]})
            tests = ["from m import f\ndef test_f():\n    assert f(-2) == -6"]
            found["tests"] = await client.call_tool("check", {"programs": [NOISY, RIGHT[0]], "tests": tests})
            found["a file"] = await client.call_tool("diff", {"b": "def rate(n: int): return n", "files": ["rates.py"]})
            found["finding"] = await client.call_tool(
                "check", {"programs": ["def f(n: int): return 6 // (n - 2)"], "examples": ["f(3) == 6"]}
            )
            found["patches"] = await client.call_tool("check_git", {"base": "HEAD", "candidates": list(patches)})
            found["outside"] = [
                *[await client.call_tool("check_git", {"base": "HEAD", "candidates": [path]}) for path in outside],
                *[await client.call_tool("check", {"files": [path]}) for path in outside],
                *[
                    await client.call_tool("check", {"programs": RIGHT, "test_files": [path]})
                    for path in (*outside, "linked_tests")
                ],
                await client.call_tool("diff_git", {"paths": [".."]}),
            ]
        return found

    return asyncio.run(talk())


def test_the_tools_are_typed_and_cannot_name_an_interpreter_or_lift_the_sandbox(said):
    assert said["tools"].keys() == {"check", "diff", "diff_git", "check_git"}
    assert said["tools"]["check"].output_schema["properties"]["verdict"]["enum"] == ["accept", "abstain"]
    for tool in said["tools"].values():
        assert not tool.input_schema["properties"].keys() & {"python", "project", "unsafe_no_sandbox"}


def test_null_stands_for_any_argument_that_may_be_left_out(said):
    assert [answer.is_error for answer in said["nulls"]] == [False] * 3
    for tool in said["tools"].values():
        for name, schema in tool.input_schema["properties"].items():
            assert schema["description"]
            assert name in tool.input_schema.get("required", ()) or {"type": "null"} in schema["anyOf"]


def test_check_judges_with_the_project_whatever_the_programs_print(said):
    result = said["check"].structured_content
    assert [sample["cluster"] for sample in result["samples"]] == [0, 0, 0, 1]
    assert result["differences"][0]["outcomes"] == {"0": "-3", "1": "3"}
    assert not said["surrogate"].is_error


def test_diff_answers_calls_that_overlap_and_follow_an_error(said):
    assert said["bad"].is_error
    assert "the first program cannot be run" in said["bad"].content[0].text
    assert said["differs"].structured_content["result"] == "differs"
    assert said["same"].structured_content["result"] == "no_difference_found"


def test_diff_git_looks_at_the_project(said):
    [change] = said["git"].structured_content["changes"]
    assert (change["name"], change["status"]) == ("rate", "differs")


def test_programs_and_tests_come_as_text_or_from_the_project(said):
    assert [each["status"] for each in said["files"].structured_content["samples"]] == ["fails_example"]
    assert said["files"].structured_content["files"] == ["rates.py"]
    assert [each["status"] for each in said["tests"].structured_content["samples"]] == ["fails_example", "ok"]
    assert said["a file"].structured_content["result"] == "differs"


def test_check_git_tells_the_project_s_patches_apart(said):
    assert [each["cluster"] for each in said["patches"].structured_content["samples"]] == [0, 0, 1]


def test_no_file_outside_the_project_or_hidden_in_it_is_read(said):
    for answer in said["outside"]:
        assert answer.is_error
        assert re.search("outside|not hidden", answer.content[0].text)
        assert "SECRET" not in answer.content[0].text


def test_each_result_says_what_is_untested_and_what_to_do_next(said):
    for name in ("check", "differs", "same", "git", "finding", "patches"):
        assert "--" not in said[name].structured_content["next_step"]
    assert said["check"].structured_content["untested"] == []
    assert "ZeroDivisionError" in said["finding"].structured_content["findings"][0]["detail"]


def test_the_sandbox_stays_warm_between_calls_and_ends_with_the_server(said):
    assert said["servers"] and said["servers"] == said["servers later"]
    psutil.wait_procs(said["servers"], timeout=10)
    assert not [each for each in said["servers"] if each.is_running() and each.status() != psutil.STATUS_ZOMBIE]

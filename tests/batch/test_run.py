import json
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from samewise.batch.output import ResultsFile
from samewise.batch.processes import Processes
from samewise.batch.run import FAULTS_IN_A_ROW, run_batch, settings_digest
from samewise.core.calibration import Calibration
from samewise.core.errors import InputError, SamewiseError
from samewise.core.settings import Settings


def in_this_process(task, lines):
    yield from map(task, lines)


class Batch:
    def __init__(self, folder, judges):
        self.source, self.target, self.judges = folder / "in.jsonl", folder / "out.jsonl", judges
        self.command = [sys.executable, judges.__file__]

    def write(self, *prompts):
        self.source.write_text("".join(json.dumps({"task_id": "t", "prompt": each}) + "\n" for each in prompts))

    def run(self, digest="s1", executor=in_this_process, **options):
        return run_batch(self.source, self.target, self.judges.scripted, digest, executor=executor, **options)

    def results(self):
        return sorted(map(json.loads, self.target.read_text().splitlines()), key=lambda result: result["line"])

    def errors(self):
        return [result.get("error") for result in self.results()]

    def wait_for(self, count):
        wait_until(lambda: self.target.exists() and self.target.read_bytes().count(b"\n") >= count)


@pytest.fixture
def batch(tmp_path, judges):
    return Batch(tmp_path, judges)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_every_line_gets_one_result_whatever_its_task_id(batch):
    batch.source.write_text('{"task_id": "a"}\n\n{"task_id": "a"}\n{}\n{oops\n{"task_id": 5, "prompt": "refuse"}\n')
    tally = batch.run(executor=Processes(2))
    assert [(each["line"], each["task_id"]) for each in batch.results()] == [
        (1, "a"),
        (3, "a"),
        (4, None),
        (5, None),
        (6, 5),
    ]
    assert batch.errors()[3].startswith("line 5: it is not valid JSON")
    assert (batch.errors()[4], batch.results()[4]["verdict"]) == ("line 6: refused", "abstain")
    assert (tally.total, tally.done, tally.errors) == (5, 5, 2)


def test_a_run_cut_at_any_byte_resumes_to_the_same_file(batch):
    batch.write("a", "refuse", "c")
    batch.run()
    whole = batch.target.read_bytes()
    first = whole.index(b"\n")
    for size in [
        *range(0, 50, 7),
        *range(first - 2, first + 45, 1),
        *range(first, len(whole), 61),
        len(whole) - 1,
        len(whole),
    ]:
        batch.target.write_bytes(whole[:size])
        assert batch.run().resumed == whole[: size + 1].count(b"\n")
        assert batch.target.read_bytes() == whole


def test_new_lines_and_mended_lines_are_judged_and_the_rest_kept(batch):
    batch.write("a", "refuse", "c")
    batch.run()
    batch.target.chmod(0o640)
    batch.write("a", "b", "c", "d")
    assert batch.run().resumed == 2
    assert batch.errors() == [None] * 4
    assert batch.target.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in batch.target.parent.iterdir()) == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize(
    ("prompts", "digest", "cause"),
    [
        (["a", "x", "c"], "s1", r"another input \(line 2"),
        (["a"], "s1", "another input"),
        (["a", "b"], "s2", "other settings"),
    ],
)
def test_results_of_other_inputs_or_settings_are_never_mixed_in(batch, prompts, digest, cause):
    batch.write("a", "b")
    batch.run()
    before = batch.target.read_bytes() + b'{"settings_digest": "s1", "inp'
    batch.target.write_bytes(before)
    batch.write(*prompts)
    with pytest.raises(InputError, match=cause):
        batch.run(digest)
    assert batch.target.read_bytes() == before


@pytest.mark.parametrize(
    "content", [b"my notes", b"my notes\n", b'{"task_id": "t"}\n', b'{"task_id": "t"', b"\0\0", b"\xff"]
)
def test_a_file_that_is_not_ours_is_left_alone(batch, content):
    batch.write("a")
    batch.target.write_bytes(content)
    with pytest.raises(InputError, match="not a result of samewise"):
        batch.run()
    assert batch.target.read_bytes() == content


def test_the_input_is_never_the_output(batch):
    batch.write("a")
    batch.target.symlink_to(batch.source)
    with pytest.raises(InputError, match="is the input"):
        batch.run()


def test_a_missing_input_leaves_no_output(batch):
    with pytest.raises(InputError, match="cannot read"):
        batch.run()
    assert not batch.target.exists()


def test_a_second_run_on_one_output_is_refused(batch):
    batch.write("a")
    with closing(ResultsFile(batch.target)), pytest.raises(InputError, match="another run"):
        batch.run()
    assert batch.run().done == 1


def test_a_killed_worker_loses_nothing(batch, tmp_path):
    batch.write("a", f"die {tmp_path}/died", "always-die", "d")
    batch.run(executor=Processes(1))
    assert (tmp_path / "died").exists()
    assert batch.errors() == [None, None, "line 3: its worker died 4 times (exit status -9)", None]


def test_a_worker_killed_in_the_middle_of_its_answer_is_replaced(batch, tmp_path):
    batch.write(f"stammer {tmp_path}/died")
    batch.run(executor=Processes(1))
    assert (tmp_path / "died").exists()
    assert batch.errors() == [None]


def test_an_export_follows_the_input_and_uses_up_the_draft_that_a_kill_left(batch, tmp_path):
    batch.source.write_text('{"task_id": "a"}\n\n{oops\n{"task_id": "b", "prompt": "refuse"}\n{"task_id": "c"}\n')
    (tmp_path / ".chosen.draft").write_text("torn")
    batch.run(executor=lambda task, lines: (task(line) for line in reversed(list(lines))), export=tmp_path / "chosen")
    assert [json.loads(line)["task_id"] for line in (tmp_path / "chosen").read_text().splitlines()] == ["a", "b", "c"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["chosen", "in.jsonl", "out.jsonl"]


def test_a_doubled_result_is_refused(batch):
    batch.write("a")
    batch.run()
    batch.target.write_bytes(batch.target.read_bytes() * 2)
    with pytest.raises(InputError, match="two results for line 1"):
        batch.run()


def test_a_resumed_run_still_shows_the_first_error(batch):
    batch.write("a", "refuse")
    assert [batch.run().first_error for _ in range(2)] == ["line 2: refused"] * 2


def test_a_fault_of_ours_is_an_error_result(batch):
    batch.write("a", "bug")
    batch.run()
    assert batch.errors() == [None, "line 2: unexpected KeyError: 'oops'"]


@pytest.mark.parametrize("count", [1, 20])
def test_general_trouble_stops_the_run_and_is_tried_again(batch, tmp_path, count):
    batch.write(*[f"need {tmp_path}/model"] * count)
    with pytest.raises(SamewiseError, match="no answer"):
        batch.run()
    assert len(batch.results()) == min(count, FAULTS_IN_A_ROW)
    (tmp_path / "model").touch()
    batch.run()
    assert batch.errors() == [None] * count


def test_lasting_faults_in_a_row_do_not_block_the_rest_for_ever(batch):
    batch.write(*["bug"] * FAULTS_IN_A_ROW, "a")
    with pytest.raises(SamewiseError):
        batch.run()
    assert batch.run().kinds == {"fault": FAULTS_IN_A_ROW, "accept": 1}


def test_a_full_disk_leaves_whole_lines(batch):
    batch.write(*"abcdefgh")
    stopped = subprocess.run(
        [*batch.command, batch.source, batch.target],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert "cannot write" in stopped.stderr
    assert 0 < len(batch.results()) < 8
    batch.run()
    assert [each["line"] for each in batch.results()] == list(range(1, 9))


@pytest.mark.parametrize(
    ("send", "how"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)], ids=["kill", "ctrl-c"]
)
def test_nothing_is_left_running(batch, send, how):
    batch.write("a", "hang", "c", "hang")
    with subprocess.Popen([*batch.command, batch.source, batch.target], start_new_session=True) as run:
        batch.wait_for(2)
        workers = psutil.Process(run.pid).children(recursive=True)
        send(run.pid, how)
    assert len(workers) >= 2
    wait_until(lambda: all(map(has_ended, workers)))
    assert [each["line"] for each in batch.results()] == [1, 3]


def test_a_stream_is_answered_as_it_comes_and_can_be_resumed(batch):
    with subprocess.Popen([*batch.command, "-", batch.target], stdin=subprocess.PIPE, bufsize=0) as run:
        run.stdin.write(b'{"task_id": 1}\n')
        batch.wait_for(1)
    subprocess.run([*batch.command, "-", batch.target], input=b'{"task_id": 1}\n{"task_id": 2}\n', check=True)
    assert [each["task_id"] for each in batch.results()] == [1, 2]


def test_lines_are_read_only_as_there_is_room(batch):
    batch.write(*["a"] * 200)
    ahead = []

    def watching(task, lines):
        def counted():
            for line in lines:
                ahead.append(line.number - batch.target.read_bytes().count(b"\n"))
                yield line

        return Processes(1)(task, counted())

    assert batch.run(executor=watching).done == 200
    assert max(ahead) <= 2


def test_the_digest_covers_every_setting():
    base = Settings()
    changes = [
        {"seed": 1},
        {"effort": "quick"},
        {"time_limit": 1.0},
        {"min_confidence": 0.5},
        {"unsafe_no_sandbox": True},
        *({"calibration": Calibration(intercept=0.0, weights={"a": weight})} for weight in (1.0, 2.0)),
    ]
    digests = {settings_digest(replace(base, **change)) for change in changes} | {settings_digest(base, "a model")}
    assert len(digests | {settings_digest(base), settings_digest(Settings())}) == len(changes) + 2

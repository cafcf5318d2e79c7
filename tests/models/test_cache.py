import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from samewise.core.errors import InputError, ModelError
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding, Message, Prompt, Request
from tests.models.servers import complaint, completion, seeded

PROMPT = Prompt(messages=(Message("user", "Add."),))
REQUEST = Request(PROMPT, 1)


def test_a_rerun_asks_nothing(serve):
    server = serve(seeded)
    (first,), (again,) = (load_model("openai:m", base_url=server.url).sample([REQUEST]) for _ in range(2))
    assert again == replace(first, cached=True)
    assert len(server.calls) == 1


def test_all_that_affects_a_reply_is_in_its_key(serve):
    server, other = serve(seeded), serve(seeded)
    model = load_model("openai:m", base_url=server.url)
    model.sample([REQUEST])
    changes = [{"temperature": 1}, {"top_k": 9}, {"top_p": 0.9}, {"max_tokens": 9}]
    variants = [Request(PROMPT, 2), Request(replace(PROMPT, stop=("x",)), 1)]
    variants += [Request(PROMPT, 1, Decoding(**change)) for change in changes]
    replies = model.sample(variants)
    replies += load_model("openai:other", base_url=server.url).sample([REQUEST])
    replies += load_model("openai:m", base_url=other.url).sample([REQUEST])
    assert not any(reply.cached for reply in replies)


def test_replies_paid_for_before_a_failure_are_kept_and_empty_ones_are_not(serve):
    answers = iter([completion("paid"), completion(""), complaint("no credit", 402), *map(completion, "bc")])
    server = serve(lambda _: next(answers))
    asked = [Request(PROMPT, seed) for seed in range(3)]
    with pytest.raises(ModelError, match="no credit"):
        load_model("openai:m", base_url=server.url, concurrency=1).sample(asked)
    replies = load_model("openai:m", base_url=server.url, concurrency=1).sample(asked)
    assert [(reply.text, reply.cached) for reply in replies] == [("paid", True), ("b", False), ("c", False)]


def test_a_reply_is_kept_as_it_arrives_so_that_ctrl_c_loses_none(serve):
    def respond(call):
        if call.body["seed"] == 1:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            interrupted.wait(30)
        return seeded(call)

    interrupted = threading.Event()
    model = load_model("openai:m", base_url=serve(respond).url, concurrency=1)
    with pytest.raises(KeyboardInterrupt):
        model.sample([Request(PROMPT, 0), Request(PROMPT, 1)])
    interrupted.set()
    assert model.sample([Request(PROMPT, 0)])[0].cached


WRITER = """
import pathlib, sys
from samewise.models.cache import CachedModel
from samewise.models.function import FunctionModel
from samewise.models.protocol import Prompt, Request
model = CachedModel(FunctionModel(lambda prompt: "x"), pathlib.Path(sys.argv[1]))
print(sum(model.sample([Request(Prompt(), seed)])[0].cached for seed in range(*map(int, sys.argv[2:]))))
"""


def test_several_processes_share_one_cache(tmp_path):
    def start(*seeds):
        return subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, *map(str, seeds)], stdout=subprocess.PIPE)

    writers = [start(first, 60, 3) for first in range(3)]
    assert [int(writer.communicate()[0]) for writer in writers] == [0, 0, 0]
    assert int(start(60).communicate()[0]) == 60


def test_a_damaged_cache_is_named(serve, tmp_path):
    (tmp_path / "replies-v1.sqlite").write_text("not a database" * 20)
    with pytest.raises(InputError, match=r"replies-v1\.sqlite .* --no-cache"):
        load_model("openai:m", base_url=serve(seeded).url, cache=tmp_path)

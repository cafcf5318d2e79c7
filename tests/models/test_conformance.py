"""What every provider must do. A new provider needs one more branch in `model`."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from samewise.models.loading import load_model
from samewise.models.protocol import Decoding, Model
from samewise.solving.prompts import instruct
from samewise.solving.replies import requests_for
from tests.models.servers import completion, message

SHORT = Decoding(temperature=1.5, max_tokens=6)


@pytest.fixture(
    params=["local", "llama.cpp chat", "llama.cpp completions", "openai", "anthropic", "function", "cached"]
)
def model(request, serve):
    counter = itertools.count()

    def echo(prompt):
        return f"{prompt} {next(counter)}"

    match request.param.split():
        case ["local"]:
            return request.getfixturevalue("small_model")
        case ["llama.cpp", api]:
            return load_model(
                "openai:m", base_url=request.getfixturevalue("llama_url"), chat=api == "chat", cache=False
            )
        case ["openai" | "cached" as kind]:
            server = serve(lambda call: completion(echo(call.prompt)))
            return load_model("openai:m", base_url=server.url, cache=kind == "cached")
        case ["anthropic"]:
            return load_model("anthropic:m", base_url=serve(lambda call: message(echo(call.prompt))).url, cache=False)
    return load_model(echo)


def repeat(model, word, count=1):
    """Real models say the word when greedy, and the mocks echo it."""
    text = f"Repeat: {word} {word} {word}"
    prompt = instruct(model, text if model.chat else f"{word} {word}", lead=f"{word} {word}")
    return requests_for(prompt, range(count), Decoding(temperature=0, max_tokens=12), 0)


def test_it_is_a_model_that_can_be_asked_nothing(model):
    assert isinstance(model, Model)
    assert model.sample([]) == []


def test_replies_to_one_prompt_vary_and_are_accounted_for(model):
    prompt = instruct(model, "Invent a story.", lead="Once")
    assert model.fits(prompt, SHORT)
    replies = model.sample(requests_for(prompt, range(4), SHORT, 0))
    assert len(replies) == 4
    assert len({reply.text for reply in replies}) > 2
    for reply in replies:
        assert reply.model == model.name
        assert not reply.cached
        assert reply.logprob is None or (reply.logprob < 0 and 1 <= reply.n_tokens <= 6)


def test_replies_keep_the_order_of_mixed_requests(model):
    (first, third), (second,) = repeat(model, "apple", 2), repeat(model, "river")
    texts = [reply.text.lower() for reply in model.sample([first, second, third])]
    assert ["apple" in text for text in texts] == [True, False, True]


def test_threads_get_their_own_replies(model):
    words = ["apple", "river", "music"]
    with ThreadPoolExecutor() as pool:
        texts = list(pool.map(lambda word: model.sample(repeat(model, word))[0].text.lower(), words))
    assert [[word for word in words if word in text] for text in texts] == [[word] for word in words]

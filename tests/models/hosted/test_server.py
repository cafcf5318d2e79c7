"""Where keys go, and where they do not."""

import logging
import traceback

import pytest

from samewise.core.errors import InputError, ModelError
from samewise.core.problem import Problem
from samewise.models.loading import load_model, load_models
from tests.models.drawing import draw
from tests.models.servers import complaint, completion, message

KEY = "made-up-key-0123456789"

providers = pytest.mark.parametrize("provider", ["openai", "anthropic"])


def ask(model):
    return draw(Problem(prompt="Add."), model, 1)[0]


def echo_headers(call):
    return (message if call.path.endswith("messages") else completion)(str(call.headers))


@providers
def test_another_server_gets_nothing_from_the_providers_variables(serve, monkeypatch, provider):
    for variable in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{provider.upper()}_{variable}", KEY)
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", f"X-Gateway: {KEY}\nAuthorization: {KEY}")
    server = serve(echo_headers)
    ask(load_model(f"{provider}:m", base_url=server.url))
    assert KEY not in str(server.calls)


@providers
def test_the_providers_own_key_goes_to_the_address_set_beside_it(serve, monkeypatch, provider):
    server = serve(echo_headers)
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url)
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", f"{KEY}\n")
    ask(load_model(f"{provider}:m"))
    assert KEY in str(server.calls[0].headers)


@providers
def test_a_given_key_is_sent_but_reaches_no_reply_cache_or_log(serve, tmp_path, caplog, provider):
    server = serve(echo_headers)
    with caplog.at_level(logging.INFO):
        model = load_model(f"{provider}:m", base_url=server.url, api_key=KEY, cache=tmp_path)
        reply = ask(model)
    assert KEY in str(server.calls[0].headers)
    assert KEY not in f"{reply} {model.identity} {caplog.text}"
    assert [KEY.encode() in file.read_bytes() for file in tmp_path.glob("*.sqlite")] == [False]


@providers
@pytest.mark.parametrize("status", [200, 401])
def test_an_error_that_quotes_the_key_hides_it(serve, provider, status):
    server = serve(lambda _: complaint(f"Incorrect key: {KEY}", status))
    with pytest.raises(ModelError, match="Incorrect key") as raised:
        ask(load_model(f"{provider}:m", base_url=server.url, api_key=KEY))
    assert KEY not in "".join(traceback.format_exception(raised.value))


def test_a_stand_in_key_does_not_garble_replies(serve):
    model = load_model("openai:m", base_url=serve(lambda _: completion("len(password)")).url, api_key="password")
    assert ask(model).text == "len(password)"


@providers
def test_a_redirect_is_not_followed(serve, provider):
    elsewhere = serve(echo_headers)
    server = serve(lambda call: (307, {}, {"Location": elsewhere.url + call.path}))
    with pytest.raises(ModelError, match="307"):
        ask(load_model(f"{provider}:m", base_url=server.url, api_key=KEY))
    assert not elsewhere.calls


def test_in_a_mixed_vote_the_url_and_key_are_openais(serve, monkeypatch):
    theirs, ours = serve(echo_headers), serve(echo_headers)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", theirs.url)
    for model in load_models(["anthropic:m", "openai:m"], base_url=ours.url, api_key=KEY):
        ask(model)
    assert [[KEY in str(call) for call in server.calls] for server in (theirs, ours)] == [[False], [True]]


@pytest.mark.parametrize(
    ("provider", "url"), [("openai", "https://api.openai.com/v1"), ("anthropic", "https://api.anthropic.com")]
)
@pytest.mark.usefixtures("serve")
def test_the_official_address_is_the_default_and_needs_a_key(provider, url):
    assert str(load_model(f"{provider}:m", api_key=KEY, cache=False).server.client.base_url).rstrip("/") == url
    with pytest.raises(InputError, match=f"{provider.upper()}_API_KEY"):
        load_model(f"{provider}:m")


@pytest.mark.parametrize("url", ["127.0.0.1:1", f"http://me:{KEY}@127.0.0.1:1", f"http://127.0.0.1:1?key={KEY}"])
def test_a_bad_url_is_refused_without_being_shown(url):
    with pytest.raises(InputError, match="base URL") as raised:
        load_model("openai:m", base_url=url, cache=False)
    assert KEY not in str(raised.value)


def test_a_server_that_wants_a_key_is_told_apart(serve):
    with pytest.raises(ModelError, match="--api-key-env"):
        ask(load_model("openai:m", base_url=serve(lambda _: complaint("who?", 401)).url))

"""From what the user calls a model to a provider. Each provider's library is imported only when it is chosen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from samewise.core.errors import InputError, MissingExtraError
from samewise.models.cache import CachedModel, default_cache_folder
from samewise.models.function import FunctionModel
from samewise.models.protocol import DEFAULT_CONCURRENCY, Model

ModelLike = str | Path | Model | Callable[[str], str]
SERVED = ("openai:", "anthropic:")


def load_model(
    model: ModelLike,
    *,
    base_url: str | None = None,
    api_key: str | None = None,
    concurrency: int | None = None,
    device: str | None = None,
    chat: bool | None = None,
    cache: Path | str | bool = True,
) -> Model:
    """`hf:NAME`, a folder, `openai:NAME`, `anthropic:NAME` or a function. A `Model` is returned as it is.

    `chat=False` treats it as a base model. `cache` is a folder, True for the user's own, or False for none.
    """
    if isinstance(model, Model):
        return model
    if callable(model):
        return FunctionModel(model, concurrency=1 if concurrency is None else concurrency)
    limit = DEFAULT_CONCURRENCY if concurrency is None else concurrency
    provider = _provider(str(model), device, chat, {"base_url": base_url, "api_key": api_key, "concurrency": limit})
    if not cache:
        return provider
    folder = default_cache_folder() if cache is True else Path(cache).expanduser()
    return CachedModel(provider, folder, concurrency=limit if str(model).startswith(SERVED) else None)


def load_models(
    models: Sequence[ModelLike], *, base_url: str | None = None, api_key: str | None = None, **options: Any
) -> list[Model]:
    """For one vote. The URL and the key go to one provider only: `openai:` if it takes part, else `anthropic:`."""
    names = [model if isinstance(model, str) else "" for model in models]
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"the model {twice[0]} is given twice; give it once, and raise -n for more samples")
    served = next((kind for kind in SERVED if any(name.startswith(kind) for name in names)), None)
    if served is None and (base_url or api_key):
        raise InputError("a base URL or a key is given, but no model is an openai:NAME or an anthropic:NAME")
    return [
        load_model(model, base_url=base_url, api_key=api_key, **options)
        if served and name.startswith(served)
        else load_model(model, **options)
        for model, name in zip(models, names, strict=True)
    ]


def _provider(spelling: str, device: str | None, chat: bool | None, connection: dict[str, Any]) -> Model:
    kind, _, name = spelling.partition(":")
    if kind == "openai" and name:
        with _needing("An openai: model", "openai"):
            from samewise.models.hosted.openai import OpenAIModel
        return OpenAIModel(name, chat=chat is not False, **connection)
    if kind == "anthropic" and name:
        with _needing("An anthropic: model", "anthropic"):
            from samewise.models.hosted.anthropic import AnthropicModel
        return AnthropicModel(name, **connection)
    if (kind == "hf" and name) or (spelling and Path(spelling).is_dir()):
        with _needing("A local model", "local"):
            from samewise.models.local.provider import LocalModel
        return LocalModel(spelling.removeprefix("hf:"), device=device, chat=chat)
    raise InputError(f"the model {spelling!r} is not a folder, hf:NAME, openai:NAME or anthropic:NAME")


@contextmanager
def _needing(feature: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(feature, extra) from error

"""Any Python function from a prompt to a reply, as a model."""

import threading
from collections.abc import Callable, Sequence

from samewise.core.errors import ModelError
from samewise.models.concurrency import checked_concurrency, side_by_side
from samewise.models.protocol import Decoding, Prompt, Reply, Request


class FunctionModel:
    """The function is called once a sample, and by one thread at a time unless `concurrency` allows more."""

    identity = None
    """What decides a function's replies is unknown, so they are never cached."""
    chat = True
    surely_random = False

    def __init__(self, function: Callable[[str], str], *, name: str | None = None, concurrency: int = 1) -> None:
        self.name = name or str(getattr(function, "__name__", type(function).__name__))
        self._function = function
        self._concurrency = checked_concurrency(concurrency)
        self._slots = threading.Semaphore(concurrency)

    def fits(self, prompt: Prompt, decoding: Decoding) -> bool:
        return True

    def sample(self, requests: Sequence[Request]) -> list[Reply]:
        return side_by_side(self._call, requests, self._concurrency)

    def _call(self, request: Request) -> Reply:
        try:
            with self._slots:
                text = self._function("\n\n".join(message.content for message in request.prompt.messages))
        except Exception as error:
            raise ModelError(f"{self.name} raised {type(error).__name__}: {error}") from error
        if not isinstance(text, str):
            raise ModelError(f"{self.name} returned {type(text).__name__}; it must return the reply as a string")
        return Reply(text=text, model=self.name)

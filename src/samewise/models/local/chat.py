"""A conversation in a model's own template, up to the place where its answer begins."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from samewise.models.protocol import Message

_ANSWER = "samewise-answer"
_OPEN_THINKING = re.compile(r"(?i)(?:<((?:\w+:)?(?:think|thinking|thought|reasoning))>|\[(think)\])\s*\Z")


def conversation(tokenizer: Any, messages: Sequence[Message], *, answering: bool = False) -> str:
    return str(
        tokenizer.apply_chat_template(
            list(map(asdict, messages)), tokenize=False, add_generation_prompt=not answering, enable_thinking=False
        )
    )


def past_thinking(tokenizer: Any) -> str:
    """What leads from the end of a conversation to the answer, for a model whose thinking cannot be switched off.

    Without it, a reply's lead would stand inside the thinking, where code is only a draft.
    """
    question = Message("user", "Why?")
    asked = conversation(tokenizer, [question])
    if opened := _OPEN_THINKING.search(asked):
        return f"\n</{opened[1]}>\n\n" if opened[1] else f"[/{opened[2]}]"
    answered = conversation(tokenizer, [question, Message("assistant", _ANSWER)], answering=True)
    between, found, _ = answered.removeprefix(asked).partition(_ANSWER)
    return between if found and answered.startswith(asked) and between.strip() else ""

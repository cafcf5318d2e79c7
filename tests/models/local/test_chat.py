"""Templates in the shapes that reasoning models use."""

import pytest
from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from samewise.models.local.chat import past_thinking


def template(before_answer, prompt_end):
    turn = f"<{{{{ m.role }}}}>{{% if m.role == 'assistant' %}}{before_answer}{{% endif %}}{{{{ m.content }}}}<end>"
    return f"{{% for m in messages %}}{turn}{{% endfor %}}{{% if add_generation_prompt %}}<assistant>{prompt_end}{{% endif %}}"  # noqa: E501


@pytest.mark.parametrize(
    ("before_answer", "prompt_end", "added"),
    [
        ("", "", ""),
        ("{{ ' ' }}", "", ""),
        ("<think></think>", "<think></think>", ""),
        ("", "<think>{{ '\n' }}", "\n</think>\n\n"),
        ("", "[THINK]", "[/THINK]"),
        ("<|channel|>final<|message|>", "", "<|channel|>final<|message|>"),
    ],
)
def test_the_lead_stands_in_the_answer_and_never_in_the_thinking(before_answer, prompt_end, added):
    words = Tokenizer(models.WordLevel({"?": 0}, "?"))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, chat_template=template(before_answer, prompt_end))
    assert past_thinking(tokenizer) == added

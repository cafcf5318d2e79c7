"""Asking the person at the terminal for the right output."""

import sys
from string import ascii_lowercase

from samewise.cli.terminal import tell
from samewise.core.errors import InputError
from samewise.solving.asking import Query

_LETTERS = ascii_lowercase[:8]
_SKIP, _YES = "s", "y"


def ask_at_terminal(query: Query) -> str | None:
    """On stderr, so that stdout holds only the result. Options have letters, as a number could be an answer."""
    script = query.interface.kind == "script"
    outputs = dict(zip(_LETTERS, query.options, strict=False))
    tell("")
    tell("What should the program print for this input?" if script else "What should this give?")
    for line in query.input.splitlines():
        tell(f"  {line}")
    for letter, option in outputs.items():
        count = len(option.samples)
        tell(
            f"    {letter}) {repr(option.output) if script else option.output}   ({count} program{'s' * (count != 1)})"
        )
    typing = r"the output (\n between lines, = before a lone letter)" if script else "a Python value, or raises NAME"
    while answer := _read(f"Type a letter, or {typing}. {_SKIP} skips this input, Enter stops: "):
        if answer == _SKIP:
            return ""
        if answer in outputs:
            return outputs[answer].output
        if answer == _YES and len(outputs) == 1:
            return query.options[0].output
        output = answer.removeprefix("=").strip()
        output = output.replace(r"\n", "\n") if script else output
        try:
            query.example(output)
        except InputError as error:
            tell(str(error))
        else:
            return output
    return None


def _read(prompt: str) -> str:
    print(prompt, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()

"""`--model` on `check` and `diff`: its options, and what is shown of the witness."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli.terminal import Line, show, tell
from samewise.core.errors import InputError

if TYPE_CHECKING:
    from samewise.solving.result import Testimony
    from samewise.witnessing.witness import Witness


def add_witness_options(parser: argparse.ArgumentParser, *, is_sent: str) -> None:
    """Fewer than `solve` has, and apart from those, so that a run without a model imports nothing for one."""
    add = parser.add_argument_group("a model as a witness").add_argument
    add(
        "--model",
        action="append",
        metavar="MODEL",
        help=f"hf:NAME, a folder, openai:NAME or anthropic:NAME, asked only in doubt; it is sent {is_sent}",
    )
    add("--base-url", metavar="URL", help="the server of an openai: or anthropic: model")
    add("--api-key-env", metavar="NAME", help="the environment variable that holds that server's key")
    add("--max-tokens", type=int, metavar="N", help="the longest reply (default: the provider's)")
    add("--device", metavar="NAME", help="for a local model: cpu, cuda, cuda:1, ... (default: a GPU if there is one)")
    add("--cache", type=Path, metavar="DIR", help="where replies are kept (default: ~/.cache/samewise)")
    add("--no-cache", action="store_true", help="neither read nor keep replies")
    parser.set_defaults(concurrency=None, completions=False)


def witness_from(args: argparse.Namespace) -> "Witness | None":
    if not args.model:
        if args.base_url or args.api_key_env:
            raise InputError("--base-url and --api-key-env are for --model, which is not given")
        return None
    if len(args.model) > 1:
        raise InputError("there is one witness; give --model once")
    from samewise.cli.model_options import models_from
    from samewise.models.protocol import Decoding
    from samewise.witnessing.witness import Witness

    progress = tell if sys.stderr.isatty() else lambda message: None
    return Witness(models_from(args)[0], Decoding(max_tokens=args.max_tokens), args.seed, progress)


def show_testimony(result: object, args: argparse.Namespace) -> None:
    """If the result has one. With `--json`, it is in the result already, and a comment has no use for it."""
    testimony = getattr(result, "witness", None)
    if testimony and not args.json:
        if getattr(args, "markdown", False):
            tell(_cost(testimony))
        else:
            show(_lines(testimony))


def _lines(testimony: "Testimony") -> Iterator[Line]:
    yield []
    yield [(_cost(testimony), "dim")]
    yield from ([(f"  {note}", "dim")] for note in testimony.notes)


def _cost(testimony: "Testimony") -> str:
    if not testimony.requests:
        return f"The witness {testimony.model} was not asked."
    return f"The witness {testimony.model}: {testimony.requests} replies; {testimony.tokens}."

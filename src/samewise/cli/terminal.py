"""Writing to the terminal. Text from programs, models and files passes through here, and stays text."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

Span = str | tuple[str, str]
"""Text, or text with the name of a style of rich's."""
Line = Sequence[Span]


def harmless(text: str) -> str:
    """With escapes in place of whatever could move the cursor, change colours or reorder the line."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each == "\t" else ascii(each)[1:-1] for each in text)


def tell(message: str) -> None:
    """One line on stderr: an error, a warning or progress."""
    with suppress(OSError):
        print(harmless(" ".join(message.split("\n"))), file=sys.stderr, flush=True)


@contextmanager
def warnings_told() -> Iterator[None]:
    """Shows the library's warnings as lines of the command's own."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    for warning in caught or ():
        tell(f"samewise: warning: {warning.message}")


def show(lines: Iterable[Line]) -> None:
    """On stdout: in colour on a terminal, plain when piped. Lines are never folded, so they can be pasted."""
    encoding = sys.stdout.encoding or "utf-8"

    def styled(span: Span) -> tuple[str, str]:
        text, style = (span, "") if isinstance(span, str) else span
        return harmless(text).encode(encoding, "backslashreplace").decode(encoding), style

    if not sys.stdout.isatty():
        for line in lines:
            print("".join(styled(span)[0] for span in line))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        console.print(Text.assemble(*map(styled, line)))

"""The stated limits on what samewise reads, each set well above what users bring, and a parser that keeps to them."""

import _thread
import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from samewise.core.errors import InputError
from samewise.core.forks import no_fork

MAX_SAMPLE_CHARACTERS = 1_000_000
"""One raw reply, with its reasoning."""
MAX_CODE_CHARACTERS = 200_000
"""The code in it. Python's compiler takes quadratic time on some programs, and minutes on a million characters."""
MAX_STATEMENT_CHARACTERS = 200_000
"""A prompt, starter code, a preamble, a precondition, a comparison, or one of the user's examples."""
MAX_SAMPLES = 10_000
"""In one problem."""
MAX_PARAMETERS = 50
"""Of the function that is called, and the variables in a script's input."""
MAX_ANNOTATION_CHARACTERS = 10_000
"""One parameter's type."""
MAX_BLOCKS = 100
"""The last this many stretches of code in a reply are read."""
MAX_MENTIONS = 1_000
"""The first this many calls, assignments or headings in a statement are read for examples."""
MAX_TESTS = 300
"""The first this many assertions of the user's tests are run."""
MAX_PROPOSED_CHARACTERS = 2_000_000
"""All of a problem's proposed tests."""
MAX_LITERAL_DEPTH = 50
"""Brackets within brackets, in an example."""
MAX_LITERAL_SIZE = 1_000_000
"""The items and characters that the values in one of the user's examples may come to, as in `[0] * 1000`.

It also limits the characters of all of a statement's examples, when they are written out.
"""
MAX_STATEMENT_LITERAL_SIZE = 20_000
"""The same for each of a statement's many examples."""
MAX_LINE_CHARACTERS = 32_000_000
"""One problem in a batch file."""

UNTRUSTED = "<text>"
_PARSING = _thread.RLock()  # The sandbox's server does without `threading`.


def require_within(text: str, limit: int, what: str) -> None:
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {limit:,}")


@contextmanager
def guarded_parsing() -> Iterator[None]:
    """Let Python's compiler look at untrusted text: it warns of nothing, and every refusal is a SyntaxError."""
    # The warning filters are global, so only one thread at a time may swap them.
    with no_fork(), _PARSING, warnings.catch_warnings(action="ignore"):
        try:
            yield
        except (RecursionError, MemoryError):
            raise SyntaxError("nested too deeply") from None
        except UnicodeError:
            raise SyntaxError("the text is not valid Unicode") from None
        except (ValueError, OverflowError) as error:
            raise SyntaxError(str(error)) from None


def parse_python(text: str) -> ast.Module:
    """The syntax tree of untrusted text, which is never run. Raises SyntaxError and nothing else."""
    with guarded_parsing():
        return ast.parse(text, UNTRUSTED)


def parse_expression(text: str) -> ast.expr:
    """The same for one expression."""
    with guarded_parsing():
        return ast.parse(text, UNTRUSTED, "eval").body

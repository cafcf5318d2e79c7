"""Programs as they are run, and how to call them."""

from dataclasses import dataclass
from typing import Any, Literal

Args = tuple[Any, ...]
"""One input: a value for each parameter in order (optional ones may be left off), or `(stdin_text,)` for a script."""

Kind = Literal["function", "method", "script", "class"]
STEPS = "calls"
"""A class's first parameter, before its constructor's: a list of steps, of which the last gives the answer.

A step is a member's template, whether an exception from it is passed over, and then its arguments.
"""


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    annotation: str | None = None
    default: str | None = None
    """The default's source text; None if the parameter is required."""
    keyword_only: bool = False
    stars: Literal["", "*", "**"] = ""
    """Its value is a tuple of further arguments, or a dictionary of keywords. Its annotation is that of the whole."""
    call: int = 0
    """From 1, it is a parameter of the function that the call before returns."""


@dataclass(frozen=True, slots=True)
class Member:
    """One thing that a caller can do with an object."""

    name: str
    template: str
    """Code over the object `it`, with `{}` for each argument: `it.put({}, {})`, `len(it)`, `it.size = {}`."""
    parameters: tuple[Parameter, ...] = ()
    has_answer: bool = True
    """If not, it is done only for its effect."""


@dataclass(frozen=True, slots=True)
class Interface:
    """The one way in which all of a problem's programs are called."""

    kind: Kind
    name: str = ""
    """The function, the class, or the method of `class Solution`. Empty for a script."""
    parameters: tuple[Parameter, ...] = ()
    """Without `self`. Empty for a script."""
    returns: str | None = None
    members: tuple[Member, ...] = ()
    """Of a class."""


@dataclass(frozen=True, slots=True)
class Program:
    """The code found in one sample."""

    source: str
    fingerprint: str = ""
    """Equal for programs that differ only in comments, docstrings and layout, which are run once."""
    flaw: str | None = None
    """Why it cannot be run (no code, a syntax error, no entry point, only a stub); None if it can."""
    demo: str = ""
    """Top-level statements that only try the function out (prints, asserts), taken out of `source`."""
    project: str | None = None
    """A folder of modules and nothing else, which this program imports from in place of the settings' project."""
    module: str | None = None
    """The dotted name under which it runs, if it is a module of the project."""


@dataclass(frozen=True, slots=True)
class Example:
    """An input with the answer that the statement or the user expects."""

    args: Args
    expected: Any = None
    """A value, a `Source` for one, or the text that a script prints."""
    raises: str | None = None
    """The name of the exception expected in place of a value."""
    from_user: bool = False
    code: str = ""
    """In place of `args`, statements whose last gives the answer."""
    expected_text: str | None = None
    """What a doctest shows: printed lines, and then the answer's `repr`."""
    test: str = ""
    """The name of the user's test that it comes from."""

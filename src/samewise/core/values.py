"""Stand-ins for values that are not built in. They hold data only, so the parent never meets a program's classes."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """An object, as its fields. As an argument, it is built in the sandbox by the call `name(**fields)`."""

    name: str
    fields: dict[str, Any]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.fields == other.fields

    def __hash__(self) -> int:
        return hash(frozenset((name, _hashable(value)) for name, value in self.fields.items()))


@dataclass(frozen=True, slots=True)
class Drained:
    """What an iterator gave. As an argument, it is built as an iterator, which can be read once."""

    items: tuple[Any, ...]
    endless: bool = False
    """It had more to give at the limit."""


@dataclass(frozen=True, slots=True)
class Source:
    """An argument that is written as an expression, such as a lambda. Only the sandbox evaluates it."""

    text: str

    def __repr__(self) -> str:
        return self.text


def _hashable(value: Any) -> Any:
    """Equal for equal values. Were fields left out of a hash, a set of records would take quadratic time to build."""
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    return None if isinstance(value, dict | set | frozenset | bytearray | bytes | Drained) else value

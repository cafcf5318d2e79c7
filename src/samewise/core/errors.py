"""Every error that samewise raises on purpose. A message names the bad value and the fix."""

from typing import Any


class SamewiseError(Exception):
    """The base of all of samewise's errors."""


class SamewiseWarning(UserWarning):
    """Something that was stored by an earlier version is used, and means less than it did."""


class InputError(SamewiseError):
    """A program, statement, file or setting cannot be used as given."""


class SandboxError(SamewiseError):
    """The sandbox is not available, does not hold, or broke. Never an outcome of a program."""


class ModelError(SamewiseError):
    """A language model could not be loaded or did not answer."""


class MissingExtraError(SamewiseError):
    """A feature needs an optional dependency that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return (
            f"{feature} needs the '{extra}' extra: install samewise again with it, "
            f"as in pip install '.[{extra}]' in a clone, or uv tool install 'samewise[{extra}] @ git+URL'"
        )


def require(kind: Any, wanted: str, **arguments: object) -> None:
    """Raises InputError unless each argument is of that type."""
    for name, value in arguments.items():
        if not isinstance(value, kind):
            raise InputError(f"{name} is of type {type(value).__name__}; give {wanted}")

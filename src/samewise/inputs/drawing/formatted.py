"""Draws text that has a format."""

from samewise.core.domain import Format
from samewise.inputs import formats
from samewise.inputs.drawing.style import Style
from samewise.inputs.expressions import Scope

# Keys in a scope, which no variable can have.
_IS_SLOPPY, _EARLIER = " sloppy", " earlier "


def formatted_text(format: Format, style: Style, scope: Scope) -> str | None:
    """A well-formed text, often near an earlier one. Where the format is not strict, also a near miss, or None."""
    rng = style.rng
    earlier: list[str] = scope.setdefault(_EARLIER + format.name + repr(format.details), [])
    if earlier and rng.random() < 0.4:
        text = formats.varied(format, rng.choice(earlier), rng)
    else:
        text = formats.sample(format, rng)
    earlier.append(text)
    if format.strict:
        return text
    # Chosen once for an input, or else every long list would hold an ill-formed item.
    if _IS_SLOPPY not in scope:
        scope[_IS_SLOPPY] = style.picks((False, True), 1)[0]
    return style.picks((None, formats.near_miss(text, rng), None, text), 1)[0] if scope[_IS_SLOPPY] else text

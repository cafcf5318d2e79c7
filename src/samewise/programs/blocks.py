"""Turning a reply into blocks of code that compile, as they stand or as the rest of the problem's own function."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from samewise.core.limits import MAX_BLOCKS, MAX_CODE_CHARACTERS, MAX_SAMPLE_CHARACTERS
from samewise.core.text import plain_lines
from samewise.programs.context import Context, Opening
from samewise.programs.markup import Stretch, between_prose, fenced, final_answer, without_label
from samewise.programs.notebooks import notebook_code, without_magics
from samewise.programs.outline import SOLUTION, Outline

_LOOKS_LIKE_CODE = r"(?m)^[ \t]*(?:(?:def|class|import|from|return|for|while|if|print)\b|[\w.]+ ?[=(]|\w+, ?\w+ ?=)"
_TOP_LEVEL_LINE = r"(?m)^(?!(?:else|elif|except|finally)\b)[^\s#)\]}]"
_PYTHON_TAGS = (None, "", "py", "py3", "python", "python3", "ipython", "ipython3")
NO_CODE = "it holds no code"


@dataclass(frozen=True, slots=True)
class ParsedReply:
    blocks: tuple[Outline, ...] = ()
    """In order, but with those that are fenced as another language first, since later blocks are preferred."""
    broken: tuple[tuple[str, str], ...] = ()
    """The text of each stretch that looks like code but does not compile, and why."""
    absence: str = NO_CODE
    """What to say if there is neither."""


def read_reply(text: str, context: Context) -> ParsedReply:
    if len(text) > MAX_SAMPLE_CHARACTERS:
        return ParsedReply(absence=f"it has {len(text):,} characters; the limit is {MAX_SAMPLE_CHARACTERS:,}")
    text = without_label(plain_lines(notebook_code(text) or text))
    # Code that compiles as it stands is never searched for markup, which it may well hold in a string.
    if len(text) <= MAX_CODE_CHARACTERS:
        with suppress(SyntaxError):
            whole = Outline(without_magics(text))
            return ParsedReply((whole,) if whole.holds_code else ())
    text = final_answer(text)
    stretches = fenced(text, lambda before: _holds_code(before, context.opening))[-MAX_BLOCKS:] or [Stretch(text)]
    if (size := sum(len(stretch.text) for stretch in stretches)) > MAX_CODE_CHARACTERS:
        return ParsedReply(absence=f"its code has {size:,} characters; the limit is {MAX_CODE_CHARACTERS:,}")
    return _read_stretches(sorted(stretches, key=lambda stretch: stretch.tag in _PYTHON_TAGS), context.opening)


def _read_stretches(stretches: list[Stretch], opening: Opening | None) -> ParsedReply:
    blocks: list[Outline] = []
    broken: list[tuple[str, str]] = []
    for stretch in stretches:
        for code, outcome in _read_stretch(stretch, opening, MAX_BLOCKS // len(stretches)):
            if isinstance(outcome, Outline):
                blocks += [outcome] if outcome.holds_code else []
            elif re.search(_LOOKS_LIKE_CODE, code):
                broken.append((code, _described(outcome)))
    return ParsedReply(tuple(blocks), tuple(broken))


def _holds_code(text: str, opening: Opening | None) -> bool:
    outcome = len(text) <= MAX_CODE_CHARACTERS and _compiled(Stretch(text), opening)
    return isinstance(outcome, Outline) and outcome.holds_code


def _read_stretch(stretch: Stretch, opening: Opening | None, most: int) -> list[tuple[str, Outline | SyntaxError]]:
    outcome = _compiled(stretch, opening)
    if isinstance(outcome, SyntaxError):
        pieces = [piece for piece in between_prose(stretch.text) if piece.strip()]
        if pieces != [stretch.text]:
            pieces = [piece for piece in pieces if re.search(_LOOKS_LIKE_CODE, piece)][-max(most, 4) :]
            # Inside a closed fence, words may stand before or after the code, but not in it.
            if len(pieces) <= 1 or stretch.tag is None or stretch.left_open:
                return [(piece, _compiled(Stretch(piece, left_open=stretch.left_open), opening)) for piece in pieces]
    return [(stretch.text, outcome)]


def _compiled(stretch: Stretch, opening: Opening | None) -> Outline | SyntaxError:
    """The first reading that compiles, or else the error of the likeliest."""
    errors = []
    for source, continues in _readings(stretch.text, opening):
        try:
            return Outline(without_magics(source))
        except SyntaxError as error:
            errors.append(error)
            if (continues or stretch.left_open) and opening and (whole := _without_cut_end(source, error, opening)):
                return whole
    return errors[0]


def _readings(text: str, opening: Opening | None) -> Iterator[tuple[str, bool]]:
    """Each way to take the text as a program, and whether it then continues the problem's code."""
    text = text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :].rstrip() + "\n"
    flush = textwrap.dedent(text)
    name = re.escape(opening.function.name) if opening else r"\w+"
    if re.search(rf"(?m)^def {name}\(\s*self\b", flush) and not re.search(r"(?m)^class ", flush):
        yield f"class {SOLUTION}:\n{text if text != flush else textwrap.indent(text, '    ')}", False
    is_whole = re.search(rf"(?m)^(?:(?:async )?def {name}|class {SOLUTION})\b", flush)
    is_body = opening is not None and re.search(r"\b(?:return|yield|pass)\b", text)
    if opening and text[0] in " \t" and (is_body or not _calls(name, text)) and (text == flush or not is_whole):
        yield from ((header + text, True) for header in opening.headers)
    if text[0] == " " and not text[1].isspace():  # Tokenizers often leave a space before the first word.
        yield text[1:], False
    yield flush, False
    if opening and is_body and not is_whole:
        margin = " " * (opening.function.col_offset + 4)
        for body in (textwrap.indent(flush, margin), margin + text.lstrip()):
            yield from ((header + body, True) for header in opening.headers)


def _calls(name: str, text: str) -> bool:
    return re.search(rf"\b{name}\(", text) is not None


def _without_cut_end(source: str, error: SyntaxError, opening: Opening) -> Outline | None:
    """A model that runs on after its function is cut off in mid-line. What the function does not need can go."""
    starts = [line.start() for line in re.finditer(_TOP_LEVEL_LINE, source)]
    if len(starts) < 2 or (error.lineno or 0) <= source.count("\n", 0, starts[-1]):
        return None
    kept, cut = source[: starts[-1]], source[starts[-1] :]
    defined = re.match(r"(?:async )?(?:def|class) (\w+)|(\w+) *=", cut)
    if defined and re.search(rf"\b{defined[1] or defined[2]}\b", kept):
        return None
    with suppress(SyntaxError):
        outline = Outline(kept)
        if opening.function.name in (outline.functions | outline.methods):
            return outline
    return None


def _described(error: SyntaxError) -> str:
    place = f" on line {error.lineno}" if error.lineno else ""
    return f"syntax error{place}: {error.msg}"

"""Statements and replies as people save or paste them, brought to one form before anything reads them."""

import re

_INVISIBLE_AT_AN_END = r"(?m)^[\u200b\ufeff]++|[\u200b\ufeff]$"
_HARD_SPACE = r"""\xa0(?:(?<!['"]\xa0)|(?!['"]))"""
"""Unless it stands alone in quotes, where it is meant."""
_PAGE = r"\s*+<(?:p|div|h[1-4])[ >]"


def plain_lines(text: str) -> str:
    """Text without a byte order mark, with the line ends that Python itself would see, and not quoted with `>`."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.startswith("> ") and not re.search(r"(?m)^(?!>? *+$|> )", text):
        return re.sub(r"(?m)^> ?", "", text)
    return text


def plain_statement(text: str) -> str:
    """The same, and without what comes along from a web page."""
    text = plain_lines(text)
    if re.match(_PAGE, text):
        text = _without_tags(text)
    return text if text.isascii() else re.sub(_HARD_SPACE, " ", re.sub(_INVISIBLE_AT_AN_END, "", text))


def _without_tags(page: str) -> str:
    import html

    page = re.sub(r"(?:<br ?/?>|</(?:p|div|h\d|li|pre)>)\n?", "\n", with_marked_scripts(page))
    return html.unescape(re.sub(r"</?[a-z][a-z\d]*+(?: [^<>]*+)?>", "", page))


def with_marked_scripts(text: str) -> str:
    """`10<sup>5</sup>` becomes `10^5`, and `a<sub>i</sub>` becomes `a_i`. Markdown has no other way to write them."""

    def marked(script: re.Match[str]) -> str:
        return "^_"[script[1] == "sub"] + (script[2] if re.fullmatch(r"\w|-?\d+", script[2]) else f"{{{script[2]}}}")

    return re.sub(r"<(su[pb])>([^<>\n]{1,20})</\1>", marked, text) if "</su" in text else text

"""Rewrites plain text, Unicode and LaTeX mathematics in one notation: `1 <= A[i] <= 2*10^5`, `len(S)`, `…`.

Patterns here and in the readers are kept as strings, which `re` compiles on first use: a statement needs few of them.
"""

import re
from collections.abc import Container
from keyword import iskeyword

from samewise.core.text import with_marked_scripts

NAME = r"[A-Za-z][A-Za-z0-9_]{0,40}"
INDEX = r"\[(?>(?:[^\[\]\n]|\[[^\[\]\n]{1,20}\]){1,30})\]"
TERM = rf"{NAME}(?:{INDEX}){{0,3}}"
_ATOM = rf"\(?(?:{TERM}|\d+(?:\.\d+)?[A-Za-z]?)(?:\([^()\n]{{1,30}}\))?\)?"
AMOUNT = rf"-?{_ATOM}(?: ?[-+*/^] ?{_ATOM}){{0,6}}"
"""A short arithmetic expression inside prose."""
_COUNTING = "zero one two three four five six seven eight nine ten"
NUMBER_WORDS = {word: value for value, word in enumerate(_COUNTING.split())}

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("\u200b\u200c\u200d\ufeff\r`"),
        **dict.fromkeys("\u00a0\u2009\u202f\u2002\u2003\t~", " "),
        **dict.fromkeys("≤⩽≦", "<="),
        **dict.fromkeys("≥⩾≧", ">="),
        **dict.fromkeys("·×⋅∙", "*"),
        **dict.fromkeys("−–", "-"),
        **dict.fromkeys("⋯⋮", "…"),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys("“”", '"'),
        "≠": "!=",
        "∈": " in ",
        "⌊": "floor(",
        "⌋": ")",
        "ᵢ": "_i",
        "ⱼ": "_j",
    }
)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_COMMANDS = {
    **dict.fromkeys(("le", "leq", "leqq", "leqslant"), " <= "),
    **dict.fromkeys(("ge", "geq", "geqq", "geqslant"), " >= "),
    **dict.fromkeys(("ne", "neq"), " != "),
    **dict.fromkeys(("times", "cdot"), "*"),
    **dict.fromkeys(("dots", "ldots", "cdots", "vdots", "dotsc", "dotsb", "ddots"), "…"),
    **dict.fromkeys(("left", "right", "displaystyle", "limits", "rm", "big", "Big", "bigl", "bigr"), ""),
    **dict.fromkeys(("lvert", "rvert", "vert", "mid"), "|"),
    **dict.fromkeys(("quad", "qquad"), " "),
    **dict.fromkeys(("rfloor", "rceil"), ")"),
    "lfloor": "floor(",
    "lceil": "ceil(",
    "lt": " < ",
    "gt": " > ",
    "lbrace": "{",
    "rbrace": "}",
    "in": " in ",
    "bmod": "%",
}
_SUMMAND = rf"len\({TERM}\)|{TERM}"
_BRACED = r"\{((?>(?:[^{}\n]|\{[^{}\n]{0,40}\}){0,80}))\}"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def normalise(text: str, names: Container[str] = ()) -> str:
    """`names` are parameters, whose underscores are not subscripts."""
    text = with_marked_scripts(text).replace("&lt;", "<").replace("&gt;", ">")
    is_copied = "≤" in text or "·10" in text
    has_lost_powers = is_copied and not re.search(r"≤[^≤\n]{0,20}(?:[\^²³⁴⁵⁶⁷⁸⁹¹]|\*\*)", text)
    if "$" in text:
        text = re.sub(r"""(?<!['"])\$|\$(?!['"])""", "", text)
    if not text.isascii():
        text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda match: "^" + match[0].translate(_RAISED), text)
    text = text.translate(_CHARACTERS)
    if "\\" in text:
        text = _without_latex(text)
    text = re.sub(r"  +", " ", text.replace("...", "…"))
    text = re.sub(r"(?<=\d)[ ,](?=000\b)", "", re.sub(r"(?<=[\w)]) ?\*\* ?(?=[\d(])", "^", text))
    if has_lost_powers:  # Copied from a web page, 10^5 reads 105.
        text = re.sub(r"(?<![\d.^{])10([3-9]|1[0-8])\b(?! \d)", r"10^\1", text)
    if is_copied:
        text = _with_subscripts(text)
    if "^" in text:
        text = re.sub(rf" ?\^ ?{_BRACED}", r"^(\1)", text).replace(" ^ ", "^")
    if "_" in text:
        text = _with_brackets(text, names)
    if ".length" in text or ".size" in text:
        text = re.sub(rf"\b({TERM})\.(?:length|size)\b(?:\(\))?", r"len(\1)", text)
    if "|" in text:
        text = re.sub(rf"\| ?({TERM}) ?\|", r"len(\1)", text)
        text = re.sub(rf"\|({TERM} ?[-+] ?{TERM})\|", r"abs(\1)", text)
    if "sum[" in text:
        text = re.sub(rf"\{{?(?:sum{INDEX}\^(?:\w|\([^()]{{1,20}}\)) ?){{1,2}}({_SUMMAND})\}}?", r"sum(\1)", text)
    if "{" in text:
        text = re.sub(r"\b(min|max) ?\{([^{}\n]{1,80})\}", r"\1(\2)", text)
    return text


def _without_latex(text: str) -> str:
    """Also without Markdown's escapes, as in `a\\[i\\]`."""
    text = re.sub(r"(?<=[\w\]])\\\[([^\\\n]{1,30})\\\]", r"[\1]", text)
    text = re.sub(r"\\(?:hspace|color)\{[^{}]{0,20}\}", "", text)
    text = re.sub(rf"\\(?:math[a-z]+|text[a-z]*|operatorname|rm|bf) ?{_BRACED}", r"\1", text)
    text = re.sub(rf"\\d?frac ?(?:{_BRACED}|(\w)) ?(?:{_BRACED}|(\w))", r"((\1\2)/(\3\4))", text)
    text = re.sub(r"\\([lcv]?dots|leq?|geq?|times)(?=[A-Z])", lambda match: _COMMANDS[match[1]], text)
    text = re.sub(r"(?<=\d)(?:\\[, ]|\{,\})(?=\d{3})", "", text)
    text = re.sub(r"\\([A-Za-z]+)", lambda match: _COMMANDS.get(match[1], match[1]), text)
    return re.sub(r"\\([{}_#%&*])", r"\1", re.sub(r"\\[ ,;:!\\]", " ", text))


def _with_subscripts(text: str) -> str:
    """Text copied from a web page has lost its lowered letters: ai for a[i]."""
    text = re.sub(r"\b([a-zA-Z])([01]), ?(?:\1\d,? ?)*… ?,? ?\1(\w+(?: [-+] 1)?)", r"\1[\2], …, \1[\3]", text)
    compared = re.findall(r"(?:<=?|,) ?\b([A-Za-z]{1,2})([ijk])\b(?= ?[<,)])|\|([a-z])([ij])\|", text)
    compared += re.findall(r"\b([a-z])(i)(?=, [a-z]i\b)|(?<=\b[a-z]i, )([a-z])(i)\b", text)
    indexed = {(a or c) + (b or d) for a, b, c, d in compared}
    return re.sub(r"\b(\w\w?)([ijk])\b", lambda word: word.expand(r"\1[\2]") if word[0] in indexed else word[0], text)


def _with_brackets(text: str, names: Container[str]) -> str:
    def bracketed(match: re.Match[str]) -> str:
        indices = re.sub(r"_\{?(\w)\}?", r"[\1]", match[1]).replace("{", "").replace("}", "")
        return "".join(f"[{index.strip()}]" for index in re.split(r",(?![^\[]*\])", indices))

    def simple(match: re.Match[str]) -> str:
        return match[0] if match[0] in names else f"{match[1]}{'_' * iskeyword(match[1])}[{match[2]}]"

    text = re.sub(r"(?<=[A-Za-z]) ?_ (?=[\w{])", "_", text)
    text = re.sub(rf"(?<=[A-Za-z'])_{_BRACED}", bracketed, text)
    return re.sub(r"(?<![A-Za-z_])([A-Za-z][A-Za-z0-9]{0,30}?)_(\d+|[A-Za-z])(?![a-z0-9_])", simple, text)


def collapse_runs(text: str) -> str:
    """`A[1], A[2], …, A[N]` becomes `A[i]`. So does `A[1] < … < A[N]`, and its order is stated after it."""
    text = re.sub(rf"\b({NAME})\[1\], ?\1\[2\](?:, ?(?:and )?\1\[\d\])+(?!,? ?…)", r"\1[i]", text)
    if "…" not in text:
        return text
    text = re.sub(rf"((?:len\()?{NAME})\[1\](\)?) ?\+ ?(?:\1\[\d\]\2 ?\+ ?)*… ?\+ ?\1{INDEX}\2", r"sum(\1[i]\2)", text)
    orders = []

    def collapsed(match: re.Match[str]) -> str:
        generic = match[1] + "[i][j][k]"[: 3 * len(re.findall(INDEX, match[2]))]
        if match[3] not in (",", None):
            orders.append(f"; {generic} {match[3]} {generic[:-1]}+1]")
        return generic

    joint, indices = r" ?(?:,|[<>]=?)? ?", rf"(?:{INDEX}){{1,3}}"
    run = rf"\b({NAME})({indices})(?:{joint}\1{indices}){{0,3}} ?(,|[<>]=?)? ?…{joint}\1{indices}"
    if pinned := re.search(rf"\b(\w+) ?= ?({TERM})(?= ?<.*…)|….*< ?({TERM}) ?= ?(\w+)", text):
        # `0 = A[1] < …` bounds every item, and fixes one.
        orders.append(f"; {pinned[2] or pinned[3]} = {pinned[1] or pinned[4]}")
        text = text.replace(pinned[0], re.sub(r"(?<![<>!=])=", "<=", pinned[0]))
    return re.sub(run, collapsed, text) + "".join(orders)


def sentences(text: str) -> list[str]:
    """Each line's sentences, without bullets. A full stop that stands alone is a character being named."""
    lines = (re.sub(r"^(?:[-*+•] |\d\d?[.)] )", "", line.strip()).strip() for line in text.split("\n"))
    return [part for line in lines if line for part in re.split(r"(?<=[^ ]\.) (?=[A-Z])", line)]

"""Finds the comparisons in a clause, reads them, and leaves the prose."""

import re

from samewise.statements.constraints.comparisons import apply_chain
from samewise.statements.constraints.draft import Draft, UnreadableError
from samewise.statements.constraints.terms import FUNCTIONS, POSITIONS, Term, read_term
from samewise.statements.notation import INDEX, NAME, word_set

SIGN = r"<=|>=|==|!=|<|>|="
_TOKEN = rf"\d+(?:\.\d+)?(?:e\d+)?|{NAME}(?:{INDEX})*|{SIGN}|//|\S"
_SHORT_WORDS = word_set("""
    an as at be by if in is it no of on or so to we An As At If In It No
""")


def read_formulas(clause: str, draft: Draft) -> tuple[str, bool]:
    """The prose that is left, and whether every comparison was understood."""
    if not re.search(r"[<>=]", clause):
        return clause, True
    # Edges that differ as sets of ends differ in both directions.
    clause = re.sub(r"\{([^{},]+),([^{},]+)\} ?!= ?\{([^{},]+),([^{},]+)\}", r"(\1,\2) != (\4,\3)", clause)
    is_read, prose = True, ""
    for part, is_aside in _split_asides(clause):
        kept, position = "", 0
        for start, end, tokens in _spans(part, draft):
            for groups, signs in _chains(tokens, draft):
                is_read &= _read_chain(groups, signs, draft)
            kept, position = kept + part[position:start], end
        kept += part[position:]
        prose += kept if not is_aside or re.search("[A-Za-z]{2}", kept) else ""
    return prose, is_read


def read_formula(formula: str, draft: Draft) -> bool:
    prose, is_read = read_formulas(formula, draft)
    return is_read and not prose.strip()


def read_existence(formula: str, draft: Draft) -> bool:
    """Reads a comparison that some item of a list satisfies."""
    left, sign, right = re.split(f"({SIGN})", formula, maxsplit=1)
    first = read_term(left, draft)
    if first.slot and first.slot.is_text and first.slot.depth < 2 and sign in ("=", "=="):
        letter, whole = right.strip(" '\"") or ".", first.slot.variable
        draft.relations.append(f"any({letter!r} in _x for _x in {whole})")
        return True
    second = read_term(right, draft)
    if not first.subject or not first.slot or first.slot.depth != 1 or first.subject.is_character:
        return False
    condition = f"{first.spelled()} {'==' if sign == '=' else sign} {second.spelled()}"
    draft.relations.append(f"any({condition} for _i in range(len({first.slot.variable})))")
    return True


def _split_asides(clause: str) -> list[tuple[str, bool]]:
    """Sets apart the brackets that hold a comparison, such as `(1 <= i <= N)`."""
    parts, depth, start, opened = [], 0, 0, 0
    for match in re.finditer(r"[()]", clause):
        depth = max(0, depth + (1 if match[0] == "(" else -1))
        if match[0] == "(" and depth == 1:
            opened = match.start()
        elif match[0] == ")" and depth == 0 and opened >= start and re.search(SIGN, clause[opened : match.start()]):
            parts += [(clause[start:opened], False), (clause[opened + 1 : match.start()] + " ", True)]
            start = match.end()
    return [*parts, (clause[start:], False)]


def _is_mathematical(token: str, draft: Draft) -> bool:
    if not token[0].isalpha():
        return token[0] in "0123456789<>=!+-*/^%(),"
    name = token.split("[")[0]
    is_short = len(name) <= 2 and name not in _SHORT_WORDS
    return "[" in token or is_short or name in FUNCTIONS or draft.knows(name)


def _spans(text: str, draft: Draft) -> list[tuple[int, int, list[str]]]:
    """The runs of mathematics that hold a comparison."""
    runs: list[list[re.Match[str]]] = [[]]
    for match in re.finditer(_TOKEN, text):
        if _is_mathematical(match[0], draft):
            runs[-1].append(match)
        elif runs[-1]:
            runs.append([])
    spans = []
    for run in runs:
        while run and run[-1][0] in ",(":
            run.pop()
        while run and run[0][0] in ",)":
            del run[0]
        if any(re.fullmatch(SIGN, match[0]) for match in run[1:-1]):
            spans.append((run[0].start(), run[-1].end(), [match[0] for match in run]))
    return spans


def _chains(tokens: list[str], draft: Draft) -> list[tuple[list[list[str]], list[str]]]:
    """A comma may part two chains, or two terms of one: `1 <= a, b <= n, 1 <= c`."""
    chains: list[tuple[list[list[str]], list[str]]] = []
    for terms, signs in _between_commas(tokens, draft):
        if chains and _continues(*chains[-1], terms, signs):
            groups, earlier = chains[-1]
            groups[-1].append(terms[0])
            groups += [[term] for term in terms[1:]]
            earlier += signs
        else:
            chains.append(([[term] for term in terms], signs))
    return chains


def _continues(groups: list[list[str]], earlier: list[str], terms: list[str], signs: list[str]) -> bool:
    if not earlier or not signs:
        return True
    is_open = len(earlier) - earlier.count("==") == 1 and earlier[0] in ("<", "<=")
    return is_open and not groups[0][0][:1].isalpha() and groups[-1][-1][:1].isalpha() and terms[0][:1].isalpha()


def _between_commas(tokens: list[str], draft: Draft) -> list[tuple[list[str], list[str]]]:
    pieces: list[tuple[list[str], list[str]]] = [([""], [])]
    depth, previous = 0, ""
    for token in tokens:
        terms, signs = pieces[-1]
        depth += (token == "(") - (token == ")")
        if token == "," and depth <= 0:
            pieces.append(([""], []))
        elif token[0] in "<>=!":
            signs.append("==" if token == "=" else token)
            terms.append("")
        else:
            follows_operand = (previous[-1:].isalnum() or previous[-1:] in (")", "]")) and previous not in FUNCTIONS
            terms[-1] += "*" * (follows_operand and (token[0].isalnum() or token == "(")) + _product(token, draft)
        previous = token
    return pieces


def _product(token: str, draft: Draft) -> str:
    """`HW` is `H*W`."""
    is_product = len(token) == 2 and token.isalpha() and not draft.knows(token) and all(map(draft.knows, token))
    return "*".join(token) if is_product and token[1] not in POSITIONS else token


def _read_chain(texts: list[list[str]], signs: list[str], draft: Draft) -> bool:
    names = {name for group in texts for text in group for name in re.findall(NAME, re.sub(INDEX, "", text))}
    letters = POSITIONS | set("hwl") if draft.start.layout else POSITIONS
    free = {
        name
        for name in names & letters
        if name not in draft.context and not (name in draft.variables or name in draft.columns)
    }
    if any(text in free for group in texts for text in group) and not _speaks_of_items(texts, free):
        return True  # It only says which positions are meant.
    is_read = True
    groups: list[list[Term]] = []
    for group in texts:
        groups.append([])
        for text in group:
            try:
                groups[-1].append(read_term(text, draft))
            except UnreadableError:
                is_read &= _is_of_other_context(text, draft)
    try:
        apply_chain(groups, signs, draft)
    except UnreadableError:
        return False
    return is_read


def _speaks_of_items(texts: list[list[str]], positions: set[str]) -> bool:
    """Tells `1 <= P[i] < i`, which bounds P, from `1 <= j <= K[i]`, which does not bound K."""
    flat = [text for group in texts for text in group]
    first = min(at for at, text in enumerate(flat) if text in positions)
    return any("[" in text for text in flat[:first]) or (first == 0 and "[" in flat[1] and len(flat) > 2)


def _is_of_other_context(text: str, draft: Draft) -> bool:
    names = set(re.findall(NAME, text)) - draft.context.keys()
    return bool(draft.context) and any(names & context.keys() for context in draft.contexts.values())

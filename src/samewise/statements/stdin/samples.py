"""Infers a layout from sample inputs alone, by finding the numbers that count what follows them."""

from collections.abc import Iterator
from itertools import islice

from samewise.inputs.expressions import evaluator
from samewise.statements.stdin.sketch import Block, Field, Sketch

_WIDEST = 8
_MOST_BLOCKS = 6
_MOST_FIELDS = 14
_FEWEST_TRIES, _MOST_TRIES = 5, 300
_MOST_CHARACTERS_TRIED = 300_000
"""Each try reads all the samples, so long ones get fewer. They also leave fewer coincidences to try."""

Lines = list[list[str]]


def infer_layout(samples: list[str]) -> Sketch | None:
    texts = [[line.split() for line in sample.splitlines() if line.strip()] for sample in samples]
    if not texts or not all(texts):
        return None
    found = [_search(samples, texts, None)]
    if all(len(lines[0]) == 1 and lines[0][0].isdecimal() for lines in texts):
        found.append(_search(samples, [lines[1:] for lines in texts], "t"))
    # The shortest account of the samples is the likeliest, and a long one only a coincidence.
    best = min(filter(None, found), key=_cost, default=None)
    return best if best and _cost(best) <= _MOST_FIELDS else None


def _cost(sketch: Sketch) -> float:
    return sum(len(block.fields) + sum(map(len, block.forms)) for block in sketch.blocks) + 0.5 * bool(sketch.cases)


def _search(samples: list[str], texts: list[Lines], cases: str | None) -> Sketch | None:
    sketches = (Sketch(blocks, cases, is_guess=True) for blocks in _layouts(texts, [{} for _ in texts], []))
    tries = min(_MOST_TRIES, max(_FEWEST_TRIES, _MOST_CHARACTERS_TRIED // sum(map(len, samples))))
    fitting = (sketch for sketch in islice(sketches, tries) if sketch.fits(samples))
    return min(islice(fitting, 8), key=_cost, default=None)


def _layouts(texts: list[Lines], scopes: list[dict[str, int]], blocks: list[Block]) -> Iterator[list[Block]]:
    """Every list of blocks that the samples start with. `scopes` hold the numbers read so far."""
    if blocks:
        yield blocks
    if len(blocks) == _MOST_BLOCKS or not any(texts):
        return
    for block in _next_blocks(texts, scopes, len(blocks)):
        taken = [evaluator(block.count or 1)(scope) for scope in scopes]
        numbers = [_numbers(block, texts, at) for at in range(len(texts))]
        rest = [lines[count:] for lines, count in zip(texts, taken, strict=True)]
        yield from _layouts(rest, [a | b for a, b in zip(scopes, numbers, strict=True)], [*blocks, block])


def _numbers(block: Block, texts: list[Lines], sample: int) -> dict[str, int]:
    if block.count or any(field.count for field in block.fields):
        return {}
    columns = [at for at in range(len(block.fields)) if all(_is_count(lines[0][at]) for lines in texts)]
    return {block.fields[at].name: int(texts[sample][0][at]) for at in columns}


def _is_count(token: str) -> bool:
    return token.isascii() and token.isdecimal() and len(token) < 7


def _next_blocks(texts: list[Lines], scopes: list[dict[str, int]], position: int) -> Iterator[Block]:
    letter = "nabcdefg"[position]
    counts = [form.format(name) for form in ("{}", "{} - 1", "2 * {}", "{} + 1") for name in scopes[0]]
    values = {count: [evaluator(count)(scope) for scope in scopes] for count in counts}
    for count, heights in values.items():
        if max(heights) > 1 and all(0 <= height <= len(lines) for height, lines in zip(heights, texts, strict=True)):
            rows = [lines[:height] for height, lines in zip(heights, texts, strict=True)]
            yield from (Block(fields, count) for fields in _fields(rows, values, letter))
            if forms := _forms([line for lines in rows for line in lines], letter):
                yield Block((), count, forms)
    if all(texts):
        yield from map(Block, _fields([lines[:1] for lines in texts], values, letter))


def _fields(rows: list[Lines], values: dict[str, list[int]], letter: str) -> Iterator[tuple[Field, ...]]:
    """The ways to read some lines of each sample as alike."""
    widths = {len(line) for lines in rows for line in lines}
    is_one_row = all(len(lines) == 1 for lines in rows)
    for count, lengths in values.items():
        pairs = [(line, length) for lines, length in zip(rows, lengths, strict=True) for line in lines]
        if max(lengths) > (1 if is_one_row or len(widths) > 1 else 3) and all(len(line) == n for line, n in pairs):
            yield (Field(letter, count),)
        if widths == {1} and max(lengths) > 2 and all(len(line[0]) == length for line, length in pairs):
            yield (Field(letter, count, is_glued=True),)
    if len(widths) == 1 and (width := min(widths)) <= _WIDEST:
        yield tuple(Field(letter if width == 1 else f"{letter}{at + 1}") for at in range(width))
    elif all(line[0] == str(len(line) - 1) for lines in rows for line in lines):
        yield Field(f"{letter}1"), Field(letter, f"{letter}1")


def _forms(lines: Lines, letter: str) -> tuple[tuple[Field, ...], ...]:
    """Queries whose first token tells their length."""
    kinds = sorted({(line[0], len(line)) for line in lines})
    if len({kind for kind, _ in kinds}) < len(kinds) or len({width for _, width in kinds}) < 2 or len(kinds) > 5:
        return ()
    return tuple(
        (Field("kind", literal=kind), *[Field(f"{letter}{at}") for at in range(1, width)]) for kind, width in kinds
    )

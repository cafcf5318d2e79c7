"""Reads a layout that is drawn, with dots for what repeats:

N M
A[1] A[2] … A[N]
u[1] v[1]
…
u[M] v[M]
"""

import re
from dataclasses import dataclass, replace

from samewise.statements.notation import INDEX, sentences
from samewise.statements.stdin.sketch import Block, Field, Sketch, count_from

_MOST_LINES, _LONGEST_LINE = 100, 500
_ITEM = rf"( ?)(?:([A-Za-z][A-Za-z0-9_]*'?)((?:{INDEX})*)|(…)|(\S+))"
_PROSE = r"[,:]$|\b(?:the|is|are|of|in|or|and|where|each)\b|[a-z]\.$"
_FORM = (
    r"(?m)^(?:- )?(?:(?:Type|Query|Operation) ?\d ?[:.]? ?)?['\"]?(\d|[-+?!]|[A-Z]+)"
    r"((?: [A-Za-z]{1,3}(?:\[i\])?\b)*)['\"]? ?(?:[:(—]|, ?\(|- |$)"
)


@dataclass(frozen=True, slots=True)
class _Item:
    name: str
    indices: tuple[str, ...]
    """Of a run, those that its members share."""
    run: Field | None = None


def read_diagram(section: str, story: str) -> Sketch | None:
    figures, prose = _figures(section)
    if not figures:
        return None
    try:
        blocks = _blocks(figures[0])
        sketch = Sketch(blocks, notes=[(sentence, "guarantee" in sentence, (), None) for sentence in prose])
        if len(figures) > 1 and _counts_cases(blocks, section):
            sketch.cases, sketch.blocks = blocks[0].fields[0].name, _blocks(figures[1])
            del figures[1]
        sketch.blocks = [_with_forms(block, figures[1:], story) for block in sketch.blocks]
    except (ValueError, IndexError):
        return None
    return sketch


def _figures(section: str) -> tuple[list[list[str]], list[str]]:
    """The runs of drawn lines, and the sentences between them."""
    figures: list[list[str]] = [[]]
    prose = []
    for line in filter(None, map(str.strip, section.split("\n"))):
        if line == ":" or not re.search(_PROSE, re.sub(INDEX, "", line)):
            figures[-1].append("…" if line == ":" else line)
        else:
            figures.append([])
            prose += sentences(line)
    return [figure for figure in figures if figure], prose


def _counts_cases(blocks: list[Block], section: str) -> bool:
    if len(blocks[0].fields) != 1 or len(blocks) > 2:
        return False
    return bool(re.search(r"(?i)case|test", blocks[1].name if len(blocks) == 2 else section))


def _items(line: str) -> list[_Item]:
    """A line's tokens, with each run such as `A[1] … A[N]` as one."""
    if len(line) > _LONGEST_LINE:
        raise ValueError("the line is too long for a figure")
    groups: list[list[tuple[str, str, list[str]]]] = []
    is_open = False
    for space, name, indices, dots, other in re.findall(_ITEM, line):
        if other:
            groups.append([(space, other, [])])
        elif dots:
            is_open = True
        else:
            member = (space, name.replace("'", "p"), [index[1:-1].strip() for index in re.findall(INDEX, indices)])
            is_next = bool(groups and indices) and groups[-1][-1][1] == member[1]
            if is_open and not is_next:
                raise ValueError("the dots join different names")
            if is_next:
                groups[-1].append(member)
            else:
                groups.append([member])
            is_open = False
    return [item for group in groups for item in _grouped(group, "…" in line)]


def _grouped(group: list[tuple[str, str, list[str]]], has_dots: bool) -> list[_Item]:
    (_, name, first), (_, _, last) = group[0], group[-1]
    is_glued = len(group) > 1 and not group[1][0]
    is_numbered = first[-1:] in (["0"], ["1"], ["2"]) and len(first) == len(last)
    if len(group) == 1 or not is_numbered or not (has_dots or is_glued or len(group) > 2):
        return [_Item(name, tuple(indices)) for _, _, indices in group]
    axis = max(at for at in range(len(first)) if first[at] != last[at])
    shared = tuple(first[:axis] + first[axis + 1 :])
    return [_Item(name, shared, Field(name, _span(first[axis], last[axis]), is_glued, int(first[axis])))]


def _span(first: str, last: str) -> str:
    """How many there are from one index to another."""
    last = count_from(last)
    ending = re.fullmatch(r"(.*?)(?: ?([-+]) ?(\d+))?", last)
    stem, offset = (ending[1], int(f"{ending[2] or '+'}{ending[3] or 0}")) if ending else (last, 0)
    offset += 1 - int(first)
    if stem.isdecimal():
        return str(int(stem) + offset)
    return f"{stem} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else stem


def _names(items: list[_Item]) -> list[str]:
    return [item.name for item in items]


def _blocks(figure: list[str]) -> list[Block]:
    if len(figure) > _MOST_LINES:
        raise ValueError("the figure is too long")
    lines = [None if set(line) <= set("… ") else _items(line) for line in figure]
    done: list[list[_Item] | Block] = []
    position = 0
    while position < len(lines):
        if (line := lines[position]) is not None:
            done.append(line)
            position += 1
            continue
        block, period = _repeated(done, lines[position + 1 :])
        done.append(block)
        position += 1 + period
    return [line if isinstance(line, Block) else Block(tuple(map(_lone_field, line))) for line in done]


def _repeated(done: list[list[_Item] | Block], after: list[list[_Item] | None]) -> tuple[Block, int]:
    """The block that a line of dots stands for. Its first lines are taken off `done`."""

    def ends_with(lines: list[list[_Item]]) -> bool:
        before = done[-len(lines) :]
        return [isinstance(line, list) and set(_names(line)) for line in before] == [
            set(_names(line)) for line in lines
        ]

    for period in (1, 2, 3):
        last = [line for line in after[:period] if line]
        if ends_with(last):
            break
    else:
        raise ValueError("the lines around the dots differ")
    while ends_with(last):
        first = done[-period]
        del done[-period:]
    items = [item for line in last for item in line]
    if isinstance(first, Block):
        raise ValueError("the dots follow a block")
    start, end = first[0].indices[0], items[0].indices[0]
    fields = tuple(_row_field(item, end, _names(items)) for item in items)
    if len(fields) == 1 and fields[0].count == end and first[0].run is None:
        fields = (replace(fields[0], count="_i + 1"),)
    breaks = tuple(sum(map(len, last[:at])) for at in range(1, period))
    return Block(fields, _span(start, end), breaks=breaks, first_index=int(start)), period


def _row_field(item: _Item, last_row: str, names: list[str]) -> Field:
    if item.run is None or item.run.count is None:
        return Field(item.name if names.count(item.name) == 1 else f"{item.name}_{item.indices[-1]}")
    # In the last row the count is written with that row's index: `A[N][1] … A[N][K[N]]`.
    count = re.sub(rf"(?<=[A-Za-z])(?:_{re.escape(last_row)}|\[[^]]*\])", "", item.run.count)
    return replace(item.run, count=count)


def _lone_field(item: _Item) -> Field:
    if not item.name[0].isalpha():
        return Field("kind", literal=item.name)
    name = "_".join([item.name, *item.indices])
    if not name.isidentifier():
        raise ValueError("the index is not a name")
    return replace(item.run, name=name) if item.run else Field(name)


def _with_forms(block: Block, figures: list[list[str]], story: str) -> Block:
    if block.count is None or not re.fullmatch(r"(?i)quer(y|ies)|op(eration)?s?|event|case|test", block.name):
        return block
    lines = [[replace(item, indices=()) for item in _items(line)] for figure in figures for line in figure]
    forms = [tuple(map(_lone_field, line)) for line in lines] or find_forms(story)
    if len(forms) == 1:
        return replace(block, fields=forms[0])
    return replace(block, forms=tuple(forms)) if forms else block


def find_forms(text: str) -> list[tuple[Field, ...]]:
    """Forms of query that are listed a line each: `- 1 l r: reverse the range`."""
    written = [(kind, names) for kind, names in re.findall(_FORM, text) if names or kind.isdecimal()]
    written += re.findall(r"['\"]([\d+?-])((?: [A-Za-z]{1,3}(?:\[i\])?)+)['\"]", text)
    written += re.findall(r"\bas (\d)((?: [a-z]\b)+)", text)
    forms = {
        kind: (Field("kind", literal=kind), *[Field(name.split("[")[0]) for name in names.split()])
        for kind, names in reversed(written)
    }
    return [forms[kind] for kind in sorted(forms)] if len(forms) > 1 else []

"""Finds the names that a statement gives to parts of the arguments: `n` for a length, `u[i]` for a column."""

import re
from keyword import iskeyword

from samewise.core.domain import Row
from samewise.statements.constraints.draft import Draft, Slot, UnreadableError
from samewise.statements.constraints.terms import as_row, read_term
from samewise.statements.notation import NAME, TERM

_OF_LENGTH = r"of (?:size|length) ([a-z])\b(?>(?: ?- ?(1))?)(?! ?[*+x/]\W| and [a-z][,. ])"
_BY = r"\b([a-z])(?: x | ?\* ?)([a-z])\b"
_GRID_NAMES = ("grid", "matrix", "mat", "board", "image")


def find_aliases(story: str, constraints: str, draft: Draft) -> list[str]:
    """Records the names, and returns formulas for the sizes that the story mentions in passing."""
    _name_columns(constraints + "\n" + story, draft)
    stated = _stated_sizes(constraints)
    passing = [size for size in _sizes_in_passing(story, draft) if all(size[1] != term for _, term, _ in stated)]
    for name, term, offset in stated + passing:
        _name_length(name, term, offset, draft)
    sequences = [slot for slot in draft.variables.values() if slot.length]
    for name in re.findall(r"len\(([A-Za-z]\w{2,30})\)", constraints) + re.findall(r"\b(\w{3,30})\[i\]", constraints):
        if len(sequences) == 1 and not draft.knows(name) and _is_synonym(name, sequences[0], constraints):
            draft.synonyms[name] = sequences[0].variable
    for name in re.findall(r"<=? (\w{3,30}) <", constraints):
        longer = [variable for variable in draft.variables if variable.startswith(name)]
        if len(longer) == 1 and not draft.knows(name):
            draft.synonyms[name] = longer[0]
    if sequences and re.search(r"\bn\b", constraints):
        _name_length("n", f"len({sequences[0].path})", int(sequences[0].path == "edges"), draft)
    for name in _GRID_NAMES:
        if (slot := draft.variables.get(name)) and slot.item and slot.item.length:
            slot.make_rectangular()
    return [f"{term} == {name} - {offset}" for name, term, offset in passing]


def _is_synonym(name: str, sequence: Slot, constraints: str) -> bool:
    return f"len({name})" in constraints or name.rstrip("s") == sequence.variable.rstrip("s")


def _name_columns(text: str, draft: Draft) -> None:
    for match in re.finditer(rf"\b({NAME})\[[ijk]\] ?==? ?[\[(]((?:{TERM}, ?){{1,7}}{TERM})[\])]", text):
        slot = draft.variables.get(match[1])
        names = [name.strip().split("[")[0] for name in match[2].split(",")]
        if not slot or not slot.item or not as_row(slot.item, len(names)) or not isinstance(slot.item.base, Row):
            continue
        for name, cell in zip(names, slot.item.cells, strict=False):
            if name not in draft.columns:
                draft.columns[name] = cell
                cell.name = f"{name}_" if name in draft.variables or iskeyword(name) else name
            # Statements spell one column both `xi` and `x[i]`.
            draft.columns.setdefault(name[:-1] if name[-1] in "ij" and len(name) > 1 else f"{name}i", cell)


def _stated_sizes(constraints: str) -> list[tuple[str, str, int]]:
    if "len(" not in constraints:
        return []
    length = rf"len\({TERM}\)"
    sizes = [(name, term, 0) for name, term in re.findall(rf"\b({NAME}) ==? ({length})(?! ?[-+])", constraints)]
    after = re.findall(rf"({length}) ==? ({NAME})\b(?![(\[])(?: ?- ?(\d))?(?! ?[*+])", constraints)
    return sizes + [(name, term, int(offset or 0)) for term, name, offset in after]


def _sizes_in_passing(story: str, draft: Draft) -> list[tuple[str, str, int]]:
    # A pattern with a name in it is compiled anew for each problem, so these two spare most statements that.
    has_grid, has_length = re.search(_BY, story), re.search(_OF_LENGTH, story)
    sizes = []
    for name, slot in draft.variables.items():
        if not slot.length:
            continue
        noun = rf"\b{re.escape(name)}\b"
        is_grid = has_grid and slot.item and slot.item.length
        if is_grid and (grid := re.search(rf"{_BY}[^.]{{0,40}}?{noun}|{noun}[^.]{{0,30}}?{_BY}", story)):
            sizes += [(grid[1] or grid[3], f"len({name})", 0), (grid[2] or grid[4], f"len({name}[i])", 0)]
        elif has_length and (found := re.search(rf"{noun}(?: and \w+)?,? (?:both |each )?{_OF_LENGTH}", story)):
            sizes.append((found[1], f"len({name})", int(found[2] or 0)))
    return sizes


def _name_length(name: str, term: str, offset: int, draft: Draft) -> None:
    if name in draft.variables or name in draft.aliases:
        return
    try:
        slot: Slot | None = read_term(term, draft).slot
    except UnreadableError:
        return
    if slot and slot.is_length:
        draft.aliases[name] = (slot, offset)
        if slot.depth == 1 and slot.owner:
            slot.owner.make_rectangular()

"""Flags and variables of the environment, from those that the programs were seen to ask for."""

import re
from random import Random

from samewise.inputs.worlds.contents import Writer
from samewise.inputs.worlds.expectations import Expectations
from samewise.inputs.worlds.wants import Wants

_PATHS = r"file|path|input|output|source|src|dest|config"


def command_line(
    wants: Wants, expected: Expectations, writer: Writer, rng: Random, *, is_usual: bool
) -> tuple[str, ...]:
    """A usual one has only what is required. A flag is given only if the statement or most programs know it."""
    commands = [name for name, *_ in wants.of_kind("command") if wants.is_common("command", name)]
    chosen = rng.choice(commands) if commands else ""
    options: dict[tuple[str, str], list[list[str]]] = {}
    for command, name, *details in wants.of_kind("option", 5):
        if command in ("", chosen):
            options.setdefault((command, name), []).append(details)
    words: dict[str, list[str]] = {"": [], chosen: []}
    first = min(wants.who("option"), default=0)
    for (command, name), declarations in options.items():
        if not name.startswith("-"):
            # Programs name their positional arguments as they like, so those of the first stand for all.
            if first not in wants.who("option", command, name):
                continue
        elif not (wants.is_common("option", command, name) or name in expected.statement):
            continue
        # Where one program forgot `type=int`, the others tell what is meant.
        need, count, kind, *choices = min(declarations, key=lambda details: details[2] in ("str", "NoneType"))
        if need == "required" or (not is_usual and rng.random() < 0.6):
            number = int(count[:1]) if count.isdecimal() else 1 if count == "?" else rng.randint(1, 2)
            values = [rng.choice(choices) if choices else _value(name, kind, writer, rng) for _ in range(number)]
            words[command] += [name, *values] if name.startswith("-") else values
    if not options and wants.is_common("argument"):
        takes_files = expected.names["open"] or expected.says(r"\bfile")
        return (_value("file" if takes_files else "", "int" if expected.names["int"] else "str", writer, rng),)
    return (*words[""], chosen, *words[chosen]) if chosen else tuple(words[""])


def _value(name: str, kind: str, writer: Writer, rng: Random) -> str:
    if kind == "file" or (kind not in ("int", "float") and re.search(_PATHS, name)) or name == "file":
        return f"{name.strip('-')}{rng.choice(('', '2'))}.txt"
    if kind in ("int", "float"):
        return rng.choice(("1", "2", "3", "10") if kind == "int" else ("0.5", "1", "2.5"))
    return str(writer.value(name.strip("-"), is_text=True))


def environment(wants: Wants, expected: Expectations, writer: Writer, *, exact: bool) -> tuple[tuple[str, str], ...]:
    """One program's own switch, such as `LOCAL`, stays off."""
    names = [name for name, *_ in wants.of_kind("variable") if name and "=" not in name]
    shared = [name for name in names if exact or name in expected.statement or wants.is_common("variable", name)]
    values = [(name, writer.value(name)) for name in shared]
    return tuple((name, str(value).lower() if isinstance(value, bool) else str(value)) for name, value in values)

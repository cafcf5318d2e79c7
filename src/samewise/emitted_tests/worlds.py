"""A scenario's world as the set-up of a test, and assertions on the files that a call leaves."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from samewise.core.display import show_value
from samewise.core.values import Record
from samewise.core.world import REFUSED, TIMED_OUT, USUAL_TIME, Reply, World, as_bytes
from samewise.core.world_code import set_up_code
from samewise.emitted_tests.choosing import Pin
from samewise.emitted_tests.expressions import Writer
from samewise.emitted_tests.replaying import is_inside
from samewise.inputs.worlds.wants import wants_in

_NO_PATHS = ("temporary file ", "the mode of ")
_FAILURES = {REFUSED: "REFUSED", TIMED_OUT: "TIMED_OUT"}


def set_up(writer: Writer, pin: Pin, *, is_script: bool) -> Iterator[str]:
    world, names = pin.case.scenario.world or World(), writer.names
    lines = set_up_code(World(files=world.files, ages=world.ages))
    for statement in names.statements("\n".join(lines)):
        yield from ast.unparse(statement).split("\n")
    yield from (f"monkeypatch.setenv({name!r}, {value!r})" for name, value in world.environment)
    if is_script:
        return
    if world.argv:
        yield f"monkeypatch.setattr('sys.argv', {['solution.py', *world.argv]!r})"


def stand_ins(writer: Writer, pin: Pin) -> str:
    """The `with` around a test that needs a clock, a server or a command. Otherwise nothing."""
    world, names, options = pin.case.scenario.world or World(), writer.names, []
    if any(want[0] == "clock" for each in (pin.trace, *pin.rivals.values()) for want in wants_in(each)):
        names.needs_module = True
        options.append(f"program, now={USUAL_TIME if world.now is None else world.now!r}")
    for name, replies in (("replies", world.replies), ("outcomes", world.outcomes)):
        if replies:
            options.append(f"{name}=[{', '.join(_reply(writer, reply) for reply in replies)}]")
    return f"with {names.helper('stand_ins')}({', '.join(options)})" if options else ""


def _reply(writer: Writer, reply: Reply) -> str:
    status = writer.names.helper(_FAILURES[reply.status]) if reply.status in _FAILURES else reply.status
    body = reply.body if isinstance(reply.body, str) else as_bytes(reply.body)
    parts = [str(status), repr(body), repr(reply.media_type)]
    given = 3 if reply.media_type != "text/plain" else 2 if body else 1
    return f"{writer.names.helper('Reply')}({', '.join(parts[:given])})"


def file_asserts(writer: Writer, pin: Pin, own: Any, theirs: Sequence[Any]) -> Iterator[str]:
    """Also on each file that only a rival changes."""
    ours = own if isinstance(own, dict) else {}
    given = dict((pin.case.scenario.world or World()).files)
    for name in dict.fromkeys([*ours, *(name for each in theirs if isinstance(each, dict) for name in each)]):
        if not isinstance(name, str) or name.startswith(_NO_PATHS) or not is_inside(name):
            continue
        path = f"{writer.names.member('pathlib', 'Path')}({name!r})"
        is_given = any(each == name.rstrip("/") or each.startswith(f"{name.rstrip('/')}/") for each in given)
        content = ours.get(name, given.get(name))
        if name not in ours and is_given and not isinstance(content, str):
            yield f"assert {path}.exists()"
        elif name not in ours and content is None and any(each.startswith(name) for each in map(str, ours)):
            continue
        elif content is None:
            yield f"assert not {path}.exists()"
        elif isinstance(content, Record) and content.name == "Figure":
            yield f"assert {path}.stat().st_size > 0"  # What it showed is known only while it is saved.
        elif name.endswith("/"):
            yield f"assert {path}.is_dir()"
        elif isinstance(content, str) and " bytes, with the checksum " not in content and "/home" not in content:
            read = "read_bytes().decode()" if "\r" in content else "read_text('utf-8')"
            yield f"assert {path}.{read} == {content!r}"
        elif isinstance(content, dict) and list(content) == ["json"] and name.endswith(".json"):
            yield from writer.asserts(f"{writer.names.module('json')}.loads({path}.read_bytes())", content["json"], [])
        elif "/home" not in show_value(content):
            yield from writer.asserts(f"{writer.names.helper('contents')}({name!r})", content, [])

"""Learns what a signature's own types mean, by asking a program in the sandbox."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from samewise.core.program import Interface
from samewise.inputs.annotations import is_plain_name
from samewise.sandbox.sandbox import Sandbox
from samewise.worker.protocol import Job, Subject

_PROGRAMS_ASKED = 3
_SECONDS = 10
_LONGEST = 50_000


def resolve_types(sandbox: Sandbox, interface: Interface, subjects: Sequence[Subject]) -> Interface:
    annotations = [parameter.annotation or "Any" for parameter in interface.parameters]
    unquoted = re.sub(r"Literal\[[^\]]*\]", "", " ".join(annotations))
    if all(map(is_plain_name, re.findall(r"[^\W\d]\w*(?![\w.])", unquoted))):
        return interface
    for subject in subjects[:_PROGRAMS_ASKED]:
        with sandbox.child_for(subject) as child:
            child.send(Job("hints", (subject, annotations)))
            lines = child.receive(first=_SECONDS, each=_SECONDS, total=0).lines
        spelt = [text for line in lines if (text := _text(line)) is not None]
        if len(spelt) == len(annotations) and spelt != annotations:
            parameters = (replace(old, annotation=new) for old, new in zip(interface.parameters, spelt, strict=True))
            return replace(interface, parameters=tuple(parameters))
    return interface


def _text(line: str) -> str | None:
    try:
        return str(json.loads(line)) if line.startswith('"') and len(line) < _LONGEST else None
    except ValueError:
        return None

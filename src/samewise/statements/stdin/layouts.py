"""Finds a script's layout: the first reading of its format section that the samples bear out."""

from collections.abc import Iterator

from samewise.statements.stdin.diagram import read_diagram
from samewise.statements.stdin.prose import read_prose
from samewise.statements.stdin.samples import infer_layout
from samewise.statements.stdin.sketch import Sketch


def find_layout(section: str, story: str, samples: list[str]) -> Sketch | None:
    for sketch in _readings(section, story):
        if sketch and sketch.fits(samples):
            return sketch
    return infer_layout(samples)


def _readings(section: str, story: str) -> Iterator[Sketch | None]:
    if sketch := read_diagram(section, story):
        yield from (sketch, sketch.glued(True), sketch.glued(False))
    for has_cases in (True, False):
        if sketch := read_prose(section or story, story, has_cases):
            yield from (sketch, sketch.glued(True), sketch.glued(False))

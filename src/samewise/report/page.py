"""One self-contained HTML page.

Programs, prompts and outputs are untrusted. The templates escape all that they show, and the page's content security
policy lets only its own script and style apply, and loads nothing.
"""

import base64
import gzip
import hashlib
import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samewise.core.display import show_probability
from samewise.core.errors import MissingExtraError
from samewise.report.reading import Contents, Listing
from samewise.report.tables import METRICS, metric_text

if TYPE_CHECKING:
    import jinja2

PROBLEMS_IN_A_PACK = 50
"""A list's details are compressed in packs, so that the browser reads only those that are opened."""

_TEMPLATES = Path(__file__).with_name("templates")
_SEARCHED_CHARACTERS = 240
_HEADLINE_METRICS = ("auroc", "picked", "accepted", "wrong")
# Controls, characters that hide or reorder text, and halves of surrogate pairs.
_DECEPTIVE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff"
    "\U000e0000-\U000e007f]"
)


def render(contents: Contents) -> Iterator[bytes]:
    """Of a list, only the index and the packs are held, never all the results."""
    environment = _environment()
    assets = {name: (_TEMPLATES / f"page.{name}").read_text(encoding="utf-8") for name in ("css", "js")}
    hashes = {name: base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for name, text in assets.items()}
    entries = iter(contents.entries)
    first = list(islice(entries, 2))
    alone = first.pop() if len(first) == 1 and not contents.study else None
    index, packs = _listed(chain(first, entries), environment.get_template("problem.html"))
    parts = environment.get_template("page.html").generate(
        contents=contents,
        entry=alone,
        tiles=_tiles(contents, index) if index else [],
        index=index and _pack([json.dumps(index)]),
        packs=packs,
        pack_size=PROBLEMS_IN_A_PACK,
        assets=assets,
        hashes=hashes,
    )
    return (_visible(part).encode() for part in parts)


def _listed(entries: Iterator[Listing], problem: "jinja2.Template") -> tuple[list[dict[str, Any]], list[str]]:
    index: list[dict[str, Any]] = []
    packs = []
    while some := list(islice(entries, PROBLEMS_IN_A_PACK)):
        index += map(_index_row, some)
        packs.append(_pack([_visible(problem.render(entry=entry)) for entry in some]))
    return index, packs


def _environment() -> "jinja2.Environment":
    try:
        import jinja2
    except ImportError:
        raise MissingExtraError("samewise report", "eval") from None
    loader = jinja2.FileSystemLoader(_TEMPLATES)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(probability=show_probability, quoted=shlex.quote)
    return environment


def _visible(text: str) -> str:
    return _DECEPTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def _pack(fragments: Sequence[str]) -> str:
    """No fragment holds a null character, so that can part them."""
    return base64.b64encode(gzip.compress("\0".join(fragments).encode(), 4, mtime=0)).decode()


def _index_row(entry: Listing) -> dict[str, Any]:
    result = entry.result
    statement = " ".join(result.prompt[: 4 * _SEARCHED_CHARACTERS].split())[:_SEARCHED_CHARACTERS]
    return {
        "name": _visible(entry.name),
        "about": _visible(
            " · ".join(filter(None, (result.entry_point, statement))) or result.reason[:_SEARCHED_CHARACTERS]
        ),
        "number": entry.number,
        "verdict": "error" if entry.error else result.verdict,
        "confidence": result.confidence,
        "shown": show_probability(result.confidence),
        "clusters": result.scores.clusters,
        "label": {True: "passes", False: "fails", None: ""}[entry.pick_passes],
        "caveat": "with findings" if result.findings else "only untested parts" if result.untested else "",
        "source": _visible(entry.source),
        "difficulty": _visible(entry.difficulty),
    }


def _tiles(contents: Contents, index: Sequence[dict[str, Any]]) -> list[tuple[str, str, str]]:
    """The headline figures: what each is, its value, and a smaller note."""
    if study := contents.study:
        return [(METRICS[name], *metric_text(study, name).partition(" ")[::2]) for name in _HEADLINE_METRICS]
    total, counts = len(index), Counter(row["verdict"] for row in index)
    labels = {"accept": "accepted", "abstain": "abstained", **({"error": "not judged"} if counts["error"] else {})}
    shares = [(label, f"{counts[name]:,}", f"{counts[name] / total:.1%}") for name, label in labels.items()]
    return [("problems", f"{total:,}", ""), *shares]

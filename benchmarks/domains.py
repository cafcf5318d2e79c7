"""How well statements are read: python benchmarks/domains.py FILE... [--show unread|dropped|outside|barren|layouts]

A file holds one problem a line, gzipped: LiveCodeBench's records with their public tests, or samewise's own format,
where the statement's examples stand in for them.
"""

import argparse
import gzip
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from samewise.core.domain import Domain
from samewise.core.problem import Problem, Sample
from samewise.core.program import Args, Example, Interface
from samewise.inputs.cases import is_opaque
from samewise.inputs.declared import declared_domain
from samewise.inputs.drawing import draw
from samewise.inputs.large import large
from samewise.inputs.membership import contains
from samewise.inputs.pool import Pool
from samewise.programs import extract
from samewise.statements.constraints.reading import read_statement
from samewise.statements.examples import read_shown

DRAWS = 12


@dataclass(frozen=True)
class Statement:
    name: str
    site: str
    prompt: str
    interface: Interface
    examples: tuple[Example, ...]
    tests: list[Args]


def statements(paths: list[str]) -> Iterator[Statement]:
    records = {}
    for path in paths:
        with gzip.open(path, "rt") as lines:
            records |= {record.get("question_id") or record["task_id"]: record for record in map(json.loads, lines)}
    return (statement(str(name), record) for name, record in records.items())


def statement(name: str, record: dict[str, Any]) -> Statement:
    prompt, starter = record.get("question_content") or record["prompt"], record.get("starter_code") or ""
    interface = Interface("script")
    if starter or record.get("entry_point"):
        codes = [sample["code"] for sample in record.get("samples", [])] or [starter + "return 0"]
        samples, entry = tuple(map(Sample, codes)), record.get("entry_point")
        interface = extract(Problem(samples=samples, starter_code=starter, entry_point=entry))[0] or interface
    examples = read_shown(prompt, interface).examples
    inputs = [test["input"] for test in json.loads(record.get("public_test_cases", "[]"))]
    tests = [tuple(map(json.loads, text.splitlines())) if starter else (text,) for text in inputs]
    site = "functions" if interface.kind != "script" else "drawn" if "Standard Input" in prompt else "prose"
    return Statement(name, site, prompt, interface, examples, tests or [example.args for example in examples])


def measure(item: Statement, show: str | None) -> dict[str, float]:
    declared = declared_domain(item.interface, item.examples)
    started = time.process_time()
    reading = read_statement(declared, item.prompt, item.interface, item.examples)
    reading_time, domain = time.process_time() - started, reading.domain
    rng, pool = Random(0), Pool.gather(item.prompt, [], item.examples)
    started = time.process_time()
    drawn = [args for size in range(DRAWS) if (args := draw(domain, rng, 2 + size, pool))]
    drawing_time = (time.process_time() - started) / DRAWS
    outside = [args for args in item.tests if not contains(domain, args)]
    is_guessed = any(promise.startswith("the layout") for promise in domain.unread)
    findings = {
        "unread": domain.unread,
        "dropped": reading.dropped,
        "outside": outside,
        "barren": [] if len(drawn) > DRAWS / 2 else [len(drawn)],
        "layouts": domain.unread[:1] if is_guessed else [],
    }
    for finding in findings.get(show or "", ()):
        print(f"{item.name}\t{finding}")
    return {
        "public tests inside": not outside and not is_opaque(domain),
        "  with no clause dropped": not outside and not is_opaque(domain) and not reading.dropped,
        "layout read from the statement": not is_guessed,
        "fully read": not domain.unread,
        "largest sizes known": domain.bounded,
        "new inputs": any(args not in item.tests for args in drawn),
        "  of other sizes": bool({len(repr(args)) for args in drawn} - {len(repr(args)) for args in item.tests}),
        "draws inside": all(contains(domain, args) for args in drawn),
        "legal larger input": has_large(domain, rng),
        "ms to read": reading_time * 1e3,
        "us a draw": drawing_time * 1e6,
    }


def has_large(domain: Domain, rng: Random) -> bool:
    args = large(domain, 0.4, "random", rng)
    return args is not None and contains(domain, args)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--show", choices=["unread", "dropped", "outside", "barren", "layouts"])
    parser.add_argument("--third", type=int, nargs="+", default=[0, 1, 2], help="which thirds of the problems to use")
    options = parser.parse_args()
    rows = defaultdict(list)
    for position, item in enumerate(statements(options.files)):
        if position % 3 in options.third:
            rows[item.site].append(measure(item, options.show))
    rows["all"] = [row for site in list(rows.values()) for row in site]
    print(f"{'':32}" + "".join(f"{f'{site} ({len(found)})':>17}" for site, found in rows.items()))
    for column in rows["all"][0]:
        is_time = column.startswith(("ms", "us"))
        values = [[row[column] for row in found] for found in rows.values()]
        cells = [f"{statistics.median(v):.1f}" if is_time else f"{statistics.mean(v):.1%}" for v in values]
        print(f"{column + ' (median)' * is_time:32}" + "".join(f"{cell:>17}" for cell in cells))


if __name__ == "__main__":
    main()

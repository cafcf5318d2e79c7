"""Judges labelled samples with and without a witness, and shows what it changed and cost.

    python benchmarks/witness_study.py FILE... --model MODEL [--base-url URL] [--max-tokens N]
    python benchmarks/witness_study.py FILE... --recorded DIR

Each FILE is as for `fit_confidence.py`. With `--recorded`, the reply to `DIR/prompts/NAME` is `DIR/replies/NAME`.
A prompt that has none yet is written there, and gets an empty reply.
"""

import argparse
import hashlib
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from sklearn.metrics import roc_auc_score

from samewise.batch.problems import problem_from_dict
from samewise.core.records import read_records
from samewise.core.result import Result
from samewise.core.settings import Settings
from samewise.engine.checking import study
from samewise.models.loading import load_model
from samewise.models.protocol import Decoding
from samewise.witnessing.checking import examine
from samewise.witnessing.witness import Witness

KINDS = {"about ten tests": "tests", "Write a reference solution": "reference", "in place of the `...`": "rulings"}


def recorded(folder: Path, missing: list[str]) -> Callable[[str], str]:
    def reply(prompt: str) -> str:
        kind = next(name for words, name in KINDS.items() if words in prompt)
        name = f"{kind}-{hashlib.sha256(prompt.encode()).hexdigest()[:10]}.txt"
        if (folder / "replies" / name).exists():
            return (folder / "replies" / name).read_text()
        (folder / "prompts" / name).write_text(prompt)
        missing.append(name)
        return ""

    return reply


def show(title: str, records: list[dict[str, Any]], results: list[Result]) -> None:
    labels = [[sample["passed"] for sample in record["samples"]] for record in records]
    picks = [each.chosen is not None and row[each.chosen] for each, row in zip(results, labels, strict=True)]
    accepted = [pick for pick, each in zip(picks, results, strict=True) if each.verdict == "accept"]
    passed = [label for row in labels for label in row]
    confidences = [sample.confidence for each in results for sample in each.samples]
    print(
        f"  {title:8} right picks {sum(picks)} of {sum(map(any, labels))} possible  accepts {len(accepted)}  "
        f"wrong {accepted.count(False)}  auroc {roc_auc_score(passed, confidences):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--recorded", type=Path)
    parser.add_argument("--jobs", type=int, default=1, help="problems at once")
    args = parser.parse_args()
    missing: list[str] = []
    model = load_model(recorded(args.recorded, missing) if args.recorded else args.model, base_url=args.base_url)
    judge = partial(study, settings=Settings())

    def both(record: dict[str, Any]) -> tuple[Result, Result, Witness]:
        witness = Witness(model, Decoding(max_tokens=args.max_tokens))
        plain = judge(problem_from_dict(record))
        return plain[0], examine(witness, plain, judge)[0], witness

    records = [record for file in args.files for _, record in read_records(file)]
    with ThreadPoolExecutor(args.jobs) as pool:
        plain, heard, witnesses = map(list, zip(*pool.map(both, records), strict=True))
    print(f"{len(records)} problems; asked about {sum(bool(each.bought) for each in witnesses)}")
    show("without", records, plain)
    show("with", records, heard)
    tokens = [each.testimony().tokens for each in witnesses]
    print(f"  {sum(len(each.bought) for each in witnesses)} requests, {len(missing)} without a recorded reply")
    print(f"  {sum(each.prompt + each.reply + each.cached for each in tokens):,} tokens")
    objections = Counter(
        record["samples"][each.chosen]["passed"]
        for record, each in zip(records, heard, strict=True)
        if each.reason.startswith("The witness, by")
    )
    print(f"  it contradicted {objections[False]} wrong picks and {objections[True]} right ones")


if __name__ == "__main__":
    main()

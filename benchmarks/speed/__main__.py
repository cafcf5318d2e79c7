"""Measures every figure of docs/measurements/speed.md, on an otherwise idle machine.

    python -m benchmarks.speed FILE... [--only PART...]

Each FILE is `<benchmark>__<model>.jsonl.gz`, in the format of `samewise batch`. All the parts take about 45 minutes on
two cores. `start`, `programs` and `memory` make their own problems, and need no FILE.
"""

import argparse
from pathlib import Path

from benchmarks.speed import batches, published, single
from benchmarks.speed.running import read_problems

PARTS = {
    "published": published.compare,
    "start": single.start,
    "programs": single.programs,
    "recorded": batches.recorded,
    "cores": batches.cores,
    "memory": batches.memory,
    "report": batches.report,
}
_NEED_NO_FILES = {"start", "programs", "memory"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS)
    args = parser.parse_args()
    names = args.only or [name for name in PARTS if args.files or name in _NEED_NO_FILES]
    problems = read_problems(args.files)
    if "humaneval" not in problems and (needy := set(names) - _NEED_NO_FILES):
        parser.error(f"{min(needy)} needs recorded samples, with a file humaneval__<model>.jsonl.gz among them")
    for name in names:
        print(f"\n{name}", flush=True)
        for what, figure in PARTS[name](problems):
            print(f"  {what}: {figure}", flush=True)


if __name__ == "__main__":
    main()

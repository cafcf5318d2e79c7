"""Prints the table of docs/measurements/comparison.md from a study that `samewise eval -o` saved.

python benchmarks/comparison_table.py STUDY
"""

import sys
from pathlib import Path

from samewise.report.reading import read_contents
from samewise.report.tables import estimate_text


def main() -> None:
    study = read_contents(Path(sys.argv[1])).study
    levels = [level for level in study.sizes if level != "all"]
    header = ["score", "r", *levels, "AUROC", "accuracy", "false accepts"]
    rows = [header, ["---"] * len(header)]
    for each in (technique for technique in study.techniques if technique.abstention):
        r = {level: found and found.r for level, found in each.pearson.items()}
        by_level = [f"{r[level].value:+.2f}" if r[level] else "n/a" for level in levels]
        accuracy, false_accepts = estimate_text(each.abstention.accuracy, ".0%"), each.abstention.false_accepts.value
        auroc = estimate_text(each.auroc, ".2f")
        rows.append([each.name, estimate_text(r["all"], "+.2f"), *by_level, auroc, accuracy, f"{false_accepts:.0%}"])
    print(f"{study.problems} problems, {study.samples} samples\n")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()

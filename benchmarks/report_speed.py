"""Times the report of many problems: writing it, and opening, filtering and expanding it in Chromium.

    python benchmarks/report_speed.py RESULTS [--problems 10000]

RESULTS is from `samewise batch`. Its lines are repeated, under new ids, up to that number.
"""

import argparse
import itertools
import json
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from samewise.cli.main import main as samewise

STEPS = {
    "search": lambda page: page.fill("#search", "problem-12"),
    "clear the search": lambda page: page.fill("#search", ""),
    "sort": lambda page: page.select_option("#order", "surest"),
    "filter": lambda page: page.select_option("#verdict", index=1, force=True),
    "expand": lambda page: (page.locator("#list summary").first.click(), page.wait_for_selector(".problem")),
}


def measure(results: Path, problems: int) -> dict[str, float]:
    """CPU seconds by step: of this process to write the page, and of the page's main thread for the rest."""
    records = itertools.cycle(json.loads(line) for line in results.read_text().splitlines())
    with tempfile.TemporaryDirectory() as folder:
        source, page = Path(folder, "results.jsonl"), Path(folder, "page.html")
        with source.open("w") as file:
            for line, record in zip(range(1, problems + 1), records, strict=False):
                print(json.dumps(record | {"line": line, "task_id": f"problem-{line}"}), file=file)
        started = time.process_time()
        if samewise(["report", str(source), "-o", str(page)]):
            raise SystemExit("the report could not be written")
        return {"write": time.process_time() - started, **measure_in_browser(page.as_uri())}


def measure_in_browser(address: str) -> dict[str, float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        steps = {"open": lambda page: (page.goto(address), page.wait_for_selector("#list summary")), **STEPS}
        seconds: dict[str, float] = {}
        for name, step in steps.items():
            step(page)
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            metrics = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
            seconds[name] = metrics["TaskDuration"] - sum(seconds.values())
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("--problems", type=int, default=10_000)
    args = parser.parse_args()
    for step, seconds in measure(args.results, args.problems).items():
        print(f"{step}: {seconds:.3f} s")


if __name__ == "__main__":
    main()

"""Fuzzes one parser with atheris: python fuzz/run.py TARGET [FOLDER...] [libFuzzer's options]

The first folder keeps what the fuzzer learns. Give a file in place of the folders to replay it.
"""

import argparse
import sys
import tempfile
import time
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["samewise"]):
    import targets

    from samewise.inputs.guessing import candidates  # noqa: F401
    from samewise.statements.constraints import scripts  # noqa: F401

    # The product imports these late, when it would be too late to instrument them.
    from samewise.statements.examples import code, histories, samples, sessions, steps, typed  # noqa: F401
    from samewise.statements.stdin import layouts  # noqa: F401

_MOST_SECONDS = 1.0
_DEFAULTS = ("-max_len=4096", "-timeout=20", "-rss_limit_mb=1024", "-print_final_stats=1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=targets.TARGETS)
    parser.add_argument("rest", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)

    def try_one(data: bytes) -> None:
        start = time.process_time()
        targets.TARGETS[arguments.target](data.decode(errors="replace"))
        assert time.process_time() - start < _MOST_SECONDS, "too slow"

    with tempfile.TemporaryDirectory() as folder:
        options = _starting_options(arguments.target, Path(folder))
        atheris.Setup([sys.argv[0], *_DEFAULTS, *options, *arguments.rest], try_one)
        atheris.Fuzz()


def _starting_options(target: str, folder: Path) -> list[str]:
    """Writes the seeds and the dictionary as the files that libFuzzer reads."""
    seeds = {folder / f"seed{number}": seed for number, seed in enumerate(targets.seeds(target))}
    for path, seed in seeds.items():
        path.write_bytes(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in targets.words())
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    return [f"-dict={folder / 'words'}", f"-seed_inputs={','.join(map(str, seeds))}"]


if __name__ == "__main__":
    main()

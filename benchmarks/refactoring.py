"""`samewise diff` beside `crosshair diffbehavior`, on rewrites and slips in the functions of installed packages.

    python benchmarks/refactoring.py WORK_FOLDER

The functions are picked by a fixed rule, and edited mechanically. Some slips change nothing, so a slip counts only if
an input is known on which plain Python shows a difference: from either tool, a long random search, or READ_INPUTS.
The search and CrossHair's answers are kept in the folder. These packages are trusted: their code runs with no sandbox.
"""

import argparse
import ast
import copy
import hashlib
import importlib.util
import inspect
import json
import re
import resource
import signal
import subprocess
import sys
import time
import types
import typing
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import psutil
from edits import rewritten, slips

import samewise
from samewise.repositories.modules import Module

PACKAGES = "packaging rich click jinja2 idna urllib3 pydantic hypothesis huggingface_hub markdown_it _pytest pip mypy"
PACKAGES += " transformers"
PURE_IMPORT = re.compile(
    r"(?:from|import) (?:__future__|typing|re|math|string|itertools|functools|collections|unicodedata)\b"
)
IMPURE_NAMES = {"open", "print", "input", "eval", "exec", "id", "hash", "globals", "__import__", "__file__", "__name__"}
PLAIN_TYPE = re.compile(
    r"(?:(?:str|int|float|bool|bytes|None|[lL]ist|[tT]uple|[dD]ict|Optional|Sequence|Iterable)\b|[][,|. ])+"
)
RANDOM_INPUTS = 20_000
# Model-written, from reading the slips of seed 0 that nothing else exposed. Neither tool sees them.
READ_INPUTS = {
    "_validate_expression_syntax": "['(', 'a', ')'], ''",
    "_parse_musl_version": r"'musl libc\nVersion 1.2'",
    "_ansi_tokenize": r"'\x1b(Bab'",
    "_adjust_range_header": "'bytes=0-', 1 | 'bytes=0-9', 1",
    "get_optimal_tiled_canvas": "(4, 9), (4, 4), 1, 9",
}


class Pair(NamedTuple):
    label: str
    name: str
    before: str
    after: str
    slip: str | None


def functions_of(package: str, random: Random) -> Iterator[tuple[str, str, str]]:
    """At most one from a file, each with the parts of its module that it uses."""
    root = Path(importlib.util.find_spec(package).origin).parent
    files = sorted(path for path in root.rglob("*.py") if not {"_vendor", "test", "tests"} & set(path.parts))
    for path in random.sample(files, len(files)):
        if not re.search(rb"(?m)^def \w+\(\s*\w+: (?:str|int|float|bytes|[lL]ist)", data := path.read_bytes()):
            continue
        module = Module(path.name, data)
        for name in random.sample(sorted(module.definitions), len(module.definitions)):
            if is_plain(module.definitions[name]) and (source := standalone(module, name)):
                yield f"{package}/{path.relative_to(root)}:{name}", name, source
                break


def is_plain(node: ast.AST) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.args.vararg or node.args.kwarg or node.args.kwonlyargs:
        return False
    kinds = [each.annotation and ast.unparse(each.annotation) for each in (*node.args.posonlyargs, *node.args.args)]
    statements = sum(isinstance(each, ast.stmt) for each in ast.walk(node))
    return bool(kinds) and all(kind and PLAIN_TYPE.fullmatch(kind) for kind in kinds) and 4 <= statements <= 40


def standalone(module: Module, name: str) -> str | None:
    basis = module.basis(name)
    nodes = [node for each in basis for top in each.nodes for node in ast.walk(top)]
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    if not all(map(PURE_IMPORT.match, imports)) or any(isinstance(node, ast.Global) for node in nodes):
        return None
    if any(each.uses & IMPURE_NAMES for each in basis):
        return None
    source = ast.unparse(ast.parse("from __future__ import annotations\n" + "".join(each.text for each in basis)))
    with suppress(NameError):
        typing.get_type_hints(load(source)[name])
        return source
    return None


def pairs_of(per_package: int, count: int, seed: int) -> Iterator[Pair]:
    for package in PACKAGES.split():
        found = 0
        for label, name, source in functions_of(package, Random(f"{seed} {package}")):
            if len(planted := slips(source, name, count, Random(f"{seed} {label}"))) == count:
                yield Pair(label, name, source, rewritten(source, name), None)
                yield from (Pair(label, name, source, text, slip) for slip, text in planted)
                if (found := found + 1) == per_package:
                    break


def load(source: str) -> dict[str, Any]:
    module = sys.modules["subject"] = types.ModuleType("subject")
    exec(source, vars(module))
    return vars(module)


def behaviour(function: Callable[..., Any], args: tuple[Any, ...], keywords: dict[str, Any]) -> object:
    args, keywords = copy.deepcopy((args, keywords))
    signal.setitimer(signal.ITIMER_PROF, 0.5)
    try:
        value = function(*args, **keywords)
        return list(value) if isinstance(value, Iterator) else value, args, keywords
    except Exception as error:
        return type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def differs_on(pair: Pair, inputs: Iterator[tuple[tuple[Any, ...], dict[str, Any]]]) -> str | None:
    """The first input that shows a difference."""
    functions = [load(source)[pair.name] for source in (pair.before, pair.after)]
    deadline = time.process_time() + 2
    for args, keywords in inputs:
        one, other = (behaviour(function, args, keywords) for function in functions)
        if one != other and len({re.sub(r" at 0x\w+", "", repr(each)) for each in (one, other)}) > 1:
            return repr((args, keywords))
        if time.process_time() > deadline:
            break
    return None


def replays(pair: Pair, arguments: list[str]) -> bool:
    inputs = []
    for text in arguments:
        with suppress(Exception):
            inputs.append(eval(f"(lambda *a, **k: (a, k))({text})", {"inf": float("inf"), "nan": float("nan")}))
    return differs_on(pair, iter(inputs)) is not None


def random_inputs(pair: Pair) -> Iterator[tuple[tuple[Any, ...], dict[str, Any]]]:
    """Made of both versions' constants, by code that shares nothing with samewise's generators."""
    random = Random(0)
    constants = [n.value for n in ast.walk(ast.parse(f"{pair.before}\n{pair.after}")) if isinstance(n, ast.Constant)]
    texts = [c.decode("latin-1") if isinstance(c, bytes) else c for c in constants if isinstance(c, str | bytes)]
    words = [each for each in texts if len(each) < 20]
    letters = [*"".join(each for each in texts if len(each) < 60), *"aAbZ019 \n\t.,-_/\\'\"é\x00"]
    numbers = [c for c in constants if type(c) in (int, float)] + [0, 1, 2, 10]

    def draw(kind: Any) -> Any:
        origin, inner = typing.get_origin(kind) or kind, typing.get_args(kind)
        size = random.choice([0, 1, 1, 2, 2, 3, 4, 6, 10, 30])
        if origin in (typing.Union, types.UnionType):
            return draw(random.choice(inner))
        if origin in (str, bytes):
            few = [random.choice(random.choice([words or letters, letters])) for _ in range(random.randint(1, 6))]
            text = "".join(random.choices(few, k=size))
            return text if origin is str else text.encode()
        if origin in (int, float):
            near = random.choice(numbers) * random.choice([1, 1, 1, -1, 2, *numbers]) + random.randint(-2, 2)
            number = random.choice([near, near, random.randint(0, 9), 10 ** random.uniform(-2, 6)])
            return origin(max(-1e18, min(number, 1e18)))
        if origin in (bool, type(None)):
            return random.random() < 0.5 if origin is bool else None
        if origin is dict:
            return {draw(inner[0] if inner else str): draw(inner[1] if inner else int) for _ in range(min(size, 4))}
        if origin is tuple and inner and inner[-1] is not ...:
            return tuple(map(draw, inner))
        return (tuple if origin is tuple else list)(draw(inner[0] if inner else int) for _ in range(min(size, 6)))

    function = load(pair.before)[pair.name]
    kinds = [kind for name, kind in typing.get_type_hints(function).items() if name != "return"]
    for _ in range(RANDOM_INPUTS):
        yield (
            tuple(map(draw, kinds[: len(kinds) - random.randint(0, len(inspect.unwrap(function).__defaults__ or ()))])),
            {},
        )


def ask_crosshair(pair: Pair, folder: Path, seconds: float) -> dict[str, Any]:
    (folder / "before.py").write_text(pair.before)
    (folder / "after.py").write_text(pair.after)
    command = [sys.executable, "-B", "-m", "crosshair", "diffbehavior", f"before.{pair.name}", f"after.{pair.name}"]
    command += [f"--per_condition_timeout={seconds}", "--exception_equivalence=SAME_TYPE"]
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (int(3 * seconds + 4),) * 2)
        said = process.communicate()[0].decode(errors="replace")
    end = resource.getrusage(resource.RUSAGE_CHILDREN)
    found = re.findall(r"(?m)^Given: \((.*)\),$", said)
    spent = end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime
    return {"inputs": found, "seconds": spent, "status": process.returncode}


def ask_samewise(pair: Pair, effort: str) -> dict[str, Any]:
    def spent() -> float:
        return sum(sum(each.cpu_times()[:4]) for each in (psutil.Process(), *psutil.Process().children(recursive=True)))

    start = spent()
    try:
        result = samewise.diff(pair.before, pair.after, entry_point=pair.name, effort=effort)
        found = {"inputs": [each.input[len(pair.name) + 1 : -1] for each in result.differences], "said": result.result}
    except samewise.InputError as error:
        found = {"inputs": [], "said": str(error)}
    return found | {"seconds": spent() - start}


def kept(folder: Path, key: object, work: Callable[[], Any]) -> Any:
    path = folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.json"
    if not path.exists():
        path.write_text(json.dumps(work()))
    return json.loads(path.read_text())


def measure(pair: Pair, args: argparse.Namespace) -> dict[str, Any]:
    answers = {"samewise": ask_samewise(pair, args.effort)}
    if args.crosshair_seconds:
        seconds = args.crosshair_seconds
        answers["crosshair"] = kept(args.work, (pair, seconds), lambda: ask_crosshair(pair, args.work, seconds))
    for answer in answers.values():
        answer["caught"] = replays(pair, answer["inputs"])
    witnesses = [text for answer in answers.values() if answer["caught"] for text in answer["inputs"][:1]]
    if not witnesses and (searched := kept(args.work, pair, lambda: differs_on(pair, random_inputs(pair)))):
        witnesses = [searched]
    witnesses += [text for text in READ_INPUTS.get(pair.name, "").split(" | ") if text and replays(pair, [text])]
    ours = answers["samewise"]
    if ours["caught"] != bool(witnesses or ours["inputs"]) or not (
        pair.slip or ours["said"] in ("proved", "no_difference_found")
    ):
        print(
            f"{pair.label}: {pair.slip or 'rewrite'}",
            f"\n    samewise: {ours['said']} {ours['inputs']}; known: {witnesses[:1]}",
            flush=True,
        )
    return {"pair": pair, "changes": bool(witnesses), **answers}


def report(rows: list[dict[str, Any]]) -> None:
    planted = [row for row in rows if row["pair"].slip]
    changing = [row for row in planted if row["changes"]]
    rewrites = [row for row in rows if not row["pair"].slip]
    packages = {row["pair"].label.partition("/")[0] for row in rows}
    print(f"\n{len(rewrites)} functions of {len(packages)} packages; {len(changing)} of {len(planted)} slips matter")
    print(f"rewrites that really differ: {sum(row['changes'] for row in rewrites)}")
    for tool in [tool for tool in ("samewise", "crosshair") if tool in rows[0]]:
        caught = sum(row[tool]["caught"] for row in changing)
        alarms = sum(bool(row[tool]["inputs"]) and not row[tool]["caught"] for row in rows)
        seconds = sum(row[tool]["seconds"] for row in rows) / len(rows)
        print(
            f"{tool}: caught {caught} ({caught / len(changing):.1%}), missed {len(changing) - caught}, "
            f"alarms on rewrites {sum(bool(row[tool]['inputs']) for row in rewrites)}, "
            f"differences that do not replay {alarms}, {seconds:.2f} CPU s a pair"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--per-package", type=int, default=4)
    parser.add_argument("--slips", type=int, default=3, help="for each function")
    parser.add_argument("--seed", type=int, default=0, help="picks other functions and slips")
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--crosshair-seconds", type=float, default=2.0, help="its limit for a pair; 0 leaves it out")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGPROF, give_up)
    report([measure(pair, args) for pair in pairs_of(args.per_package, args.slips, args.seed)])


if __name__ == "__main__":
    main()

"""How a problem is put to a chat model or a base model."""

import re
import textwrap
from collections.abc import Sequence

from samewise.core.problem import Problem
from samewise.demonstrations.protocol import Demonstration
from samewise.models.protocol import Decoding, Message, Model, Prompt
from samewise.solving.demonstrating import imports_of

FENCE = "```python\n"
_QUOTES = '"""'
_DEFINITION = re.compile(r"^[ \t]*(?:async )?def (\w+)\(", re.MULTILINE)
_NEXT_DEFINITION = ("\ndef ", "\nasync def ", "\nclass ", "\n@", "\nif __name__")
_INDENTED_DOCSTRING = re.compile(r"""\n*[ \t]+(?:\"\"\"|''')""")


def build_prompt(
    problem: Problem,
    model: Model,
    decoding: Decoding,
    demonstrations: Sequence[Demonstration] = (),
    earlier: str | None = None,
) -> Prompt:
    """The prompt with as many of the demonstrations, given best first, as fit. The best stands next to the problem.

    `earlier` is an answer to show after the problem, for the second round of mutual information.
    """
    write = _conversation if model.chat else _source_file
    for count in range(len(demonstrations), 0, -1):
        prompt = write(problem, demonstrations[:count][::-1], earlier)
        if model.fits(prompt, decoding):
            return prompt
    return write(problem, (), earlier)


def instruct(model: Model, instruction: str, lead: str = "", stop: tuple[str, ...] = ()) -> Prompt:
    """A request for something other than a solution, in the form that the model takes."""
    if model.chat:
        return Prompt(messages=(Message("user", instruction),), lead=lead, stop=stop)
    return Prompt(text=f"{instruction}\n\n", lead=lead, stop=stop)


def describe(problem: Problem) -> str:
    """The problem in words: the statement, the code to start from, and the user's examples."""
    statement, starter = _statement_and_starter(problem)
    parts = [statement]
    if starter:
        parts.append(f"Complete this code:\n{_fenced(starter)}")
    elif problem.entry_point:
        parts.append(f"Name the function `{problem.entry_point}`.")
    return "\n\n".join(filter(None, parts))


def _conversation(problem: Problem, demonstrations: Sequence[Demonstration], earlier: str | None) -> Prompt:
    messages = []
    for statement, code, imports in demonstrations:
        if imports is None:
            asked, answer = Problem(prompt=statement), code
        else:
            asked, answer = Problem(starter_code=statement), f"{imports}\n\n\n{code}"
        messages += [_question(describe(asked)), Message("assistant", _fenced(answer))]
    task = describe(problem)
    if earlier is not None:
        task += f"\n\nOne answer to this is:\n{_fenced(earlier)}\n\nNow give your own answer."
    return Prompt(messages=(*messages, _question(task)), lead=FENCE, stop=("\n```",), entry_point=problem.entry_point)


def _question(task: str) -> Message:
    return Message("user", f"{task}\n\nReply with the whole Python code in one code block, without tests.")


def _source_file(problem: Problem, demonstrations: Sequence[Demonstration], earlier: str | None) -> Prompt:
    """Base models of code know source files, so each task is a docstring followed by its code.

    A project's functions stand as they do in their own files, below the imports of them all.
    """
    statement, starter = _statement_and_starter(problem)
    solved = [*demonstrations, *([] if earlier is None else [Demonstration(statement, earlier)])]
    parts = ["\n".join(imports_of(demonstrations[::-1]))]
    parts += [(_docstring(task) if imports is None else "") + code.strip() for task, code, imports in solved]
    text = "".join(f"{part}\n\n\n" for part in parts if part) + _docstring(statement)
    # Tokenizers join a line break to the indentation after it, so a lead that ended in one would mislead.
    lead = starter.rstrip() or (f"def {problem.entry_point}" if problem.entry_point else "")
    stop: tuple[str, ...] = (f"\n{_QUOTES}", "\n```")
    if any(each.imports is not None for each in demonstrations):
        # No statement stands between a project's functions, so the model would go on inventing more of them.
        stop += _NEXT_DEFINITION
        if not _DEFINITION.search(lead) and not problem.entry_point:
            lead = f"{lead}\n\n\ndef".lstrip()
    return Prompt(text=text, lead=lead, stop=stop, entry_point=problem.entry_point)


def _statement_and_starter(problem: Problem) -> tuple[str, str]:
    """A statement that is itself the start of the code, or a docstring for that, is moved there."""
    statement, starter = problem.prompt, problem.starter_code
    if starter.strip() and _INDENTED_DOCSTRING.match(statement):
        statement, starter = "", starter.rstrip() + "\n" + statement.lstrip("\n")
    elif statement.lstrip().startswith(("def ", "from ", "import ", "class ")) and _DEFINITION.search(statement):
        statement, starter = "", statement
    notes = [f"You may assume: {problem.requires}"] if problem.requires else []
    notes += [f"It must satisfy this example:\n{example}" for example in problem.examples]
    return "\n\n".join([textwrap.dedent(statement).strip(), *notes]).strip(), starter.strip("\n")


def _fenced(code: str) -> str:
    return f"{FENCE}{code.strip()}\n```"


def _docstring(statement: str) -> str:
    body = statement.strip().replace(_QUOTES, "'''")
    return f"{_QUOTES}\n{body}\n{_QUOTES}\n" if body else ""

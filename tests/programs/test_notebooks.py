import json

import pytest

from samewise.cli.files import program_files, read_program
from samewise.core.errors import InputError
from samewise.core.problem import Problem, Sample
from samewise.programs import extract
from samewise.programs.notebooks import without_magics

CODE = "def f(n):\n    return (n\n% 10)\n"


def notebook(*cells, output=""):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": [output]} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "def f(n): wrong"}, *code], "nbformat": 4})


def program(text):
    return extract(Problem(samples=(Sample(text),), entry_point="f"))[1][0]


@pytest.mark.parametrize(
    "text",
    [
        f"%matplotlib inline\n!echo don't (\nfiles = !ls\n{CODE}f?\n%timeit f(3)\n",
        f"Try this:\n```python\n%%time\n!pip install x\n{CODE}```\n",
        f"get_ipython().run_line_magic('matplotlib', 'inline')\n{CODE}",
        notebook("%%bash\nrm -r x", f"%%time\n{CODE}", "%load_ext autoreload", "f(3)", "display(f(4))"),
        notebook("def f(n):\n    return (n\n% 10)"),
    ],
)
def test_the_program_is_the_same_with_what_ipython_adds(text):
    assert (program(text).flaw, program(text).fingerprint) == (None, program(CODE).fingerprint)


def test_what_a_magic_runs_is_kept_and_so_is_text():
    text = 'HELP = """\n%time\n!x\n"""\n'
    assert without_magics(f"{text}%time a = 1\nb = %time g()\n") == f"{text}a = 1\nb = g()\n"
    assert without_magics("if a:\n    !pip install x\n") == "if a:\n    pass\n"


def test_a_function_that_rests_on_the_shell_is_not_taken_for_one_that_does_not():
    assert "syntax error" in program("def f(n):\n    !touch x\n    return n\n").flaw


def test_notebooks_are_found_in_a_folder_and_read_whatever_their_outputs_weigh(tmp_path):
    (tmp_path / "a.ipynb").write_text(notebook(CODE, output="x" * 2_000_000))
    (tmp_path / "b.ipynb").write_text('{"cells": [3]}')
    (tmp_path / "notes.md").write_text("Notes.")
    good, bad = program_files([str(tmp_path)])
    assert read_program(good) == CODE
    with pytest.raises(InputError, match="not a Jupyter notebook"):
        read_program(bad)


def test_any_number_of_magics_is_read_in_one_pass():
    assert without_magics("x = 1 \\\n% 2\n# a\n\n%a\n" * 2000) == "x = 1 \\\n% 2\n# a\n\n\n" * 2000

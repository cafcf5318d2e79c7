import pytest

from samewise.core.domain import Domain, Variable
from samewise.core.program import Interface, Parameter
from samewise.inputs.description import describe
from samewise.inputs.guessing.clues import Clues
from samewise.inputs.guessing.columns import column_names
from samewise.inputs.guessing.documentation import Entry, documented
from samewise.inputs.guessing.readings import likely_forms
from samewise.inputs.guessing.type_phrases import annotation_of


@pytest.mark.parametrize(
    "docstring",
    [
        "Sum.\n\nArgs:\n    xs (list of float): The values.\n",
        "Sum.\n\nParameters\n----------\nxs : list of float\n    The values.\n",
        "Sum.\n\n:param xs: The values.\n:type xs: list of float\n",
        "Sum.\n\n@param xs: The values.\n@type xs: list of float\n",
        "Sum.\n\nParameters:\n- xs (list of float): The values.\n- n (int): A count.\n",
        "Sum.\n\n:param xs: list of float, the values.\n",
    ],
)
def test_docstrings_of_every_style_give_types(docstring):
    assert annotation_of(documented(docstring)["xs"]) == "list[float]"


@pytest.mark.parametrize(
    ("kind", "description", "annotation"),
    [
        ("tuple of tuple of str", "", "tuple[tuple[str, ...], ...]"),
        ("Dict[str, int], optional", "", "Dict[str, int]"),
        ("pd.DataFrame", "", "DataFrame"),
        ("list", "A list of strings to join.", "list[str]"),
        ("int, optional", "The list's length.", "int"),
        ("", "The number of rows.", "number"),
        ("", "Whatever the caller likes.", None),
    ],
)
def test_type_phrases(kind, description, annotation):
    assert annotation_of(Entry(kind, description)) == annotation


def test_a_methods_parameters_are_typed_without_a_run():
    source = '''
class Mailer:
    def send(self, email, sizes, order):
        """:param sizes: list of float, in megabytes"""
        return email.lower(), order["total"]
'''
    interface = Interface("method", "send", tuple(map(Parameter, ("email", "sizes", "order"))))
    forms = likely_forms(Clues(interface, "", (source,)))
    assert describe(Domain(tuple(Variable("x", form.shape) for form in forms))) == (
        "x: text that is an e-mail address (guessed)",
        "x: list, each real number (guessed)",
        "x: {'total': integer from 0 to 100} (guessed)",
    )


def test_columns_are_those_that_are_read_and_not_those_that_are_made_or_invented():
    reads = "def f(df):\n    df['total'] = df['price'] * df['{}']\n    return df.sort_values('total')"
    clues = Clues(Interface("function", "f", (Parameter("df"),)), "", tuple(map(reads.format, ("n", "n", "qty"))))
    assert column_names(clues) == ["price", "n"]

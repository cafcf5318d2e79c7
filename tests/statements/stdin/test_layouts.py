from random import Random

import pytest

from samewise.core.domain import Domain
from samewise.core.program import Example, Interface
from samewise.inputs.cases import is_opaque, pack, unpack
from samewise.inputs.drawing import draw
from samewise.inputs.membership import contains
from samewise.inputs.pool import Pool
from samewise.statements.constraints import refine


def stdin(text):
    return (text.replace("/", "\n") + "\n",)


def read(prompt, *samples):
    return refine(Domain(), prompt, Interface("script"), [Example(stdin(sample)) for sample in samples])


def drawn(figure, constraints):
    return (
        f"Input\n\nThe input is in the following format:\n{figure}\n\nOutput\n\nA number.\n\nConstraints\n{constraints}"
    )


def told(text):
    return f"A story.\n\nInput\n{text}\n\nOutput\nA number."


CASES = {
    "list": (drawn("N K\nA_1 A_2 \\ldots A_N", "- 1 \\leq K \\leq N \\leq 9\n- 0 \\leq A_1 < \\dots < A_N \\leq 10^2"),
             "2 1/3 4", ["3 3/0 5 100"], ["2 3/3 4", "2 1/4 4", "2 1/3", "1 1/101"]),
    "tree": (drawn("N\nu_1 v_1\n\\vdots\nu_{N-1} v_{N-1}",
                   "- 2 \\le N \\le 9\n- 1 \\le u_i < v_i \\le N\n- The graph is a tree."),
             "2/1 2", ["3/1 3/2 3"], ["3/1 2/1 2", "2/2 1"]),
    "maze": (drawn("H W\nC_{1,1}C_{1,2}\\dotsC_{1,W}\n\\vdots\nC_{H,1}C_{H,2}\\dotsC_{H,W}",
                   "- 1 \\le H, W \\le 9\n- C_{i,j} is S, #, or ..\n- There is exactly one start."),
             "2 2/S./##", ["1 3/.#S"], ["1 2/SS", "1 2/S", "1 2/Sx"]),
    "queries": (drawn("N Q\nquery_1\n\\vdots\nquery_Q\n\nEach query is in one of these forms:\n1 l r\n\n2 x",
                      "- 1 \\le N, Q \\le 9\n- 1 \\le l \\le r \\le N\n- For the second type, 0 \\le x \\le 50."),
                "3 2/1 1 2/2 7", ["1 1/2 50"], ["3 1/1 2 1", "3 1/2 51", "3 1/3 1"]),
    "ragged": (drawn("N\nK_1\nA_{1,1} \\ldots A_{1,K_1}\n\\vdots\nK_N\nA_{N,1} \\ldots A_{N,K_N}",
                     "- 1 \\le N \\le 5\n- 1 \\le K_i \\le 3\n- 1 \\le A_{i,j} \\le 9"),
               "2/1/5/2/6 7", ["1/3/1 2 9"], ["1/2/1", "1/4/1 1 1 1"]),
    "triangle": (drawn("N\nA_{1,1}\nA_{2,1} A_{2,2}\n\\vdots\nA_{N,1} A_{N,2} \\ldots A_{N,N}",
                       "- 1 \\le N \\le 5\n- 1 \\le A_{i,j} \\le N"),
                 "2/1/2 1", ["3/1/2 3/3 3 3"], ["2/1 1/2 1"]),
    "drawn cases": (drawn("T\n\\mathrm{case}_1\n\\vdots\n\\mathrm{case}_T\n\nEach case is as follows:\nN\nS",
                          "- 1 \\le T \\le 9\n- 1 \\le N\n- S is a string of length N consisting of 0 and 1.\n"
                          "- The sum of N over all test cases is at most 6."),
                    "1/2/10", ["2/3/001/1/1"], ["1/2/1", "2/4/1111/3/111", "1/1/2"]),
    "told cases": (told("The first line contains a single integer t (1 \\le t \\le 9) — the number of test cases. "
                        "Each test case consists of two lines.\n"
                        "The first line of each test case contains an integer n (1 \\le n \\le 5).\n"
                        "The second line contains n distinct integers p_1, p_2, \\dots, p_n (1 \\le p_i \\le n)."),
                   "1/2/2 1", ["2/1/1/3/3 1 2"], ["1/2/1 1", "1/2/1 3"]),
    "lost markup": (told("The first line contains integers n and m (1 ≤ n, m ≤ 2·105). Next m lines describe the "
                         "spans. Each line contains two integers li, ri (1 ≤ li ≤ ri ≤ n)."),
                    "3 1/1 2", ["200000 1/5 5"], ["200001 1/5 5", "3 1/2 1"]),
    "parents": (told("The first line contains one integer n (2 \\le n \\le 9).\n"
                     "The second line contains n-1 integers p_2, p_3, \\ldots, p_n (1 \\le p_i < i)."),
                "3/1 1", ["4/1 2 3"], ["3/2 1", "3/1 3"]),
}  # fmt: skip


@pytest.mark.parametrize(("prompt", "sample", "inside", "outside"), CASES.values(), ids=CASES)
def test_layouts_and_constraints_are_read(prompt, sample, inside, outside):
    domain = read(prompt, sample)
    assert domain.unread == ()
    assert domain.bounded
    assert [text for text in [sample, *inside] if not contains(domain, stdin(text))] == []
    assert [text for text in outside if contains(domain, stdin(text))] == []
    assert pack(domain, unpack(domain, stdin(sample))) == stdin(sample)
    assert contains(domain, draw(domain, Random(0), 6, Pool()))
    assert read("\ufeff" + prompt.replace("\n", "\r\n"), sample) == domain


@pytest.mark.parametrize(
    ("samples", "inside", "outside"),
    [
        (["3 2/5 6 7/1 2/2 3", "2 1/8 9/1 1"], "4 1/5 5 5 5/1 2", "4 1/5 5 5/1 2"),
        (["3/2/1 2/1/7/3/4 5 6"], "1/4/1 1 1 1", "2/4/1 1 1 1"),
        (["2 3/#../..#", "3 4/####/..../#..#"], "1 2/#.", "1 2/#.#"),
    ],
)
def test_without_a_format_section_the_samples_give_the_layout(samples, inside, outside):
    domain = read("Solve it.", *samples)
    assert contains(domain, stdin(inside))
    assert not contains(domain, stdin(outside))
    assert "guessed" in domain.unread[0]
    assert not domain.bounded


def test_a_format_that_the_samples_contradict_is_not_believed():
    domain = read(drawn("N\nA_1 \\ldots A_N", "- 1 \\le N \\le 9"), "2/5/6")
    assert contains(domain, stdin("2/5/6"))
    assert "guessed" in domain.unread[0]


def test_with_nothing_to_go_on_the_layout_is_opaque():
    assert is_opaque(read("Solve it."))


@pytest.mark.parametrize(
    "section",
    [" ".join(f"a{n}" for n in range(60)), "N\n" * 5000, "".join(f"The next line contains a{n}.\n" for n in range(99))],
    ids=range(3),
)
def test_a_layout_with_too_many_variables_is_not_read(section):
    assert is_opaque(read(told(section)))


def test_an_empty_form_of_query_is_not_a_layout():
    domain = read(drawn("Q\nquery_1\n:\nquery_Q\nEach is one of these:\n:\n1 x\n2 x y", ""), "2/1 5/2 5 6")
    assert contains(domain, stdin("2/1 5/2 5 6"))


def test_a_long_sample_alone_still_gives_a_layout():
    assert contains(read("", "30000/" + "7 " * 30000), stdin("2/1 2"))


def test_a_range_taken_from_the_samples_is_not_called_stated():
    domain = read(drawn("N K", "- 1 \\le N \\le 9"), "2 30")
    assert [variable.source for variable in domain.variables] == ["statement", "example"]


def test_text_on_stdin_is_never_empty():
    domain = read(drawn("S\nK", "- S is a string.\n- 0 \\le |S| \\le 2"), "ab/3")
    assert all(contains(domain, draw(domain, Random(seed), 1, Pool())) for seed in range(30))

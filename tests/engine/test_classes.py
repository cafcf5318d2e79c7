"""Each thing that a caller can do with an object, in a class that gets it wrong and in one that does not."""

import pytest

import samewise

CACHE = """class Cache:
    def __init__(self, size): self.size, self.STORE = size, dict()
    def get(self, key):
        if key in self.STORE: self.STORE[key] = REFRESH
        return self.STORE.get(key, -1)
    def put(self, key, value):
        self.STORE.pop(key, None)
        self.STORE[key] = value
        if len(self.STORE) > self.size: del self.STORE[next(iter(self.STORE))]
    def count(self): return len(self.STORE)
"""


def cache(store, recent=True):
    return CACHE.replace("REFRESH", "self.STORE.pop(key)" if recent else "self.STORE[key]").replace("STORE", store)


def test_a_difference_is_a_few_statements_that_can_be_given_back_as_an_example():
    prompt = 'Input\n["Cache", "put", "get"]\n[[2], [1, 5], [1]]\nOutput\n[null, null, 5]'
    programs = [cache("items"), cache("table"), cache("items", recent=False)]
    result = samewise.check(programs, prompt=prompt)
    assert (result.kind, result.explanation.examples) == ("class", 1)
    assert [sample.cluster for sample in result.samples] == [0, 0, 1]
    [difference] = result.differences
    assert difference.input.startswith("it = Cache(") and difference.input.count("\n") <= 6
    example = f"{difference.input} == {difference.answers['1']}"
    assert samewise.check(programs[1:], examples=[example], effort="quick").chosen == 1


def test_a_list_of_calls_is_an_example_too():
    example = "[(it := Cache(1)).put(1, 5), it.put(2, 6), it.get(1)] == [None, None, -1]"
    result = samewise.check([cache("a"), cache("a").replace("> self.size", "> 9")], examples=[example], effort="quick")
    assert [sample.status for sample in result.samples] == ["ok", "fails_example"]


def test_a_dispute_over_one_method_leaves_agreement_on_the_others():
    def tools(sign):
        return "class T:\n" + "".join(f"    def m{k}(self, n: int): return n {sign(k)} {k + 1}\n" for k in range(6))

    one, near, far = tools(lambda k: "+"), tools(lambda k: "+-"[k == 0]), tools(lambda k: "-")
    agreement = [samewise.check([one, other], effort="quick").samples[0].agreement for other in (near, far)]
    assert agreement[0] > 0.4 > 0.1 > agreement[1]


BOX = "class Box:\n    def __init__(self, n: int = 0): self._n = n\n    def read(self): return self._n\n    "
MEMBERS = {
    "a property": (
        "@property\n    def twice(self): return {}",
        "2 * self._n",
        "self._n",
        "self._n + self._n",
        "it.twice",
    ),
    "a setter": (
        "@property\n    def n(self): return self._n\n    @n.setter\n    def n(self, n: int): self._n = {}",
        "max(n, 0)",
        "n",
        "n if n > 0 else 0",
        "it.n = -",
    ),
    "an operator": (
        "def __sub__(self, other): return Box({})",
        "self._n - other._n",
        "other._n - self._n",
        "-(other._n - self._n)",
        "it - Box(",
    ),
    "a comparison": (
        "def __lt__(self, other): return {}",
        "self._n < other._n",
        "self._n <= other._n",
        "other._n > self._n",
        "it < Box(",
    ),
    "a length": (
        "def __len__(self): return {}",
        "abs(self._n)",
        "max(self._n, 0)",
        "max(self._n, -self._n)",
        "len(it)",
    ),
    "an option": ("def add(self, by: int = {}): self._n += by", "1", "2", "2 - 1", "it.add()"),
    "another object": ("def pour(self, into): return into.read() {} self._n", "+", "-", "- -", "it.pour(Box("),
    "a block that fails": (
        "def __enter__(self): return self\n    def __exit__(self, kind, *_): self._n += {}",
        "kind is None",
        "1",
        "not kind",
        "raise ValueError",
    ),
    "state after a refusal": (
        "def take(self, n: int):\n        {}",
        "if n > self._n: raise ValueError\n        self._n -= n",
        "self._n -= n\n        if self._n < 0: raise ValueError",
        "if self._n < n: raise ValueError('short')\n        self._n -= n",
        "contextlib.suppress",
    ),
}


@pytest.mark.parametrize(("template", "original", "changed", "faithful", "shown"), MEMBERS.values(), ids=MEMBERS)
def test_a_changed_member_is_shown_and_a_faithful_one_is_alike(template, original, changed, faithful, shown):
    old, new, same = (BOX + template.format(each) for each in (original, changed, faithful))
    [difference] = samewise.diff(old, new).differences
    assert shown in difference.input
    assert samewise.diff(old, same, effort="quick").result == "no_difference_found"


def test_a_public_attribute_counts_for_a_caller_and_where_the_statement_names_it():
    programs = [
        f"class Tally:\n    def __init__(self): self.total = 0\n    def add(self, n: int): self.total {sign}= n"
        for sign in "+-"
    ]
    assert samewise.diff(*programs).differences[0].input.endswith("it.total")
    assert samewise.check(programs, prompt="Write Tally, whose add(n) adds to `total`.").scores.clusters == 2
    assert samewise.check(programs, prompt="Write Tally.", effort="quick").differences == ()


def test_a_list_that_all_objects_share_is_a_finding():
    result = samewise.check(
        [
            "class Bag:\n    items = []\n    def add(self, n: int):\n"
            "        self.items.append(n)\n        return len(self.items)"
        ]
    )
    assert [finding.kind for finding in result.findings] == ["spoilt_by_earlier_call"]


def test_a_class_that_only_validates():
    model = "import dataclasses\n@dataclasses.dataclass\nclass Age:\n    years: int\n"
    model += "    def __post_init__(self):\n        if {}: raise ValueError"
    result = samewise.check([model.format(test) for test in ("self.years < 18", "18 > self.years", "self.years <= 18")])
    assert [sample.cluster for sample in result.samples] == [0, 0, 1]
    assert result.differences[0].input == "Age(years=18)"


SKELETON = """class Names:
    def add(self, people):
        \"""
        >>> names = Names()
        >>> names.add([{'name': 'Ann'}])
        1
        \"""

    def last(self):
        \"""
        >>> names.add([{'name': 'Ann'}, {'name': 'Bo'}])
        >>> names.last()
        'Bo'
        \"""
"""
NAMES = """class Names:
    def __init__(self): self._all = []
    def add(self, people):
        self._all += [each['name'] for each in people]
        return len(self._all)
    def last(self): return {}
"""


def test_a_skeletons_doctests_are_examples_and_show_the_types():
    programs = [
        NAMES.format(each) for each in ("self._all[-1]", "self._all[::-1][0]", "self._all[0]", "sorted(self._all)[-1]")
    ]
    result = samewise.check(programs, prompt=SKELETON, entry_point="Names")
    assert [sample.status for sample in result.samples] == ["ok", "ok", "fails_example", "ok"]
    assert result.samples[0].cluster == result.samples[1].cluster != result.samples[3].cluster


def test_a_method_that_no_call_worked_for_is_untested():
    program = BOX + "def save(self, db): return db.session.add(self._n)"
    assert "No call of Box.save worked." in samewise.check([program, program], effort="quick").untested

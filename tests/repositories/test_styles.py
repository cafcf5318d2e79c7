"""Suites in the styles that projects use pass as steps in the sandbox."""

from samewise.core.settings import Settings
from samewise.repositories.git import Repository
from samewise.repositories.project import Project, Version
from samewise.repositories.search.splits import Judge
from samewise.repositories.voting import Tally

SUITE = {
    "conftest.py": "pytest_plugins = ['tests.plugin']",
    "tests/__init__.py": "",
    "tests/one.txt": "1",
    "tests/plugin.py": "import pytest\n@pytest.fixture\ndef plugged(): return 1",
    "tests/starred.py": "import pytest\n@pytest.fixture\ndef starred(): return 1\nslow = pytest.mark.slow",
    "tests/conftest.py": """
        import os, pathlib, pytest

        def pytest_configure(config):
            os.environ["MODE"] = "test"
            config.addinivalue_line("markers", "slow")

        def pytest_generate_tests(metafunc):
            files = pathlib.Path(__file__).parent.glob("*.txt")
            if "sample" in metafunc.fixturenames:
                metafunc.parametrize("sample", [each.read_text() for each in files])

        @pytest.fixture
        def asking(request, pytestconfig, tmp_path_factory):
            assert tmp_path_factory.mktemp("x").is_dir() and (pytestconfig.rootpath / "tests").is_dir()
            plugged = request.getfixturevalue("plugged")
            return getattr(request, "param", 1), request.node.name, request.path.name, plugged

        @pytest.fixture
        def attached(request):
            request.cls.size = 1
        """,
    "tests/test_all.py": """
        import os, unittest, warnings, pytest
        from unittest import mock
        from hypothesis import assume, example, given, settings, strategies as st
        from .starred import *

        def test_hooks(sample):
            assert (sample, os.environ["MODE"]) == ("1", "test")

        def test_request(asking):
            assert asking == (1, "test_request", "test_all.py", 1)

        names = pytest.mark.parametrize("name", ["plugged", "starred"])

        @slow
        @names
        def test_by_name(request, name):
            if not name:
                return
            assert request.getfixturevalue(name) == 1

        def test_built_in(recwarn, capsysbinary):
            warnings.warn("old", DeprecationWarning)
            print(1)
            assert recwarn.pop(DeprecationWarning) and not recwarn and capsysbinary.readouterr().out == b"1\\n"

        @st.composite
        def pairs(draw):
            return draw(st.integers(5, 9)), draw(st.sampled_from("ab"))

        @given(pairs(), st.lists(st.text(min_size=1).map(len), min_size=2))
        @example((5, "a"), [1, 1])
        @settings(max_examples=3)
        def test_given(pair, sizes):
            assume(sizes)
            assert 5 <= pair[0] <= 9 and pair[1] in "ab" and len(sizes) > 1 and all(sizes)

        class Base:
            def test_it(self, n):
                assert self.size * n in type(self).ROWS

        @pytest.mark.usefixtures("attached")
        class TestRows(Base):
            ROWS = [1]

            @pytest.mark.parametrize("n", ROWS)
            def test_it(self, n):
                super().test_it(n)

        @mock.patch("os.getpid", return_value=1)
        class Patched(unittest.TestCase):
            @property
            def both(self):
                return os.getpid(), os.getppid()

            def test_it(self, pid):
                self.enterContext(mock.patch("os.getppid", return_value=2))
                self.assertEqual(self.both, (pid(), 2))
        """,
}


def failures(repository, files):
    """The number of scenarios, and the tests that do not pass."""
    repository.commit(files)
    git = Repository.around(repository.root)
    files, failed, count = git.on_disk(), [], 0
    with Project(git, [Version(files, files)], {}, Settings()) as project:
        bench = project.search(Judge()).bench
        usages = [usage for test in project.tests(0, lambda _: True) for usage in test.usages]
        for usage, runs in zip(usages, bench.run([each.steps for each in usages], 3), strict=True):
            (tally := Tally(bench)).add(usage, runs, is_fair=True)
            count += tally.existing
            failed += [usage.origin] if tally.unrunnable else []
    return count, failed


def test_hooks_requests_strategies_and_decorated_classes_are_understood(repository):
    # A table that a hook computes is tried at eight places, and this one has a single row.
    assert failures(repository, SUITE) == (21, ["tests/test_all.py::test_hooks"] * 7)

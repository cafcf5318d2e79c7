import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from samewise.core.program import Interface
from samewise.core.settings import Settings
from samewise.sandbox.runner import Runner
from samewise.sandbox.sandbox import shared_sandbox
from samewise.worker.protocol import Limits, Subject

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def away_from_the_users_keys_and_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMEWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def run_program():
    """Runs the function `f`, or a script if the inputs are text, in the real sandbox."""

    def run(source, *inputs, seconds=2.0, **subject):
        script = bool(inputs) and isinstance(inputs[0], str)
        subject.setdefault("interface", Interface("script") if script else Interface("function", "f"))
        with Runner(shared_sandbox(Settings()), Subject(source=source, **subject)) as runner:
            return runner.run(
                [(each,) if script else each for each in inputs or [()]], Limits(call=seconds, load=seconds)
            )

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SAMEWISE_NO_SKIPS"):
        report.outcome = "failed"
    return report

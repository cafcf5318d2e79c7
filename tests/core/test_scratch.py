import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from samewise.core.scratch import ScratchFolder

OWNER = "from samewise.core.scratch import ScratchFolder as S; s = S(); print(s.path, flush=True); input()"


def test_it_is_private_and_goes_with_all_that_it_holds():
    with ScratchFolder() as folder:
        (folder / "file").touch()
        assert folder.stat().st_mode & 0o777 == 0o700
    assert not folder.exists()


def test_it_goes_when_its_owner_s_whole_group_is_killed():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", OWNER], start_new_session=True, text=True, **pipes) as owner:
        folder = Path(owner.stdout.readline().strip())
        (folder / "file").touch()
        os.killpg(owner.pid, signal.SIGKILL)
    deadline = time.monotonic() + 60
    while folder.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)

"""Running a task on a Ray cluster. Reading, writing and resuming stay on the machine that starts the run."""

import importlib.metadata
import logging
import socket
import threading
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from samewise.batch.answering import Answer, LineJudge
from samewise.batch.problems import Line
from samewise.batch.processes import ATTEMPTS, check_jobs, fed
from samewise.core.errors import InputError, MissingExtraError, SamewiseError

try:
    import ray
except ImportError:
    raise MissingExtraError("batch --ray", "ray") from None

_SECONDS_TO_CONNECT = 10


@dataclass(frozen=True, slots=True)
class RayCluster:
    """An executor. Ray keeps its worker processes from one problem to the next, and so their sandboxes stay warm."""

    address: str
    """`HOST:PORT` of the head node, or `auto`."""
    jobs: int | None = None
    """Problems in hand at once. None is two for each of the cluster's cores, so that no core waits for the network."""

    def __post_init__(self) -> None:
        check_jobs(self.jobs)
        if self.address != "auto":
            _endpoint(self.address)

    def __call__(self, task: LineJudge, lines: Iterable[Line]) -> Generator[Answer, None, None]:
        _connect(self.address)
        dispatcher = _Dispatcher(task)
        try:
            if not (count := self.jobs or 2 * int(ray.cluster_resources().get("CPU", 0))):
                raise InputError("the cluster has no cores; add a node, or give --jobs if it grows on demand")
            yield from fed([dispatcher.answer] * count, lines)
        finally:
            dispatcher.close()


class _Dispatcher:
    def __init__(self, task: LineJudge) -> None:
        self._task = task
        self._version = importlib.metadata.version("samewise")
        # Ray itself sends a problem elsewhere when its worker or its node is lost.
        self._remote = ray.remote(num_cpus=1, max_retries=ATTEMPTS - 1)(_answer_on_node)
        self._lock = threading.Lock()
        self._closed = False

    def answer(self, line: Line) -> Answer:
        for _ in range(ATTEMPTS):
            with self._lock:
                if self._closed:  # A call now would make Ray start a cluster of its own.
                    raise EOFError
                pending = self._remote.remote(self._task, line, self._version)
                future = pending.future()
            try:
                answer: Answer = future.result()
            except ray.exceptions.RayError as error:
                return self._task.failed(line, f"the cluster did not judge it: {_cause(error)}")
            if not answer.needs_new_worker:  # The sandbox replaces a server that has died.
                break
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
            ray.shutdown()


def _answer_on_node(task: LineJudge, line: Line, version: str) -> Answer:
    if (found := importlib.metadata.version("samewise")) != version:
        return task.failed(line, f"the node {socket.gethostname()} has samewise {found}; install {version} there")
    return task(line)


def _cause(error: Exception) -> str:
    if "No module named 'samewise'" in str(error):
        return "samewise is not installed on one of its nodes"
    return f"{type(error).__name__}: {str(error).strip().splitlines()[-1][:300]}"


def _endpoint(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise InputError(f"--ray is {address!r}; give HOST:PORT of the cluster's head node, or auto")


def _connect(address: str) -> None:
    try:
        if address != "auto":  # Ray would keep trying a mistyped address for many minutes.
            socket.create_connection(_endpoint(address), _SECONDS_TO_CONNECT).close()
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise SamewiseError(f"cannot join the Ray cluster at {address}: {error}") from None

"""Parsing in worker processes: it uses every core, and a parser that crashes or hangs costs one file and no more.

multiprocessing is not used, since it would run the script of whoever imports this package once more in each worker.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from fsr_core.errors import StoppedError, UnreadableError
from fsr_core.retrieval import readers
from fsr_core.retrieval.readers import limits
from fsr_core.workspace.passages import Document

WORKERS = min(os.cpu_count() or 1, 8)
IDLE_SECONDS = 60
COMMAND = [sys.executable, "-P", "-m", __name__]
# pdfium makes and frees thousands of small objects a page, which glibc does faster in large pages with no fast bins.
_TUNING = {
    "GLIBC_TUNABLES": "glibc.malloc.mxfast=0:glibc.malloc.top_pad=0x2000000:glibc.malloc.hugetlb=1",
    "OPENBLAS_NUM_THREADS": "1",
}


class _Task(NamedTuple):
    data: bytes
    suffix: str
    url: str
    content_type: str
    seconds: float


class _Worker:
    def __init__(self) -> None:
        found_here = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            COMMAND, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | _TUNING | found_here
        )
        self._last_used = time.monotonic()

    def is_ready(self) -> bool:
        """With a margin, so that it does not leave just as it is given a file."""
        return time.monotonic() - self._last_used < IDLE_SECONDS / 2 and self._process.poll() is None

    def parse(self, task: _Task) -> Document | UnreadableError:
        assert self._process.stdin and self._process.stdout
        started = time.monotonic()
        try:
            pickle.dump(tuple(task), self._process.stdin)
            self._process.stdin.flush()
            result: Document | UnreadableError = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            if self._process.wait() == -signal.SIGINT:
                raise StoppedError from None
            if time.monotonic() - started >= task.seconds:
                return UnreadableError(f"reading it did not end within {task.seconds:.0f} seconds; it may be damaged")
            return UnreadableError("the reader crashed on it; it may be damaged")
        self._last_used = time.monotonic()
        return result

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.__exit__(None, None, None)


_slots = threading.Semaphore(WORKERS)
_idle: list[_Worker] = []


def parse(data: bytes, suffix: str, *, url: str = "", content_type: str = "") -> Document:
    """As `readers.parse`, from any thread. All runs share the workers."""
    with _slots:
        worker = _ready_worker()
        result = worker.parse(_Task(data, suffix, url, content_type, limits.seconds_for(data)))
        _idle.append(worker)
    if isinstance(result, UnreadableError):
        raise result
    return result


def _ready_worker() -> _Worker:
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_ready():
            worker.close()
        return worker
    return _Worker()


def serve() -> None:
    """A worker's life. The watchdog needs no lock and no parent, so it also ends a hang in a library's own code."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the replies
    gc.set_threshold(100_000)  # a parse makes many small objects, and few cycles
    while True:
        faulthandler.dump_traceback_later(IDLE_SECONDS, exit=True)
        task = _Task(*pickle.load(sys.stdin.buffer))
        faulthandler.dump_traceback_later(task.seconds, exit=True)
        pickle.dump(_attempt(task), replies)
        replies.flush()


def _attempt(task: _Task) -> Document | UnreadableError:
    try:
        return readers.parse(task.data, task.suffix, url=task.url, content_type=task.content_type)
    except UnreadableError as error:
        return error
    except Exception as error:  # noqa: BLE001 (whatever a library makes of a damaged file)
        return UnreadableError(f"the reader failed on it with {type(error).__name__}; it may be damaged")


if __name__ == "__main__":
    serve()

"""When and where a run executes. The queue holds ids only: a run's state is in its workspace."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING

from fsr_core.backbones.background import POLL_SECONDS, start
from fsr_core.errors import FsrError
from fsr_core.jobs import tickets
from fsr_core.jobs.tickets import Job
from fsr_core.settings import home
from fsr_core.workspace.catalog import Entry
from fsr_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from fsr_core.jobs.worker import Worker

DEFAULT_RUNS = 4
NICENESS = 5

_worker: "Future[Worker] | None" = None
_launching = threading.Lock()


def launch(runs: int = 0) -> "Future[Worker]":
    """Open the queue, and run that many of its jobs at once. It returns at once: DBOS takes a second to load."""
    global _worker

    def connect() -> "Worker":
        from fsr_core.jobs.worker import Worker

        return Worker(runs or DEFAULT_RUNS, listens=bool(runs))

    with _launching:
        if _worker is None or (_worker.done() and _worker.exception()):
            _worker = start(connect)
        return _worker


def shutdown() -> None:
    """With runs in flight this ends the process, and leaves them to the next worker."""
    global _worker
    worker, _worker = _worker, None
    if worker and not worker.exception():
        worker.result().close()


def submit(entry: Entry, job: Job = "research") -> None:
    """Queue a research. Harmless when it is queued or running already."""
    worker = launch().result()
    if ticket := tickets.issue(Workspace(entry.folder)):
        worker.enqueue(entry.id, job, ticket)


def submit_fill(entry: Entry, table: str) -> None:
    """Queue the filling of a table's due cells."""
    launch().result().enqueue(entry.id, "table", tickets.issue_for_table(Workspace(entry.folder), table))


def stop(entry: Entry) -> None:
    """End a run within seconds, wherever it executes, or take it out of the queue."""
    tickets.withdraw(Workspace(entry.folder))


def work(beside: str = "") -> None:
    """Run queued jobs until Ctrl-C or SIGTERM, or until the dashboard with the id `beside` is gone."""
    if not most_runs():
        raise FsrError("FSR_MAX_RUNS is 0, so this worker would run nothing.")
    if beside and sys.platform != "win32":
        os.nice(NICENESS)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with suppress(KeyboardInterrupt):
            worker = launch(most_runs()).result()
            if not beside:
                print(f"Running queued researches from {home()}, {most_runs()} at once. Ctrl-C stops.", flush=True)
            while not (beside and worker.is_gone(beside)):
                time.sleep(POLL_SECONDS)
    finally:
        shutdown()


def most_runs() -> int:
    """How many researches a worker runs at once. With 0 a dashboard only queues them, for other workers."""
    text = os.environ.get("FSR_MAX_RUNS", "").strip() or str(DEFAULT_RUNS)
    if not text.isdecimal():
        raise FsrError(f"FSR_MAX_RUNS must be a whole number, not {text!r}.")
    return int(text)

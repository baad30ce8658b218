"""When and where a run executes. The queue is DBOS's, and holds ids only: a run's state is in its workspace."""

import os
import signal
import sys
import threading
import time
import uuid
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from filelock import FileLock, Timeout

from fsr_core.backbones.background import start
from fsr_core.errors import FsrError
from fsr_core.jobs import table_tickets, tickets
from fsr_core.jobs.tickets import Job
from fsr_core.settings import home
from fsr_core.workspace.catalog import Entry
from fsr_core.workspace.workspace import Workspace

if TYPE_CHECKING:
    from dbos import Queue

QUEUE = "runs"
DEFAULT_RUNS = 4
POLL_SECONDS = 0.25
WATCH_SECONDS = 1.0


class Worker:
    """This process as the queue sees it. It holds a lock in the data folder, which the system frees when it dies."""

    def __init__(self, most_runs: int) -> None:
        from dbos import DBOS

        self.id = uuid.uuid4().hex
        self.in_flight: set[str] = set()
        self._closed = threading.Event()
        self._alive = FileLock(_lock_file(self.id), thread_local=False)
        self._alive.acquire()
        self.workflow = DBOS.workflow(name="run")(lambda id, job, ticket: self._run(id, job, ticket))
        self.queue = self._connect(most_runs)
        self._watching = start(self._watch)

    def close(self) -> None:
        from dbos import DBOS

        self._closed.set()
        if not self.in_flight:
            wait([self._watching], WATCH_SECONDS)
            DBOS.destroy(destroy_registry=True)
        if self.in_flight:
            # An orderly exit would wait for the runs' threads, or end them as failed. Their files are whole at
            # every instant, so leave as a crash does, and the next worker carries on.
            print("Unfinished researches will carry on at the next start.", flush=True)
            os._exit(1)
        self._alive.release()

    def _connect(self, most_runs: int) -> "Queue":
        from dbos import DBOS

        url = os.environ.get("FSR_DATABASE_URL")
        try:
            DBOS(
                config={
                    "name": "fs-researcher",
                    "system_database_url": url or f"sqlite:///{home() / 'queue.sqlite'}",
                    # Fixed, or an upgrade would strand the jobs that the last release left.
                    "application_version": "1",
                    "executor_id": self.id,
                    "log_level": "WARNING",
                }
            )
            DBOS.listen_queues([QUEUE] if most_runs else [])
            DBOS.launch()
            return DBOS.register_queue(
                QUEUE,
                worker_concurrency=most_runs or DEFAULT_RUNS,
                polling_interval_sec=POLL_SECONDS,
                on_conflict="always_update" if most_runs else "never_update",
            )
        except Exception as fault:  # noqa: BLE001 (the text of any driver's error may hold the database's password)
            DBOS.destroy(destroy_registry=True)
            fix = "Check FSR_DATABASE_URL" if url else f"Delete {home() / 'queue.sqlite'}, which holds no research,"
            raise FsrError(f"The job queue did not open ({type(fault).__name__}). {fix} and try again.") from None

    def _run(self, id: str, job: Job | Literal["table"], ticket: str) -> None:
        self.in_flight.add(ticket)
        try:
            table_tickets.redeem(id, ticket) if job == "table" else tickets.redeem(id, job, ticket)
        finally:
            self.in_flight.discard(ticket)

    def _watch(self) -> None:
        """Put the jobs of workers that are gone, such as this server before its restart, back in the queue."""
        from dbos import DBOS

        while not self._closed.is_set():
            # An outage of the database or the shared folder must not end the watch.
            with suppress(Exception):
                pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
                others = {str(workflow.executor_id) for workflow in pending} - {self.id}
                DBOS.recover_workflows([id for id in others if _is_gone(id)])
            self._closed.wait(WATCH_SECONDS)


_worker: Future[Worker] | None = None
_launching = threading.Lock()


def launch(runs: int = 0) -> Future[Worker]:
    """Open the queue, and run that many of its jobs at once. It returns at once: DBOS takes a second to load."""
    global _worker
    with _launching:
        if _worker is None or (_worker.done() and _worker.exception()):
            _worker = start(lambda: Worker(runs))
        return _worker


def shutdown() -> None:
    """With runs in flight this ends the process, and leaves them to the next worker."""
    global _worker
    worker, _worker = _worker, None
    if worker and not worker.exception():
        worker.result().close()


def submit(entry: Entry, job: Job = "research") -> None:
    """Queue a research. Harmless when it is queued or running already."""
    from dbos import SetWorkflowID

    worker = launch().result()
    if ticket := tickets.issue(Workspace(entry.folder)):
        with SetWorkflowID(f"{entry.id}-{ticket}"):
            worker.queue.enqueue(worker.workflow, entry.id, job, ticket)


def submit_fill(entry: Entry, table: str) -> None:
    """Queue the filling of a table's due cells."""
    worker = launch().result()
    worker.queue.enqueue(worker.workflow, entry.id, "table", table_tickets.issue(Workspace(entry.folder), table))


def stop(entry: Entry) -> None:
    """End a run within seconds, wherever it executes, or take it out of the queue."""
    tickets.withdraw(Workspace(entry.folder))


def work(beside: str = "") -> None:
    """Run queued jobs until Ctrl-C or SIGTERM, or until the process with the id `beside` is gone."""
    if not most_runs():
        raise FsrError("FSR_MAX_RUNS is 0, so this worker would run nothing.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with suppress(KeyboardInterrupt):
            launch(most_runs()).result()
            if not beside:
                print(f"Running queued researches from {home()}, {most_runs()} at once. Ctrl-C stops.", flush=True)
            while not (beside and _is_gone(beside)):
                time.sleep(POLL_SECONDS)
    finally:
        shutdown()


def most_runs() -> int:
    """How many researches a worker runs at once. With 0 a dashboard only queues them, for other workers."""
    text = os.environ.get("FSR_MAX_RUNS", "").strip() or str(DEFAULT_RUNS)
    if not text.isdecimal():
        raise FsrError(f"FSR_MAX_RUNS must be a whole number, not {text!r}.")
    return int(text)


def _lock_file(worker: str) -> Path:
    return home() / "workers" / f"{worker}.lock"


def _is_gone(worker: str) -> bool:
    try:
        with FileLock(_lock_file(worker), timeout=0):
            return True
    except Timeout:
        return False

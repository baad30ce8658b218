"""A process's connection to the queue, which is DBOS's. Importing this takes a second."""

import os
import threading
import uuid
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

from dbos import DBOS, Queue, SetWorkflowID
from filelock import FileLock, Timeout

from fsr_core.backbones.background import start
from fsr_core.errors import FsrError
from fsr_core.jobs import tickets
from fsr_core.jobs.tickets import Job
from fsr_core.settings import home

QUEUE = "runs"
POLL_SECONDS = 0.25
WATCH_SECONDS = 1.0


class Worker:
    """This process as the queue sees it. It holds a lock in the data folder, which the system frees when it dies."""

    def __init__(self, most_runs: int, *, listens: bool) -> None:
        self.id = uuid.uuid4().hex
        self._in_flight: set[str] = set()
        self._closed = threading.Event()
        self._alive = FileLock(_lock_file(self.id), thread_local=False)
        self._alive.acquire()
        self._workflow = DBOS.workflow(name="run")(lambda id, job, ticket: self._run(id, job, ticket))
        self._queue = self._connect(most_runs, listens)
        self._watching = start(self._watch)

    def enqueue(self, id: str, job: Job, ticket: str) -> None:
        with SetWorkflowID(f"{id}-{ticket}"):
            self._queue.enqueue(self._workflow, id, job, ticket)

    @staticmethod
    def is_gone(worker: str) -> bool:
        try:
            with FileLock(_lock_file(worker), timeout=0):
                return True
        except Timeout:
            return False

    def close(self) -> None:
        self._closed.set()
        if not self._in_flight:
            wait([self._watching], WATCH_SECONDS)
            DBOS.destroy(destroy_registry=True)
        if self._in_flight:
            # An orderly exit would wait for the runs' threads, or end them as failed. Their files are whole at
            # every instant, so leave as a crash does, and the next worker carries on.
            print("Unfinished researches will carry on at the next start.", flush=True)
            os._exit(1)
        self._alive.release()

    def _connect(self, most_runs: int, listens: bool) -> Queue:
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
            DBOS.listen_queues([QUEUE] if listens else [])
            DBOS.launch()
            return DBOS.register_queue(
                QUEUE,
                worker_concurrency=most_runs,
                polling_interval_sec=POLL_SECONDS,
                on_conflict="always_update" if listens else "never_update",
            )
        except Exception as fault:  # noqa: BLE001 (the text of any driver's error may hold the database's password)
            DBOS.destroy(destroy_registry=True)
            fix = "Check FSR_DATABASE_URL" if url else f"Delete {home() / 'queue.sqlite'}, which holds no research,"
            raise FsrError(f"The job queue did not open ({type(fault).__name__}). {fix} and try again.") from None

    def _run(self, id: str, job: Job, ticket: str) -> None:
        self._in_flight.add(ticket)
        try:
            tickets.redeem(id, job, ticket)
        finally:
            self._in_flight.discard(ticket)

    def _watch(self) -> None:
        """Put the jobs of workers that are gone, such as this server before its restart, back in the queue."""
        while not self._closed.is_set():
            # An outage of the database or the shared folder must not end the watch.
            with suppress(Exception):
                pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
                others = {str(workflow.executor_id) for workflow in pending} - {self.id}
                DBOS.recover_workflows([id for id in others if self.is_gone(id)])
            self._closed.wait(WATCH_SECONDS)


def _lock_file(worker: str) -> Path:
    return home() / "workers" / f"{worker}.lock"

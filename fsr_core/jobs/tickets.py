"""A job's place in the queue.

A job that is delivered twice does no harm: only a research's newest ticket runs, and a table fills only what is due.
"""

import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from fsr_core.accounts import user_settings
from fsr_core.errors import AlreadyRunningError, FsrError, logging_failure
from fsr_core.research.runs.status import status
from fsr_core.settings import Credentials
from fsr_core.workspace import catalog
from fsr_core.workspace.records import RunMark, TableMark
from fsr_core.workspace.workspace import Workspace

Job = Literal["research", "refresh", "report", "table"]
WAITING = ("queued", "interrupted")
_loading = threading.Lock()


def issue(workspace: Workspace) -> str | None:
    """Mark a research as queued, and name that place in the queue. None when it is running."""
    user_settings.hold_to_cap(workspace)
    with workspace.files.locked():
        state = status(workspace).state
        if state == "running":
            return None
        workspace.stop_flag.unlink(missing_ok=True)
        if state != "queued":
            workspace.runs.add(RunMark(state="queued", message="Waiting for its turn."))
        return _newest(workspace)


def issue_for_table(workspace: Workspace, name: str) -> str:
    user_settings.hold_to_cap(workspace)
    workspace.journal(TableMark).add(TableMark(table=name, state="queued"))
    return f"{uuid.uuid4().hex}:{name}"


def withdraw(workspace: Workspace) -> None:
    with workspace.files.locked():
        state = status(workspace).state
        if state in (*WAITING, "running"):
            workspace.stop_flag.touch()
        if state in WAITING:
            workspace.runs.add(RunMark(state="stopped", message="Stopped. Resume to carry on from here."))


def redeem(id: str, job: Job, ticket: str) -> None:
    """Do a job if it is still wanted. How it ends is recorded in the workspace, and never in the queue."""
    # A run or a table that was started from the command line may have got there first.
    with logging_failure(f"The {job} of {id}"), suppress(AlreadyRunningError):
        if entry := catalog.find(id):
            _fill(entry, ticket.partition(":")[2]) if job == "table" else _run(entry, job, ticket)


def _fill(entry: catalog.Entry, table: str) -> None:
    with _loading:
        from fsr_core.research.tables import filling
    if not entry.trashed and filling.fill_status(workspace := Workspace(entry.folder), table).state in WAITING:
        filling.fill(workspace, table, user_settings.credentials_of(entry))


def _run(entry: catalog.Entry, job: Job, ticket: str) -> None:
    # Loaded first, so that next to no time passes between the last look at the ticket and the start.
    method, workspace = _method(job), Workspace(entry.folder)
    if workspace.stop_flag.exists():
        withdraw(workspace)
    if _newest(workspace) == ticket and status(workspace).state in WAITING:
        try:
            user_settings.hold_to_cap(workspace)
            credentials = user_settings.credentials_of(entry)
        except FsrError as error:
            workspace.runs.add(RunMark(state="failed", message=str(error)))
            raise
        method(workspace, credentials)


def _method(job: Job) -> Callable[[Workspace, Credentials], RunMark]:
    with _loading:
        from fsr_core.research.pipeline import research, write_further_reports
        from fsr_core.research.updates.refresh import refresh
    if job == "research":
        return partial(research, accept=False)  # on the dashboard, every change to a finished report is a redline
    return refresh if job == "refresh" else write_further_reports


def _newest(workspace: Workspace) -> str | None:
    queued = [mark for mark in workspace.runs.read() if mark.state == "queued"]
    return f"{len(queued)}-{queued[-1].at:%Y%m%dT%H%M%S%f}" if queued else None

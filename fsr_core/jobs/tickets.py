"""A research's place in the queue. Only its newest ticket runs, so a job that is delivered twice does no harm."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from fsr_core.accounts import user_settings
from fsr_core.errors import AlreadyRunningError, FsrError
from fsr_core.research.runs.status import status
from fsr_core.settings import Credentials
from fsr_core.workspace import catalog
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.workspace import Workspace

Job = Literal["research", "refresh", "report"]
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


def withdraw(workspace: Workspace) -> None:
    with workspace.files.locked():
        state = status(workspace).state
        if state in (*WAITING, "running"):
            workspace.stop_flag.touch()
        if state in WAITING:
            workspace.runs.add(RunMark(state="stopped", message="Stopped. Resume to carry on from here."))


def redeem(id: str, job: Job, ticket: str) -> None:
    """Do a job if it is still wanted. How it ends is recorded in the workspace, and never in the queue."""
    try:
        entry = catalog.find(id)
        if entry is None:
            return
        # Loaded first, so that next to no time passes between the last look at the ticket and the start.
        method, workspace = _method(job), Workspace(entry.folder)
        if workspace.stop_flag.exists():
            withdraw(workspace)
        if _newest(workspace) == ticket and status(workspace).state in WAITING:
            _run(method, entry, workspace)
    except FsrError as error:
        logging.getLogger(__name__).warning("Research %s failed: %s", id, error)
    except Exception:
        logging.getLogger(__name__).exception("Research %s failed", id)


def _run(method: Callable[[Workspace, Credentials], RunMark], entry: catalog.Entry, workspace: Workspace) -> None:
    try:
        user_settings.hold_to_cap(workspace)
        credentials = user_settings.credentials_of(entry)
    except FsrError as error:
        workspace.runs.add(RunMark(state="failed", message=str(error)))
        raise
    with suppress(AlreadyRunningError):  # `fsr resume` got there first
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

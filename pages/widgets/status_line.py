"""Where a research stands, in a badge and a line."""

from contextlib import suppress

import htpy as h

from fsr_core.errors import FsrError
from fsr_core.research.runs.status import State, Status, progress
from fsr_core.research.updates.out_of_date.outstanding import Outstanding, outstanding
from fsr_core.workspace.memo import memo
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.markup import badge, without_paths

STATES: dict[State, tuple[str, str]] = {
    "new": ("Not started", ""),
    "queued": ("Queued", "busy"),
    "running": ("Running", "busy"),
    "paused": ("Waiting for you", "warn"),
    "stopped": ("Stopped", "warn"),
    "interrupted": ("Interrupted", "warn"),
    "cut_short": ("Cut short", "warn"),
    "failed": ("Failed", "bad"),
    "done": ("Done", "good"),
}


def heading(workspace: Workspace, line: h.Node) -> h.Node:
    title = workspace.manifest.title
    return [h.h1(".research", title=title)[title], h.div(role="status")[line]]


def status_line(opened: Opened, now: Status) -> h.Node:
    state, text = badge(*STATES[now.state]), status_text(opened.workspace, now)
    if now.state == "done" and not opened.is_collection:
        left = what_is_left(opened.workspace)
        text = left.line() if left else ""
        state = badge("Not up to date", "warn") if left and (left.needs_a_run or left.redrafts) else state
    return [state, not opened.can_edit and badge("Read only"), h.span(".muted")[text]]


def status_text(workspace: Workspace, now: Status) -> str:
    if now.state == "queued":
        return "It starts as soon as a place is free. You can close this tab."
    if now.state == "running":
        stage = progress(workspace).stage
        return "Stopping…" if workspace.stop_flag.exists() else stage.text if stage else "Starting"
    return without_paths(now.message)


def what_is_left(workspace: Workspace) -> Outstanding | None:
    """None when a file does not read, which the page that shows that file tells."""
    with suppress(FsrError):
        return memo(workspace)(outstanding)
    return None

"""Where a research stands, in a badge and a line."""

from contextlib import suppress

import htpy as h

from fsr_core.errors import FsrError
from fsr_core.research.runs.status import State, Status, progress
from fsr_core.research.updates.out_of_date.outstanding import Outstanding, outstanding
from fsr_core.workspace.memo import memo
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.markup import badge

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


def status_line(opened: Opened, now: Status) -> h.Node:
    workspace, text = opened.workspace, now.message
    label, tone = STATES[now.state]
    if now.state == "done" and workspace.manifest.kind != "collection":
        left = what_is_left(workspace)
        text = left.line() if left else ""
        label, tone = ("Not up to date", "warn") if left and (left.needs_a_run or left.redrafts) else (label, tone)
    elif now.state == "queued":
        text = "It starts as soon as a place is free. You can close this tab."
    elif now.state == "running":
        stage = progress(workspace).stage
        text = "Stopping…" if workspace.stop_flag.exists() else stage.text if stage else "Starting"
    return [badge(label, tone), not opened.can_edit and badge("Read only"), h.span(".muted")[text]]


def what_is_left(workspace: Workspace) -> Outstanding | None:
    """None when a file does not read, which the page that shows that file tells."""
    with suppress(FsrError):
        return memo(workspace)(outstanding)
    return None

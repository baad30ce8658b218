"""How the latest run ended, when it was a refresh."""

import re

from fsr_core.research.updates import redline
from fsr_core.workspace.workspace import Workspace
from pages.widgets.markup import count

_REDRAFTS = re.compile(r"^\d+ sections? ha\w+ a redraft[^.]*\.")


def was_a_refresh(workspace: Workspace) -> bool:
    return any(event.stage == "refresh" for event in workspace.latest_events())


def asks_to_resume(message: str) -> bool:
    """A refresh leaves evidence that fits no section to the next run."""
    return "Resume the research" in message


def as_it_stands(workspace: Workspace, message: str) -> str:
    """The message counts the redrafts as they were before the analyst decided on any."""

    def waiting(_: re.Match[str]) -> str:
        left = len(redline.pending(workspace))
        return f"{count(left, 'redraft')} to accept or reject." if left else "You have decided on every redraft."

    return _REDRAFTS.sub(waiting, message)

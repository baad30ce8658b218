"""A run's progress in the terminal. It reads the workspace, as the dashboard does."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from fsr_core.cli.display import printable
from fsr_core.research.runs import status
from fsr_core.workspace.workspace import Workspace


@contextmanager
def showing_progress(workspace: Workspace) -> Iterator[None]:
    """Stages and notices scroll by on stderr. A terminal also shows what each session is doing now."""
    console, ended, shown = Console(stderr=True), threading.Event(), len(workspace.events.read())

    def update() -> None:
        nonlocal shown
        events = workspace.events.read()
        for event in events[shown:]:
            if event.kind in ("stage", "notice"):
                console.print(
                    Text(printable(event.text), "yellow" if event.kind == "notice" else "bold"), soft_wrap=True
                )
        shown = len(events)
        if console.is_terminal:
            doing = status.progress(workspace).doing.values()
            lines = [Text(f"  {printable(text)}", no_wrap=True, overflow="ellipsis") for text in doing]
            spent = status.total(workspace.spending.read())
            totals = f"{len(workspace.sources.all())} sources" + (f", {spent}" if spent.calls else "")
            live.update(Group(*lines, Spinner("dots", Text(totals, "dim"))))

    def follow() -> None:
        while not ended.wait(0.25):
            update()

    follower = threading.Thread(target=follow, daemon=True)
    live = Live(console=console, transient=True, redirect_stdout=False)
    with live if console.is_terminal else nullcontext():
        follower.start()
        try:
            yield
        finally:
            ended.set()
            follower.join()
            update()

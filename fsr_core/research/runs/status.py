"""Where a research stands and what it has cost, derived from its files."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from fsr_core.workspace.records import Event, Outcome, RefreshMark, Role, Spend
from fsr_core.workspace.workspace import Workspace

State = Literal["new", "queued", "running", "interrupted"] | Outcome


@dataclass(frozen=True)
class Status:
    state: State
    """`interrupted` is a run whose process died."""
    message: str


@dataclass(frozen=True)
class Progress:
    stage: Event | None
    doing: dict[str, str]
    """What each session in flight is doing now."""
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Total:
    calls: int
    input: int
    cached: int
    output: int
    cost: float | None
    """Of the calls that have a price. None when there are calls and none has."""

    def __str__(self) -> str:
        cost = "no known price" if self.cost is None else f"${self.cost:.2f}"
        cached = f"{self.cached / (self.input or 1):.0%} cached"
        return f"{self.calls} calls, {self.input:,} tokens in ({cached}), {self.output:,} out, {cost}"


def status(workspace: Workspace) -> Status:
    marks = workspace.runs.read()
    if not marks:
        return Status("new", "Not started yet.")
    if marks[-1].state != "started":
        return Status(marks[-1].state, marks[-1].message)
    if workspace.is_running():
        return Status("running", "")
    if workspace.runs.read() != marks:
        return status(workspace)
    return Status("interrupted", "The run was interrupted. Resume to carry on from here.")


def progress(workspace: Workspace) -> Progress:
    """Of the latest run."""
    events = workspace.latest_events()
    latest = {event.session: event for event in events if event.session}
    return Progress(
        stage=next((event for event in reversed(events) if event.kind == "stage"), None),
        doing={session: event.text for session, event in latest.items() if event.kind == "doing"},
        notices=tuple(event.text for event in events if event.kind == "notice"),
    )


def total(calls: Iterable[Spend]) -> Total:
    calls = list(calls)
    priced = [call.cost for call in calls if call.cost is not None]
    return Total(
        calls=len(calls),
        input=sum(call.input for call in calls),
        cached=sum(call.cached for call in calls),
        output=sum(call.output for call in calls),
        cost=sum(priced) if priced or not calls else None,
    )


def by_role_and_round(workspace: Workspace) -> dict[tuple[Role, int], Total]:
    groups: defaultdict[tuple[Role, int], list[Spend]] = defaultdict(list)
    for call in workspace.spending.read():
        groups[call.role, call.round].append(call)
    return {key: total(calls) for key, calls in groups.items()}


def is_refreshing(workspace: Workspace) -> bool:
    """Whether a refresh has been started and not finished."""
    return any(not mark.finished for mark in workspace.journal(RefreshMark).read()[-1:])

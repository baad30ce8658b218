"""What every page of a research has: where it stands and the next step on top, and the pane for citations."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import htpy as h
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fsr_core.backbones.background import start
from fsr_core.jobs.queue import stop, submit
from fsr_core.jobs.tickets import Job
from fsr_core.research.checking import audit
from fsr_core.research.runs.status import Status, is_refreshing, status
from fsr_core.workspace.workspace import Workspace
from pages.widgets import guarded
from pages.widgets.access import Opened, open_research
from pages.widgets.changing import change_models, raise_the_cap
from pages.widgets.cited import shown_verdicts
from pages.widgets.markup import attempt, open_page, show
from pages.widgets.pane import pane
from pages.widgets.status_line import heading, status_line, what_is_left

ACTIVE = ("queued", "running")
WATCHED = (*ACTIVE, "interrupted")
"""After a restart, a worker takes an interrupted run up again within moments."""


@contextmanager
def research_page(
    page: str, watch: Callable[[Workspace], object] = lambda _: None, live: Callable[[Workspace], h.Node] | None = None
) -> Iterator[Opened]:
    """During a run, `live` is drawn every second, and the whole page when its state or the value of `watch` changes."""
    opened = open_research()
    shown_verdicts().clear()

    def look() -> tuple[Status, object]:
        return status(opened.workspace), watch(opened.workspace)

    now, _ = seen = look()

    def standing() -> None:
        with st.container(key="standing", horizontal=True, vertical_alignment="center", wrap=False):
            show(heading(opened.workspace, status_line(opened, now)))
            with attempt():
                _next_step(opened, now, page)
        if live and (content := live(opened.workspace)):
            show(content)

    guarded.follow(look, seen, going=now.state in WATCHED, draw=standing)
    with st.container(), attempt():
        yield opened
    pane(opened.workspace)
    if now.state not in ACTIVE:
        _warm_up(opened.entry.folder)


def reading_and_rail() -> tuple[DeltaGenerator, DeltaGenerator]:
    reading, rail = st.columns(2, gap="medium")
    return reading.container(key="reading"), rail.container(key="rail")


def is_active(workspace: Workspace) -> bool:
    return status(workspace).state in ACTIVE


def is_at_the_plan(workspace: Workspace) -> bool:
    return status(workspace).state == "paused" and not workspace.files.read(workspace.report().outline_path).text


def turn_to(page: str, **parameters: str) -> NoReturn:
    """Another page of the open research."""
    open_page(page, research=st.query_params["research"], **parameters)


def run(opened: Opened, page: str = "progress", job: Job = "research", **parameters: str) -> None:
    """Have a run take up what was just asked for, and show it. A run in progress finds it by itself."""
    if not is_active(opened.workspace):
        submit(opened.entry, job)
    turn_to(page, **parameters)


@lru_cache(maxsize=16)
def _warm_up(folder: Path) -> None:
    """While the analyst reads a first page. Otherwise the report, the first search and the outline would each wait."""
    workspace = Workspace(folder)

    def work() -> None:
        audit.doubts(workspace)
        workspace.index.sync()
        import_module("pandas")

    start(work)


def _next_step(opened: Opened, now: Status, page: str) -> None:
    workspace, state = opened.workspace, now.state

    def offer(label: str, target: str) -> None:
        if page != target and st.button(label, type="secondary" if state in ACTIVE else "primary"):
            turn_to(target)

    def offer_run(label: str, target: str) -> None:
        if opened.can_edit and st.button(label, type="primary", icon=":material/play_arrow:"):
            run(opened, target)

    left = what_is_left(workspace) if state == "done" and not opened.is_collection else None
    if state in ACTIVE:
        offer("Watch progress", page if opened.is_collection else "progress")
        if opened.can_edit and st.button("Stop", icon=":material/stop:"):
            stop(opened.entry)
            st.rerun()
    elif opened.is_collection:
        if state != "done":
            offer_run("Resume", "collection")
    elif is_at_the_plan(workspace):
        offer("Review the plan", "progress")
    elif state == "paused":
        offer_run("Write the report", "report") if page == "outline" else offer("Review the outline", "outline")
    elif state == "cut_short":
        if opened.can_edit and raise_the_cap(opened, "Resume"):
            run(opened)
    elif state != "done":
        if state != "new" and opened.can_edit and change_models(opened):
            run(opened)
        offer_run("Start" if state == "new" else "Resume", "updates" if is_refreshing(workspace) else "progress")
    elif left and left.needs_a_run:
        offer_run("Update the report", "updates")
    elif left and left.redrafts:
        offer("See what changed", "updates")
    elif left and left.outdated_claims:
        offer("Review the claims", "review")
    elif page in ("progress", "outline", "updates"):
        offer("Read the report", "report")

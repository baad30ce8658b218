"""Progress: what the run is doing, and the analyst's ways to steer it."""

import htpy as h
import streamlit as st

from fsr_core.errors import FsrError
from fsr_core.research.runs.status import by_role_and_round, status
from fsr_core.research.start import add_question, steer
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.activity import activity, session_titles
from pages.widgets.frame import is_active, is_at_the_plan, research_page, run
from pages.widgets.markup import address, attempt, done, facts, go, say, show, table
from pages.widgets.uploads import lines

ROLES = {"builder": "Research", "writer": "Writing", "helper": "Small model"}


def edit_questions(opened: Opened, *, then_start: bool) -> None:
    with st.form("questions", border=False), attempt():
        planned = "\n".join(todo.question for todo in opened.workspace.todos.open())
        asked = lines(st.text_area("Questions to research, one a line", planned, height="content"))
        if st.form_submit_button("Start researching" if then_start else "Save the questions", type="primary"):
            if then_start and not asked:
                raise FsrError("Leave at least one question to research.")
            opened.workspace.todos.set_open(asked)
            run(opened) if then_start else done("Saved.")


def another_question(opened: Opened) -> None:
    workspace = opened.workspace
    with st.form("question", clear_on_submit=True, border=False), attempt():
        question = st.text_input("Add a question", placeholder="Something else to find out")
        if st.form_submit_button("Add the question"):
            add_question(workspace, question)
            if status(workspace).state == "done":
                run(opened)
            st.rerun()


def steering(workspace: Workspace) -> None:
    with st.form("steer", clear_on_submit=True, border=False), attempt():
        advice = st.text_input("Steer the research", placeholder="Such as: prefer filings to press coverage")
        if st.form_submit_button("Send the note"):
            steer(workspace, advice)
            say("Noted. The model reads it each time it takes up a question or a section.", "success")


def transcripts(workspace: Workspace) -> None:
    titles, chosen = session_titles(workspace), st.query_params.get("session", "")
    links = [
        h.li[go(address("progress", session=name), data_stay=True, aria_current=name == chosen and "true")[title]]
        for name, title in titles.items()
    ]
    steps = transcript(workspace, chosen) if chosen in titles else h.p(".muted")["Choose a piece of work."]
    show(h.div(".transcripts")[h.ul(".menu")[links], h.div[steps]] if links else h.p(".muted")["Nothing has run yet."])


def transcript(workspace: Workspace, session: str) -> h.Node:
    """Work that no model did has only its progress lines."""
    steps = [
        h.details[h.summary(".clipped")[facts(step.kind.capitalize(), step.name, step.text[:120])], h.pre[step.text]]
        for step in workspace.transcript(session).read()
    ]
    return steps or h.ol[[h.li[e.text] for e in workspace.events.read() if e.session == session and e.kind == "doing"]]


def spending(workspace: Workspace) -> None:
    spent = by_role_and_round(workspace)
    rows = [[facts(ROLES[role], number and f"round {number}"), str(spent[role, number])] for role, number in spent]
    show(table(["Work", "Used"], rows) if rows else h.p(".muted")["No model has been called."])


with research_page("progress", live=activity) as opened:
    workspace = opened.workspace
    with_model = {workspace.settings.builder, workspace.settings.writer} != {EXTRACTIVE}
    if opened.can_edit:
        if not is_active(workspace) and (workspace.todos.open() or is_at_the_plan(workspace)):
            edit_questions(opened, then_start=is_at_the_plan(workspace))
            right = st.container()
        else:
            left, right = st.columns(2)
            with left:
                another_question(opened)
        if with_model:
            with right:
                steering(workspace)
    for label, content in {"Transcripts": transcripts, "Spending": spending}.items():
        linked = content is transcripts and "session" in st.query_params
        if (folded := st.expander(label, linked, key=label, on_change="rerun")).open:
            with folded:
                content(workspace)

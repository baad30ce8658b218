"""Progress: what the run is doing, and the analyst's ways to steer it."""

import htpy as h
import streamlit as st

from fsr_core.research.runs.status import by_role_and_round, status
from fsr_core.research.start import add_question, steer
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace import todos
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.activity import activity, session_titles
from pages.widgets.editor import edit_text, editor_frame
from pages.widgets.frame import is_active, research_page, run
from pages.widgets.markup import address, attempt, facts, go, message, show

ROLES = {"builder": "Research", "writer": "Writing", "helper": "Small model"}


def questions(opened: Opened) -> None:
    workspace = opened.workspace
    if st.query_params.get("edit"):
        with editor_frame():
            edit_text(workspace, todos.FILE, workspace.todos.save, "One question a line. Delete those you do not need.")
    elif not is_active(workspace) and workspace.todos.open():
        show(go(address("progress", edit=1), data_stay=True)["Edit the questions"])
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
            show(message("Noted. The model reads it each time it takes up a question or a section.", "success"))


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
    rows = [
        h.tr[h.td[facts(ROLES[role], number and f"round {number}")], h.td[str(spent)]]
        for (role, number), spent in by_role_and_round(workspace).items()
    ]
    show(h.table(".grid")[h.tbody[rows]] if rows else h.p(".muted")["No model has been called."])


with research_page("progress", live=activity) as opened:
    workspace = opened.workspace
    with_model = {workspace.settings.builder, workspace.settings.writer} != {EXTRACTIVE}
    if opened.can_edit:
        left, right = st.columns(2)
        with left:
            questions(opened)
        if with_model:
            with right:
                steering(workspace)
    for label, content in {"Transcripts": transcripts, "Spending": spending}.items():
        linked = content is transcripts and "session" in st.query_params
        if (folded := st.expander(label, linked, key=label, on_change="rerun")).open:
            with folded:
                content(workspace)

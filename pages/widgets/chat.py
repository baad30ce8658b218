"""A thread of questions and answers. The open thread is in the URL, and is otherwise the latest."""

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_of, hold_to_cap
from fsr_core.citations.gate import Gate
from fsr_core.research.ask import add_to_report, ask, keep_as_note, remark_on, threads
from fsr_core.research.start import add_question
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.text_records import Answer
from pages.widgets.access import Opened
from pages.widgets.cited import cited_text
from pages.widgets.frame import run
from pages.widgets.markup import address, attempt, count, facts, go, message, open_page, show, when

NEW = "new"
LATEST = 20
INTRODUCTION = {
    False: "Answers come from these sources alone, and their citations are checked like a report's.",
    True: "With no model there are no answers. You get the closest passages from the sources that you ask about.",
}


def open_thread(opened: Opened) -> list[Answer]:
    every = threads(opened.workspace)
    return every.get(st.query_params.get("thread") or next(iter(every), NEW), [])


def conversation(opened: Opened, *, beside_a_report: bool = False) -> None:
    thread, past = open_thread(opened), st.container()
    hint = "Ask a follow-up" if thread else "Ask the sources"
    question = st.container().chat_input(hint, key="question") if opened.can_edit else None
    with st.container(horizontal=True, vertical_alignment="center"):
        if thread and opened.can_edit and st.button("New thread", type="tertiary", icon=":material/add:"):
            st.query_params["thread"] = NEW
            st.rerun()
        if beside_a_report and threads(opened.workspace):
            show(go(address("ask"))["All threads"])
    with past:
        if not thread:
            st.caption(INTRODUCTION[opened.workspace.settings.writer == EXTRACTIVE])
        elif len(thread) > LATEST:
            st.caption(f"The last {LATEST} of {len(thread)} questions. `fsr threads` prints them all.")
        for answer in thread[-LATEST:]:
            with st.container(border=True), attempt():
                _answer(opened, answer)
        if question:
            show(h.p(dir="auto")[h.strong[question]])
            with attempt(), st.spinner("Looking through the sources"):
                hold_to_cap(opened.workspace)
                id, credentials = thread[0].thread if thread else None, credentials_of(opened.entry)
                st.query_params["thread"] = ask(opened.workspace, question, credentials, thread=id).thread
                st.rerun()


def thread_list(opened: Opened) -> None:
    current, every = open_thread(opened), threads(opened.workspace)
    items = [
        h.li[
            go(address("ask", thread=id), aria_current=thread == current and "page")[
                thread[0].question[:90],
                h.br,
                h.span(".muted")[facts(count(len(thread), "question"), when(thread[-1].at))],
            ]
        ]
        for id, thread in every.items()
    ]
    show(bool(items) and [h.div(".label")[count(len(every), "thread")], h.ul(".menu")[items]])


def _answer(opened: Opened, answer: Answer) -> None:
    workspace, key = opened.workspace, f"answer {answer.at}"
    understood = answer.meant != answer.question and f"Understood as: {answer.meant}"
    about = facts(understood, answer.searched and f"Searched {answer.searched}")
    verdicts = Gate(workspace).check_current(answer.answer)
    body, remark = answer.answer and cited_text(workspace, answer.answer, verdicts), remark_on(answer, verdicts)
    show(
        h.div(".answer")[
            h.p(dir="auto")[h.strong[answer.question]], about and h.p(".muted")[about], remark and message(remark), body
        ]
    )
    if not opened.can_edit:
        return
    with st.container(horizontal=True):
        if (answer.digest or not answer.answer) and st.button("Research it", key, icon=":material/search:"):
            _research(opened, answer)
        keeps = answer.answer and not opened.is_collection
        if keeps and st.button("Keep as a note", f"keep {key}", type="tertiary", icon=":material/bookmark_add:"):
            show("Kept. ", go(address("knowledge", note=keep_as_note(workspace, answer)))["Open the note"])
        if answer.answer and not answer.digest:
            _add_to_a_report(opened, answer, key)


def _research(opened: Opened, answer: Answer) -> None:
    """A collection has no questions of its own, so a research starts from it."""
    if opened.is_collection:
        open_page("new", collection=opened.entry.id, topic=answer.meant)
    add_question(opened.workspace, answer.meant)
    run(opened)


def _add_to_a_report(opened: Opened, answer: Answer, key: str) -> None:
    outlines = ((report, report.outline()) for report in opened.workspace.reports())
    places = {
        facts(report.name, f"{n}. {section.title}"): (report, section.id)
        for report, outline in outlines
        for n, section in enumerate(outline.sections if outline else (), 1)
        if section.role != "takeaways"
    }
    if not places:
        return
    with st.popover("Add to a report", type="tertiary", icon=":material/post_add:", key=f"add {key}"):
        place = st.selectbox("Section", places, key=f"section {key}")
        st.caption("The writer works it into that section, and you see the change as a redline.")
        if st.button("Add", f"confirm {key}", type="primary"):
            add_to_report(opened.workspace, answer, *places[place])
            run(opened, "updates")

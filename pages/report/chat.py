"""Questions answered from the knowledge base, beside the report."""

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.citations.gate import Gate
from fsr_core.research.ask import NOT_KNOWN, Answer, answers, ask, keep_as_note
from fsr_core.research.start import add_question
from pages.widgets import guarded
from pages.widgets.access import Opened
from pages.widgets.cited import cited_text
from pages.widgets.frame import run
from pages.widgets.markup import address, attempt, go, show

LATEST = 10


@guarded.fragment()
def chat(opened: Opened) -> None:
    """The newest answer stands first, right under the box."""
    question = st.chat_input("Ask the knowledge base") if opened.can_edit else None
    with st.container(), attempt():
        if question:
            with st.spinner("Looking through the knowledge base"):
                ask(opened.workspace, question, credentials_of(opened.entry))
    earlier = answers(opened.workspace)[: -LATEST - 1 : -1]
    if not earlier:
        st.caption(
            "Answers come from this research's sources alone, and their citations are checked like the report's."
        )
    for answer in earlier:
        with st.container(border=True), attempt():
            _answer(opened, answer)


def _answer(opened: Opened, answer: Answer) -> None:
    workspace, key = opened.workspace, f"answer {answer.at}"
    body = cited_text(workspace, answer.answer, Gate(workspace).check(answer.answer)) if answer.answer else NOT_KNOWN
    show(h.div(".answer")[h.p[h.strong[answer.question]], body])
    if not opened.can_edit:
        return
    if not answer.answer and st.button("Research it", key, icon=":material/search:"):
        add_question(workspace, answer.question)
        run(opened)
    if answer.answer and st.button("Keep as a note", key, type="tertiary", icon=":material/bookmark_add:"):
        show("Kept. ", go(address("knowledge", note=keep_as_note(workspace, answer)))["Open the note"])

"""A row in a list of researches, collections or experiments."""

import htpy as h
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fsr_core.research.runs.status import State
from pages.widgets.markup import badge, plain, show
from pages.widgets.status_line import STATES

LONGEST_TITLE = 200


def shelf_row(
    id: str, title: str, details: h.Node, state: State | None, page: str | None, **query: str
) -> DeltaGenerator:
    """With a page, the title is a link to it. What is put into the container that is returned stands last."""
    with (row := st.container(key=f"row-{id}", horizontal=True, vertical_alignment="center", wrap=False)):
        with st.container(gap=None):
            if page:
                label = plain(title[:LONGEST_TITLE] + "…" * (len(title) > LONGEST_TITLE))
                st.page_link(f"pages/{page}/page.py", label=label, query_params=query, width="stretch")
            show(not page and h.strong[title], details)
        with st.container(width=130):
            show(h.div(".standing")[badge(*STATES[state] if state else ("Cannot be opened", "bad"))])
    return row

"""The links to every page, each of which keeps the selected research in the URL."""

from contextlib import suppress
from html import escape
from pathlib import Path

import streamlit as st

from fsr_core.errors import FsrError
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import selected_entry, viewer

LOGO = Path(__file__).with_name("logo.svg")


def show(first: list[st.Page], of_a_research: list[st.Page], last: list[st.Page]) -> None:
    st.html(Path(__file__).with_name("shell.css"))
    who = viewer()
    title, query = None, {}
    with suppress(FsrError):  # the page says what is wrong, and the way to the other pages stays open
        if entry := selected_entry():
            title, query = Workspace(entry.folder).manifest.title, {"research": entry.id}

    def links(pages: list[st.Page], heading: str, style: str = "fsr-group") -> None:
        st.html(f'<p class="{style}" title="{escape(heading)}">{escape(heading)}</p>')
        for page in pages:
            st.page_link(page, query_params=query, width="stretch")

    with st.sidebar, st.container(key="fsr-navigation"):
        links(first, "FS-Researcher", "fsr-product")
        if title:
            links(of_a_research, title)
        links(last, "")
        if who.signed_in:
            st.html(f'<div class="fsr-group"><p class="fsr-quiet">{escape(who.name)}</p></div>')
            st.button("Sign out", on_click=st.logout)

"""The links to every page, each of which keeps the selected research and report in the URL."""

from contextlib import suppress
from pathlib import Path

import htpy as h
import streamlit as st

from fsr_core.errors import FsrError
from fsr_core.jobs.listing import title_of
from fsr_core.workspace.workspace import Workspace, WorkspaceKind
from pages.widgets.access import selected_entry, sign_out_button, viewer
from pages.widgets.markup import show

LOGO = Path(__file__).with_name("logo.svg")
_SAFEGUARDS = Path(__file__).with_name("safeguards.js").read_text(encoding="utf-8")


def show_links(first: list[st.Page], of_a: dict[WorkspaceKind, list[st.Page]], last: list[st.Page]) -> None:
    """Every page starts with this, so it also loads the styles and safeguards, and stops whoever has to sign in."""
    for sheet in ("style.css", "shell.css"):
        st.html(Path(__file__).with_name(sheet))
    with st.container(key="safeguards"):
        st.components.v2.component("safeguards", js=_SAFEGUARDS)()
    who = viewer()
    manifest, title, query = None, "", {}
    with suppress(FsrError):  # the page says what is wrong, and the way to the other pages stays open
        if entry := selected_entry():
            workspace, report = Workspace(entry.folder), st.query_params.get("report")
            manifest, title = workspace.manifest, title_of(workspace)
            query = {"research": entry.id} | ({"report": report} if report else {})

    def links(heading: h.Element, pages: list[st.Page]) -> None:
        show(heading)
        for page in pages:
            st.page_link(page, query_params=query, width="stretch")

    with st.sidebar, st.container(key="navigation"):
        links(h.div(".product")["FS-Researcher"], first)
        if manifest:
            links(h.div(".group", title=title)[title], of_a[manifest.kind])
        links(h.div(".group"), last)
        if who.signed_in:
            show(h.div(".group.account")[who.name])
            sign_out_button()

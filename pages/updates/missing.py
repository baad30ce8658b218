"""Sources whose file or page was not found. They count as before, until the analyst says that they are gone."""

import htpy as h
import streamlit as st

from fsr_core.research.updates.sources import striking
from pages.widgets.access import Opened
from pages.widgets.cited import site_of
from pages.widgets.markup import address, count, done, facts, go, show

SHOWN = 10


def missing_sources(opened: Opened) -> None:
    archive = opened.workspace.sources
    ids = [id for id, state in archive.states().items() if state.missing and state.live]
    if not (missing := list(filter(None, map(archive.get, ids)))):
        return
    with st.container(border=True):
        show(
            h.h3[f"Not found: {count(len(missing), 'source')}"],
            h.p(".muted")["The report still rests on the archived text. If one is gone for good, strike it."],
        )
        for source in missing[:SHOWN]:
            with st.container(horizontal=True, vertical_alignment="center"):
                show(h.p[go(address("sources", source=source.id))[facts(source.title, site_of(source))]])
                if opened.can_edit and st.button("It is gone", f"gone {source.id}", icon=":material/block:"):
                    striking.strike(opened.workspace, source.id)
                    done("Struck. What rested on it has left the report. You can undo this under Sources.")
        if len(missing) > SHOWN:
            show(h.p[go(address("sources"))["Sources"], " marks the others."])

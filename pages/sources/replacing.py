"""Putting a corrected file in the place of a source."""

import htpy as h
import streamlit as st

from fsr_core.research.updates.follow_up import replace_source
from fsr_core.workspace.source_file import Source
from pages.widgets.access import Opened
from pages.widgets.frame import is_active, run
from pages.widgets.markup import attempt, show
from pages.widgets.uploads import Documents


def replace_control(opened: Opened, source: Source) -> None:
    workspace = opened.workspace
    if not workspace.sources.state(source.id).live:
        return
    with st.popover("Replace", icon=":material/swap_horiz:", key="replace", disabled=is_active(workspace)), attempt():
        show(h.p["The file becomes this source's new version. You get a redline for whatever it changes."])
        upload = st.file_uploader("The corrected file")
        if st.button("Replace this source", type="primary", disabled=not upload) and upload:
            with Documents([upload], "").stored() as (path,):
                replace_source(workspace, source.id, path)
            run(opened, "collection" if workspace.manifest.kind == "collection" else "updates")

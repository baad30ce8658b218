"""Which of a research's reports a page is about, and its downloads."""

from functools import partial
from typing import Any

import streamlit as st

from fsr_core.export.formats import FORMATS, export
from fsr_core.workspace.files import slug
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace
from pages.widgets import guarded


def chosen_report(workspace: Workspace) -> ReportFolder:
    names = [report.name for report in workspace.reports()]
    name = st.query_params.get("report", "")
    if len(names) > 1:
        at = names.index(name) if name in names else 0
        label = lambda one: one.replace("-", " ").capitalize() or "Main report"  # noqa: E731
        if (picked := st.selectbox("Report", names, at, label, width=320, label_visibility="collapsed")) != name:
            st.query_params["report"] = name = picked
    return workspace.report(name if name in names else "")


def downloads(workspace: Workspace, report: ReportFolder, title: str) -> None:
    """A file is made when its button is pressed."""

    def button(extension: str, label: str, **options: Any) -> None:
        make = partial(export, workspace, extension, report.name)
        guarded.download_button(label, make, f"{slug(title, 60)}.{extension}", FORMATS[extension].mime, **options)

    first, *others = FORMATS
    with st.container(horizontal=True):
        button(first, FORMATS[first].label, type="primary", icon=":material/download:")
        with st.popover("Other formats"):
            for extension in others:
                button(extension, f"{FORMATS[extension].label} (.{extension})", type="tertiary")

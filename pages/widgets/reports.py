"""Which of a research's reports a page is about, and its downloads."""

from functools import partial
from typing import Any

import streamlit as st

from fsr_core.accounts.report_styles import house_style_of
from fsr_core.export.formats import FORMATS, export
from fsr_core.workspace.files import slug
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace
from pages.widgets import guarded
from pages.widgets.access import Opened


def chosen_report(workspace: Workspace) -> ReportFolder:
    names = [report.name for report in workspace.reports()]
    name = st.query_params.get("report", "")
    if len(names) > 1:
        at = names.index(name) if name in names else 0
        label = lambda one: one.replace("-", " ").capitalize() or "Main report"  # noqa: E731
        if (picked := st.selectbox("Report", names, at, label, width=320, label_visibility="collapsed")) != name:
            st.query_params["report"] = name = picked
    return workspace.report(name if name in names else "")


def downloads(opened: Opened, report: ReportFolder, title: str) -> None:
    """A file is made when its button is pressed, in the house style of the research's owner."""

    def make(extension: str) -> bytes:
        return export(opened.workspace, extension, report.name, house_style_of(opened.entry.owner))

    def button(extension: str, label: str, **options: Any) -> None:
        # A further report may have the main one's title, and the zip holds them all.
        name = f"{slug(title, 60)}-{report.name}" if report.name and extension != "zip" else slug(title, 60)
        file = f"{name}.{extension}"
        guarded.download_button(label, partial(make, extension), file, FORMATS[extension].mime, **options)

    first, *others = FORMATS
    with st.container(horizontal=True):
        button(first, FORMATS[first].label, type="primary", icon=":material/download:")
        with st.popover("Other formats"):
            for extension in others:
                button(extension, f"{FORMATS[extension].label} (.{extension})", type="tertiary")
            st.caption("The zip holds every source in full, with your documents and struck sources.")

"""Changing one section of a report: by hand, by instruction, with a chart, or back to an earlier version."""

import streamlit as st

from fsr_core.errors import FsrError
from fsr_core.export.charts import ChartKind, chartable_tables, with_chart
from fsr_core.research.checking.audit import save_section
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.files import Text
from fsr_core.workspace.outline import Section
from fsr_core.workspace.reports import ReportFolder
from pages.widgets.access import Opened
from pages.widgets.editor import Save, close_editor, earlier_versions, edit_text
from pages.widgets.frame import run
from pages.widgets.markup import attempt

KINDS: dict[str, ChartKind | None] = {"Bars": "bar", "Lines": "line", "No chart": None}


def section_editor(opened: Opened, report: ReportFolder, section: Section) -> None:
    workspace, path = opened.workspace, report.section_path(section.id)

    def save(text: str, version: str) -> None:
        save_section(workspace, report.name, section.id, text, replaces=version)

    text, rewrite, chart, versions = st.container(border=True).tabs(["Text", "Rewrite", "Chart", "Versions"])
    with text:
        edit_text(workspace, path, save, "Markdown, with citations such as `[S12.4]`. What you write is checked too.")
    with rewrite:
        _rewrite(opened, report, section)
    with chart:
        _chart(report.section(section.id), save)
    with versions:
        earlier_versions(workspace, path, save)


def _rewrite(opened: Opened, report: ReportFolder, section: Section) -> None:
    if opened.workspace.settings.writer == EXTRACTIVE:
        st.caption("A digest only quotes, so it cannot follow an instruction. Have a model write it up under Updates.")
        return
    with st.form("rewrite", border=False), attempt():
        instruction = st.text_area("What should change?", placeholder="Such as: shorter, and lead with the margins")
        st.caption("Sentences that you wrote yourself are kept, and the present text stays under Versions.")
        if st.form_submit_button("Rewrite the section", type="primary"):
            if not instruction.strip():
                raise FsrError("Say what should change.")
            report.reopen(section.id, instruction.strip())
            run(opened, "report", report=report.name, section=section.id)


def _chart(current: Text, save: Save) -> None:
    tables = {table.number: table for table in chartable_tables(current.text)}
    if not tables:
        st.caption("This section has no table of figures to draw.")
        return
    table = tables[st.selectbox("Table", tables, format_func=lambda n: tables[n].caption or f"Table {n}")]
    series = st.multiselect("Rows or columns", table.series, table.charted or None, placeholder="The first few")
    kind = st.radio("Draw as", list(KINDS), int(table.kind == "line"), horizontal=True)
    if st.button("Apply", type="primary"):
        with attempt():
            save(with_chart(current.text, table.number, KINDS[kind], series), current.version)
            close_editor()

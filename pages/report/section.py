"""Changing one section of a report: by hand, by instruction, with a chart, or back to an earlier version."""

from dataclasses import replace

import streamlit as st

from fsr_core.errors import FsrError
from fsr_core.export.charts.chart import ChartKind
from fsr_core.export.charts.editing import SectionCharts
from fsr_core.research.checking.audit import save_section
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.outline import Section
from fsr_core.workspace.reports import ReportFolder
from pages.widgets.access import Opened
from pages.widgets.editor import Editor, close_editor, edit_text, editor_frame
from pages.widgets.frame import run
from pages.widgets.markup import attempt

KINDS: dict[str, ChartKind | None] = {"Bars": "bar", "Lines": "line", "No chart": None}


def section_editor(opened: Opened, report: ReportFolder, section: Section) -> None:
    workspace, path = opened.workspace, report.section_path(section.id)

    def save(text: str, version: str) -> None:
        save_section(workspace, report.name, section.id, text, replaces=version)

    text, rewrite, chart, versions = (
        editor_frame().container(border=True).tabs(["Text", "Rewrite", "Chart", "Versions"])
    )
    with text:
        hint = "Markdown, with citations such as `[S12.4]`. What you write is checked too."
        editor = edit_text(workspace, path, save, hint)
    with rewrite:
        _rewrite(opened, report, section, editor)
    with chart:
        _chart(editor)
    with versions:
        editor.versions()


def _rewrite(opened: Opened, report: ReportFolder, section: Section, editor: Editor) -> None:
    if opened.workspace.settings.writer == EXTRACTIVE:
        st.caption("A digest only quotes, so it cannot follow an instruction. Have a model write it up under Updates.")
        return
    with attempt():
        instruction = st.text_area("What should change?", placeholder="Such as: shorter, and lead with the margins")
        st.caption("You get a redline to accept or reject. Sentences that you wrote yourself are kept.")
        if st.button("Rewrite the section", type="primary"):
            if not instruction.strip():
                raise FsrError("Say what should change.")
            editor.save_typed()
            report.reopen(section.id, instruction.strip())
            run(opened, "updates")


def _chart(editor: Editor) -> None:
    charts = SectionCharts(editor.workspace, editor.typed)
    tables = {table.number: table for table in charts.tables()}
    if not tables:
        st.caption("This section has no table of figures to draw.")
        return
    table = tables[st.selectbox("Table", tables, format_func=lambda n: f"{n}. {tables[n].caption or 'Table'}")]
    series = st.multiselect("Rows or columns", table.series, table.charted or None, placeholder="The first few")
    kind = st.radio("Draw as", list(KINDS), int(table.kind == "line"), horizontal=True)
    if st.button("Apply", type="primary"):
        with attempt():
            replace(editor, typed=charts.with_chart(table.number, KINDS[kind], series)).save_typed()
            close_editor()

"""Outline: the report's sections in a grid. Each change is saved as it is made."""

from dataclasses import replace
from functools import partial

import htpy as h
import streamlit as st

from fsr_core.citations.markers import source_of
from fsr_core.errors import ConflictError
from fsr_core.report.assembly import assemble_or_remove
from fsr_core.research.building import knowledge
from fsr_core.workspace.files import ABSENT, version_of
from fsr_core.workspace.memo import memo
from fsr_core.workspace.outline import DEFAULT_WORDS, Outline, Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace
from pages.outline.actions import actions
from pages.outline.grid import Row, outline_grid
from pages.widgets.editor import earlier_versions
from pages.widgets.frame import research_page
from pages.widgets.markup import count, empty, message, show
from pages.widgets.reports import chosen_report
from pages.widgets.standing import placed_sections, section_marks

THIN = 3
"""Fewer passages than this rarely answer a question."""


def evidence_for(workspace: Workspace, section: Section) -> str:
    if section.role != "body":
        return "The other sections"
    if not section.evidence:
        return "Found by its question"
    ids = knowledge.cited_passages(workspace, knowledge.notes_for(workspace, section))
    sources = {source_of(id) for id in ids}
    thin = len(ids) < THIN or len(sources) < 2
    return f"{'Thin: ' * thin}{count(len(ids), 'passage')}, {count(len(sources), 'source')}"


def save_rows(report: ReportFolder, rows: list[Row], version: str) -> str:
    """The grid's rows as the outline. Returns its new version."""
    outline = report.outline()
    if outline is None or opened.workspace.files.read(report.outline_path).version != version:
        raise ConflictError("The outline was changed meanwhile. This is how it stands now: make your change again.")
    known = {section.id: section for section in outline.sections}
    sections = tuple(
        replace(
            known[r["id"]], title=r["title"] or "", question=r["question"] or "", words=int(r["words"] or DEFAULT_WORDS)
        )
        for r in rows
    )
    if sections == outline.sections and all(row["words"] for row in rows):
        return version
    report.save_outline(changed := replace(outline, sections=sections), replaces=version)
    assemble_or_remove(opened.workspace, report.name)
    # With a version that does not match, the grid is drawn anew and shows the default in a cell that was cleared.
    return version_of(str(changed)) if all(row["words"] for row in rows) else ABSENT


def summary(report: ReportFolder, outline: Outline) -> h.Node:
    words = sum(section.words for section in outline.sections)
    marks = memo(opened.workspace)(section_marks, report.name)
    due = [section.title for section in outline.sections if section.id in marks]
    written = any(report.section(section.id).version != ABSENT for section in outline.sections)
    return [
        h.p(".muted")[f"{count(len(outline.sections), 'section')}, up to {words:,} words."],
        bool(due and written) and message(f"To be written: {'; '.join(due)}. The other sections stay as they are."),
    ]


with research_page("outline") as opened:
    workspace = opened.workspace
    report = chosen_report(workspace)
    if (outline := report.outline()) is None:
        empty("No outline yet", "It is drawn up from the knowledge base when the rounds of research are over.")
    else:
        advice = "Drag a row by its handle to move it, and click a cell to change it. Each change is saved at once."
        argument, _, plan = outline.argument.partition("\n")
        show(
            h.h2[outline.title],
            h.p[argument],
            plan
            and h.details[h.summary["The plan for the writers"], [h.p(".muted")[line] for line in plan.splitlines()]],
            opened.can_edit and h.p(".muted")[advice],
        )
        kept = memo(workspace)
        placed = {section.id: section for section in kept(placed_sections, report.name)}
        rows = [
            {
                "id": s.id,
                "title": s.title,
                "question": s.question,
                "words": s.words,
                "has": kept(evidence_for, placed.get(s.id, s)),
            }
            for s in outline.sections
        ]
        path = report.outline_path
        version = workspace.files.read(path).version
        above = st.container()
        ticked = outline_grid(rows, version, partial(save_rows, report) if opened.can_edit else None)
        if opened.can_edit:
            with above:
                actions(opened, report, outline, version, [s for s in outline.sections if s.id in ticked])
        show(summary(report, outline))
        if opened.can_edit and (folded := st.expander("Earlier versions", on_change="rerun")).open:
            with folded:
                earlier_versions(workspace, path, lambda text, old: report.restore_outline(text, replaces=old))

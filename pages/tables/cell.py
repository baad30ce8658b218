"""The cell that was clicked: what it rests on, and the analyst's ways to put it right."""

import htpy as h
import streamlit as st

from fsr_core.jobs.queue import submit_fill
from fsr_core.research.tables import corrections
from fsr_core.tables import editing
from fsr_core.tables.lines import lines_of
from fsr_core.tables.table_file import Cell, Column, PickedLine
from fsr_core.tables.view import ShownRow, TableView
from fsr_core.workspace.sources import Evidence
from pages.tables.grid import CLICKED
from pages.widgets.access import Opened
from pages.widgets.cited import passage_card, reason_words, shown_verdicts
from pages.widgets.markup import attempt, badge, done, facts, show

_TONES = {"found": "good", "derived": "good", "doubtful": "warn", "open": ""}
_BY = {"rules": "read from a table, with no model", "model": "answered by a model", "analyst": "entered by hand"}


def show_cell(opened: Opened, shown: TableView, row: ShownRow, number: int) -> None:
    workspace, column, cell = opened.workspace, shown.columns[number], row.cells[number]
    evidence = list(filter(None, map(workspace.sources.evidence, cell.passages)))
    verdict = corrections.verdict_on(workspace, cell)
    if verdict:
        shown_verdicts().update({verdict.key: verdict, CLICKED: verdict})
    left, right = st.columns([2, 3], gap="medium")
    with left:
        show(h.h3(dir="auto")[f"{row.name}: {column.name}"], _about(column, cell))
        if opened.can_edit:
            _pick(opened, shown, column, cell, evidence)
            _correct(opened, shown, row, column, cell)
    with right:
        heading = "Its passages" if cell.value else "Closest passages"
        show(bool(evidence) and [h.div(".label")[heading], [passage_card(item, verdict) for item in evidence]])


def _about(column: Column, cell: Cell) -> h.Node:
    untried = "It has not been searched for yet." * (not cell.value and not cell.remark)
    if cell.by == "formula":
        working = cell.value and f"{column.question} = {cell.basis}"
    else:
        working = facts(cell.basis and f"“{cell.basis}”", cell.arithmetic and f"computed as {cell.arithmetic}")
    return [
        h.p(dir="auto")[badge(cell.status.capitalize(), _TONES[cell.status]), h.strong[cell.value]],
        h.p(dir="auto")[working],
        h.p[reason_words(cell.remark) or untried],
        h.p(".muted")[facts(cell.period, cell.value and _BY.get(cell.by))],
    ]


def _pick(opened: Opened, shown: TableView, column: Column, cell: Cell, evidence: list[Evidence]) -> None:
    if cell.by != "rules" or column.kind in ("choice", "text"):
        return
    sources = dict.fromkeys(item.source.id for item in evidence) or cell.read[:1]
    lines = [line for id in sources for line in lines_of(opened.workspace.sources, id)]
    # The closest first. The box can be searched for any other.
    lines.sort(key=lambda line: line.evidence.id not in cell.passages)
    options = {
        facts(
            line.group, line.label, next(filter(None, line.cells[1:])), line.evidence.passage.where or line.evidence.id
        ): line
        for line in lines
    }
    with st.expander("Pick the right line", expanded=not cell.value), st.form("pick", border=False), attempt():
        chosen = st.selectbox("A line of this source's tables", options, index=None, placeholder="Type to search")
        if st.form_submit_button("Find it in every row", type="primary") and chosen:
            line = options[chosen]
            editing.pick(
                opened.workspace, shown.name, column.name, PickedLine(passage=line.evidence.id, line=line.number)
            )
            submit_fill(opened.entry, shown.name)
            done("Looking for that line in every row.")


def _correct(opened: Opened, shown: TableView, row: ShownRow, column: Column, cell: Cell) -> None:
    with st.expander("Correct it"), st.form(f"correct {row.stored.key} {column.name}", border=False), attempt():
        if column.choices:
            value = st.selectbox(
                "Value", column.choices, column.choices.index(cell.value) if cell.value in column.choices else 0
            )
        else:
            value = st.text_input("Value", cell.value, placeholder="Such as $1,250 million")
        period = st.text_input("Period", cell.period)
        passages = st.text_input(
            "Passages", ", ".join(cell.passages) if cell.value else "", placeholder="Such as S12.4"
        )
        with st.container(horizontal=True):
            if st.form_submit_button("Save", type="primary"):
                corrections.correct(opened.workspace, shown.name, row.stored, column, value, period, passages)
                done("Saved. No fill will change it.")
            if cell.by == "analyst" and st.form_submit_button("Undo my correction"):
                editing.undo_correction(opened.workspace, shown.name, row.stored, column.name)
                done("The cell is open again.")

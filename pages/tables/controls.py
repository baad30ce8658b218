"""What can be done with a table as a whole."""

import htpy as h
import streamlit as st

from fsr_core.export import formats
from fsr_core.jobs.queue import submit_fill
from fsr_core.research.runs.status import Status
from fsr_core.research.tables import filling
from fsr_core.tables import editing, references, store
from fsr_core.tables.view import TableView
from fsr_core.workspace.workspace import table_path
from pages.tables import forms
from pages.widgets import guarded
from pages.widgets.access import Opened
from pages.widgets.changing import raise_the_cap
from pages.widgets.frame import ACTIVE, turn_to
from pages.widgets.markup import attempt, badge, count, done, price, show, without_paths
from pages.widgets.status_line import STATES


def actions(opened: Opened, shown: TableView) -> None:
    def workbook() -> bytes:
        return formats.export_table(opened.workspace, "xlsx", shown.name)

    guarded.download_button(
        "Excel", workbook, f"{shown.name}.xlsx", formats.FORMATS["xlsx"].mime, icon=":material/download:"
    )
    offered = {"Add rows or columns": _extend, "Remove rows or columns": _remove, "Try open cells again": _try_again}
    offered |= {"Use it in a report": _refer} if not opened.is_collection else {}
    offered |= {"Delete the table": _delete}
    if opened.can_edit and (chosen := st.menu_button("Change", list(offered))):
        offered[chosen](opened, shown)


def fill_line(opened: Opened, shown: TableView, standing: Status) -> None:
    """Where the fill stands, and what the next one would take."""
    workspace, active = opened.workspace, standing.state in ACTIVE
    tasks = [] if active else filling.due(workspace, shown.name)
    if not (tasks or active):
        return
    state = badge(*STATES[standing.state])
    with st.container(horizontal=True, vertical_alignment="center"), attempt():
        if active:
            show(h.div(role="status")[state, "Rows appear as they finish. You can close this tab."])
            if opened.can_edit and st.button("Stop filling", icon=":material/stop:"):
                filling.stop_fill(workspace, shown.name)
                st.rerun()
            return
        expected = filling.estimate_fill(filling.settings_of(workspace, store.load(workspace, shown.name)), tasks)
        cells = count(sum(len(task.columns) for task in tasks), "cell")
        ending: h.Node = standing.state not in ("new", "done") and [state, without_paths(standing.message), " "]
        to_come = f"{cells} to fill: about {max(expected.seconds, 1):.0f} s, {price(expected.cost)}."
        show(h.div(role="status")[ending, to_come])
        if opened.can_edit and (
            raise_the_cap(opened, "Fill the rest")
            if standing.state == "cut_short"
            else st.button(f"Fill {cells}", type="primary", icon=":material/play_arrow:")
        ):
            submit_fill(opened.entry, shown.name)
            st.rerun()


def _try_again(opened: Opened, shown: TableView) -> None:
    editing.try_again(opened.workspace, shown.name)
    done("Open and doubtful cells are due again.")


@guarded.dialog("Add rows or columns")
def _extend(opened: Opened, shown: TableView) -> None:
    forms.define(opened, shown.name)


@guarded.dialog("Remove rows or columns")
def _remove(opened: Opened, shown: TableView) -> None:
    names = {row.stored.key: row.name for row in shown.rows}
    with st.form("remove", border=False), attempt():
        rows = st.multiselect("Rows", names, format_func=names.__getitem__)
        columns = st.multiselect("Columns", [column.name for column in shown.columns])
        if st.form_submit_button("Remove", type="primary"):
            editing.remove(opened.workspace, shown.name, rows=rows, columns=columns)
            done("Removed.")


@guarded.dialog("Use it in a report")
def _refer(opened: Opened, shown: TableView) -> None:
    st.write("Edit a section, and put this on a line of its own. The report then shows the table as it stands.")
    st.code(references.reference_line(shown.name), None)
    st.write("To show only some columns, add their names, each after a `|`.")


@guarded.dialog("Delete the table")
def _delete(opened: Opened, shown: TableView) -> None:
    show(h.p[h.strong[shown.title], " is deleted with your corrections, and leaves any report that shows it."])
    if st.button("Delete", type="primary"):
        with attempt():
            opened.workspace.files.remove(table_path(shown.name))
            turn_to("tables")

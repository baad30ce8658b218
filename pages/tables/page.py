"""Evidence tables: the list with a form for a new one, or one table with the cell that was clicked."""

import htpy as h
import streamlit as st

from fsr_core.research.runs.status import Status
from fsr_core.research.tables.filling import fill_status
from fsr_core.tables import store
from fsr_core.tables.likeness import by_warning
from fsr_core.tables.view import TableView, view
from pages.tables import controls, forms
from pages.tables.cell import show_cell
from pages.tables.grid import table_grid
from pages.widgets import guarded
from pages.widgets.access import Opened
from pages.widgets.frame import ACTIVE, research_page
from pages.widgets.markup import address, attempt, count, empty, facts, go, show

WARNINGS_SHOWN = 3


def list_tables(opened: Opened) -> None:
    names = store.table_names(opened.workspace)
    for name in names:
        with attempt():
            table = store.load(opened.workspace, name)
            size = facts(count(len(table.rows), "row"), count(len(table.columns), "column"))
            show(h.p[go(address("tables", table=name))[h.strong[table.title]], h.br, h.span(".muted")[size]])
    if not names:
        empty(
            "No tables yet", "A table puts companies, periods or studies side by side, and every cell opens its source."
        )
    if opened.can_edit:
        with st.expander("New table", expanded=not names):
            forms.define(opened)


def warnings(shown: TableView) -> h.Node:
    grouped = by_warning(zip((column.name for column in shown.columns), shown.warnings, strict=True))
    lines = [h.li[h.strong[", ".join(names)], ". ", str(warning)] for warning, names in grouped.items()]
    summary = h.summary[f"⚠ Not like for like: {count(len(lines), 'warning')}"]
    return bool(lines) and h.details(open=len(lines) <= WARNINGS_SHOWN)[summary, h.ul[lines]]


def show_table(opened: Opened, name: str) -> None:
    workspace = opened.workspace

    def look() -> tuple[Status, object]:
        return fill_status(workspace, name), store.stamp(workspace, name)

    # In this order, so that a row which is saved meanwhile is either shown now or noticed later.
    (standing, _), shown = (seen := look()), view(workspace, name)
    top = st.container(horizontal=True, vertical_alignment="center")
    with top:
        show(go(address("tables"))["← All tables"], h.h2(dir="auto")[shown.title], h.p(".muted")[shown.tally])
    status_line = st.container()
    clicked = table_grid(shown)
    show(warnings(shown))
    if clicked:
        show_cell(opened, shown, *clicked)
    else:
        st.caption("Click a cell to see its passage and working, or to correct it. ƒ is derived, and ? is doubtful.")

    # Last, since telling what is due means finding each row's sources.
    with top:
        controls.actions(opened, shown)
    with status_line:
        controls.fill_line(opened, shown, standing)
        guarded.follow(look, seen, going=standing.state in ACTIVE)


with research_page("tables") as opened:
    if name := st.query_params.get("table"):
        show_table(opened, name)
    else:
        list_tables(opened)

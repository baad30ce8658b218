"""The grid of an evidence table. Each cell is a link, so the one that was clicked is in the URL."""

import htpy as h
import streamlit as st

from fsr_core.tables.figures import figure_in
from fsr_core.tables.view import ShownRow, TableView
from pages.widgets.markup import address, go, number_in_url, one_page, show, table

ROWS = 200
CLICKED = "cell"
"""The claim in a cell's link. It stands for the clicked cell's verdict, which is worked out for that cell alone."""
_MARKS = {"derived": "ƒ ", "doubtful": "? "}


def table_grid(shown: TableView) -> tuple[ShownRow, int] | None:
    """The row and the column's number of the cell that was clicked."""
    numbers, grid = range(len(shown.columns)), st.container(key="evidence")
    lines = [[row.name, *_cells(shown, row)] for row in one_page(shown.rows, ROWS)]
    numeric = [n + 1 for n in numbers if any(figure_in(row.cells[n].value) for row in shown.rows)]
    with grid:
        show(table(["", *(_heading(shown, n) for n in numbers)], lines, numeric))
    row = next((row for row in shown.rows if row.stored.key == st.query_params.get("row")), None)
    number = number_in_url("column") - 1
    return (row, number) if row and number in numbers else None


def _heading(shown: TableView, number: int) -> h.Element:
    column, warnings = shown.columns[number], shown.warnings[number]
    return h.span(title=" ".join([column.asks, *map(str, warnings)]))["⚠ " * bool(warnings), column.name]


def _cells(shown: TableView, row: ShownRow) -> list[h.Element]:
    of_the_row, links = address("tables", table=shown.name, row=row.stored.key), []
    for number, cell in enumerate(row.cells, 1):
        mark = "✎ " if cell.by == "analyst" else _MARKS.get(cell.status, "")
        words = mark + shown.value(cell, number - 1) if cell.value else "not found" if cell.searched else "open"
        pane = f"&passage={cell.passages[0]}&claim={CLICKED}" if cell.value and cell.passages else ""
        links.append(go(f"{of_the_row}&column={number}{pane}", cell.status, data_stay=True)[words])
    return links

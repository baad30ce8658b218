"""The grid of an evidence table. The clicked cell is in the URL."""

from typing import Any

import streamlit as st

from fsr_core.tables.figures import figure_in
from fsr_core.tables.table_file import Cell
from fsr_core.tables.view import ShownRow, TableView
from pages.widgets import guarded
from pages.widgets.cited import PANE_PARAMETERS
from pages.widgets.grid_look import grid_look
from pages.widgets.markup import number_in_url

_ROW_HEIGHT, _HEADER_HEIGHT, _MOST_ROWS = 38, 64, 11
_MARKS = {"derived": "ƒ ", "doubtful": "? "}
_STYLES = {
    ".ag-cell": {"cursor": "pointer"},
    ".open": {"opacity": "0.6", "font-style": "italic"},
    ".doubtful": {"background": "rgba(230, 160, 0, 0.18)"},
}


def table_grid(shown: TableView) -> tuple[ShownRow, int] | None:
    """The row and the column's number of the cell that was clicked."""
    import pandas
    from st_aggrid import AgGrid, StAggridTheme

    def on_click(response: Any) -> None:
        event = response.get("eventData") or {}
        field, key = (event.get("colDef") or {}).get("field", ""), (event.get("data") or {}).get("key")
        row = next((row for row in shown.rows if row.stored.key == key), None)
        if row and field.removeprefix("c").isdecimal():
            kept = {name: value for name, value in st.query_params.items() if name not in PANE_PARAMETERS}
            st.query_params.from_dict(kept | {"row": row.stored.key, "column": str(int(field[1:]) + 1)})
            st.session_state["open its passage"] = True

    rows = [
        {"key": row.stored.key, "name": row.name}
        | {f"c{n}": _words(cell) for n, cell in enumerate(row.cells)}
        | {f"s{n}": cell.status for n, cell in enumerate(row.cells)}
        for row in shown.rows
    ]
    first = {"field": "name", "headerName": "", "pinned": "left", "width": 220, "flex": 0, "tooltipField": "name"}
    options = {
        "columnDefs": [
            first | {"cellStyle": {"fontWeight": 600}},
            *(_column(shown, n) for n in range(len(shown.columns))),
        ],
        "defaultColDef": {"sortable": False, "suppressMovable": True, "wrapHeaderText": True, "cellDataType": False},
        "headerHeight": _HEADER_HEIGHT,
        "rowHeight": _ROW_HEIGHT,
    }
    AgGrid(
        pandas.DataFrame(rows),
        options,
        height=_HEADER_HEIGHT + 20 + _ROW_HEIGHT * min(max(len(rows), 1), _MOST_ROWS),
        data_return_mode="MINIMAL",
        update_on=["cellClicked"],
        theme=StAggridTheme("quartz").withParams(**grid_look()),
        custom_css=_STYLES,
        server_sync_strategy="server_wins",
        key=f"table {shown.name} {[column.name for column in shown.columns]}",
        callback=guarded.callback(on_click),
    )
    row, number = (
        next((r for r in shown.rows if r.stored.key == st.query_params.get("row")), None),
        number_in_url("column"),
    )
    return (row, number - 1) if row and 0 < number <= len(shown.columns) else None


def _words(cell: Cell) -> str:
    if not cell.value:
        return "not found" if cell.searched else "open"
    return f"{'✎ ' if cell.by == 'analyst' else _MARKS.get(cell.status, '')}{cell.value}"


def _column(shown: TableView, number: int) -> dict[str, Any]:
    column, warnings = shown.columns[number], shown.warnings[number]
    has_figures = any(figure_in(row.cells[number].value) for row in shown.rows)
    return {
        "field": f"c{number}",
        "headerName": "⚠ " * bool(warnings) + column.name,
        "headerTooltip": " ".join([column.asks, *map(str, warnings)]),
        "tooltipField": f"c{number}",
        "type": "rightAligned" if has_figures else None,
        "flex": 1,
        "minWidth": 160 if has_figures else 200,
        "cellClassRules": {status: f"data.s{number} == '{status}'" for status in ("open", "doubtful")},
    }

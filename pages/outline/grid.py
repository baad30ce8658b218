"""The grid in which an outline is reordered and edited."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from fsr_core.errors import FsrError
from pages.widgets import guarded
from pages.widgets.markup import say

Row = dict[str, Any]
_WRAPPED = {"wrapText": True, "autoHeight": True}
_WRAPPED_LOOK = {
    ".ag-cell-wrap-text": {"line-height": "1.4", "padding-block": "11px", "word-break": "normal"},
    ".ag-cell-value": {"unicode-bidi": "plaintext"},
    ".title": {"font-weight": "600"},
}
_COLUMNS = [
    {"field": "title", "headerName": "Section", "flex": 3, "minWidth": 150, "cellClass": "title", **_WRAPPED},
    {"field": "question", "headerName": "Key question", "flex": 5, "minWidth": 240, **_WRAPPED},
    {
        "field": "words",
        "headerName": "Words",
        "width": 90,
        "minWidth": 90,
        "cellDataType": "number",
        "cellEditorParams": {"min": 25, "max": 50_000, "precision": 0},
    },
    {"field": "has", "headerName": "Evidence", "width": 215, "minWidth": 160, "editable": False, **_WRAPPED},
]


@dataclass
class _Shown:
    """Once edited, the grid ignores new rows. It keeps those it started with, and a new key makes a new grid."""

    rows: list[Row]
    version: str
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


def outline_grid(rows: list[Row], version: str, save: Callable[[list[Row], str], str] | None) -> set[str]:
    """The ids of the ticked rows. `save` takes the rows and the version that they replace, and returns the new one."""
    import pandas
    from st_aggrid import AgGrid, StAggridTheme

    shown: _Shown | None = st.session_state.get("outline grid")
    if shown is None or shown.version != version or shown.key not in st.session_state:
        shown = st.session_state["outline grid"] = _Shown(rows, version)

    # A callback runs before the page, so an edit is on disk before any button that was pressed with it acts.
    def on_change(response: Any) -> None:
        try:
            shown.version = save([node["data"] for node in _nodes(response)], shown.version) if save else version
        except FsrError as error:
            st.session_state["outline problem"] = str(error)
            del st.session_state["outline grid"]

    if problem := st.session_state.pop("outline problem", None):
        say(problem, "error")
    handle = {"rowDrag": True, "width": 44, "editable": False, "resizable": False, "colId": "handle"}
    options = {
        "columnDefs": [handle, *_COLUMNS] if save else _COLUMNS,
        "defaultColDef": {"editable": bool(save), "sortable": False, "suppressMovable": True},
        "rowDragManaged": True,
        "singleClickEdit": True,
        "stopEditingWhenCellsLoseFocus": True,
        "rowSelection": {"mode": "multiRow", "headerCheckbox": False} if save else None,
    }
    response = AgGrid(
        pandas.DataFrame(shown.rows),
        options,
        height=_height(shown.rows),
        data_return_mode="MINIMAL",
        update_on=["cellValueChanged", "rowDragEnd", "selectionChanged"],
        theme=StAggridTheme("quartz").withParams(**_look()),
        custom_css=_WRAPPED_LOOK,
        key=shown.key,
        callback=guarded.callback(on_change),
    )
    return {node["data"]["id"] for node in _nodes(response) if node["isSelected"]}


def _look() -> dict[str, Any]:
    """The grid lives in a frame of its own, which the dashboard's theme does not reach."""
    mode = st.context.theme.type or "light"
    colours = {"backgroundColor": "backgroundColor", "foregroundColor": "textColor", "accentColor": "primaryColor"}
    look = {"browserColorScheme": mode, "fontFamily": "'Source Sans Pro', sans-serif", "fontSize": 15, "rowHeight": 44}
    return look | {name: st.get_option(f"theme.{mode}.{option}") for name, option in colours.items()}


def _height(rows: list[Row]) -> int:
    """Left to measure itself, the grid often does so while it is hidden, and stays 0 pixels high."""
    lines = (max(len(row["title"]) // 26, len(row["question"]) // 46) + 1 for row in rows)
    return 56 + sum(23 + 21 * count for count in lines)


def _nodes(response: Any) -> list[Row]:
    return sorted(response.get("nodes", []), key=lambda node: node["rowIndex"])

"""The table in which an outline is reordered and edited. A grid library's 5 MB of script took a second to start."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import htpy as h
import streamlit as st

from fsr_core.errors import FsrError
from pages.widgets.message import say

Row = dict[str, Any]
_EDITED = {"title": "Section", "question": "Key question", "words": "Words"}
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass
class _Shown:
    """The browser keeps the table that it was first given, with the analyst's changes. A new key makes a new one."""

    version: str
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    saving: threading.Lock = field(default_factory=threading.Lock)
    """Streamlit starts on a second change without waiting for the first to be saved."""


def outline_grid(rows: list[Row], version: str, save: Callable[[list[Row], str], str] | None) -> set[str]:
    """The ids of the ticked rows. `save` takes the rows and the version that they replace, and returns the new one."""
    shown: _Shown | None = st.session_state.get("outline grid")
    if shown is None or shown.version != version or shown.key not in st.session_state:
        shown = st.session_state["outline grid"] = _Shown(version)

    # A callback runs before the page, so an edit is on disk before any button that was pressed with it acts.
    def on_change() -> None:
        try:
            with shown.saving:
                if save and (changed := st.session_state[shown.key].get("rows")):
                    shown.version = save(changed, shown.version)
        except FsrError as error:
            st.session_state["outline problem"] = str(error)
            del st.session_state["outline grid"]

    if problem := st.session_state.pop("outline problem", None):
        say(problem, "error")
    table = h.table(".grid.outline")[
        h.thead[h.tr[h.td, [h.th[label] for label in (*_EDITED.values(), "Evidence")]]],
        h.tbody[[_row(row, editable=bool(save)) for row in rows]],
    ]
    grid = st.components.v2.component("outline", js=_SCRIPT, isolate_styles=False)
    result = grid(key=shown.key, data=str(table), on_rows_change=on_change)
    return {row["id"] for row in result.rows or () if row["ticked"]}


def _row(row: Row, *, editable: bool) -> h.Element:
    controls = [
        h.button(".handle", aria_label=f"Move {row['title']}", title="Drag, or press the up and down arrows"),
        h.input(type="checkbox", aria_label=f"Tick {row['title']}"),
    ]
    return h.tr(data_id=row["id"])[
        h.td(data_column="controls")[editable and controls],
        [
            h.td(data_column=name, contenteditable=editable and "plaintext-only", dir="auto")[str(row[name])]
            for name in _EDITED
        ],
        h.td(data_column="has", class_={"warn": row["has"].startswith("Thin")})[row["has"]],
    ]

"""Choosing a collection, or part of one, as a research's documents."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from fsr_core.jobs import listing
from fsr_core.research.collecting import part_of
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import viewer


def visible_collections() -> list[listing.Row]:
    rows = listing.researches(viewer().name)[0]
    return [row for row in rows if row.summary.kind == "collection" and not row.entry.trashed]


def collection_input(kept: Callable[[str], dict[str, Any]]) -> list[Path]:
    """What to attach. `kept` gives the arguments with which an input keeps its value."""
    rows = {row.entry.id: row for row in visible_collections()}
    if not rows:
        return []
    linked = st.query_params.get("collection", "")
    chosen = st.selectbox(
        "Or a collection",
        rows,
        list(rows).index(linked) if linked in rows else None,
        format_func=lambda id: rows[id].summary.title,
        placeholder="None",
        **kept(f"collection {linked}"),
    )
    if not chosen:
        return []
    collection = Workspace(rows[chosen].entry.folder)
    titles = {source.id: source.title for source in collection.sources.live()}
    part = st.multiselect(
        "Only these sources",
        titles,
        format_func=lambda id: f"{titles[id]} ({id})",
        placeholder="All of them",
        **kept(f"part of {chosen}"),
    )
    return part_of(collection, part)

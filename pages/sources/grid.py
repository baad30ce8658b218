"""Every source of a research, to filter and sort."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import htpy as h
import streamlit as st

from fsr_core.citations.uses import times_cited
from fsr_core.workspace.memo import memo
from fsr_core.workspace.records import SourceState
from fsr_core.workspace.source_file import Source
from pages.widgets.access import Opened
from pages.widgets.cited import site_of
from pages.widgets.frame import turn_to
from pages.widgets.markup import address, badge, count, empty, go, one_page, search_input, show, table

ROWS = 50
_RELIABILITY = (None, "low", "medium", "high")
_TYPES = {"html": "web page", "docx": "Word", "pptx": "slides", "xlsx": "Excel", "xls": "Excel", "text": "text"}
_HIGHEST_FIRST = ("Date", "Reliability", "Cited")


def type_of(source: Source, state: SourceState) -> str:
    return state.type or source.profile.kind.replace("article", "") or _TYPES.get(source.format, source.format.upper())


def state_badges(state: SourceState) -> h.Node:
    return [
        state.purged and badge("Purged", "bad"),
        state.struck and not state.purged and badge("Struck", "bad"),
        state.superseded_by and badge(f"Replaced by {state.superseded_by}"),
        state.missing and badge("Not found at its origin", "warn"),
        state.copy_of and badge(f"Copy of {state.copy_of}"),
    ]


def source_grid(opened: Opened) -> None:
    archive, cited = opened.workspace.sources, memo(opened.workspace)(times_cited)
    everything, states = archive.all(), defaultdict(lambda: SourceState(id=""), archive.states())
    if not everything:
        empty("No sources yet", "Each page or document is archived here when the research reads it.")
        return
    columns: dict[str, Callable[[Source], Any]] = {
        "No.": lambda source: source.id,
        "Title": lambda source: source.title,
        "From or about": lambda source: source.profile.short_name,
        "Site or file": site_of,
        "Date": lambda source: source.published,
        "Type": lambda source: type_of(source, states[source.id]),
        "Reliability": lambda source: states[source.id].reliability,
        "Cited": lambda source: cited[source.id],
    }
    keys = columns | {
        "No.": lambda source: source.number,
        "Title": lambda source: source.title.casefold(),
        "Reliability": lambda source: _RELIABILITY.index(states[source.id].reliability),
    }
    names = [name for name, value in columns.items() if any(map(value, everything))]
    order = st.query_params.get("sort", "")
    column = order.lstrip("-") if order.lstrip("-") in names else "Cited"
    descending = (column in _HIGHEST_FIRST) != order.startswith("-")
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = search_input("Filter by title or site", live=True, width=340)
        sources = [source for source in everything if wanted.casefold() in _findable(source)]
        used = sum(source.id in cited for source in sources)
        show(h.span(".muted")[count(len(sources), "source"), bool(used) and f", {used:,} cited"])
        sources.sort(key=keys[column], reverse=descending)
        on_this_page = one_page(sources, ROWS)
        if opened.can_edit and st.button("Add documents", icon=":material/add:"):
            turn_to("collection" if opened.is_collection else "updates")

    def header(name: str) -> h.Element:
        turned = name == column and not order.startswith("-")
        return go(address("sources", sort="-" * turned + name))[name, name == column and (" ↓" if descending else " ↑")]

    def row(source: Source) -> list[h.Node]:
        title = h.div(".title")[
            go(address("sources", source=source.id))[source.title], " ", state_badges(states[source.id])
        ]
        shown: dict[str, h.Node] = {"Title": title, "Date": h.time[source.published or "–"], "Cited": cited[source.id]}
        return [shown.get(name, columns[name](source) or "–") for name in names]

    show(table(map(header, names), map(row, on_this_page), numeric=[len(names) - 1] * ("Cited" in names)))


def _findable(source: Source) -> str:
    profile = source.profile
    return " ".join([source.title, site_of(source), profile.subject, *profile.names, *profile.tickers]).casefold()

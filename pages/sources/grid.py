"""Every source of a research, to filter and sort."""

from collections.abc import Callable
from math import ceil
from typing import Any

import htpy as h
import streamlit as st

from fsr_core.citations.uses import times_cited
from fsr_core.workspace.memo import memo
from fsr_core.workspace.records import SourceState
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace
from pages.widgets.cited import site_of
from pages.widgets.markup import address, badge, count, empty, go, show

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


def source_grid(workspace: Workspace) -> None:
    archive, cited = workspace.sources, memo(workspace)(times_cited)
    everything, states, blank = archive.all(), archive.states(), SourceState(id="")
    if not everything:
        empty("No sources yet", "Each page or document is archived here when the research reads it.")
        return
    keys: dict[str, Callable[[Source], Any]] = {
        "No.": lambda source: source.number,
        "Title": lambda source: source.title.casefold(),
        "Site or file": site_of,
        "Date": lambda source: source.published,
        "Type": lambda source: type_of(source, states.get(source.id, blank)),
        "Reliability": lambda source: _RELIABILITY.index(states.get(source.id, blank).reliability),
        "Cited": lambda source: cited[source.id],
    }
    order = st.query_params.get("sort", "")
    column = order.lstrip("-") if order.lstrip("-") in keys else "Cited"
    descending = (column in _HIGHEST_FIRST) != order.startswith("-")
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Filter by title or site"
        wanted = st.text_input(
            hint, type="search", placeholder=hint, label_visibility="collapsed", live=True, width=340
        )
        sources = [source for source in everything if wanted.casefold() in _findable(source)]
        show(h.span(".muted")[f"{count(len(sources), 'source')}, {sum(s.id in cited for s in sources):,} cited"])
        page = st.pagination(ceil(len(sources) / ROWS)) if len(sources) > ROWS else 1
    sources.sort(key=keys[column], reverse=descending)

    def header(name: str) -> h.Element:
        sort = ("descending" if descending else "ascending") if name == column else None
        turned = name == column and not order.startswith("-")
        arrow = sort and (" ↓" if descending else " ↑")
        link = go(address("sources", sort="-" * turned + name))[name, arrow]
        return h.th(aria_sort=sort, class_={"numeric": name == "Cited"})[link]

    rows = [_row(s, states.get(s.id, blank), cited[s.id]) for s in sources[(page - 1) * ROWS : page * ROWS]]
    show(h.table(".grid")[h.thead[h.tr[map(header, keys)]], h.tbody[rows]])


def _findable(source: Source) -> str:
    profile = source.profile
    return " ".join([source.title, site_of(source), profile.subject, *profile.names, *profile.tickers]).casefold()


def _row(source: Source, state: SourceState, cited: int) -> h.Element:
    return h.tr[
        h.td(".muted")[source.id],
        h.td[go(address("sources", source=source.id))[source.title], " ", state_badges(state)],
        h.td[site_of(source)],
        h.td(".date")[source.published or "–"],
        h.td[type_of(source, state)],
        h.td[state.reliability or "–"],
        h.td(".numeric")[cited],
    ]

"""Sources: all of them in a grid, or one with its archived text and what cites it."""

from math import ceil

import htpy as h
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fsr_core.research.updates.sources.striking import resting_on
from fsr_core.workspace.files import slug
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace
from pages.sources.grid import source_grid, state_badges, type_of
from pages.sources.profile import details, edit_details
from pages.sources.uses import cited_by, replace_control, strike_controls
from pages.widgets import guarded
from pages.widgets.cited import passage_text, site_of
from pages.widgets.frame import reading_and_rail, research_page
from pages.widgets.markup import address, attempt, empty, facts, go, message, number_in_url, one_page, show

PASSAGES_SHOWN = 30


def about(workspace: Workspace, source: Source) -> h.Node:
    state = workspace.sources.state(source.id)
    reliability = state.reliability and f"{state.reliability} reliability"
    altered = not workspace.sources.intact(source)
    return [
        h.h1(dir="auto")[source.title],
        h.p(".muted")[
            state_badges(state),
            facts(source.id, source.publisher, site_of(source), source.published, type_of(source, state), reliability),
            f" · archived {source.archived:%Y-%m-%d}",
            source.url and [" · ", h.a(href=source.url)["Live page ↗"]],
        ],
        altered
        and message("This text was altered after it was archived, so claims on it count as unchecked.", "error"),
        bool(source.unread) and message(f"Left out: {', '.join(source.unread)}."),
    ]


def archived_text(workspace: Workspace, source: Source, pager: DeltaGenerator) -> h.Node:
    """It opens at the passage in the URL. Another page of it opens at its top."""
    passages = workspace.sources.passages(source.id)
    at = min(number_in_url("at"), len(passages))
    turned, mark_turned = st.session_state.pop("turned", False), lambda: st.session_state.update(turned=True)
    with pager:
        first = ceil(at / PASSAGES_SHOWN) or 1
        shown = one_page(passages, PASSAGES_SHOWN, default=first, key=f"{source.id} {at}", on_change=mark_turned)

    def passage(item: Evidence, above: Evidence | None) -> h.Element:
        heading = item.passage.heading not in (source.title, above and above.passage.heading) and item.passage.heading
        opens_here = not above if turned else item.number == at
        return h.div(class_=["passage", {"current": item.number == at}], data_reveal=opens_here, dir="auto")[
            h.div(".muted")[facts(item.id, item.passage.where, heading)], passage_text(item.passage)
        ]

    return list(map(passage, shown, [None, *shown]))


def original(workspace: Workspace, source: Source) -> None:
    path = workspace.files.path(source.original_path)
    if path.is_file():
        name = f"{slug(source.title)}{path.suffix}"
        guarded.download_button(
            "Original", path.read_bytes, name, "application/octet-stream", icon=":material/download:"
        )


with research_page("sources") as opened:
    workspace = opened.workspace
    if not (id := st.query_params.get("source")):
        source_grid(opened)
    elif (source := workspace.sources.get(id)) is None:
        empty("There is no such source", go(address("sources"))["See all sources"])
    elif workspace.sources.state(id).purged:
        empty(
            f"{id} was purged",
            ["Its text and every quotation of it are gone. ", go(address("sources"))["See all sources"]],
        )
    else:
        reading, rail = reading_and_rail()
        with reading:
            text = archived_text(workspace, source, pager=rail)
            show(go(address("sources"))["← All sources"], about(workspace, source), text)
        with rail:
            uses = resting_on(workspace, source.id)
            with st.container(horizontal=True), attempt():
                original(workspace, source)
                if opened.can_edit:
                    replace_control(opened, source)
                    strike_controls(opened, source, uses)
            show(details(source.profile))
            if opened.can_edit and st.button("Correct this", icon=":material/edit:"):
                edit_details(workspace, source)
            show(cited_by(workspace, source, uses))

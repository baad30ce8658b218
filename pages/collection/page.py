"""A collection: search it, add to it, share it, and start a research from all or part of it."""

import htpy as h
import streamlit as st

from fsr_core.research import collecting
from fsr_core.research.runs.status import progress
from fsr_core.workspace.workspace import Workspace
from pages.collections.choice import visible_collections
from pages.researches import actions
from pages.widgets.access import Opened, viewer
from pages.widgets.frame import is_active, reading_and_rail, research_page, run
from pages.widgets.markup import address, attempt, count, empty, go, message, open_page, show, table, without_paths
from pages.widgets.search import search_box, search_results
from pages.widgets.uploads import document_inputs

SUBJECTS_SHOWN = 40


def reading_now(workspace: Workspace) -> h.Node:
    now = progress(workspace)
    doing = [text for text in now.doing.values() if now.stage and text != now.stage.text]
    return is_active(workspace) and bool(doing) and h.p(".muted")[" ".join(doing)]


def contents(workspace: Workspace) -> h.Node:
    years: dict[str, list[int | None]] = {}
    for source in workspace.sources.live():
        years.setdefault(source.profile.subject and source.profile.short_name, []).append(source.profile.year)

    def row(subject: str) -> list[h.Node]:
        known = sorted(filter(None, years[subject]))
        return [
            subject or "Other sources",
            "–".join(map(str, dict.fromkeys(known[:1] + known[-1:]))),
            len(years[subject]),
        ]

    subjects = sorted(years, key=lambda subject: (not subject, -len(years[subject]), subject))[:SUBJECTS_SHOWN]
    everything = h.p[go(address("sources"))[f"See all {count(sum(map(len, years.values())), 'source')}"]]
    unread = [gap for gap in workspace.open_gaps() if gap.kind == "unread"]
    return [
        bool(years) and [table(["About", "Years", "Sources"], map(row, subjects), numeric=[2]), everything],
        bool(unread)
        and message([h.strong["Not read"], h.ul[(h.li[without_paths(f"{g.subject}: {g.reason}")] for g in unread)]]),
    ]


def add_documents(opened: Opened) -> None:
    with st.expander("Add documents"):
        documents = document_inputs()
        if st.button("Add", type="primary", disabled=not documents or is_active(opened.workspace)):
            with attempt(), documents.stored() as paths:
                collecting.add_documents(opened.workspace, paths)
                run(opened, "collection")


with research_page(
    "collection", watch=lambda workspace: len(workspace.sources.all()) // 10, live=reading_now
) as opened:
    reading, rail = reading_and_rail()
    with reading:
        if query := search_box("Search the sources"):
            results = search_results(opened.workspace, query, "collection")
            show(results) if results else empty("Nothing matches", "Try fewer or other words.")
        else:
            show(contents(opened.workspace))
    with rail:
        if st.button("Start a research from it", type="primary", icon=":material/play_arrow:", width="stretch"):
            open_page("new", collection=opened.entry.id)
        if opened.can_edit:
            add_documents(opened)
        if opened.can_edit and viewer().signed_in and st.button("Share", icon=":material/group:", width="stretch"):
            actions.share(next(row for row in visible_collections() if row.entry.id == opened.entry.id))

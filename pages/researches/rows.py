"""A research or a collection in a list, with its menu of actions."""

import htpy as h
import streamlit as st

from fsr_core.jobs import list_search, listing
from fsr_core.jobs.listing import Row
from pages.researches import actions
from pages.widgets.access import Viewer
from pages.widgets.markup import attempt, count, facts, when, without_paths
from pages.widgets.shelf import shelf_row


def show_row(row: Row, who: Viewer, query: str = "") -> None:
    entry, summary, offered = row.entry, row.summary, actions.actions_for(row, who)
    page, place = _target(row)
    details = _details(row, who.name, query)
    with shelf_row(entry.id, summary.title, details, summary.state, page, research=entry.id, **place):
        label, key = "Actions" if offered else "Read only", f"actions-{entry.id}-{entry.trashed}"
        if action := st.menu_button(label, offered or [label], key=key, type="tertiary", disabled=not offered):
            # A dialog that opened in here would close at the list's next refresh.
            st.session_state["chosen"] = (action, row)
            st.rerun()


def carry_out_the_chosen() -> None:
    """A page that shows rows calls this before it reads them."""
    with st.container(), attempt():
        if chosen := st.session_state.pop("chosen", None):
            actions.carry_out(*chosen)


def _target(row: Row) -> tuple[str | None, dict[str, str]]:
    """The page that its title opens, which for a search is where the words were found."""
    if row.entry.trashed or row.summary.state is None:
        return None, {}
    if row.summary.kind == "collection":
        return "collection", {}
    if row.found_in.startswith("knowledge_base/"):
        return "knowledge", {"note": row.found_in}
    if row.found_in == listing.SOURCES:
        return "sources", {}
    if row.found_in.startswith("reports/"):
        return "report", {"report": row.found_in.split("/")[1]}
    return "report" if row.summary.state == "done" or row.found_in else "progress", {}


def _details(row: Row, user: str, query: str) -> h.Node:
    entry, summary = row.entry, row.summary
    if not summary.created:
        return h.p[without_paths(summary.message)]
    line = facts(
        summary.kind == "collection" and "Collection",
        when(summary.created),
        count(summary.sources, "source"),
        "no known price" if summary.cost is None else f"${summary.cost:.2f}",
        f"shared by {entry.owner}" if entry.owner != user else "",
        f"shared with {count(len(entry.readers), 'reader')}" if entry.owner == user and entry.readers else "",
    )
    problem = without_paths(summary.message) if summary.state == "failed" else ""
    text = list_search.excerpt(row, query) if row.found_in else problem
    asked = " ".join(summary.topic.split())
    topic = not summary.title.startswith(asked) and h.p(".muted.clipped", title=asked)[asked]
    return [topic, h.p(".muted")[line], text and h.p["Among its sources: " * (row.found_in == listing.SOURCES), text]]

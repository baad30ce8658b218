"""Every research that the viewer may see."""

import math

import htpy as h
import streamlit as st

from fsr_core.jobs import list_search, listing
from fsr_core.jobs.listing import Row
from pages.researches import actions
from pages.researches.welcome import welcome
from pages.widgets import guarded
from pages.widgets.access import viewer
from pages.widgets.frame import ACTIVE
from pages.widgets.markup import attempt, badge, count, empty, facts, plain, show, when
from pages.widgets.message import say
from pages.widgets.status_line import STATES

ROWS_A_PAGE = 12
POLL_SECONDS = 3
who = viewer()


def link(row: Row) -> None:
    title, query = row.summary.title, {"research": row.entry.id}
    if row.entry.trashed or row.summary.state is None:
        show(h.strong[title])
        return
    page = "report" if row.summary.state == "done" or row.found_in else "progress"
    if row.summary.kind == "collection":
        page = "collection"
    elif row.found_in.startswith("knowledge_base/"):
        page, query["note"] = "knowledge", row.found_in
    elif row.found_in == listing.SOURCES:
        page = "sources"
    elif row.found_in.startswith("reports/"):
        query["report"] = row.found_in.split("/")[1]
    st.page_link(
        f"pages/{page}/page.py",
        label=plain(title[:200] + "…" * (len(title) > 200)),
        query_params=query,
        width="stretch",
    )


def details(row: Row, query: str) -> h.Node:
    entry, summary = row.entry, row.summary
    if not summary.created:
        return h.p[summary.message]
    line = facts(
        summary.kind == "collection" and "Collection",
        when(summary.created).rpartition(":")[0],
        count(summary.sources, "source"),
        "no known price" if summary.cost is None else f"${summary.cost:.2f}",
        f"shared by {entry.owner}" if entry.owner != who.name else "",
        f"shared with {count(len(entry.readers), 'reader')}" if entry.owner == who.name and entry.readers else "",
    )
    problem = summary.message if summary.state == "failed" else ""
    text = list_search.excerpt(row, query) if row.found_in else problem
    asked = " ".join(summary.topic.split())
    topic = not summary.title.startswith(asked) and h.p(".muted.clipped", title=asked)[asked]
    return [topic, h.p(".muted")[line], text and h.p["Among its sources: " * (row.found_in == listing.SOURCES), text]]


def show_row(row: Row, query: str) -> None:
    with st.container(key=f"row-{row.entry.id}", horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            link(row)
            show(details(row, query))
        with st.container(width=130):
            state = STATES[row.summary.state] if row.summary.state else ("Cannot be opened", "bad")
            show(h.div(".standing")[badge(*state)])
        offered = actions.actions_for(row, who)
        label = "Actions" if offered else "Read only"
        key = f"actions-{row.entry.id}-{row.entry.trashed}"
        if action := st.menu_button(label, offered or [label], key=key, type="tertiary", disabled=not offered):
            # A dialog that opened in here would close at the list's next refresh.
            st.session_state["chosen"] = (action, row)
            st.rerun()


def show_list(everything: list[Row]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Search topics, notes, reports and source titles"
        query = st.text_input(
            hint,
            key="search",
            type="search",
            placeholder=hint,
            label_visibility="collapsed",
            live=True,
            bind="query-params",
        ).strip()
        in_trash = st.toggle("Trash", key="trash", bind="query-params")
    rows = [row for row in everything if row.entry.trashed == in_trash]
    rows = list_search.search(rows, query) if query else rows
    if not rows and query:
        empty("Nothing matches", "Try fewer or other words.")
    elif not rows and in_trash:
        empty("The trash is empty", "What you move here is kept until you delete it for good.")
    elif not rows:
        empty("Everything is in the trash", "Start a new research, or restore one.")
    body, pages = st.container(key="rows"), math.ceil(len(rows) / ROWS_A_PAGE)
    with st.container(horizontal_alignment="center"):
        number = st.pagination(pages, key=f"page {in_trash} {pages} {query}") if pages > 1 else 1
    with body:
        for row in rows[(number - 1) * ROWS_A_PAGE : number * ROWS_A_PAGE]:
            show_row(row, query)


with st.container(key="shelf"):
    with st.container(), attempt():
        if chosen := st.session_state.pop("chosen", None):
            actions.carry_out(*chosen)
    rows, problems = listing.researches(who.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        show(h.h1["Researches"])
        if rows:
            actions.offer_the_example(who.name)
        if st.button("Import", icon=":material/upload:"):
            actions.import_zip(who.name)
        if rows and st.button("New research", type="primary", icon=":material/add:"):
            st.switch_page("pages/new/page.py")
    for problem in problems:
        say(problem, "error")
    fresh = [rows]

    @guarded.fragment(run_every=POLL_SECONDS if any(row.summary.state in ACTIVE for row in rows) else None)
    def listed() -> None:
        """The first time, it has the rows that the page has just read."""
        show_list(fresh.pop() if fresh else listing.researches(who.name)[0])

    listed() if rows else welcome(who.name)

"""Every research that the viewer may see."""

import htpy as h
import streamlit as st

from fsr_core.jobs import list_search, listing
from fsr_core.jobs.listing import Row
from pages.researches import actions
from pages.researches.rows import carry_out_the_chosen, show_row
from pages.widgets import guarded
from pages.widgets.access import viewer
from pages.widgets.frame import ACTIVE
from pages.widgets.markup import empty, one_page, open_page, say, search_input, show

ROWS_A_PAGE = 12
POLL_SECONDS = 3
who = viewer()


def welcome() -> None:
    """What a newcomer sees in place of the list."""
    show(
        h.div(".welcome")[
            h.h2["What would you like to find out?"],
            h.p(".muted")[
                "Ask a question of the web or of your own documents. You get a report in which every factual "
                "sentence opens the passage that supports it."
            ],
        ]
    )
    with st.container(horizontal=True, horizontal_alignment="center"):
        if st.button("Start a research", type="primary", icon=":material/add:"):
            open_page("new")
        actions.offer_the_example(who.name)
        if st.button("Try the sample", icon=":material/play_arrow:"):
            actions.try_the_sample(who.name)
    st.caption(
        "The example is a report that a language model wrote. The sample runs now, with no model, and only quotes.  \n"
        "Both use fictional documents, and need no key.",
        text_alignment="center",
    )


def show_list(everything: list[Row]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Search topics, notes, reports and source titles"
        query = search_input(hint, key="search", live=True, bind="query-params")
        in_trash = st.toggle("Trash", key="trash", bind="query-params")
    rows = [row for row in everything if row.entry.trashed == in_trash]
    rows = list_search.search(rows, query) if query else rows
    if not rows and query:
        empty("Nothing matches", "Try fewer or other words.")
    elif not rows and in_trash:
        empty("The trash is empty", "What you move here is kept until you delete it for good.")
    elif not rows:
        empty("Everything is in the trash", "Start a new research, or restore one.")
    body = st.container(key="rows")
    with st.container(horizontal_alignment="center"):
        rows = list(one_page(rows, ROWS_A_PAGE, key=f"page {in_trash} {(len(rows) - 1) // ROWS_A_PAGE} {query}"))
    with body:
        for row in rows:
            show_row(row, who, query)


with st.container(key="shelf"):
    carry_out_the_chosen()
    rows, problems = listing.researches(who.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        show(h.h1["Researches"])
        if rows:
            actions.offer_the_example(who.name)
        if st.button("Import", icon=":material/upload:"):
            actions.import_zip(who.name)
        if rows and st.button("New research", type="primary", icon=":material/add:"):
            open_page("new")
    for problem in problems:
        say(problem, "error")
    fresh = [rows]

    @guarded.fragment(run_every=POLL_SECONDS if any(row.summary.state in ACTIVE for row in rows) else None)
    def listed() -> None:
        """The first time, it has the rows that the page has just read."""
        show_list(fresh.pop() if fresh else listing.researches(who.name)[0])

    listed() if rows else welcome()

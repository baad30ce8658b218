"""The collections that the viewer may see, and a form for a new one."""

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_for
from fsr_core.jobs import listing
from fsr_core.jobs.queue import submit
from fsr_core.research import collecting
from fsr_core.research.start import checked_documents
from fsr_core.settings import EXTRACTIVE, Settings
from fsr_core.workspace.catalog import entry_of
from pages.collections.choice import visible_collections
from pages.widgets.access import viewer
from pages.widgets.backbone import backbone_input, known_backbones
from pages.widgets.markup import attempt, count, facts, plain, show
from pages.widgets.uploads import document_inputs

user = viewer().name


def show_collection(row: listing.Row) -> None:
    with st.container(key=f"row-{row.entry.id}", gap=None):
        st.page_link(
            "pages/collection/page.py",
            label=plain(row.summary.title[:200]),
            query_params={"research": row.entry.id},
            width="stretch",
        )
        sharer = row.entry.owner != user and f"shared by {row.entry.owner}"
        show(h.p(".muted")[facts(count(row.summary.sources, "source"), sharer)])


def new_collection() -> None:
    name = st.text_input("Name", placeholder="Such as Annual reports")
    documents = document_inputs()
    models = [*known_backbones(credentials_for(user)), EXTRACTIVE]
    backbone = backbone_input("Model for questions and tables", models) or EXTRACTIVE
    st.caption("Adding and searching use no model. A model sees passages only when you ask or fill a table.")
    if st.button("Make the collection", type="primary", disabled=not documents):
        with attempt(), documents.stored() as paths:
            checked_documents(paths)
            collection = collecting.create_collection(name, Settings.of(builder=backbone, writer=backbone), owner=user)
            collecting.add_documents(collection, paths)
            submit(entry := entry_of(collection))
            st.switch_page("pages/collection/page.py", query_params={"research": entry.id})


with st.container(key="shelf"):
    show(
        h.h1["Collections"],
        h.p(".muted")["Add documents once. Then search them, ask them, compare them, and start researches from them."],
    )
    rows = visible_collections()
    with st.container(key="rows"):
        for row in rows:
            show_collection(row)
    with st.expander("New collection", expanded=not rows):
        new_collection()

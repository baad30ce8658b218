"""The collections that the viewer may see, and a form for a new one."""

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_for
from fsr_core.jobs.queue import submit
from fsr_core.research import collecting
from fsr_core.research.start import checked_documents
from fsr_core.settings import EXTRACTIVE, Settings
from fsr_core.workspace.catalog import entry_of
from pages.collections.choice import visible_collections
from pages.researches.rows import carry_out_the_chosen, show_row
from pages.widgets.access import viewer
from pages.widgets.backbone import backbone_input, known_backbones
from pages.widgets.markup import attempt, open_page, show
from pages.widgets.uploads import document_inputs

who = viewer()


def new_collection() -> None:
    name = st.text_input("Name", placeholder="Such as Annual reports")
    documents = document_inputs()
    models = [*known_backbones(credentials_for(who.name)), EXTRACTIVE]
    backbone = backbone_input("Model for questions and tables", models) or EXTRACTIVE
    st.caption("Adding and searching use no model. A model sees passages only when you ask or fill a table.")
    if st.button("Make the collection", type="primary", disabled=not documents):
        with attempt(), documents.stored() as paths:
            checked_documents(paths)
            settings = Settings.of(builder=backbone, writer=backbone)
            collection = collecting.create_collection(name, settings, owner=who.name)
            collecting.add_documents(collection, paths)
            submit(entry := entry_of(collection))
            open_page("collection", research=entry.id)


with st.container(key="shelf"):
    show(
        h.h1["Collections"],
        h.p(".muted")["Add documents once. Then search them, ask them, compare them, and start researches from them."],
    )
    carry_out_the_chosen()
    rows = visible_collections()
    with st.container(key="rows"):
        for row in rows:
            show_row(row, who)
    with st.expander("New collection", expanded=not rows):
        new_collection()

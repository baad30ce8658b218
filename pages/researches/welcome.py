"""What a newcomer sees in place of the list."""

import htpy as h
import streamlit as st

from fsr_core.jobs import example
from pages.researches import actions
from pages.widgets.markup import show


def welcome(user: str) -> None:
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
            st.switch_page("pages/new/page.py")
        actions.offer_the_example(user)
        if st.button("Try the sample", icon=":material/play_arrow:"):
            actions.try_the_sample(user)
    finished = "A language model wrote the example from fictional documents. " * example.PACKED.is_file()
    sample = "The sample makes a digest of quotations from fictional documents. It needs no key, and works offline."
    st.caption(finished + sample, text_alignment="center")

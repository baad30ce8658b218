"""Saving the shape of a report for later researches."""

import streamlit as st

from fsr_core.accounts.report_styles import save_template
from fsr_core.research.writing.templates import Template
from pages.widgets.access import viewer
from pages.widgets.markup import attempt, say


def offer_to_save(template: Template, *, ask_for_instructions: bool = False) -> None:
    with st.popover("Save as a template", icon=":material/bookmark_add:"), st.form("template", border=False, width=420):
        name = st.text_input("Name of the template")
        if ask_for_instructions:
            instructions = st.text_area("Instructions for the writer", template.instructions)
            template = template.model_copy(update={"instructions": instructions})
        with attempt():
            if st.form_submit_button("Save the template"):
                save_template(viewer().name, name, template)
                say("Saved. New research offers it under Shape of the report.", "success")

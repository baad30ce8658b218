"""Other models for a research that has failed or stopped, such as after a mistyped name."""

import streamlit as st

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.research.runs.run import open_backbones
from fsr_core.research.updates.follow_up import change_writer
from fsr_core.settings import EXTRACTIVE
from pages.widgets.access import Opened
from pages.widgets.backbone import backbone_input, known_backbones, model_inputs
from pages.widgets.markup import attempt


def change_models(opened: Opened) -> bool:
    """Whether the analyst has just changed them, and wants to resume."""
    workspace, settings = opened.workspace, opened.workspace.settings
    with st.popover("Change the model"), st.form("models", border=False), attempt():
        credentials = credentials_of(opened.entry)

        def choose(label: str, current: str | None, optional: str, *last: str) -> str | None:
            options = list(dict.fromkeys(filter(None, [current, *known_backbones(credentials), *last])))
            key = f"{opened.entry.id} {label} {current}"
            return backbone_input(label, options, optional=optional, index=0 if current else None, key=key)

        writer = choose("Backbone", settings.writer, "", EXTRACTIVE) or EXTRACTIVE
        other = settings.builder if settings.builder != settings.writer else None
        builder = choose("Researcher", other, "The backbone", EXTRACTIVE) or writer
        helper = choose("Small model", settings.helper, "None")
        values = {"builder": builder, "helper": helper, **model_inputs(settings)}
        if st.form_submit_button("Carry on with these", type="primary"):
            open_backbones(settings.changed(writer=writer, **values), credentials)
            change_writer(workspace, writer)
            workspace.change(name=None, **values)
            return True
    return False

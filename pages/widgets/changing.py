"""Other models or caps for a research that exists, such as after a mistyped name."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.research.runs.run import open_backbones
from fsr_core.research.updates.follow_up import change_writer
from fsr_core.settings import EXTRACTIVE
from pages.widgets.access import Opened
from pages.widgets.backbone import backbone_input, known_backbones, model_inputs
from pages.widgets.caps import cap_inputs
from pages.widgets.markup import attempt


def change_settings(opened: Opened, label: str, then: str, inputs: Callable[[], dict[str, Any]], **look: Any) -> bool:
    """Whether the analyst has just saved the values of `inputs`, with the button that `then` names."""
    with st.popover(label, **look), st.form(f"{label} {then}", border=False), attempt():
        values = inputs()
        if st.form_submit_button(then, type="primary"):
            open_backbones(opened.workspace.settings.changed(**values), credentials_of(opened.entry))
            if "writer" in values and not opened.is_collection:
                change_writer(opened.workspace, values["writer"])
            opened.workspace.change(name=None, **values)
            return True
    return False


def raise_the_cap(opened: Opened, then: str) -> bool:
    return change_settings(opened, "Raise the cap", then, lambda: cap_inputs(opened.workspace.settings), type="primary")


def other_model(opened: Opened, label: str, current: str | None, optional: str, *last: str) -> str | None:
    options = list(dict.fromkeys(filter(None, [current, *known_backbones(credentials_of(opened.entry)), *last])))
    key = f"{opened.entry.id} {label} {current}"
    return backbone_input(label, options, optional=optional, index=0 if current else None, key=key)


def change_models(opened: Opened) -> bool:
    settings = opened.workspace.settings

    def inputs() -> dict[str, Any]:
        writer = other_model(opened, "Backbone", settings.writer, "", EXTRACTIVE) or EXTRACTIVE
        other = settings.builder if settings.builder != settings.writer else None
        builder = other_model(opened, "Researcher", other, "The backbone", EXTRACTIVE) or writer
        helper = other_model(opened, "Small model", settings.helper, "None")
        return {"writer": writer, "builder": builder, "helper": helper, **model_inputs(settings)}

    return change_settings(opened, "Change the model", "Carry on with these", inputs)

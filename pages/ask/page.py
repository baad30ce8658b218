"""Ask: a conversation with the sources of a research or a collection."""

from functools import partial
from typing import Any

from fsr_core.settings import EXTRACTIVE
from pages.widgets.access import Opened
from pages.widgets.caps import cap_inputs
from pages.widgets.changing import change_settings, other_model
from pages.widgets.chat import conversation, thread_list
from pages.widgets.frame import reading_and_rail, research_page
from pages.widgets.markup import done


def model_and_cap(opened: Opened) -> dict[str, Any]:
    """A research answers with the model that writes its report, so only a collection's is chosen here."""
    settings = opened.workspace.settings
    model = opened.is_collection and other_model(
        opened, "Model for questions and tables", settings.writer, "", EXTRACTIVE
    )
    return cap_inputs(settings) | ({"builder": model, "writer": model} if model else {})


with research_page("ask") as opened:
    reading, rail = reading_and_rail()
    with reading:
        conversation(opened)
    with rail:
        if opened.can_edit and (opened.is_collection or opened.workspace.settings.writer != EXTRACTIVE):
            label = "Model and cap" if opened.is_collection else "Spending cap"
            if change_settings(opened, label, "Save", partial(model_and_cap, opened), icon=":material/tune:"):
                done("Saved.")
        thread_list(opened)

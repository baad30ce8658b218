"""The folded parts of the form. Each returns values for the settings of the same names."""

from typing import Any

import streamlit as st

from fsr_core.accounts.report_styles import own_templates
from fsr_core.research.writing.templates import Template, templates
from fsr_core.settings import EXTRACTIVE, SERVICE_TITLES
from pages.new.draft import FormValues
from pages.widgets.backbone import backbone_input, model_inputs
from pages.widgets.caps import cap_inputs
from pages.widgets.templates import offer_to_save
from pages.widgets.uploads import lines

FREE, OWN, AS_BEFORE = "Let the evidence shape it", "My own outline", "As in the earlier research"


def report_options(draft: FormValues, user: str, *, digest: bool) -> dict[str, Any]:
    start, kept, blank = draft.settings, draft.kept, Template(headings=(), instructions="")
    before = Template(headings=start.headings, instructions=start.instructions)
    shapes = ({AS_BEFORE: before} if before != blank else {}) | {FREE: blank, **templates(), **own_templates(user)}
    shape = st.selectbox("Report template", [*shapes, OWN], **kept("shape"))
    template, headings = shapes.get(shape, blank), ""
    if shape != FREE:
        given = "\n".join(template.headings)
        headings = st.text_area("Section headings, one a line", given, height=170, **kept(f"headings of {shape}"))
    if digest:
        st.caption("A digest only quotes, so it takes no instructions, audience or language. Choose a model for those.")
    # What was typed before a template was chosen stays, unless the template has instructions of its own.
    owner = shape if template.instructions else ""
    look = {"disabled": digest, **kept(f"instructions {owner}")}
    instructions = st.text_area("Instructions for the writer", template.instructions, **look)
    left, right = st.columns(2)
    example = "Such as an investment committee"
    values = {
        "audience": left.text_input(
            "Audience", start.audience, placeholder=example, disabled=digest, **kept("audience")
        ),
        "language": right.text_input(
            "Language", start.language, placeholder="That of the topic", disabled=digest, **kept("language")
        ),
    }
    chosen = Template(headings=lines(headings), instructions=instructions)
    offer_to_save(chosen)
    return values | chosen.model_dump()


def source_options(draft: FormValues, usual_search: str) -> dict[str, Any]:
    start, kept = draft.settings, draft.kept
    urls = st.text_area("Pages to start from, one address a line", "\n".join(start.seed_urls), **kept("pages"))
    left, right = st.columns(2)
    only = left.text_input("Only these sites", " ".join(start.allow_domains), placeholder="sec.gov", **kept("only"))
    never = right.text_input("Never these sites", " ".join(start.deny_domains), **kept("never"))
    services, search = ["tavily", "searxng"], start.search if draft.earlier else usual_search
    return {
        "seed_urls": tuple(urls.split()),
        "allow_domains": tuple(only.replace(",", " ").split()),
        "deny_domains": tuple(never.replace(",", " ").split()),
        "since": left.date_input("Published from", start.since, min_value="1900-01-01", **kept("since")),
        "until": right.date_input("Published until", start.until, min_value="1900-01-01", **kept("until")),
        "search": left.selectbox(
            "Search service", services, services.index(search), SERVICE_TITLES.__getitem__, **kept(f"search {search}")
        ),
    }


def model_options(draft: FormValues, models: list[str], backbone: str) -> dict[str, Any]:
    start = draft.settings
    left, right = st.columns(2)
    with left:
        other = start.builder if start.builder != start.writer else None
        builder = model_input(draft, "Researcher", [*models, EXTRACTIVE], other, "The backbone")
        helper = model_input(draft, "Small model, to condense and check", models, start.helper, "None")
        limits = model_inputs(start, draft.kept)
    with right:
        limits |= cap_inputs(start, draft.kept)
        workers = st.number_input("Questions worked on at once", 1, 32, start.workers, **draft.kept("workers"))
    return {"builder": builder or backbone, "writer": backbone, "helper": helper, "workers": workers, **limits}


def model_input(
    draft: FormValues, label: str, models: list[str], earlier: str | None, optional: str = ""
) -> str | None:
    """Until the analyst chooses, it follows the keys that are set, which a visit to Settings may change."""
    options = [*dict.fromkeys([earlier, *models])] if earlier else models
    more = draft.kept(label) if label in draft.chosen else {"key": draft.key(label)}
    first = None if optional and not earlier else 0
    return backbone_input(
        label, options, optional=optional, index=first, on_change=lambda: draft.chosen.add(label), **more
    )

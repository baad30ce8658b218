"""The viewer's keys, endpoints and contact."""

import htpy as h
import streamlit as st

from fsr_core.accounts import user_settings
from fsr_core.jobs import queue
from fsr_core.settings import Credentials, home
from pages.settings.card import Service, card
from pages.settings.house_style import house_style, report_templates
from pages.widgets.access import viewer
from pages.widgets.markup import attempt, say, show

who = viewer()

MODELS = (
    Service("anthropic", "Claude models."),
    Service("openai", "GPT models."),
    Service(
        "compatible",
        "Ollama, vLLM, Gemini, OpenRouter, Azure, or any other that speaks Chat Completions. Some need no key.",
        "https://models.example.org/v1" if who.signed_in else "http://localhost:11434/v1",
    ),
)
SEARCH = (
    Service("tavily", "It works without a key, at a low rate."),
    Service("searxng", "Your own instance, with its JSON format turned on.", "https://search.example.org"),
)


def contact() -> None:
    advice = "The SEC, Wikipedia and some others refuse programs that name no contact. Every site that is read sees it."
    with st.container(key="service-contact"), st.form("contact"), attempt():
        show(h.h3["Reading pages"], h.p(".muted")[advice])
        usual = Credentials.from_environment().contact or "Your name and e-mail address"
        text = st.text_input("Contact", user_settings.contact_of(who.name), placeholder=usual)
        if st.form_submit_button("Save"):
            user_settings.save_contact(who.name, text)
            say("Saved.", "success")


with st.container(key="narrow"):
    show(h.h1["Settings"], h.p(".muted")["Keys are kept for you alone, and never appear in a research or an export."])
    show(h.h2["Models"], h.p(".muted")["With no model, a research gives a digest of cited quotations."])
    for service in MODELS:
        card(service)
    show(h.h2["Web search"])
    for service in SEARCH:
        card(service)
    contact()
    house_style(who.name)
    report_templates(who.name)
    cap, runs = user_settings.highest_cap(), queue.most_runs()
    show(
        h.h2["This server"],
        h.ul(".muted")[
            not who.signed_in and h.li[f"Researches and keys are kept in {home()}."],
            runs > 0 and h.li[f"It runs up to {runs} at once, and the rest wait their turn."],
            cap is not None and h.li[f"A research may spend at most ${cap:.2f}."],
        ],
    )

"""The viewer's keys and endpoints. A saved key is never sent back to the browser."""

from dataclasses import dataclass

import htpy as h
import streamlit as st

from fsr_core.accounts import user_settings
from fsr_core.backbones.connect import list_models
from fsr_core.jobs import queue
from fsr_core.settings import PROVIDERS, Credentials, Endpoint, home
from pages.widgets.access import viewer
from pages.widgets.markup import attempt, badge, count, show
from pages.widgets.message import say

who = viewer()


@dataclass(frozen=True)
class Service:
    name: str
    title: str
    advice: str
    example: str = ""
    """An address, for a service that has none of its own."""


MODELS = (
    Service("anthropic", "Anthropic", "Claude models."),
    Service("openai", "OpenAI", "GPT models."),
    Service(
        "compatible",
        "Another model server",
        "Ollama, vLLM, Gemini, or any other that speaks Chat Completions. Some need no key.",
        "https://models.example.org/v1" if who.signed_in else "http://localhost:11434/v1",
    ),
)
SEARCH = (
    Service("tavily", "Tavily", "It works without a key, at a low rate."),
    Service("searxng", "SearXNG", "Your own instance, with its JSON format turned on.", "https://search.example.org"),
)


def standing(own: Endpoint | None, servers: Endpoint, service: Service) -> h.Element:
    if own:
        return badge("Your key is saved" if own.key else "Your address is saved", "good")
    if servers.key or (service.example and servers.base_url):
        return badge("Provided by this server" if who.signed_in else "Set in the environment", "good")
    return badge("No key" if service.name == "tavily" else "Not set up")


def test(name: str) -> None:
    credentials = user_settings.credentials_for(who.name)
    if name not in PROVIDERS:
        from fsr_core.retrieval.web.client import check_search

        check_search(name, credentials)
        say("It works: a test search was answered.", "success")
    else:
        models = list_models(name, credentials)
        say(f"It works, and offers {count(len(models), 'model')}.", "success")
        show(h.p(".muted")[", ".join(models)])


def card(service: Service) -> None:
    name, own = service.name, user_settings.stored(who.name).get(service.name)
    servers = getattr(Credentials.from_environment(), name)
    # A new revision gives new, empty inputs, which drops a saved key from the session as well as from the page.
    revision = st.session_state.setdefault(f"revision {name}", 0)
    with st.container(key=f"service-{name}"), st.form(f"{name} {revision}"):
        show(h.h3[service.title, " ", standing(own, servers, service)], h.p(".muted")[service.advice])
        with st.container(horizontal=True):
            kept = "Saved. Type a new one to replace it." if own and own.key else None
            key = st.text_input(
                "Key", type="password", placeholder=kept, autocomplete="off", key=f"{name} {revision} key"
            )
            address = st.text_input(
                "Address",
                own.base_url or "" if own and own.base_url != servers.base_url else "",
                placeholder="The one that this server is set to"
                if servers.base_url
                else service.example or "The provider's own",
                key=f"{name} {revision} address",
                help="A key goes only to the address that it was saved with. If you change this, enter the key again.",
            )
        with st.container(horizontal=True):
            saves, tests = st.form_submit_button("Save"), st.form_submit_button("Save and test")
            removes = own and st.form_submit_button("Remove", type="tertiary")
        answer = st.container()
        with attempt():
            if saves or tests or removes:
                user_settings.forget(who.name, name) if removes else user_settings.save(
                    who.name, name, key=key, base_url=address
                )
                st.session_state.update({f"revision {name}": revision + 1, "to test": tests and name})
                st.rerun()
            if st.session_state.get("to test") == name:
                del st.session_state["to test"]
                with st.spinner("Testing the connection"), answer:
                    test(name)


with st.container(key="narrow"):
    show(h.h1["Settings"], h.p(".muted")["Keys are kept for you alone, and never appear in a research or an export."])
    show(h.h2["Models"], h.p(".muted")["With no model, a research gives a digest of cited quotations."])
    for service in MODELS:
        card(service)
    show(h.h2["Web search"])
    for service in SEARCH:
        card(service)
    cap, runs = user_settings.highest_cap(), queue.most_runs()
    show(
        h.h2["This server"],
        h.ul(".muted")[
            not who.signed_in and h.li[f"Researches and keys are kept in {home()}."],
            runs > 0 and h.li[f"It runs up to {runs} at once, and the rest wait their turn."],
            cap is not None and h.li[f"A research may spend at most ${cap:.2f}."],
        ],
    )

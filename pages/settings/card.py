"""One service on the Settings page. A saved key is never sent back to the browser."""

from contextlib import suppress
from dataclasses import dataclass

import htpy as h
import streamlit as st

from fsr_core.accounts import doctor, user_settings
from fsr_core.backbones.connect import list_models
from fsr_core.errors import FsrError
from fsr_core.settings import (
    ACCOUNT_IDS,
    DEFAULT_MODELS,
    ENDPOINT_FIELDS,
    PROVIDERS,
    SERVICE_TITLES,
    Credentials,
    Endpoint,
)
from pages.widgets.access import viewer
from pages.widgets.markup import Kind, attempt, badge, say, show


@dataclass(frozen=True)
class Service:
    name: str
    advice: str
    example: str = ""
    """An address, for a service that has none of its own."""


def card(service: Service) -> None:
    name, user = service.name, viewer().name
    own, servers = user_settings.stored(user).get(name), getattr(Credentials.from_environment(), name)
    # A new revision gives new, empty inputs, which drops a saved key from the session as well as from the page.
    revision = st.session_state.setdefault(f"revision {name}", 0)
    with st.container(key=f"service-{name}"), st.form(f"{name} {revision}"):
        show(h.h3[SERVICE_TITLES[name], " ", _standing(own, servers, service)], h.p(".muted")[service.advice])
        values = _inputs(service, own or Endpoint(), servers)
        with st.container(horizontal=True):
            saves, tests = st.form_submit_button("Save"), st.form_submit_button("Save and test")
            removes = own and st.form_submit_button("Remove", type="tertiary")
        if answer := st.session_state.pop(f"answer {name}", None):
            say(*answer)
        with attempt():
            if saves or tests or removes:
                user_settings.forget(user, name) if removes else user_settings.save(user, name, **values)
                st.session_state[f"revision {name}"] = revision + 1
                if tests:
                    with st.spinner("Testing the connection"):
                        st.session_state[f"answer {name}"] = _test(user, name)
                st.rerun()


def _standing(own: Endpoint | None, servers: Endpoint, service: Service) -> h.Element:
    if service.name == "compatible" and own and not (own.model or servers.model):
        return badge("Choose a model", "warn")
    if own and (own.key or own.base_url):
        return badge("Your key is saved" if own.key else "Your address is saved", "good")
    if servers.key or (service.example and servers.base_url):
        return badge("Provided by this server" if viewer().signed_in else "Set in the environment", "good")
    return badge("No key" if service.name == "tavily" else "Not set up")


def _inputs(service: Service, own: Endpoint, servers: Endpoint) -> dict[str, str]:
    name, values = service.name, {}
    with st.container(horizontal=True):
        kept = "Saved. Type a new one to replace it." if own.key else None
        values["key"] = st.text_input("Key", type="password", placeholder=kept, autocomplete="off")
        usual = "The one that this server is set to" if servers.base_url else service.example or "The provider's own"
        values["base_url"] = st.text_input(
            "Address",
            own.base_url or "" if own.base_url != servers.base_url else "",
            placeholder=usual,
            help="A key goes only to the address that it was saved with. If you change this, enter the key again.",
        )
    if name in PROVIDERS:
        with st.container(horizontal=True):
            models = list(dict.fromkeys(filter(None, [own.model, *st.session_state.get(f"models {name}", [])])))
            model = st.selectbox(
                "Model",
                models,
                index=0 if own.model else None,
                placeholder=DEFAULT_MODELS.get(name, "Type its name, or choose Save and test"),
                accept_new_options=True,
                help="The one that is tested, and that new researches use. A test fills this list.",
            )
            values["model"] = model or ""
            for field in ACCOUNT_IDS.get(name, ()):
                label, given = ENDPOINT_FIELDS[field][0], getattr(own, field) or ""
                values[field] = st.text_input(label, given, placeholder="Only if the key needs it")
    return values


def _test(user: str, name: str) -> tuple[str, Kind]:
    try:
        credentials = user_settings.credentials_for(user)
        if name not in PROVIDERS:
            return f"It works: {doctor.check_search(name, credentials)} New researches use it.", "success"
        with suppress(FsrError):  # some servers list nothing, and the call below finds any fault that matters
            st.session_state[f"models {name}"] = list_models(name, credentials)
        model = doctor.model_to_try(name, credentials)
        proof = doctor.check_model(f"{name}:{model}", credentials)
    except FsrError as error:
        return str(error), "error"
    if model != DEFAULT_MODELS.get(name):
        user_settings.choose_model(user, name, model)
    return f"It works: {proof} New researches use it.", "success"

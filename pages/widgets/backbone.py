"""Choosing the model that does the work."""

from collections.abc import Callable
from typing import Any, get_args
from urllib.parse import urlsplit

import streamlit as st

from fsr_core.backbones.connect import list_models
from fsr_core.backbones.server import Server
from fsr_core.errors import FsrError
from fsr_core.settings import EXTRACTIVE, PROVIDERS, SERVICE_TITLES, Credentials, Reasoning, Settings
from pages.widgets.markup import attempt

NO_MODEL = "No model: a digest of quotations"


def known_backbones(credentials: Credentials) -> list[str]:
    """The model of each provider that is set up, the default first, and any that the providers have listed since."""
    return list(dict.fromkeys([*credentials.backbones(), *st.session_state.get("listed backbones", [])]))


def backbone_input(label: str, options: list[str], *, optional: str = "", **more: Any) -> str | None:
    chosen: str | None = st.selectbox(
        label,
        options,
        format_func=lambda spec: NO_MODEL if spec == EXTRACTIVE else spec,
        placeholder=optional or "Type the name of a model",
        accept_new_options=True,
        help="Choose one, or type anthropic:MODEL, openai:MODEL or compatible:MODEL.",
        **{"index": None if optional else 0, "key": label, **more},
    )
    return chosen


def model_inputs(settings: Settings, kept: Callable[[str], dict[str, Any]] = lambda _: {}) -> dict[str, Any]:
    efforts = ["", *get_args(Reasoning)]
    window = st.number_input(
        "Context window (tokens)",
        4000,
        None,
        settings.window,
        4096,
        placeholder="Found out by itself",
        help="How much the model can read at once. It does not change what your own server is started with.",
        **kept("window"),
    )
    effort = st.selectbox(
        "Reasoning effort",
        efforts,
        efforts.index(settings.reasoning or ""),
        lambda effort: effort.capitalize() or "The model's own",
        **kept("reasoning"),
    )
    return {"window": window, "reasoning": effort or None}


def offer_model_list(credentials: Credentials) -> None:
    """On request only, so that opening a page contacts nobody."""
    providers = [name for name in PROVIDERS if _host(name, credentials)]
    if not providers:
        st.caption("Add a key in Settings to have a model research and write.")
    elif st.button("List all my models", type="tertiary", icon=":material/refresh:"):
        listed: list[str] = []
        for name in providers:
            with attempt():
                listed += (f"{name}:{model}" for model in list_models(name, credentials))
        st.session_state["listed backbones"] = listed


def what_leaves(settings: Settings, credentials: Credentials, *, documents: bool, pages: bool = False) -> list[str]:
    """What a research sends out, and to whom."""
    from fsr_core.retrieval.embeddings import will_download

    specs = {settings.builder, settings.writer, settings.helper or EXTRACTIVE} - {EXTRACTIVE}
    hosts = sorted({_host(name := spec.partition(":")[0], credentials) or name for spec in specs})
    read = "passages of your documents and other sources" if documents else "passages of the sources"
    said = [f"The topic and {read} go to {' and '.join(hosts)}."] if hosts else []
    if settings.web:
        address = urlsplit(getattr(credentials, settings.search).base_url or "").netloc.rpartition("@")[2]
        service = address or SERVICE_TITLES[settings.search]
        risk = ", which may hold words from your documents," if documents else ""
        said.append(f"Search queries{risk} go to {service}, and each page that is read is fetched from its site.")
        if settings.search == "tavily":
            said.append(f"The address of a public page that cannot be read from here goes to {service} too.")
    elif pages or settings.seed_urls:
        said.append("The pages that you list are fetched from their sites.")
    if credentials.contact and (settings.web or pages or settings.seed_urls):
        said.append("Sites see your contact.")
    said = said or ["Nothing about this research leaves the machine."]
    if will_download():
        said.append("The ranking model is downloaded once from Hugging Face, which is told nothing of the research.")
    return said


def _host(provider: str, credentials: Credentials) -> str:
    try:
        return Server.of(provider, credentials).host
    except FsrError:
        return ""

"""New research: the topic first, then how deep and with which model. The rest is folded away."""

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_for, credentials_of
from fsr_core.jobs.queue import submit
from fsr_core.research.runs.estimate import estimate
from fsr_core.research.start import create_research
from fsr_core.settings import DEPTHS, EXTRACTIVE, Settings
from fsr_core.workspace.catalog import Entry, register
from pages.new.draft import current_draft
from pages.new.options import model_input, model_options, report_options, source_options
from pages.widgets.access import viewer
from pages.widgets.backbone import known_backbones, offer_model_list, what_leaves
from pages.widgets.markup import attempt, count, message, open_page, price, say, show


def time_and_cost(settings: Settings) -> str:
    guess = estimate(settings, credentials.compatible.base_url)
    time = "under a minute" if guess.seconds < 60 else f"about {count(round(guess.seconds / 60), 'minute')}"
    return f"{time}, {price(guess.cost)}"


def create(topic: str, settings: Settings) -> Entry:
    with draft.documents.stored() as paths:
        workspace = create_research(topic, settings, documents=paths, credentials=credentials, owner=user)
    return register(workspace, base_url=draft.earlier and draft.earlier.base_url)


user = viewer().name
draft = current_draft(user)
start, kept = draft.settings, draft.kept
credentials = credentials_of(draft.earlier) if draft.earlier else credentials_for(user)
with st.container(key="narrow"):
    st.title("New research", anchor=False)
    if draft.earlier:
        say("This starts from an earlier research, which is kept. Change the subject, the period or anything else.")
    topic = st.container(key=f"kept-{draft.key('form')}").text_area(
        "What do you want to find out?",
        draft.topic,
        height=110,
        placeholder="A question or a brief. Name the companies, places and periods that matter.",
        **kept("topic"),
    )
    left, right = st.columns(2, gap="medium")
    with left:
        documents = draft.document_inputs()
        web = st.toggle("Search the web", help="Attaching documents turns it off.", **kept("web"))
    with right:
        depth = st.segmented_control(
            "Depth",
            DEPTHS,
            default=start.depth,
            format_func=str.capitalize,
            required=True,
            width="stretch",
            **kept("depth"),
        )
        usual = start if depth == start.depth else DEPTHS[depth]
        with st.container(horizontal=True):
            rounds = st.number_input("Rounds of research", 1, 100, usual.rounds, **kept(f"rounds {depth}"))
            words = st.number_input("Words, at most", 100, 50_000, usual.words, 500, **kept(f"words {depth}"))
        choice = st.container()
        offer_model_list(credentials)
        models = known_backbones(credentials)
        with choice:
            before = start.writer if draft.earlier else None
            backbone = model_input(draft, "Backbone", [*models, EXTRACTIVE], before)
    with st.expander("Shape of the report"):
        values = report_options(draft, user, digest=backbone == EXTRACTIVE)
    with st.expander("Where to look"):
        values |= source_options(draft, credentials.default_search())
    with st.expander("Models and spending"):
        values |= model_options(draft, models, backbone or EXTRACTIVE)
    with st.container(horizontal=True, gap="medium"):
        pauses = [at for at in ("plan", "outline") if st.checkbox(f"Pause at the {at}", at in start.pauses, **kept(at))]
    with attempt():
        settings = start.changed(**values, depth=depth, rounds=rounds, words=words, web=web, pauses=pauses)
        leaves = what_leaves(settings, credentials, documents=bool(documents))
        lines = {"Estimate: ": f"{time_and_cost(settings)}.", "Privacy: ": " ".join(leaves)}
        show(message([h.div[h.strong[name], text] for name, text in lines.items()]))
        if st.button("Start research", draft.key("start"), type="primary", icon=":material/play_arrow:"):
            submit(entry := draft.start(lambda: create(topic, settings)))
            open_page("progress", research=entry.id)

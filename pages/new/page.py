"""New research: the topic first, then how deep and with which model. The rest is folded away."""

from typing import Any

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_for
from fsr_core.jobs.queue import submit
from fsr_core.research.runs.estimate import estimate
from fsr_core.research.start import create_research
from fsr_core.research.writing.templates import templates
from fsr_core.settings import DEPTHS, EXTRACTIVE, Settings
from fsr_core.workspace.catalog import entry_of
from pages.widgets.access import viewer
from pages.widgets.backbone import backbone_input, known_backbones, offer_model_list, what_leaves
from pages.widgets.caps import cap_inputs
from pages.widgets.markup import attempt, count, show
from pages.widgets.uploads import document_inputs, lines

FREE, OWN = "Let the evidence shape it", "My own outline"


def time_and_cost(settings: Settings) -> str:
    guess = estimate(settings)
    time = "under a minute" if guess.seconds < 60 else f"about {count(round(guess.seconds / 60), 'minute')}"
    cost = "no known price" if guess.cost is None else f"about ${guess.cost:.2f}" if guess.cost else "free"
    return f"{time}, {cost}"


def report_options() -> dict[str, Any]:
    shapes = templates()
    shape = st.selectbox("Report template", [FREE, *shapes, OWN])
    template = shapes.get(shape)
    headings = "\n".join(template.headings) if template else ""
    if shape != FREE:
        headings = st.text_area("Section headings, one a line", headings, height=170)
    instructions = st.text_area("Instructions for the writer", template.instructions if template else "")
    left, right = st.columns(2)
    return {
        "headings": lines(headings),
        "instructions": instructions,
        "audience": left.text_input("Audience", placeholder="Such as an investment committee"),
        "language": right.text_input("Language", placeholder="That of the topic"),
    }


def source_options() -> dict[str, Any]:
    urls = st.text_area("Pages to start from, one address a line")
    left, right = st.columns(2)
    return {
        "seed_urls": tuple(urls.split()),
        "allow_domains": tuple(left.text_input("Only these sites", placeholder="sec.gov").replace(",", " ").split()),
        "deny_domains": tuple(right.text_input("Never these sites").replace(",", " ").split()),
        "since": left.date_input("Published from", None, min_value="1900-01-01"),
        "until": right.date_input("Published until", None, min_value="1900-01-01"),
        "search": left.selectbox("Search service", ["tavily", "searxng"], format_func=str.capitalize),
    }


user = viewer().name
credentials = credentials_for(user)
with st.container(key="narrow"):
    st.title("New research", anchor=False)
    topic = st.text_area(
        "What do you want to find out?",
        height=110,
        placeholder="A question or a brief. Name the companies, places and periods that matter.",
    )
    left, right = st.columns(2, gap="medium")
    with left:
        documents = document_inputs()
        web = st.toggle("Search the web", not documents, help="Off by default when you attach documents.")
    with right:
        depth = st.segmented_control(
            "Depth", DEPTHS, default="standard", format_func=str.capitalize, required=True, width="stretch"
        )
        with st.container(horizontal=True):
            rounds = st.number_input("Rounds of research", 1, 100, DEPTHS[depth].rounds)
            words = st.number_input("Words, at most", 100, 50_000, DEPTHS[depth].words, 500)
        choice = st.container()
        offer_model_list(credentials)
        models = known_backbones(credentials)
        with choice:
            backbone = backbone_input("Backbone", [*models, EXTRACTIVE]) or EXTRACTIVE
    with st.expander("Shape of the report"):
        values = report_options()
    with st.expander("Where to look"):
        values |= source_options()
    with st.expander("Models and spending"):
        left, right = st.columns(2)
        with left:
            builder = backbone_input("Researcher", [*models, EXTRACTIVE], optional="The backbone")
            helper = backbone_input("Small model, to condense and check", models, optional="None")
        with right:
            values |= cap_inputs(Settings())
            values["workers"] = st.number_input("Questions worked on at once", 1, 32, Settings().workers)
    with st.container(horizontal=True, gap="medium"):
        asked = {"plan": st.checkbox("Pause at the plan"), "outline": st.checkbox("Pause at the outline", True)}
    with attempt():
        pauses = [name for name, wanted in asked.items() if wanted]
        values |= {"builder": builder or backbone, "writer": backbone, "helper": helper, "pauses": pauses}
        settings = Settings.of(**values, depth=depth, rounds=rounds, words=words, web=web)
        leaves = what_leaves(settings, credentials, documents=bool(documents))
        show(
            h.div(".fsr-message.info")[
                h.div[h.strong["Estimate: "], f"{time_and_cost(settings)}."],
                h.div[h.strong["Privacy: "], " ".join(leaves)],
            ]
        )
        if st.button("Start research", type="primary", icon=":material/play_arrow:"):
            with documents.stored() as paths:
                workspace = create_research(topic, settings, documents=paths, credentials=credentials, owner=user)
            submit(entry := entry_of(workspace))
            st.switch_page("pages/progress/page.py", query_params={"research": entry.id})

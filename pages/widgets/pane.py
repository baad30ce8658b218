"""The side pane in which a citation opens. What it shows is in the URL."""

from base64 import b64encode
from pathlib import Path

import htpy as h
import streamlit as st

from fsr_core.citations.verdicts import STATE_NAMES, State, Verdict
from fsr_core.errors import FsrError
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace
from pages.widgets import guarded
from pages.widgets.cited import (
    PANE_PARAMETERS,
    TONES,
    claim_words,
    marker,
    passage_text,
    reason_words,
    shown_verdicts,
    site_of,
)
from pages.widgets.markup import address, badge, facts, go, message, show

NEIGHBOURS = 2
HOW: dict[State, str] = {
    "interpretation": "It states no figure and cites nothing.",
    "verbatim": "These are the source's own words.",
    "reviewed": "Its figures were checked by rule, and a model found that the passages support it.",
    "figures": "Any figures and quotations match the passages. Its meaning was not reviewed.",
    "accepted": "An analyst read it beside its passages and accepted it.",
    "doubtful": "The check raised a doubt.",
    "failed": "It did not pass the check.",
}
_PAGE_VIEWS = ("page", "next-page")
_STRONGEST_FIRST = list(HOW)
_SCRIPT = Path(__file__).with_name("citations.js").read_text(encoding="utf-8")


@guarded.fragment()
def pane(workspace: Workspace) -> None:
    """Draw it last, when the page's claims are known. A citation reruns this and nothing else."""
    request = st.components.v2.component("citations", js=_SCRIPT)(key="citations", on_open_change=lambda: None).open
    if request is not None:
        kept = {name: value for name, value in st.query_params.items() if name not in PANE_PARAMETERS}
        st.query_params.from_dict(kept | {name: request[name] for name in PANE_PARAMETERS if request.get(name)})
    passage, claim, view = (st.query_params.get(name, "") for name in PANE_PARAMETERS)
    if passage:
        content = _content(workspace, passage, shown_verdicts().get(claim), view)
        show(h.aside("#pane", data_passage=passage, data_claim=claim, tabindex="-1", aria_label="Source")[content])


def _covered(verdict: Verdict | None) -> list[Verdict]:
    """A citation in a table's caption or header stands for its rows as well."""
    if verdict is None or verdict.claim.kind not in ("caption", "header"):
        return [verdict] if verdict else []
    return [verdict, *(row for row in shown_verdicts().values() if verdict.claim.text in row.claim.context)]


def _how_checked(verdicts: list[Verdict]) -> h.Node:
    """By the weakest of them."""
    weakest = max(verdicts, key=lambda verdict: _STRONGEST_FIRST.index(verdict.state))
    state = badge(STATE_NAMES[weakest.state].capitalize(), TONES.get(weakest.state, "good"))
    cited = verdicts[0].evidence
    workings = [
        h.p[
            h.strong[working.figure],
            f" is computed as {working.arithmetic} (unrounded, {working.result:,.8g}). Inputs: ",
            [
                [", " * bool(n), value, [marker(e, id, verdicts[0]) for e in verdict.evidence if e.id == id]]
                for n, (value, id) in enumerate(working.inputs)
            ],
        ]
        for verdict in verdicts
        for working in verdict.workings
    ]
    return [
        h.div(".label")["How it was checked"],
        weakest.state != "verbatim" and h.p(dir="auto")[f"“{claim_words(weakest.claim)}”"],
        h.p[state, weakest.by_hand and badge("Edited by hand"), reason_words(weakest.reason) or HOW[weakest.state]],
        workings,
        len(cited) > 1 and h.p["Its passages:", [marker(item, item.id, verdicts[0]) for item in cited]],
    ]


def _content(workspace: Workspace, id: str, verdict: Verdict | None, view: str) -> h.Node:
    close = h.button(".close", aria_label="Close the passage")["×"]
    evidence = workspace.sources.evidence(id)
    if evidence is None:
        return h.header(".spread")[f"Passage {id} is not in this research. Its source may have been purged.", close]
    source = evidence.source
    pages = dict(zip(_PAGE_VIEWS, evidence.passage.pages if source.format == "pdf" else (), strict=False))
    page = pages.get(view)
    views = {"": "Show the text"} if page else {}
    views |= {name: f"Show PDF page {number}" for name, number in pages.items() if number != page}
    claim = verdict.key if verdict else ""
    links: list[h.Node] = [
        [h.a(href="#", data_passage=id, data_claim=claim, data_view=name)[label] for name, label in views.items()],
        go(address("sources", source=source.id, at=evidence.number))["Whole source"],
        source.url and h.a(href=source.url)["Live page ↗"],
    ]
    return [
        h.header[
            h.div(".spread")[h.h2[source.title], close],
            h.p(".muted")[facts(site_of(source), source.published, f"archived {source.archived:%Y-%m-%d}")],
            _warnings(workspace, evidence),
            h.div(".links")[links],
        ],
        bool(verdict) and h.section(".check")[_how_checked(_covered(verdict))],
        h.div(".around")[_page(workspace, evidence, page) if page else _in_context(workspace, evidence, verdict)],
    ]


def _warnings(workspace: Workspace, evidence: Evidence) -> h.Node:
    state = workspace.sources.state(evidence.source.id)
    return [
        state.struck and message("This source was struck.", "error"),
        state.superseded_by and message(f"The source has changed since. Its newer version is {state.superseded_by}."),
        not workspace.sources.intact(evidence.source) and message("This text was altered after archiving.", "error"),
    ]


def _in_context(workspace: Workspace, evidence: Evidence, verdict: Verdict | None) -> h.Node:
    numbers = range(evidence.number - NEIGHBOURS, evidence.number + NEIGHBOURS + 1)
    around = filter(None, (workspace.sources.evidence(f"{evidence.source.id}.{number}") for number in numbers))
    figures = " ".join(
        " ".join([claim_words(one.claim), *(value for working in one.workings for value, _ in working.inputs)])
        for one in _covered(verdict)
    )
    return [
        h.div(class_=["passage", {"current": item.id == evidence.id}], data_figures=figures, dir="auto")[
            item.id == evidence.id and h.p(".muted")[facts(item.id, item.passage.where, item.passage.heading)],
            passage_text(item.passage),
        ]
        for item in around
    ]


def _page(workspace: Workspace, evidence: Evidence, number: int) -> h.Node:
    from fsr_core.retrieval.page_image import page_image

    try:
        picture = page_image(workspace.files.path(evidence.source.original_path), number)
    except FsrError as error:
        return message(str(error), "error")
    return h.img(src=f"data:image/jpeg;base64,{b64encode(picture).decode()}", alt=f"The PDF, page {number}")

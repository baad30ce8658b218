"""The redline: each section's redraft, to accept or reject."""

import htpy as h
import streamlit as st

from fsr_core.citations.claims import Claim
from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import strip_citations
from fsr_core.research.updates.redrafts import redline
from fsr_core.workspace.report_records import Proposal
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.cited import cited_text, claim_words, marker, previews
from pages.widgets.markup import attempt, badge, count, done, facts, show
from pages.widgets.redlined import differences


def changes(opened: Opened, proposals: list[Proposal]) -> None:
    workspace = opened.workspace
    with st.container(horizontal=True, vertical_alignment="center"):
        show(h.h2[f"What changed: {count(len(proposals), 'section')}"])
        accepting_all = opened.can_edit and len(proposals) > 1 and st.button("Accept all", type="primary")
    if accepting_all:
        redline.accept_all(workspace)
        done("Accepted. The earlier texts are among the sections' versions.")
    for proposal in proposals:
        with st.container(border=True), attempt():
            _redraft(opened, proposal, waiting=len(proposals))


def _redraft(opened: Opened, proposal: Proposal, waiting: int) -> None:
    workspace, key = opened.workspace, f"{proposal.report} {proposal.section} {proposal.at}"
    before, after = redline.before_and_after(workspace, proposal)
    show(h.h3[facts(proposal.report, proposal.title)], _reasons(workspace, proposal))
    changed, whole = st.tabs(["Changes", "New text, with citations"], key=f"view {key}", on_change="rerun")
    with changed:
        show(differences(strip_citations(before), strip_citations(after)))
    if whole.open:
        with whole:
            show(cited_text(workspace, after, Gate(workspace).check_current(after)))
    if not opened.can_edit:
        return
    buttons = st.container(horizontal=True)
    if buttons.button("Accept", f"accept {key}", icon=":material/check:"):
        redline.accept(workspace, proposal)
        done("Accepted. The earlier text is among the section's versions.")
    if buttons.button("Reject", f"reject {key}", icon=":material/close:"):
        redline.reject(workspace, proposal)
        others = " The redrafts that summed it up went with it." * (len(redline.pending(workspace)) < waiting - 1)
        done(f"Rejected. The section stays as it was.{others}")


def _reasons(workspace: Workspace, proposal: Proposal) -> h.Node:
    def markers(ids: tuple[str, ...]) -> h.Node:
        found = list(filter(None, map(workspace.sources.evidence, ids)))
        return [[marker(item, item.id) for item in found], previews(found)]

    affected = [
        h.li[
            badge("Evidence changed", "warn") if one.now else badge("Evidence gone", "bad"),
            h.span(".claim")[claim_words(Claim(one.claim))],
            h.div(".muted")["Was", markers(one.was), bool(one.now) and [" now", markers(one.now)]],
        ]
        for one in proposal.affected
    ]
    new = bool(proposal.new_passages) and h.li[badge("New evidence", "good"), markers(proposal.new_passages)]
    return h.ul(".reasons")[[h.li[reason] for reason in proposal.reasons], affected, new]

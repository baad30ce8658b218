"""What rests on a source, and striking it."""

from collections.abc import Sequence

import htpy as h
import streamlit as st

from fsr_core.citations.markers import cited_ids
from fsr_core.research.building import knowledge
from fsr_core.research.updates.sources import striking
from fsr_core.research.updates.sources.purging import purge
from fsr_core.research.updates.sources.striking import Reliance
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace
from pages.widgets.cited import claim_words
from pages.widgets.frame import done
from pages.widgets.markup import address, attempt, count, go, show

SHORT = 160


def cited_by(workspace: Workspace, source: Source, uses: Sequence[Reliance]) -> h.Node:
    def place(use: Reliance) -> h.Node:
        if use.report and use.section:
            link = go(address("report", report=use.report.name, section=use.section.id))[use.section.title]
        else:
            link = go(address("knowledge", note=use.path))[knowledge.note_title(workspace, use.path)]
        claims = [
            h.li[
                (words := claim_words(claim))[:SHORT] + "…" * (len(words) > SHORT),
                [
                    [" ", go(address("sources", source=source.id, at=id.partition(".")[2]), data_stay=True)[id]]
                    for id in claim.ids
                    if id.startswith(f"{source.id}.")
                ],
            ]
            for claim in use.claims
            if claim.kind == "sentence" or cited_ids(claim.text)  # a table's caption stands for its rows
        ]
        return [h.p[link], h.ul(".muted")[claims]]

    groups = {"In the report": [u for u in uses if u.section], "In notes": [u for u in uses if not u.section]}
    found = [[h.div(".label")[title], map(place, group)] for title, group in groups.items() if group]
    return found or h.p(".muted")["No note or section cites this source."]


def strike_controls(workspace: Workspace, source: Source, uses: Sequence[Reliance]) -> None:
    state = workspace.sources.state(source.id)
    if state.purged:
        return
    if state.struck and st.button("Undo the strike", icon=":material/undo:"):
        striking.unstrike(workspace, source.id)
        done("The source may be cited again.")
    if not state.struck:
        with st.popover("Strike", icon=":material/block:", key="strike"), attempt():
            sections = sum(bool(use.section) for use in uses)
            claims = count(sum(len(use.claims) for use in uses), "claim")
            places = f"{count(sections, 'section')} and {count(len(uses) - sections, 'note')}"
            show(
                h.p[f"This takes out {claims}, in {places}."],
                h.p(".muted")["Those sections are then out of date. You can undo this."],
            )
            if st.button("Strike this source", type="primary"):
                striking.strike(workspace, source.id)
                done("Struck. What rested on it has left the report.")
    else:
        with st.popover("Purge", icon=":material/delete_forever:", key="purge"), attempt():
            show(
                h.p["This deletes its text, its original, its upload and every quotation. It cannot be undone."],
                h.p["All of this research's transcripts and refresh summaries go too, since they may quote it."],
            )
            if st.button("Purge for good", type="primary"):
                purge(workspace, source.id)
                done("Purged.")

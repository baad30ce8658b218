"""What rests on a source, and replacing, striking or purging it."""

from collections.abc import Sequence

import htpy as h
import streamlit as st

from fsr_core.citations.markers import cited_ids
from fsr_core.research.building import knowledge
from fsr_core.research.updates.follow_up import replace_source
from fsr_core.research.updates.sources import striking
from fsr_core.research.updates.sources.purging import purge
from fsr_core.research.updates.sources.striking import Reliance
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.cited import claim_words
from pages.widgets.frame import is_active, run
from pages.widgets.markup import address, attempt, confirmed, count, done, go, show
from pages.widgets.uploads import Documents

SHORT = 160
_PURGED = """This deletes its text, its original, its upload and every quotation. It cannot be undone.
All transcripts and refresh summaries here go too, since they may quote it."""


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

    where = "Taken out of" if workspace.sources.state(source.id).struck else "In"
    groups = {
        f"{where} the report": [u for u in uses if u.section],
        f"{where} notes": [u for u in uses if not u.section],
    }
    found = [[h.div(".label")[title], map(place, group)] for title, group in groups.items() if group]
    return found or h.p(".muted")["No note or section cites this source."]


def replace_control(opened: Opened, source: Source) -> None:
    workspace = opened.workspace
    if not workspace.sources.state(source.id).live:
        return
    with st.popover("Replace", icon=":material/swap_horiz:", key="replace", disabled=is_active(workspace)), attempt():
        show(h.p["The file becomes this source's new version. You get a redline for whatever it changes."])
        upload = st.file_uploader("The corrected file")
        if st.button("Replace this source", type="primary", disabled=not upload) and upload:
            with Documents([upload], "").stored() as (path,):
                replace_source(workspace, source.id, path)
            run(opened, "collection" if opened.is_collection else "updates")


def strike_controls(opened: Opened, source: Source, uses: Sequence[Reliance]) -> None:
    workspace = opened.workspace
    if not workspace.sources.state(source.id).struck:
        claims = [use.claims for use in uses if use.section]
        lost = (
            bool(claims)
            and f"This takes {count(sum(map(len, claims)), 'claim')} out of {count(len(claims), 'section')}."
        )
        then = "The source is then no longer searched or cited. You can undo this."
        if confirmed("Strike", "Strike this source", lost, then, icon=":material/block:", key="strike"):
            striking.strike(workspace, source.id)
            done("Struck. What rested on it has been taken out.")
        return
    if st.button("Undo the strike", icon=":material/undo:"):
        striking.unstrike(workspace, source.id)
        done("The source may be cited again.")
    copies = opened.is_collection and "Researches that started from this collection keep their own copies."
    if confirmed("Purge", "Purge for good", _PURGED, copies, icon=":material/delete_forever:", key="purge"):
        purge(workspace, source.id)
        done("Purged.")

"""Review: claims that were withheld or are in doubt, conflicts between sources, and gaps."""

from collections.abc import Sequence

import htpy as h
import streamlit as st

from fsr_core.citations.markers import named_ids
from fsr_core.citations.verdicts import STATE_NAMES
from fsr_core.errors import NoReportError
from fsr_core.report.composition import compose
from fsr_core.report.limits import Kind, Limit, find_limits
from fsr_core.research.checking import audit
from fsr_core.research.checking.audit import Doubt
from fsr_core.research.start import add_question
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.memo import memo
from fsr_core.workspace.records import Conflict
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import Opened
from pages.widgets.cited import claim_words, passage_card, reason_words
from pages.widgets.frame import research_page, run
from pages.widgets.markup import address, attempt, badge, done, empty, go, message, one_page, show
from pages.widgets.reports import chosen_report

AT_A_TIME = 8
HOW_TO_MEND = """Correct the words or the figure, or cite another passage by its number, as in `[S12.4]`.
A search of the knowledge base shows those numbers.

For a figure that you work out, add its arithmetic to the citation, with the numbers as the passages give them:
`Sales rose 25% [S12.4 = 6000 / 4800 - 1].`"""
GAPS: dict[Kind, str] = {
    "not_found": "Searched for, and not found",
    "open": "Questions still open",
    "unread": "Not read",
    "one_source": "Sections that rest on one source",
    "old_sources": "Sections that rest on old sources",
}


def decide(workspace: Workspace, doubt: Doubt) -> None:
    key = fingerprint(doubt.section.id, doubt.claim.text, str(doubt.claim.start))
    with st.container(horizontal=True):
        accepting = st.button("Accept", f"accept {key}", "Publish it as it stands, marked as accepted by you.")
        with st.popover("Edit", key=f"edit {key}"), st.form(f"wording {key}", border=False, width=480):
            wording = st.text_area("Your wording", doubt.claim.text, height=140)
            st.markdown(HOW_TO_MEND)
            editing = st.form_submit_button("Save and check", type="primary")
        removing = st.button("Remove", f"remove {key}")
    with attempt():
        if accepting:
            audit.accept(workspace, doubt)
            done("Accepted, and published.")
        if editing:
            states = dict.fromkeys(STATE_NAMES[verdict.state] for verdict in audit.edit(workspace, doubt, wording))
            done(f"Saved, and checked again: {', '.join(states)}.")
        if removing:
            audit.remove(workspace, doubt)
            done("Removed.")


def also_named(workspace: Workspace, doubt: Doubt) -> list[Evidence]:
    """Such as the passage that does give the figure, or the cited one as it reads after a refresh."""
    ids = named_ids(doubt.reason)
    return list(filter(None, (workspace.sources.evidence(id) for id in ids if id not in doubt.claim.ids)))


def queue(opened: Opened, doubts: Sequence[Doubt]) -> None:
    if not doubts:
        empty(
            "No claim needs your eye", "Claims that the check withholds or doubts are listed here with their passages."
        )
    for doubt in one_page(doubts, AT_A_TIME):
        claim, passages = st.container(border=True).columns([2, 3], gap="medium")
        with claim:
            state = badge("Withheld", "bad") if doubt.withheld else badge("In the report", "warn")
            show(
                h.p[state, go(address("report", report=doubt.report, section=doubt.section.id))[doubt.section.title]],
                h.blockquote(dir="auto")[claim_words(doubt.claim)],
                h.p(".muted")[reason_words(doubt.reason)],
            )
            if opened.can_edit:
                decide(opened.workspace, doubt)
        with passages:
            show(
                list(map(passage_card, doubt.evidence)) or h.p(".muted")["It cites no passage of this research."],
                [[h.div(".label")["Named by the check"], passage_card(e)] for e in also_named(opened.workspace, doubt)],
            )


def conflict(workspace: Workspace, one: Conflict) -> h.Node:
    passages = filter(None, map(workspace.sources.evidence, one.passages))
    return [
        h.h3[badge("Settled", "good") if one.resolution else badge("Open", "warn"), one.subject],
        h.p[one.resolution],
        h.div(".pair")[map(passage_card, passages)],
    ]


def gaps(opened: Opened, limits: Sequence[Limit]) -> None:
    if not limits:
        empty("No known gaps", "Questions without an answer and pages that could not be read are listed here.")
    for kind, title in GAPS.items():
        if found := [limit for limit in limits if limit.kind == kind]:
            show(h.h3[title], h.ul[[h.li[one.subject, " ", h.span(".muted")[one.detail]] for one in found]])
    unanswered = [limit.subject for limit in limits if limit.kind in ("not_found", "open")]
    if unanswered and opened.can_edit and st.button("Research these questions again", icon=":material/search:"):
        for question in unanswered:
            add_question(opened.workspace, question)
        run(opened)


def limits_of(workspace: Workspace, name: str) -> list[Limit]:
    try:
        limits = list(memo(workspace)(compose, name).limits)
    except NoReportError:
        limits = find_limits(workspace, {})
    return [limit for limit in limits if limit.kind in GAPS]


with research_page("review") as opened:
    workspace = opened.workspace
    name = chosen_report(workspace).name
    doubts, conflicts = memo(workspace)(audit.doubts, name), workspace.known_conflicts()
    labels = [f"Claims to check ({len(doubts)})", f"Conflicts ({len(conflicts)})", "Gaps"]
    first, second, third = st.tabs(labels, on_change="rerun")
    with first:
        queue(opened, doubts)
    with second:
        if not conflicts:
            empty("No conflict was noted", "When a model finds that sources disagree, both passages are shown here.")
        show([conflict(workspace, one) for one in conflicts])
    # Only on request, because it reads every archived file.
    if third.open:
        with third:
            if damaged := workspace.sources.damaged():
                show(message(f"Altered after archiving, so no claim may rest on them: {', '.join(damaged)}.", "error"))
            gaps(opened, limits_of(workspace, name))

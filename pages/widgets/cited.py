"""Text whose citations preview and open their passages."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import cycle
from string import ascii_lowercase
from urllib.parse import urlencode, urlsplit

import htpy as h
import streamlit as st
from markupsafe import Markup

from fsr_core.citations.claims import Claim
from fsr_core.citations.markers import Citation, cited_ids, strip_citations
from fsr_core.citations.verdicts import State, Verdict
from fsr_core.export.charts.drawing import as_image
from fsr_core.export.html import render_passage, render_text
from fsr_core.export.tree import Node, line_of
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.workspace import Workspace
from pages.widgets.cells import cell_verdict
from pages.widgets.markup import badge, facts

TONES: dict[State, str] = {"doubtful": "warn", "failed": "bad"}
PANE_PARAMETERS = ("passage", "claim", "view")
_FOR_THE_ANALYST = {
    "add its arithmetic to the citation: [ids = a / b - 1]": "show how it is computed",
    "cite an id that a tool showed": "cite one by the number that it has under Sources",
}


def cited_text(
    workspace: Workspace,
    text: str,
    verdicts: Sequence[Verdict] = (),
    label: Callable[[Evidence], object] = lambda evidence: evidence.source.id,
) -> h.Node:
    checked = {item.id: item for verdict in verdicts for item in verdict.evidence}
    found = {id: item for id in cited_ids(text) if (item := checked.get(id) or workspace.sources.evidence(id))}
    shown_verdicts().update((verdict.key, verdict) for verdict in verdicts)

    def cite(citation: Citation) -> str:
        verdict = next((v for v in verdicts if v.claim.start <= citation.start < v.claim.end), None)
        labels = _told_apart({id: str(label(found[id])) for id in citation.ids if id in found})
        return "".join(
            str(marker(found[id], labels[id], verdict) if id in found else badge(f"{id}?", "bad"))
            for id in citation.ids
        )

    rows = {line_of(text, v.claim.start): v for v in verdicts if v.claim.kind in ("header", "row")}

    def link_cell(header: Node, row: Node, column: int, words: str) -> str:
        of_the_row = rows.get(row.lines.start)
        if not (verdict := of_the_row and cell_verdict(of_the_row, header, row, column)):
            return ""
        shown_verdicts().setdefault(verdict.key, verdict)
        return str(marker(verdict.evidence[0], Markup(words), verdict, is_cell=True))

    html = render_text(text, cite, verdicts, link_cell)
    html = re.sub(r"(?s)<svg .*?</svg>", lambda svg: str(chart_image(svg[0])), html)
    return [h.div(".prose", dir="ltr")[Markup(html)], _unmarked(verdicts), previews(list(found.values()))]


def chart_image(svg: str, description: str = "Chart of the table") -> h.VoidElement:
    """Streamlit strips SVG from HTML."""
    return h.img(src=f"data:image/svg+xml;base64,{b64encode(as_image(svg).encode()).decode()}", alt=description)


def marker(evidence: Evidence, label: object, verdict: Verdict | None = None, *, is_cell: bool = False) -> h.Element:
    tone = TONES.get(verdict.state, "") if verdict else ""
    claim = verdict.key if verdict else ""
    here = {name: value for name, value in st.query_params.items() if name not in PANE_PARAMETERS}
    return h.a(
        class_=["cite", tone, {"cell": is_cell}],
        href=f"?{urlencode({**here, 'passage': evidence.id, 'claim': claim})}",
        data_passage=evidence.id,
        data_claim=claim,
        aria_label=facts(
            label.striptags() if isinstance(label, Markup) else f"Citation {label}",
            evidence.source.title,
            tone and verdict and verdict.state,
        ),
    )[label if isinstance(label, Markup) else str(label)]


def previews(cited: Sequence[Evidence]) -> h.Element:
    """Sent with the page, so that a hover waits for nothing."""
    return h.div(hidden=True)[
        [
            h.div(data_preview=item.id)[
                h.p(".muted")[facts(item.source.title, item.passage.where)], passage_text(item.passage)
            ]
            for item in cited
        ]
    ]


@lru_cache(maxsize=4096)
def passage_text(passage: Passage) -> Markup:
    return Markup(render_passage(passage))


def passage_card(evidence: Evidence, verdict: Verdict | None = None) -> h.Element:
    """A passage with where it is from."""
    source = evidence.source
    origin = facts(source.title, site_of(source), source.published or "undated", evidence.passage.where)
    return h.div(".passage.current", dir="auto")[
        h.p(".muted")[origin, marker(evidence, evidence.id, verdict)], passage_text(evidence.passage)
    ]


def claim_words(claim: Claim) -> str:
    """Without its citations and the commonest of Markdown's marks."""
    return re.sub(r"\\(?=\W)|\*\*", "", strip_citations(claim.text)).strip("| ")


def reason_words(reason: str) -> str:
    """The check's reasons are worded for the model that has to mend the claim."""
    for theirs, ours in _FOR_THE_ANALYST.items():
        reason = reason.replace(theirs, ours)
    return reason


def site_of(source: Source) -> str:
    return source.filename or (urlsplit(source.url).hostname or "").removeprefix("www.")


def shown_verdicts() -> dict[str, Verdict]:
    """Those of the claims on this page, by key, for the pane to look up."""
    verdicts: dict[str, Verdict] = st.session_state.setdefault("shown verdicts", {})
    return verdicts


def _told_apart(labels: dict[str, str]) -> dict[str, str]:
    """Three passages of source 9, side by side, read 9a 9b 9c and not 9 9 9."""
    letters = {label: cycle(ascii_lowercase) for label, uses in Counter(labels.values()).items() if uses > 1}
    return {id: label + next(letters[label]) if label in letters else label for id, label in labels.items()}


def _unmarked(verdicts: Sequence[Verdict]) -> h.Node:
    """A table row or an uncited sentence has no citation of its own to show that something is wrong with it."""
    return [
        h.p(".muted")[
            badge(v.state.capitalize(), TONES[v.state]), f"“{claim_words(v.claim)}”: {reason_words(v.reason)}"
        ]
        for v in verdicts
        if v.state in TONES and not cited_ids(v.claim.text)
    ]

"""The lab's tables, charts and reports."""

from collections.abc import Sequence

import htpy as h
import streamlit as st
from markupsafe import Markup

from fsr_core.citations.markers import Citation
from fsr_core.evaluation.summary import Curve
from fsr_core.export.charts.drawing import draw
from fsr_core.export.html import render_text
from fsr_core.report.composition import Report
from pages.widgets.cited import chart_image
from pages.widgets.markup import show, table


def grid(rows: list[list[str]]) -> None:
    show(table(rows[0], rows[1:], numeric=range(1, len(rows[0]))))


def charts(curves: Sequence[Curve]) -> None:
    """A chart each, as their units differ."""
    show(h.div(".charts")[[h.figure[chart_image(draw(curve.chart), curve.measure.label)] for curve in curves]])


def side_by_side(reports: Sequence[tuple[str, Report]]) -> None:
    for column, (name, report) in zip(st.columns(len(reports), gap="medium"), reports, strict=True):
        with column, st.container(height=640):
            show(h.p(".label")[name], _report(report))


def _report(report: Report) -> h.Node:
    def cite(citation: Citation) -> str:
        """Two reports share their passage ids, so the pane cannot serve them. The passage is the marker's tooltip."""
        found = filter(None, map(report.resolve, citation.ids))
        return "".join(
            str(h.sup(".muted", title=f"{evidence.source.title}\n\n{evidence.text}")[f"[{number}]"])
            for number, evidence in found
        )

    references = [
        h.li[h.a(href=one.url, target="_blank", rel="noopener noreferrer")[title] if one.url else title]
        for title, one in ((reference.title, reference.source) for reference in report.references)
    ]
    return h.div[
        h.h2[report.title],
        [h.p(".muted")[notice] for notice in report.notices],
        [[h.h3[part.section.title], Markup(render_text(part.text, cite, part.verdicts))] for part in report.parts],
        h.h3[report.labels.references],
        h.ol(".references")[references],
    ]

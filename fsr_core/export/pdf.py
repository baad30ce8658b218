"""A report as a PDF. `templates/report.typ` holds the whole look."""

import logging
from collections.abc import Sequence

from fsr_core.errors import FsrError
from fsr_core.export.chapters import (
    LONG_ROW,
    archived,
    chapters_of,
    column_shares,
    dateline,
    reference_facts,
    with_markers,
)
from fsr_core.export.charts import chart_of
from fsr_core.export.drawing import draw
from fsr_core.export.tree import Node, printable
from fsr_core.export.typesetting import Typesetter
from fsr_core.report.assembly import link_target
from fsr_core.report.composition import Report

_TOLERATED = 0.02
"""The share of a report's characters that may lack a glyph: an emoji or a foreign title, but not its language."""


def write(report: Report) -> bytes:
    data = {
        "title": printable(report.title),
        "date": dateline(report),
        "labels": report.labels.model_dump(include={"code", "contents", "references"}),
        "notices": [printable(notice) for notice in report.notices],
        "chapters": [
            {
                "number": chapter.number,
                "title": chapter.title,
                "takeaways": chapter.takeaways,
                "blocks": _nodes(report, chapter.blocks, chapter.failing),
            }
            for chapter in chapters_of(report)
        ],
        "references": [
            {
                "number": reference.number,
                "title": printable(reference.source.title),
                "facts": reference_facts(reference, archived(report, reference)),
                "url": link_target(reference.source.url),
            }
            for reference in report.references
        ],
    }
    typesetter = Typesetter(data)
    return typesetter.typeset("report", {**data, "colophon": _colophon(report, typesetter.missing)})


def _nodes(report: Report, nodes: Sequence[Node], failing: frozenset[int]) -> list[object]:
    def plain(node: Node | list[int]) -> object:
        if isinstance(node, list):
            return {"kind": "marker", "numbers": node}
        if node.kind == "text":
            return node.text
        data = {"kind": node.kind, "text": node.text, "level": node.level, "numeric": node.numeric}
        if node.kind == "table":
            data |= {"shares": column_shares(node), "chart": (chart := chart_of(node, failing)) and draw(chart)}
        if node.kind == "row":
            data["long"] = len(node.plain) > LONG_ROW
        return {**data, "children": _nodes(report, node.children, failing)}

    return [plain(node) for node in with_markers(report, nodes)]


def _colophon(report: Report, missing: Sequence[str]) -> str:
    if not missing:
        return ""
    body = "".join(part.text for part in report.parts)
    if sum(body.count(character) for character in missing if character.isalpha()) > _TOLERATED * len(body):
        raise FsrError(
            f"No installed font has this report's characters, such as {''.join(missing[:5])}. "
            "Install a font for its script, or export it as DOCX or HTML."
        )
    note = f"Characters that no installed font has are shown by their Unicode numbers: {' '.join(missing[:20])}"
    logging.getLogger(__name__).warning(note)
    return note

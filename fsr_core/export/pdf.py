"""A report as a PDF. `templates/report.typ` holds the whole look."""

import logging
import struct
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fsr_core.errors import FsrError
from fsr_core.export.chapters import LONG_ROW, Chapter, chapters_of, dateline, is_memo, reference_facts, with_markers
from fsr_core.export.charts.chart import chart_of
from fsr_core.export.charts.drawing import draw
from fsr_core.export.house_style import HouseStyle
from fsr_core.export.markdown import public_url
from fsr_core.export.table_layout import Columns, stretches
from fsr_core.export.tree import Node, printable
from fsr_core.export.typesetting import Typesetter
from fsr_core.report.assembly import link_target
from fsr_core.report.composition import Report
from fsr_core.report.references import PageCitation

Data = dict[str, Any]
_TOLERATED = 0.02
"""The share of a report's characters that may lack a glyph: an emoji or a foreign title, but not its language."""
_PAPERS = {"a4": (595.3, 841.9), "letter": (612.0, 792.0)}
_MARGIN = 66
_SMALLEST_TYPE = 6


def write(report: Report, style: HouseStyle) -> bytes:
    width, height = _PAPERS[style.paper]
    chapters = [
        {
            "takeaways": chapter.takeaways,
            "small_print": chapter.small_print,
            "blocks": _Blocks(report, chapter, style).all(),
        }
        for chapter in chapters_of(report)
    ]
    data = {
        "title": printable(report.title),
        "date": dateline(report),
        "author": printable(style.author),
        "disclaimer": printable(style.disclaimer),
        "look": {"dark": style.dark, "accent": style.accent, "width": width, "height": height, "margin": _MARGIN},
        "memo": is_memo(report),
        "rtl": report.right_to_left,
        "labels": report.labels.model_dump(include={"code", "contents", "references"}),
        "notices": [printable(notice) for notice in report.notices],
        "chapters": chapters,
        "references": [
            {
                "number": reference.number,
                "title": printable(reference.title),
                "facts": reference_facts(report, reference),
                "url": link_target(reference.source.url),
            }
            for reference in report.references
        ],
    }
    typesetter = Typesetter(data)
    more = {"colophon": _colophon(report, typesetter.missing), "logo": _as_svg(style.logo) if style.logo else None}
    return typesetter.typeset("report", data | more)


@dataclass(frozen=True)
class _Blocks:
    report: Report
    chapter: Chapter
    style: HouseStyle

    def all(self) -> list[Data]:
        width, height = (side - 2 * _MARGIN for side in _PAPERS[self.style.paper])
        found: list[Data] = []
        heading = {"kind": "chapter", "text": self.chapter.number, "children": [self.chapter.title]}
        for n, stretch in enumerate(stretches(self.chapter, width)):
            room = height if stretch.turned else width
            blocks = [heading] * (n == 0) + [self._node(b, self.report.right_to_left, room) for b in stretch.blocks]
            found += [{"kind": "turned", "children": blocks}] if stretch.turned else blocks
        return found

    def _node(self, node: Node, around: bool, room: float) -> Data:
        rtl = node.is_right_to_left(around) if node.has_direction else around
        data = {"kind": node.kind, "text": node.text, "level": node.level, "numeric": node.numeric, "rtl": rtl}
        if node.kind == "table":
            columns, chart = Columns.of(node), chart_of(node, self.chapter.failing)
            size = max(columns.type_size(room), _SMALLEST_TYPE)
            shares = columns.shares(max(room, sum(columns.least)))
            data |= {"shares": shares, "size": size, "chart": chart and draw(chart, self.style.colour)}
        if node.kind == "row":
            data["long"] = len(node.plain) > LONG_ROW
        return {**data, "children": [*self._children(node.children, rtl, room)]}

    def _children(self, nodes: Sequence[Node], around: bool, room: float) -> Iterator[Data | str]:
        for node in with_markers(self.report, nodes):
            if isinstance(node, list):
                yield {"kind": "marker", "cited": [one and _cited(one) for one in node]}
            else:
                yield node.text if node.kind == "text" else self._node(node, around, room)


def _cited(citation: PageCitation) -> Data:
    return {"number": citation.number, "pages": citation.pages, "url": public_url(citation.evidence)}


def _as_svg(png: bytes) -> str:
    """typst takes only text as input."""
    size = 'width="{}" height="{}"'.format(*struct.unpack(">II", png[16:24]))
    picture = f'<image {size} href="data:image/png;base64,{b64encode(png).decode()}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{picture}</svg>'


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

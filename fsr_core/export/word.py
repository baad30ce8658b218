"""A report as DOCX. python-docx has no call for footnotes, links or numbering, so the XML is written here."""

import io
import zipfile
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from fsr_core.export import word_xml as xml
from fsr_core.export.chapters import (
    Chapter,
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
from fsr_core.report.composition import Reference, Report

_PARTS = {
    "[Content_Types].xml": "content_types.xml",
    "_rels/.rels": "package_links.xml",
    "docProps/core.xml": "properties.xml",
    "word/_rels/document.xml.rels": "document_links.xml",
    **{
        f"word/{name}.xml": f"{name}.xml"
        for name in ("document", "styles", "numbering", "footnotes", "footer", "settings")
    },
}
_SHORT_CONTENTS = 12
_MARKER = frozenset({"marker"})
_STYLES = {"note": "TableNote", "fence": "Code"}
_EAST_ASIAN = {"ja": ("ja-JP", "Yu Gothic"), "ko": ("ko-KR", "Malgun Gothic")}


def write(report: Report) -> bytes:
    document = _Document(report)
    language, font = _EAST_ASIAN.get(report.labels.code, ("zh-CN", "Microsoft YaHei"))
    values = {
        "body": document.body(),
        "footnotes": "".join(document.footnotes.values()),
        "lists": "".join(document.lists),
        "pictures": "".join(xml.picture_link(n) for n in range(1, len(document.pictures) + 1)),
        "title": escape(printable(report.title)),
        "language": "en" if report.labels.code in ("zh", "ja", "ko") else report.labels.code,
        "east_asian": language,
        "east_asian_font": font,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, template in _PARTS.items():
            text = files(__package__).joinpath("templates", "word", template).read_text(encoding="utf-8")
            archive.writestr(name, Template(text).substitute(values))
        for n, picture in enumerate(document.pictures, 1):
            archive.writestr(f"word/media/chart{n}.png", picture)
    return buffer.getvalue()


class _Document:
    def __init__(self, report: Report) -> None:
        self._report = report
        self.footnotes: dict[int, str] = {}
        self.lists: list[str] = []
        self.pictures: list[bytes] = []
        self._contents: list[str] = []
        self._failing: frozenset[int] = frozenset()

    def body(self) -> str:
        report, chapters = self._report, chapters_of(self._report)
        front = next((n for n, chapter in enumerate(chapters) if not chapter.takeaways), len(chapters))
        opening = [
            xml.paragraph("Title", xml.run(report.title)),
            xml.paragraph("Subtitle", xml.run(dateline(report))),
            *(xml.paragraph("Quote", xml.run(notice)) for notice in report.notices),
            *map(self._chapter, chapters[:front]),
        ]
        rest = [*map(self._chapter, chapters[front:])]
        if report.references:
            rest.append(self._heading(1, "", report.labels.references, xml.run(report.labels.references)))
        rest += map(self._reference, report.references)
        # A long list would be torn by the end of the first page.
        fresh_page = "<w:pageBreakBefore/>" * (len(self._contents) > _SHORT_CONTENTS)
        contents = xml.paragraph("TOCHeading", xml.run(report.labels.contents), fresh_page) + xml.contents(
            self._contents
        )
        return "".join([*opening, contents, *rest])

    def _chapter(self, chapter: Chapter) -> str:
        self._failing = chapter.failing
        heading = self._heading(1, chapter.number, chapter.title, xml.run(chapter.title))
        return heading + self._blocks(chapter.blocks, "BodyText")

    def _heading(self, level: int, number: str, title: str, runs: str) -> str:
        """Word numbers a heading by its style, unless told not to."""
        if level == 1 or number:
            name = f"_Toc{len(self._contents) + 1}"
            runs = xml.bookmark(name, runs)
            self._contents.append(xml.paragraph(f"TOC{level}", xml.jump(name, xml.run(f"{number}\t{title}"))))
        return xml.paragraph(f"Heading{level}", runs, "" if number else xml.numbered(0, 0))

    def _blocks(self, nodes: Sequence[Node], style: str, depth: int = 0) -> str:
        return "".join(self._block(node, style, depth) for node in nodes)

    def _block(self, node: Node, style: str, depth: int) -> str:
        match node.kind:
            case "heading":
                return self._heading(min(max(node.level - 1, 2), 3), node.text, node.plain, self._runs(node.children))
            case "blockquote":
                return self._blocks(node.children, "Quote", depth)
            case "bullet_list" | "ordered_list":
                return self._list(node, depth)
            case "table":
                return self._table(node)
            case "caption":
                words = [
                    part for child in node.children for part in (child.children if child.kind == "em" else [child])
                ]
                return xml.paragraph("Caption", self._runs(words))
            case "hr":
                return xml.paragraph("Rule", "")
        return xml.paragraph(_STYLES.get(node.kind, style), self._runs(node.children), xml.indented(depth))

    def _list(self, node: Node, depth: int) -> str:
        number, ordered = xml.FIRST_LIST + len(self.lists), node.kind == "ordered_list"
        self.lists.append(xml.list_definition(number, ordered, min(depth, 2), node.level))
        style, items = "ListNumber" if ordered else "ListBullet", []
        for item in node.children:
            leads = bool(item.children) and item.children[0].kind == "paragraph"
            runs = self._runs(item.children[0].children) if leads else ""
            items.append(xml.paragraph(style, runs, xml.numbered(number, min(depth, 2))))
            items.append(self._blocks(item.children[leads:], "BodyText", depth + 1))
        return "".join(items)

    def _table(self, node: Node) -> str:
        rows = [[(self._runs(cell.children), cell.numeric) for cell in row.children] for row in node.children]
        table = xml.table(rows, column_shares(node))
        if chart := chart_of(node, self._failing):
            svg = draw(chart)
            self.pictures.append(Typesetter(svg).typeset("chart", svg, "png"))
            description = chart.title or ", ".join(series.name for series in chart.series)
            return table + xml.paragraph("Figure", xml.picture(len(self.pictures), self.pictures[-1], description))
        # Word joins two tables that have no paragraph between them.
        return table + xml.paragraph("AfterTable", "")

    def _runs(self, nodes: Sequence[Node], formats: frozenset[str] = frozenset()) -> str:
        def runs(node: Node | list[int]) -> str:
            if isinstance(node, list):
                marks = xml.run(", ", _MARKER).join(map(self._marker, node))
                return xml.run("[", _MARKER) + marks + xml.run("]", _MARKER)
            if node.kind in ("text", "hardbreak"):
                return xml.run(node.text or "\n", formats)
            inside = self._runs(node.children, formats | {node.kind})
            return xml.link(node.text, inside) if node.kind == "link" else inside

        return "".join(map(runs, with_markers(self._report, nodes)))

    def _marker(self, number: int) -> str:
        """A source's first citation is a footnote, and sources are numbered in that order. Later ones refer to it."""
        if number in self.footnotes:
            return xml.footnote_number(number, _MARKER)
        if number != len(self.footnotes) + 1:
            return xml.run(str(number or "?"), _MARKER)
        reference = self._report.references[number - 1]
        title, url = reference.source.title, link_target(reference.source.url)
        runs = xml.link(url, xml.run(title, frozenset({"link"}))) if url else xml.run(title)
        runs += xml.run(f" · {facts}") if (facts := reference_facts(reference)) else ""
        self.footnotes[number] = xml.footnote(number, xml.run(" ") + runs)
        return xml.footnote_mark(number)

    def _reference(self, reference: Reference) -> str:
        number = reference.number
        runs = xml.run("[") + (xml.footnote_number(number) if number in self.footnotes else xml.run(str(number)))
        runs += xml.run("]\t")
        runs += xml.run(reference.source.title, frozenset({"strong"}))
        runs += xml.run("\n" + reference_facts(reference, archived(self._report, reference)))
        if url := link_target(reference.source.url):
            runs += xml.run("\n") + xml.link(url, xml.run(url, frozenset({"link"})))
        return xml.paragraph("Bibliography", runs)

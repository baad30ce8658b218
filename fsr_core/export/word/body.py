"""The text of a Word document, with the footnotes, lists and pictures that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from fsr_core.export.chapters import Chapter, chapters_of, dateline, is_memo, reference_facts, with_markers
from fsr_core.export.charts.chart import chart_of
from fsr_core.export.charts.drawing import draw
from fsr_core.export.house_style import HouseStyle
from fsr_core.export.markdown import public_url
from fsr_core.export.table_layout import Columns, stretches
from fsr_core.export.tree import Node
from fsr_core.export.typesetting import Typesetter
from fsr_core.export.word import xml
from fsr_core.report.assembly import link_target
from fsr_core.report.composition import Report
from fsr_core.report.references import PageCitation, Reference

_SHORT_CONTENTS = 12
_MARKER = frozenset({"marker"})
_CELL = frozenset({"cell"})
"""In a cell a marker may go under its figure, or Word would break the figure itself."""
_STYLES = {"note": "TableNote", "fence": "Code"}
_LOGO_ROOM = (4000, 700)


@dataclass(frozen=True)
class PageSize:
    width: int
    """Of its text, in twentieths of a point."""
    turned_width: int
    numbers_headings: bool


class Body:
    def __init__(self, report: Report, page: PageSize, style: HouseStyle) -> None:
        self._report, self._page, self._style = report, page, style
        self.footnotes: dict[int, str] = {}
        self.lists: list[str] = []
        self.pictures: list[bytes] = []
        self._contents: list[str] = []
        self._turned = False
        self._failing: frozenset[int] = frozenset()

    def text(self) -> str:
        report, chapters = self._report, chapters_of(self._report)
        front = next((n for n, chapter in enumerate(chapters) if not chapter.takeaways), len(chapters))
        logo = b"" if self._style.template else self._style.logo
        opening = [
            self._picture("Normal", logo, "Logo", _LOGO_ROOM) if logo else "",
            xml.paragraph("Title", xml.run(report.title)),
            xml.paragraph("Subtitle", xml.run(" · ".join(filter(None, [self._style.author, dateline(report)])))),
            *(xml.paragraph("Quote", xml.run(notice)) for notice in report.notices),
            *map(self._chapter, chapters[:front]),
        ]
        rest = [*map(self._chapter, chapters[front:]), self._turn(False)]
        if report.references:
            rest.append(self._heading(1, "", report.labels.references, xml.run(report.labels.references)))
        rest += map(self._reference, report.references)
        if self._style.disclaimer:
            rest.append(xml.paragraph("Disclaimer", xml.run(self._style.disclaimer)))
        return "".join([*opening, "" if is_memo(report) else self._table_of_contents(), *rest])

    def _table_of_contents(self) -> str:
        # A long list would be torn by the end of the first page.
        fresh_page = "<w:pageBreakBefore/>" * (len(self._contents) > _SHORT_CONTENTS)
        heading = xml.paragraph("TOCHeading", xml.run(self._report.labels.contents), fresh_page)
        return heading + xml.contents(self._contents)

    def _chapter(self, chapter: Chapter) -> str:
        self._failing = chapter.failing
        heading = self._heading(1, chapter.number, chapter.title, xml.run(chapter.title))
        text = ""
        for n, stretch in enumerate(stretches(chapter, self._page.width / 20)):
            text += self._turn(stretch.turned) + heading * (n == 0) + self._blocks(stretch.blocks, "BodyText")
        return text

    def _turn(self, turned: bool) -> str:
        """What ends the pages of one kind, if the next are of the other."""
        was, self._turned = self._turned, turned
        return xml.section_end(turned=was) if was != turned else ""

    def _heading(self, level: int, number: str, title: str, runs: str) -> str:
        """Word numbers a heading by its style, unless told not to."""
        if level == 1 or number:
            name = f"_Toc{len(self._contents) + 1}"
            runs = xml.bookmark(name, runs)
            entry = f"{number}\t{title}" if self._page.numbers_headings else title
            self._contents.append(xml.paragraph(f"TOC{level}", xml.jump(name, xml.run(entry))))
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
        rows = [[(self._runs(cell.children, _CELL), cell.numeric) for cell in row.children] for row in node.children]
        width = self._page.turned_width if self._turned else self._page.width
        table = xml.table(rows, [round(share * width) for share in Columns.of(node).shares(width / 20)])
        if chart := chart_of(node, self._failing):
            svg = draw(chart, self._style.colour)
            png = Typesetter(svg).typeset("chart", svg, "png")
            description = chart.title or ", ".join(series.name for series in chart.series)
            return table + self._picture("Figure", png, description, (width, 7000))
        # Word joins two tables that have no paragraph between them.
        return table + xml.paragraph("AfterTable", "")

    def _picture(self, style: str, png: bytes, description: str, room: tuple[int, int]) -> str:
        self.pictures.append(png)
        return xml.paragraph(style, xml.picture(len(self.pictures), png, description, room))

    def _runs(self, nodes: Sequence[Node], formats: frozenset[str] = frozenset()) -> str:
        def runs(node: Node | list[PageCitation | None]) -> str:
            if isinstance(node, list):
                marks = xml.run("; ", _MARKER).join(map(self._marker, node))
                return (
                    xml.run("\N{ZERO WIDTH SPACE}" * (formats >= _CELL) + "[", _MARKER) + marks + xml.run("]", _MARKER)
                )
            if node.kind in ("text", "hardbreak"):
                return xml.run(node.text or "\n", formats)
            inside = self._runs(node.children, formats | {node.kind})
            return xml.link(node.text, inside) if node.kind == "link" else inside

        return "".join(map(runs, with_markers(self._report, nodes)))

    def _marker(self, citation: PageCitation | None) -> str:
        if citation is None:
            return xml.run("?", _MARKER)
        pages = xml.run(f", {citation.pages}".replace(" ", "\N{NO-BREAK SPACE}"), _MARKER) if citation.pages else ""
        url = public_url(citation.evidence)
        return self._number(citation.number) + (xml.link(url, pages) if url and pages else pages)

    def _number(self, number: int) -> str:
        """A source's first citation is a footnote, and sources are numbered in that order. Later ones refer to it."""
        if number in self.footnotes:
            return xml.footnote_number(number, _MARKER)
        if number != len(self.footnotes) + 1:
            return xml.run(str(number), _MARKER)
        reference = self._report.references[number - 1]
        title, url = reference.title, link_target(reference.source.url)
        runs = xml.link(url, xml.run(title, frozenset({"link"}))) if url else xml.run(title)
        runs += xml.run("".join(f" · {fact}" for fact in reference.facts(self._report.labels)))
        self.footnotes[number] = xml.footnote(number, xml.run(" ") + runs)
        return xml.footnote_mark(number)

    def _reference(self, reference: Reference) -> str:
        number = reference.number
        runs = xml.run("[") + (xml.footnote_number(number) if number in self.footnotes else xml.run(str(number)))
        runs += xml.run("]\t")
        runs += xml.run(reference.title, frozenset({"strong"}))
        runs += xml.run("\n" + reference_facts(self._report, reference))
        if url := link_target(reference.source.url):
            runs += xml.run("\n") + xml.link(url, xml.run(url, frozenset({"link"})))
        return xml.paragraph("Bibliography", runs)

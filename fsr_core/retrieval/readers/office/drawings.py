"""Text boxes, tables, charts and diagrams, which slides, sheets and Word documents all draw in the same way."""

from collections.abc import Iterator

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.blocks import Block, Paragraph
from fsr_core.retrieval.readers.cells import TextCell
from fsr_core.retrieval.readers.grids import GridRow, unnumbered_blocks
from fsr_core.retrieval.readers.office.charts import chart_tables
from fsr_core.retrieval.readers.office.equations import equation
from fsr_core.retrieval.readers.office.numbering import numeral
from fsr_core.retrieval.readers.office.package import Element, Package, link_of, name_of, under

EMBEDDED = "an embedded object"
_NUMERALS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}


class Drawings:
    """Those of one part of a file."""

    def __init__(self, package: Package, path: str) -> None:
        self._package, self._path = package, path
        self.left_out: dict[str, None] = {}
        """The reasons, in the order in which they were met."""

    def all_in(self, root: Element) -> Iterator[Block]:
        for element in root.iter("{*}txBody", "{*}graphicData"):
            yield from (
                self.graphic(element) if name_of(element) == "graphicData" else map(Paragraph, self.lines(element))
            )

    def graphic(self, data: Element) -> Iterator[Block]:
        for element in data:
            kind, path = name_of(element), self._package.target(self._path, link_of(element))
            if kind == "tbl":
                yield from unnumbered_blocks(self._rows(element))
            elif kind == "chart":
                tables = list(chart_tables(self._package.xml(path))) if path else []
                self.left_out.update({} if tables else {"a chart that cannot be read": None})
                yield from tables
            elif kind == "relIds" and path:  # SmartArt
                yield from map(Paragraph, self.lines(self._package.xml(path)))
            elif kind == "oleObj":
                self.left_out[EMBEDDED] = None

    def lines(self, body: Element) -> Iterator[str]:
        counts: dict[str, int] = {}
        for paragraph in body.iter("{*}p"):
            if text := " ".join(marks.written(map(self._piece, paragraph)).split()):
                yield f"{_bullet(paragraph, counts)} {text}".strip()

    def _piece(self, run: Element) -> tuple[str, int]:
        if name_of(run) == "m":
            return equation(run), 0
        text, look = " " if name_of(run) == "br" else run.findtext("{*}t") or "", run.find("{*}rPr")
        if look is None or not text.strip():
            return text, 0
        struck = look.get("strike", "noStrike") != "noStrike"
        if struck or (look.find("{*}noFill") is not None and look.find("{*}ln") is None):
            self.left_out[marks.STRUCK if struck else marks.HIDDEN] = None
            return "", 0
        fonts = look.iterchildren("{*}latin", *["{*}sym"] * (max(text) > "\uf000"))
        for font in fonts:
            text = marks.in_font(text, font.get("typeface", ""))
        rise = float(look.get("baseline", "0").rstrip("%"))
        return text, (rise > 0) - (rise < 0)

    def _rows(self, table: Element) -> list[GridRow]:
        rows: list[list[TextCell]] = [[] for _ in under(table, "tr")]
        for top, row in enumerate(under(table, "tr")):
            for left, cell in enumerate(under(row, "tc")):
                if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"} and (
                    text := " ".join(self.lines(cell))
                ):
                    for covered in rows[top : top + int(cell.get("rowSpan", 1))]:
                        covered.append(TextCell(text, left, left + int(cell.get("gridSpan", 1))))
        return [GridRow(n, sorted(cells, key=lambda cell: cell.left)) for n, cells in enumerate(rows)]


def _bullet(paragraph: Element, counts: dict[str, int]) -> str:
    """A number or a tick. An empty box is one of the usual bullets here, and like the others says nothing."""
    level = next((one.get("lvl", "0") for one in under(paragraph, "pPr")), "0")
    before = counts.get(level)
    for own in [own for own in counts if own >= level]:
        del counts[own]
    for number in under(paragraph, "pPr/buAutoNum"):
        style = number.get("type", "")
        counts[level] = before + 1 if before else int(number.get("startAt", 1))
        shown = numeral(counts[level], _NUMERALS.get(style[:7], "decimal"))
        return f"({shown})" if "ParenBoth" in style else f"{shown})" if "Paren" in style else f"{shown}."
    font = next((one.get("typeface", "") for one in under(paragraph, "pPr/buFont")), "")
    signs = (marks.in_font(one.get("char", ""), font) for one in under(paragraph, "pPr/buChar"))
    return next((sign for sign in signs if sign in ("☑", "✓", "✗", marks.TICKED)), "")

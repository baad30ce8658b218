"""Text boxes, tables, charts and diagrams, which slides, sheets and Word documents all draw in the same way."""

from collections.abc import Iterator

from fsr_core.retrieval.readers import marks
from fsr_core.retrieval.readers.blocks import Block, Paragraph
from fsr_core.retrieval.readers.cells import TextCell
from fsr_core.retrieval.readers.colours import Colour, is_alike
from fsr_core.retrieval.readers.grids import GridRow, unnumbered_blocks
from fsr_core.retrieval.readers.office.charts import chart_tables
from fsr_core.retrieval.readers.office.equations import equation
from fsr_core.retrieval.readers.office.numbering import numeral
from fsr_core.retrieval.readers.office.package import Element, Package, attribute, has, is_on, link_of, name_of, under
from fsr_core.retrieval.readers.office.palette import Palette, fill_of, is_clear
from fsr_core.retrieval.readers.pictures import is_large

EMBEDDED = "an embedded object"
IN_FRONT = "shapes or pictures in front of text; any text that they cover was read"
_POINT = 12_700
_NUMERALS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman"}


class Drawings:
    """Those of one part of a file."""

    def __init__(self, package: Package, path: str, palette: Palette) -> None:
        self._package, self._path, self._palette = package, path, palette
        self.left_out: dict[str, None] = {}
        """The reasons, in the order in which they were met."""

    def all_in(self, root: Element) -> Iterator[Block]:
        for element in root.iter("{*}sp", "{*}graphicData"):
            yield from (
                self.graphic(element) if name_of(element) == "graphicData" else map(Paragraph, self.lines(element))
            )

    def graphic(self, data: Element, behind: Colour | None = None) -> Iterator[Block]:
        for element in data:
            kind, path = name_of(element), self._package.target(self._path, link_of(element))
            if kind == "tbl":
                yield from unnumbered_blocks(self._rows(element, behind))
            elif kind == "chart":
                tables = list(chart_tables(self._package.xml(path))) if path else []
                self.left_out.update({} if tables else {"a chart that cannot be read": None})
                yield from tables
            elif kind == "relIds" and path:  # SmartArt
                yield from map(Paragraph, self.lines(self._package.xml(path)))
            elif kind == "oleObj":
                self.left_out[EMBEDDED] = None

    def lines(self, shape: Element, behind: Colour | None = None) -> Iterator[str]:
        ground = behind if is_clear(fill := fill_of(shape)) else self._palette.within(fill)
        ink = self._usual_ink(shape)
        counts: dict[str, int] = {}
        for paragraph in shape.iter("{*}p"):
            if text := " ".join(marks.written(self._piece(run, ink, ground) for run in paragraph).split()):
                yield f"{_bullet(paragraph, counts)} {text}".strip()

    def is_solid(self, shape: Element) -> bool:
        """Whether it is a box through which nothing shows."""
        return is_box(shape) and not is_hidden(shape) and self._palette.within(fill_of(shape)) is not None

    def _usual_ink(self, shape: Element) -> Colour | None:
        """That of text with no colour of its own, unless a layout or a table's style decides it."""
        if name_of(shape) != "sp" or has(shape, "*/nvPr/ph", "txBody/lstStyle/*"):
            return None
        return next(map(self._palette.within, under(shape, "style/fontRef")), self._palette.named("tx1"))

    def _piece(self, run: Element, ink: Colour | None, ground: Colour | None) -> tuple[str, int]:
        if name_of(run) == "m":
            return equation(run), 0
        text, look = " " if name_of(run) == "br" else run.findtext("{*}t") or "", run.find("{*}rPr")
        if not text.strip():
            return text, 0
        look = run.makeelement("rPr") if look is None else look
        ink = next(map(self._palette.within, look.iterchildren("{*}solidFill", "{*}gradFill")), ink)
        ground = next(map(self._palette.within, under(look, "highlight")), ground)
        struck = look.get("strike", "noStrike") != "noStrike"
        outlined = has(look, "ln/solidFill", "ln/gradFill", "effectLst/*")
        if struck or (not outlined and (look.find("{*}noFill") is not None or is_alike(ink, ground))):
            self.left_out[marks.STRUCK if struck else marks.HIDDEN] = None
            return "", 0
        fonts = look.iterchildren("{*}latin", *["{*}sym"] * (max(text) > "\uf000"))
        for font in fonts:
            text = marks.in_font(text, font.get("typeface", ""))
        rise = float(look.get("baseline", "0").rstrip("%"))
        return text, (rise > 0) - (rise < 0)

    def _rows(self, table: Element, behind: Colour | None) -> list[GridRow]:
        behind = None if has(table, "tblPr/*") else behind  # its style may fill the cells
        rows: list[list[TextCell]] = [[] for _ in under(table, "tr")]
        for top, row in enumerate(under(table, "tr")):
            for left, cell in enumerate(under(row, "tc")):
                merged = {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
                if not merged and (text := " ".join(self.lines(cell, behind))):
                    for covered in rows[top : top + int(cell.get("rowSpan", 1))]:
                        covered.append(TextCell(text, left, left + int(cell.get("gridSpan", 1))))
        return [GridRow(n, sorted(cells, key=lambda cell: cell.left)) for n, cells in enumerate(rows)]


def is_box(shape: Element) -> bool:
    return any(one.get("prst") in ("rect", "roundRect") for one in under(shape, "spPr/prstGeom"))


def is_hidden(shape: Element) -> bool:
    return any(one.get("hidden") in ("1", "true") for one in under(shape, "*/cNvPr"))


def large_pictures(package: Package, path: str, root: Element) -> Iterator[str]:
    """The parts that hold them. Those that are marked as decoration are passed over."""
    for picture in root.iter("{*}pic"):
        frame = next(picture.iterancestors("{*}inline", "{*}anchor", "{*}oneCellAnchor"), picture)
        sizes = (one for one in frame.iter("{*}ext", "{*}extent") if one.get("cx"))
        # One with no size of its own fills a place in the layout, or a range of cells.
        large = next((is_large(*(float(one.get(side)) / _POINT for side in ("cx", "cy"))) for one in sizes), True)
        if large and frame.get("behindDoc") != "1" and not any(map(is_on, frame.iter("{*}decorative"))):
            yield from (package.target(path, attribute(image, "embed")) for image in under(picture, "blipFill/blip"))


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

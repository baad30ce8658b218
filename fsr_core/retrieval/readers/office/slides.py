"""PPTX: text, tables, the figures behind charts, and the speaker's notes."""

import io
from collections.abc import Iterator
from typing import Any

import pptx
from pptx.exc import PythonPptxError
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits
from fsr_core.retrieval.readers.blocks import Block, Content, Heading, NumberedTable, Paragraph, Part
from fsr_core.retrieval.readers.cells import Cell, spelled_number
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE
from fsr_core.retrieval.readers.grids import GridRow, grid_blocks
from fsr_core.workspace.tables import Table

_RUNNING = {"FOOTER", "SLIDE_NUMBER", "DATE", "HEADER"}


def read_pptx(data: bytes) -> Content:
    try:
        slides = pptx.Presentation(io.BytesIO(data)).slides
        limits.check(len(slides), limits.PAGES, "slides")
        parts = [Part(list(_slide(slide)), f"slide {n}") for n, slide in enumerate(slides, 1)]
        unread = tuple(
            f"{part.where} (a picture)"
            for part, slide in zip(parts, slides, strict=True)
            if all(isinstance(block, Heading) for block in part.blocks)
            and any(isinstance(shape, Picture) for shape in slide.shapes)
        )
    except (*DAMAGED_PACKAGE, PythonPptxError) as error:
        raise UnreadableError("the PowerPoint file is damaged") from error
    return Content(parts, unread=unread)


def _slide(slide: Any) -> Iterator[Block]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame and title.text.strip():
        yield Heading(title.text)
    yield from _shapes([shape for shape in slide.shapes if shape != title])
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) and notes.text.strip():
        yield Paragraph(f"Speaker's notes: {notes.text}")


def _shapes(shapes: Any) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif shape.is_placeholder and shape.placeholder_format.type.name in _RUNNING:
            continue
        elif shape.has_text_frame:
            yield from (Paragraph(line.text) for line in shape.text_frame.paragraphs if line.text.strip())
        elif getattr(shape, "has_table", False):
            blocks = grid_blocks(_rows(shape.table))
            yield from (block.table if isinstance(block, NumberedTable) else block for block in blocks)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _rows(table: Any) -> list[GridRow]:
    rows: list[list[Cell]] = [[] for _ in table.rows]
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if not cell.is_spanned and (text := " ".join(cell.text.split())):
                for covered in rows[top : top + cell.span_height]:
                    covered.append(Cell(text, left, left + cell.span_width))
    return [GridRow(n, sorted(cells, key=lambda cell: cell.left)) for n, cells in enumerate(rows)]


def _chart(chart: Any) -> Iterator[Table]:
    """Read from the XML, because python-pptx refuses the kinds of chart that it cannot draw."""
    title = "".join(chart._chartSpace.xpath("c:chart/c:title//a:t/text()"))
    categories: dict[str, str] = {}
    columns: list[tuple[str, dict[str, str]]] = []
    for series in chart._chartSpace.xpath(".//c:ser[c:val]"):
        for point in series.xpath("c:cat//c:pt"):
            categories.setdefault(point.get("idx"), point.findtext("{*}v") or "")
        percent = "%" in "".join(series.xpath("c:val//c:formatCode/text()"))
        points = {
            point.get("idx"): float(point.findtext("{*}v")) for point in series.xpath("c:val//c:pt[number(c:v) = c:v]")
        }
        values = {n: spelled_number(v * 100) + "%" if percent else spelled_number(v) for n, v in points.items()}
        columns.append(("".join(series.xpath("c:tx//c:v/text()")), values))
    if rows := tuple((name, *(values.get(n, "") for _, values in columns)) for n, name in categories.items()):
        yield Table((f"Chart: {title}" if title else "Chart",), ("", *(name for name, _ in columns)), rows)

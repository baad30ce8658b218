"""An HTML table's cells, with their spans, into a table with a header."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from fsr_core.retrieval.readers.blocks import Block, NumberedTable
from fsr_core.retrieval.readers.cells import TextCell, with_signs
from fsr_core.retrieval.readers.css import Element
from fsr_core.retrieval.readers.grids import GridRow, grid_blocks


def holds_data(table: Element) -> bool:
    """Tables also lay out pages and menus."""
    if table.xpath("boolean(.//table | .//h1 | .//h2)") or table.get("role") == "presentation":
        return False
    sizes = [len(cell.text_content()) for cell in table.iter("td", "th")]
    linked = sum(len(link.text_content()) for link in table.iter("a"))
    rows = sum(1 for _ in table.iter("tr"))
    headed = table.find(".//th") is not None
    return 1 < rows < len(sizes) and (headed or (max(sizes) < 1500 and linked <= sum(sizes) / 2))


def table_blocks(table: Element, text_of: Callable[[Element], str]) -> Iterator[Block]:
    rows: list[GridRow] = []
    hanging: list[tuple[TextCell, int]] = []  # cells that reach down, with the row that they stop before
    for number, row in enumerate(table.iter("tr")):
        hanging = [(cell, until) for cell, until in hanging if until > number]
        above = sorted((cell for cell, _ in hanging), key=lambda cell: cell.left)
        own = list(row.iterchildren("td", "th"))
        cells, left = list(above), 0.0
        for element in own:
            for taken in above:
                left = taken.right if taken.left <= left < taken.right else left
            cells.append(TextCell(text_of(element), left, left + _span(element, "colspan")))
            hanging.append((cells[-1], number + _span(element, "rowspan")))
            left = cells[-1].right
        cells = with_signs(sorted((cell for cell in cells if cell.text), key=lambda cell: cell.left))
        marked = row.getparent().tag == "thead" or all(element.tag == "th" for element in own)
        rows.append(GridRow(number, _apart(cells), marked and len(cells) > 1))
    caption = tuple(text_of(element) for element in table.iter("caption"))
    for block in grid_blocks(rows):
        yield replace(block.table, lead=(*caption, *block.table.lead)) if isinstance(block, NumberedTable) else block


def _apart(cells: Sequence[TextCell]) -> list[TextCell]:
    """Spans that overlap, as in careless HTML, are cut back so that no cell hides another."""
    ends = [cell.left for cell in cells[1:]] + [cell.right for cell in cells[-1:]]
    return [cell._replace(right=min(cell.right, end)) for cell, end in zip(cells, ends, strict=True)]


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "").strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 4 else 1

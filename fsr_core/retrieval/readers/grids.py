"""Cells whose rows and columns are known, from a sheet, a slide or HTML, into tables with a header."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fsr_core.retrieval.readers.blocks import Block, NumberedTable, Paragraph
from fsr_core.retrieval.readers.cells import TextCell, is_amount, is_figure, is_unit
from fsr_core.workspace.tables import Row, Table

LEAD_MOST = 400


class GridRow(NamedTuple):
    number: int
    cells: Sequence[TextCell]
    """Only those with text. A merged cell is wider than one column, and stands in each row that it covers."""
    marked: bool = False
    """Whether the format calls it a header."""
    follows: bool = False
    """The rows between it and the one above are hidden, and not empty."""


def grid_row(number: int, texts: Sequence[str]) -> GridRow:
    return GridRow(number, [TextCell(text, n, n + 1) for n, raw in enumerate(texts) if (text := " ".join(raw.split()))])


def sheet_blocks(rows: Sequence[GridRow]) -> Iterator[Block]:
    """A sheet may hold several tables, below or beside each other."""
    for side in _side_by_side([row for row in rows if row.cells]):
        for part in _one_below_another(side):
            yield from grid_blocks(part)


def grid_blocks(rows: Sequence[GridRow]) -> Iterator[Paragraph | NumberedTable]:
    rows = [row for row in rows if row.cells]
    if all(len(row.cells) == 1 for row in rows) and not any(is_figure(row.cells[0].text) for row in rows):
        yield from (Paragraph(row.cells[0].text) for row in rows)
        return
    start, end = _header(rows)
    lead = [" ".join(cell.text for cell in row.cells) for row in rows[:start]]
    if sum(map(len, lead)) > LEAD_MOST:
        yield from map(Paragraph, lead)
        lead = [text for text in lead if is_unit(text)][-2:]
    columns = _columns(rows[start:])
    names = (
        [cell.text for row in rows[start:end] for cell in row.cells if cell.left <= n < cell.right] for n in columns
    )
    header = tuple(" ".join(dict.fromkeys(name)) for name in names)
    places = {n: bisect_left(columns, n) for n in {cell.left for row in rows[end:] for cell in row.cells}}
    body = tuple(_filled(row, places, len(columns)) for row in rows[end:])
    yield NumberedTable(Table(tuple(lead), header, body), [row.number for row in rows[end:]])


def unnumbered_blocks(rows: Sequence[GridRow]) -> Iterator[Paragraph | Table]:
    return (block.table if isinstance(block, NumberedTable) else block for block in grid_blocks(rows))


def _filled(row: GridRow, places: dict[float, int], width: int) -> Row:
    texts = [""] * width
    for cell in row.cells:
        texts[places[cell.left]] = cell.text
    return tuple(texts)


def _columns(rows: Sequence[GridRow]) -> list[float]:
    """The fewest columns that give every cell a place, which leaves out those that only make space."""
    columns: list[float] = []
    for right, left in sorted({(cell.right, cell.left) for row in rows for cell in row.cells}):
        if not columns or columns[-1] < left:
            columns.append(right - 1)
    return columns


def _has_amounts(row: GridRow) -> bool:
    return any(is_amount(cell.text) for cell in row.cells)


def _header(rows: Sequence[GridRow]) -> tuple[int, int]:
    """Where the header starts and ends. Above it stand a title and notes."""
    width = max(len(row.cells) for row in rows[:50])
    margin = min(row.cells[0].left for row in rows[:50])

    def is_wide(row: GridRow) -> bool:
        spans = row.cells[-1].left > margin and row.cells[-1].right - row.cells[-1].left > 1
        return spans or len(row.cells) > width / 2 or (len(row.cells) == width - 1 and row.cells[0].left > margin)

    start = next(n for n, row in enumerate(rows) if is_wide(row) or (len(row.cells) > 2 and _has_amounts(row)))
    first = rows[start]
    # Columns may be named by numbers, but then the corner is empty.
    if start + 1 == len(rows) or (_has_amounts(first) and not first.marked and first.cells[0].left == margin):
        return start, start
    end = start + 1
    while end < min(start + 4, len(rows) - 1) and _continues_header(
        rows[end - 1], rows[end], rows[end + 1 : end + 3], margin
    ):
        end += 1
    return start, end


def _continues_header(above: GridRow, row: GridRow, below: Sequence[GridRow], margin: float) -> bool:
    if row.marked or _has_amounts(row):
        return row.marked
    named = [cell for cell in row.cells if cell.left > margin]
    if any(sum(cell.left <= own.left < cell.right for own in named) > 1 for cell in above.cells):
        return True
    # Above figures, a row of words is a header if it has no label, or names more columns than the row above.
    finer = len(row.cells) > len(above.cells) and above.cells[0].left == margin
    # The amounts may stand in the next cell, after a currency sign.
    amounts = [cell.left for one in below for cell in one.cells if is_amount(cell.text)]
    is_above = any(cell.left <= left <= cell.right for cell in row.cells for left in amounts)
    return is_above and (row.cells[0].left > margin or finer)


def _one_below_another(rows: Sequence[GridRow]) -> Iterator[Sequence[GridRow]]:
    """Empty rows part two tables only where a new header follows them."""
    start = 0
    above: GridRow | None = None  # the last row of the table so far with more than one cell
    gap = None
    for n, row in enumerate(rows):
        if above and gap is None and row.number > rows[n - 1].number + 1 and not row.follows:
            gap = n
        if len(row.cells) > 1:
            if above and gap is not None and _starts_table(above, row, rows[n + 1 : n + 3]):
                yield rows[start:gap]
                start = gap
            above, gap = row, None
    # Notes under the last table.
    end = gap if gap is not None and not any(map(_has_amounts, rows[gap:])) else len(rows)
    yield from filter(None, (rows[start:end], rows[end:]))


def _starts_table(above: GridRow, row: GridRow, below: Sequence[GridRow]) -> bool:
    if _has_amounts(row) or not below:
        return False
    amounts = {cell.left for cell in above.cells if is_amount(cell.text)}
    if amounts:
        return any(cell.left in amounts for cell in row.cells) or row.cells[0].left > above.cells[-1].left
    return len(row.cells) > 2 * len(above.cells) - 1 and len(below[0].cells) > len(above.cells)


def _side_by_side(rows: Sequence[GridRow]) -> Iterator[Sequence[GridRow]]:
    """An empty column parts two tables only where the right one has labels or a header of its own."""
    used = {n for left, right in {c[1:] for row in rows for c in row.cells} for n in range(int(left), int(right))}
    for edge in sorted(n for n in used if n - 1 not in used and n + 1 in used and n > min(used) + 2):
        labels = [cell.text for row in rows for cell in row.cells if cell.left == edge]
        left = [row._replace(cells=cells) for row in rows if (cells := [c for c in row.cells if c.left < edge])]
        right = [row._replace(cells=cells) for row in rows if (cells := [c for c in row.cells if c.left >= edge])]
        later = right[0].number > next(filter(_has_amounts, left), left[-1]).number and not _has_amounts(right[0])
        if sum(map(is_figure, labels)) < len(labels) / 3 or later:
            yield left
            yield from _side_by_side(right)
            return
    yield rows

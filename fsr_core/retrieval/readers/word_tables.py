"""Prose, and the tables of words in it: three or more lines with the same columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from fsr_core.retrieval.readers.blocks import Block
from fsr_core.retrieval.readers.cells import TextCell
from fsr_core.retrieval.readers.lines import BULLET, Line, prose, unwrap
from fsr_core.workspace.tables import Row, Table

_ROWS_LEAST = 3


def words_and_prose(lines: Sequence[Line], body_height: float, *, before_table: bool) -> Iterator[Block]:
    done = start = 0
    while start < len(lines):
        rows, end = _rows(lines, start)
        if len(rows) < _ROWS_LEAST:
            start += 1
            continue
        headed = lines[start].bold and not lines[end - 1].bold
        if not headed and start > done and _names_columns(lines[start - 1], lines[start]):
            start, headed = start - 1, True
            rows.insert(0, tuple(cell.text for cell in lines[start].cells))
        yield from prose(lines[done:start], body_height, before_table=True)
        yield Table((), rows[0], tuple(rows[1:])) if headed else Table((), (), tuple(rows))
        done = start = end
    yield from prose(lines[done:], body_height, before_table=before_table)


def _rows(lines: Sequence[Line], start: int) -> tuple[list[Row], int]:
    """The rows that have the columns of the first line, and where they end."""
    first = lines[start]
    if not _may_be_row(first):
        return [], start
    rows = [[cell.text for cell in first.cells]]
    end = start + 1
    while end < len(lines):
        line, step = lines[end], (lines[end].top - lines[end - 1].top) / first.height
        places = [_column(cell, first) for cell in line.cells]
        if places == list(range(len(first.cells))) and _may_be_row(line):
            rows.append([cell.text for cell in line.cells])
        elif None in places or len(set(places)) < len(places) or not 0 < step < 2 or places == [0]:
            break
        elif places[0] == 0:  # a row with empty cells
            texts = dict(zip(places, line.cells, strict=True))
            rows.append([texts[n].text if n in texts else "" for n in range(len(first.cells))])
        elif step < 1.3:  # the rest of wrapped cells
            for n, cell in zip(filter(None, places), line.cells, strict=True):
                rows[-1][n] = unwrap([rows[-1][n], cell.text])
        else:
            break
        end += 1
    return [tuple(unwrap([text]) for text in row) for row in rows], end


def _may_be_row(line: Line) -> bool:
    """Not an item of a list, or sentences with two spaces between them."""
    if len(line.cells) < 2 or BULLET.match(line.text[:1]) or len(line.cells[0].text) < 4:
        return False
    return not any(a.text.endswith(".") and b.left - a.right <= line.height * 2 for a, b in pairwise(line.cells))


def _column(cell: TextCell, row: Line) -> int | None:
    """The column of `row` that a cell is in line with, unless it reaches into the next."""
    for n, other in enumerate(row.cells):
        if abs(cell.left - other.left) < row.height / 2:
            return n if n + 1 == len(row.cells) or cell.right <= row.cells[n + 1].left else None
    return None


def _names_columns(line: Line, row: Line) -> bool:
    """A header is often centred over cells that are not."""
    if not line.bold or len(line.cells) != len(row.cells):
        return False
    return all(
        a.right < b.left
        for one, other in ((line, row), (row, line))
        for a, b in zip(one.cells, other.cells[1:], strict=False)
    )

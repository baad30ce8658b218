"""A workbook's sheets as they are displayed, into tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fsr_core.retrieval.readers.blocks import Block, Content, Part, listed
from fsr_core.retrieval.readers.cells import TextCell, is_amount
from fsr_core.retrieval.readers.grids import GridRow, sheet_blocks

DAMAGED = "the Excel file is damaged"
_CELLS_NAMED = 8


@dataclass
class Sheet:
    """Rows and columns count from 0."""

    name: str
    visible: bool = True
    texts: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[range, range]] = field(default_factory=list)
    left_out: dict[str, list[tuple[int, int]]] = field(default_factory=lambda: defaultdict(list))
    """By reason, the cells that hold something which is not read."""
    drawn: list[Block] = field(default_factory=list)
    """Text boxes and charts."""


def content_of(sheets: Iterable[Sheet]) -> Content:
    parts: list[Part] = []
    unread: list[str] = []
    for sheet in sheets:
        if sheet.visible:
            parts.append(Part([*sheet_blocks(_rows(sheet)), *sheet.drawn], f"sheet {sheet.name}"))
            unread += (f"sheet {sheet.name}, {notice}" for notice in _notices(sheet))
        else:
            unread.append(f"sheet {sheet.name} (hidden)")
    return Content(parts, unread=tuple(unread))


def _rows(sheet: Sheet) -> list[GridRow]:
    """Hidden rows and columns leave no gap, which would part one table into two."""
    width = max((max(texts, default=0) for texts in sheet.texts.values()), default=0) + 1
    places = {x: n for n, x in enumerate(x for x in range(width) if x not in sheet.hidden_columns)}
    cells = {
        y: {x: TextCell(text, places[x], places[x] + 1) for x, text in texts.items() if x in places}
        for y, texts in sorted(sheet.texts.items())
        if y not in sheet.hidden_rows
    }
    for rows, columns in sheet.merged:
        text = sheet.texts.get(rows[0], {}).get(columns[0])
        shown = [x for x in columns[:width] if x in places]
        for y in rows[: len(sheet.texts)] if text and shown else ():
            # A name holds for each row that it covers, but an amount is there once.
            if text and y in cells and (y == rows[0] or not is_amount(text)):
                cells[y] = {x: cell for x, cell in cells[y].items() if x not in columns}
                cells[y][shown[0]] = TextCell(text, places[shown[0]], places[shown[-1]] + 1)
    return [
        GridRow(y + 1, [row[x] for x in sorted(row)], follows=y - 1 in sheet.hidden_rows) for y, row in cells.items()
    ]


def _notices(sheet: Sheet) -> Iterator[str]:
    if rows := sorted(y + 1 for y in sheet.hidden_rows if sheet.texts.get(y)):
        yield f"{listed('row', rows)} (hidden)"
    if columns := sorted({x for texts in sheet.texts.values() for x in texts} & sheet.hidden_columns):
        yield f"{listed('column', columns, _letters)} (hidden)"
    for reason, cells in sheet.left_out.items():
        names = ", ".join(f"{_letters(x)}{y + 1}" for y, x in cells[:_CELLS_NAMED]) + "…" * (len(cells) > _CELLS_NAMED)
        yield f"{len(cells):,} cells, {names} ({reason})" if len(cells) > 1 else f"cell {names} ({reason})"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)

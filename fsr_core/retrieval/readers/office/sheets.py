"""A workbook's sheets as they are displayed, into tables."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from fsr_core.retrieval.readers.blocks import Block, Content, Part, listed
from fsr_core.retrieval.readers.cells import TextCell, is_amount
from fsr_core.retrieval.readers.grids import GridRow, sheet_blocks
from fsr_core.retrieval.readers.office.cell_styles import CellStyle, CellValue

_CELLS_NAMED = 8

Place = tuple[int, int]
"""A cell's row and column, which count from 0."""


@dataclass
class Sheet:
    name: str
    visible: bool = True
    texts: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[tuple[range, range]] = field(default_factory=list)
    left_out: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))
    """By reason, the cells that hold something which is not read."""
    drawn: list[Block] = field(default_factory=list)
    """Text boxes and charts."""
    unread: list[str] = field(default_factory=list)
    """Why something that is in no cell is not read."""

    def put(self, place: Place, value: CellValue, style: CellStyle) -> None:
        text, reason = style.shown(value)
        if reason:
            self.left_out[reason].append(place)
        if text := " ".join(text.split()):
            self.texts[place[0]][place[1]] = text


def content_of(sheets: Iterable[Sheet]) -> Content:
    parts: list[Part] = []
    unread: list[str] = []
    for sheet in sheets:
        if sheet.visible:
            parts.append(Part([*sheet_blocks(_rows(sheet)), *sheet.drawn], f"sheet {sheet.name}"))
            unread += (f"sheet {sheet.name}, {notice}" for notice in _notices(sheet))
            unread += (f"sheet {sheet.name} ({reason})" for reason in sheet.unread)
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
    for reason, cells in sorted(sheet.left_out.items(), key=lambda item: item[1][0]):
        names = ", ".join(f"{_letters(x)}{y + 1}" for y, x in cells[:_CELLS_NAMED]) + "…" * (len(cells) > _CELLS_NAMED)
        yield f"{len(cells):,} cells, {names} ({reason})" if len(cells) > 1 else f"cell {names} ({reason})"


def area_of(name: str) -> tuple[range, range]:
    """The rows and columns of an area such as `B2:C9`, `B:C` or `2:9`."""
    first, last = (name.replace("$", "").split(":")[n] for n in (0, -1))
    if first.isalpha():
        first, last = f"{first}1", f"{last}{2**20}"
    elif first.isdecimal():
        first, last = f"A{first}", f"XFD{last}"
    (top, left), (bottom, right) = place_of(first), place_of(last)
    return range(top, bottom + 1), range(left, right + 1)


def place_of(name: str) -> Place:
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]) - 1, column_of(letters)


@cache
def column_of(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return int(sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters))) - 1)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column > 25 else "") + chr(65 + column % 26)

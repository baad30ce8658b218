"""XLSX and XLS."""

import io
import re
import zipfile
from datetime import datetime, time

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.cells import Cell, is_amount, spelled_number
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE, ENCRYPTED
from fsr_core.retrieval.readers.grids import GridRow, grid_row, sheet_blocks

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')


def read_workbook(data: bytes) -> Content:
    parts, unread = [], []
    try:
        if data.startswith(b"PK"):
            _check_extent(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            for about in workbook.sheets_metadata:
                if about.visible != SheetVisibleEnum.Visible:
                    unread.append(f"sheet {about.name} (hidden)")
                elif about.typ == SheetTypeEnum.WorkSheet:
                    rows = _rows(workbook.get_sheet_by_name(about.name))
                    parts.append(Part(list(sheet_blocks(rows)), f"sheet {about.name}"))
    except PasswordError as error:
        raise UnreadableError(ENCRYPTED) from error
    except (CalamineError, *DAMAGED_PACKAGE) as error:
        raise UnreadableError("the Excel file is damaged") from error
    return Content(parts, unread=tuple(unread))


def _check_extent(data: bytes) -> None:
    """calamine makes room for the whole rectangle, so one cell in a far corner would use up the memory."""
    cells = 0
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        for name in (name for name in package.namelist() if "sheet" in name.lower()):
            height, letters = 0, set()
            for cell in _FILLED_CELL.finditer(package.read(name)):
                height = max(height, int(cell[2]))
                letters.add(cell[1])
            widths = (sum((letter - 64) * 26**n for n, letter in enumerate(reversed(column))) for column in letters)
            cells += height * max(widths, default=0)
            limits.check(cells, limits.CELLS, "cells")


def _rows(sheet: CalamineSheet) -> list[GridRow]:
    values = sheet.to_python(skip_empty_area=False)
    rows = [grid_row(n, [_shown(value) for value in row]) for n, row in enumerate(values, 1)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if text := next((cell.text for row in rows[top : top + 1] for cell in row.cells if cell.left == left), ""):
            # A name holds for each row that it covers, but an amount is there once.
            for n in range(top, min(top if is_amount(text) else bottom, len(rows) - 1) + 1):
                cells = [cell for cell in rows[n].cells if not left <= cell.left <= right]
                if cells or n == top:
                    cells.append(Cell(text, left, min(right + 1, len(values[0]))))
                    rows[n] = rows[n]._replace(cells=sorted(cells, key=lambda cell: cell.left))
    return rows


def _shown(value: object) -> str:
    if isinstance(value, float):
        return spelled_number(value)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).upper() if isinstance(value, bool) else str(value)

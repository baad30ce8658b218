"""XLSX and XLS."""

import io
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
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.cells import Cell, is_amount, spelled_number
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE, ENCRYPTED
from fsr_core.retrieval.readers.grids import GridRow, grid_row, sheet_blocks
from fsr_core.retrieval.readers.office.sheet_formats import DAMAGED, check_extent, xls_percentages, xlsx_percentages


def read_workbook(data: bytes) -> Content:
    parts, unread = [], []
    try:
        if zipped := data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as package:
                check_extent(package)
                percentages = xlsx_percentages(package)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            if not zipped:  # after calamine, which tells an encrypted file from a damaged one
                percentages = xls_percentages(data)
            for about in workbook.sheets_metadata:
                if about.visible != SheetVisibleEnum.Visible:
                    unread.append(f"sheet {about.name} (hidden)")
                elif about.typ == SheetTypeEnum.WorkSheet:
                    sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                    rows = _rows(sheet, percentages.get(about.name, []))
                    parts.append(Part(list(sheet_blocks(rows)), f"sheet {about.name}"))
    except PasswordError as error:
        raise UnreadableError(ENCRYPTED) from error
    except (CalamineError, *DAMAGED_PACKAGE) as error:
        raise UnreadableError(DAMAGED) from error
    return Content(parts, unread=tuple(unread))


def _rows(sheet: CalamineSheet, percentages: list[tuple[int, int]]) -> list[GridRow]:
    values = sheet.to_python(skip_empty_area=False)
    for y, x in percentages:
        if y < len(values) and x < len(values[y]) and isinstance(share := values[y][x], int | float):
            values[y][x] = spelled_number(share * 100) + "%"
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

"""XLS, Excel's older format."""

import io
import re
import struct
from dataclasses import replace
from itertools import pairwise
from typing import Any

import xlrd

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits
from fsr_core.retrieval.readers.blocks import Content
from fsr_core.retrieval.readers.colours import BLACK, WHITE
from fsr_core.retrieval.readers.formats import ENCRYPTED
from fsr_core.retrieval.readers.office.cell_styles import CellStyle, CellValue, Font
from fsr_core.retrieval.readers.office.number_formats import BUILT_IN
from fsr_core.retrieval.readers.office.sheets import Sheet, content_of

UNAPPLIED = "its conditional formats; save it as XLSX to have them applied"
_SHIFTS = {1: 1, 2: -1}


def read_xls(data: bytes) -> Content:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),
        )
        limits.check(sum(sheet.nrows * sheet.ncols for sheet in book.sheets()), limits.CELLS, "cells")
        styles = [_style(book, style) for style in book.xf_list]
        content = content_of(_sheet(book, stored, styles) for stored in book.sheets())
        return replace(content, unread=content.unread + (UNAPPLIED,) * _has_conditional_format(data))
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError) as error:
        raise UnreadableError(ENCRYPTED if "encrypted" in str(error) else "the Excel file is damaged") from error


def _sheet(book: Any, stored: Any, styles: list[CellStyle]) -> Sheet:
    sheet = Sheet(stored.name, not stored.visibility)
    sheet.hidden_rows = {y for y, row in stored.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {x for x, column in stored.colinfo_map.items() if column.hidden}
    sheet.merged = [(range(top, bottom), range(left, right)) for top, bottom, left, right in stored.merged_cells]
    for y in range(stored.nrows):
        for x, cell in enumerate(stored.row(y)):
            if cell.value != "":
                value = _value(book, cell, stored.rich_text_runlist_map.get((y, x)))
                sheet.put((y, x), value, styles[cell.xf_index])
    if stored.cell_note_map:
        sheet.left_out["comment"] = sorted(stored.cell_note_map)
    return sheet


def _value(book: Any, cell: Any, fonts: list[tuple[int, int]] | None) -> CellValue:
    """`fonts` says where each starts, in a text that has several."""
    if fonts:
        runs = pairwise([(0, book.xf_list[cell.xf_index].font_index), *fonts, (len(cell.value), 0)])
        return [(cell.value[start:end], _font(book, font)) for (start, font), (end, _) in runs]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return str(cell.value) if cell.ctype == xlrd.XL_CELL_TEXT else float(cell.value)


def _style(book: Any, style: Any) -> CellStyle:
    stated, fill = book.format_map.get(style.format_key), style.background
    code = (stated and stated.format_str) or BUILT_IN.get(style.format_key, "")
    ground = {0: WHITE, 1: book.colour_map.get(fill.pattern_colour_index)}.get(fill.fill_pattern)
    return CellStyle(code, _font(book, style.font_index), ground, bool(book.datemode))


def _font(book: Any, number: int) -> Font:
    font = book.font_list[number]
    ink = book.colour_map.get(font.colour_index) or BLACK
    return Font(font.name, bool(font.struck_out), ink, _SHIFTS.get(font.escapement, 0))


def _has_conditional_format(data: bytes) -> bool:
    """xlrd passes over them. Their record, 0x01B0, gives its length and is followed by its first rule, 0x01B1."""
    records = re.finditer(rb"(?s)\xb0\x01(..)", data)
    return any(data.startswith(b"\xb1\x01", one.end() + int.from_bytes(one[1], "little")) for one in records)

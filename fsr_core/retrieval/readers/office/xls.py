"""XLS, Excel's older format."""

import io
import struct
from itertools import pairwise
from typing import Any

import xlrd

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits, marks
from fsr_core.retrieval.readers.blocks import Content
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE, ENCRYPTED
from fsr_core.retrieval.readers.office.number_formats import BUILT_IN, displayed, shows_text
from fsr_core.retrieval.readers.office.sheets import DAMAGED, Sheet, content_of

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
        return content_of(_sheet(book, stored) for stored in book.sheets())
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError, *DAMAGED_PACKAGE) as error:
        raise UnreadableError(ENCRYPTED if "encrypted" in str(error) else DAMAGED) from error


def _sheet(book: Any, stored: Any) -> Sheet:
    sheet = Sheet(stored.name, not stored.visibility)
    sheet.hidden_rows = {y for y, row in stored.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {x for x, column in stored.colinfo_map.items() if column.hidden}
    sheet.merged = [(range(top, bottom), range(left, right)) for top, bottom, left, right in stored.merged_cells]
    for y in range(stored.nrows):
        for x, cell in enumerate(stored.row(y)):
            if cell.value == "":
                continue
            style = book.xf_list[cell.xf_index]
            text = _shown(book, cell, style)
            # Where each font starts, in a text that has several.
            starts = [(0, style.font_index), *stored.rich_text_runlist_map.get((y, x), ()), (len(text), 0)]
            runs = [(text[start:end], book.font_list[font]) for (start, font), (end, _) in pairwise(starts)]
            if any(run and font.struck_out for run, font in runs):
                sheet.left_out[marks.STRUCK].append((y, x))
            elif cell.value and not text:
                sheet.left_out[marks.HIDDEN].append((y, x))
            live = (
                (marks.in_font(run, font.name), _SHIFTS.get(font.escapement, 0))
                for run, font in runs
                if not font.struck_out
            )
            if text := " ".join(marks.written(live).split()):
                sheet.texts[y][x] = text
    if stored.cell_note_map:
        sheet.left_out["comment"] = sorted(stored.cell_note_map)
    return sheet


def _shown(book: Any, cell: Any, style: Any) -> str:
    stated = book.format_map.get(style.format_key)
    code = (stated and stated.format_str) or BUILT_IN.get(style.format_key, "")
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return str(cell.value) if shows_text(code) else ""
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    return displayed(cell.value, code, from_1904=bool(book.datemode))

"""What calamine does not tell about a workbook: its extent, and which numbers it shows as percentages."""

import io
import re
import struct
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_STYLE = re.compile(rb'\bs="(\d+)"')
_BUILT_IN_PERCENTAGES = {"9", "10"}
DAMAGED = "the Excel file is damaged"

Percentages = dict[str, list[tuple[int, int]]]
"""By sheet, the row and column of each cell that holds 0.417 and shows 41.7%."""


def check_extent(package: ZipFile) -> None:
    """calamine makes room for the whole rectangle, so one cell in a far corner would use up the memory."""
    cells = 0
    for name in (name for name in package.namelist() if "sheet" in name.lower()):
        height = width = 0
        for row, column, _ in _cells(package.read(name)):
            height, width = max(height, row + 1), max(width, column + 1)
            limits.check(cells + height * width, limits.CELLS, "cells")
        cells += height * width


def xlsx_percentages(package: ZipFile) -> Percentages:
    if "xl/styles.xml" not in package.namelist():
        return {}
    styles = ElementTree.fromstring(package.read("xl/styles.xml"))
    codes = _BUILT_IN_PERCENTAGES | {
        code.get("numFmtId")
        for code in styles.iterfind("{*}numFmts/{*}numFmt")
        if _is_percentage(code.get("formatCode", ""))
    }
    shown = {n for n, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in codes}
    if not shown:
        return {}
    links = ElementTree.fromstring(package.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
    found = {}
    for sheet in ElementTree.fromstring(package.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        for path in (paths[value] for key, value in sheet.items() if key.endswith("}id") and value):
            found[sheet.get("name", "")] = [
                (row, column)
                for row, column, tag in _cells(package.read(path))
                if (style := _STYLE.search(tag)) and int(style[1]) in shown
            ]
    return found


def xls_percentages(data: bytes) -> Percentages:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),
        )
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError) as error:
        raise UnreadableError(DAMAGED) from error
    codes = {key for key, code in book.format_map.items() if _is_percentage(code.format_str or "")}
    shown = {n for n, style in enumerate(book.xf_list) if style.format_key in codes}
    return {
        sheet.name: [
            (y, x) for y in range(sheet.nrows) for x in range(sheet.row_len(y)) if sheet.cell_xf_index(y, x) in shown
        ]
        for sheet in book.sheets()
    }


def _is_percentage(code: str) -> bool:
    """A quoted % multiplies nothing."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)


def _cells(xml: bytes) -> Iterator[tuple[int, int, bytes]]:
    return ((int(cell[2]) - 1, _column(cell[1]), cell[0]) for cell in _FILLED_CELL.finditer(xml))


@cache
def _column(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**n for n, letter in enumerate(reversed(letters))) - 1)

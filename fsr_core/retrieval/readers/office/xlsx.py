"""XLSX."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lxml import etree

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits, marks
from fsr_core.retrieval.readers.blocks import Content
from fsr_core.retrieval.readers.formats import DAMAGED_PACKAGE
from fsr_core.retrieval.readers.office.drawings import Drawings
from fsr_core.retrieval.readers.office.number_formats import BUILT_IN, displayed, shows_text
from fsr_core.retrieval.readers.office.package import Element, Package, is_on, link_of, under, value_at
from fsr_core.retrieval.readers.office.sheets import DAMAGED, Sheet, content_of

NO_VALUE = "formula with no saved value; open the workbook and save it again"
_SHIFTS = {"superscript": 1, "subscript": -1}
_YES = ("1", "true")


class _Style(NamedTuple):
    code: str = ""
    font: str = ""
    struck: bool = False
    white_on_white: bool = False


_PLAIN = _Style()


class _Text(NamedTuple):
    shown: str
    partly_struck: bool = False


def read_xlsx(data: bytes) -> Content:
    try:
        return content_of(_Workbook(Package(data)).sheets())
    except (*DAMAGED_PACKAGE, ArithmeticError) as error:
        raise UnreadableError(DAMAGED) from error


class _Workbook:
    def __init__(self, package: Package) -> None:
        self._package, self._path = package, package.main()
        if self._path.endswith(".bin"):
            raise UnreadableError("XLSB is not supported; save it as XLSX")
        self._root = package.xml(self._path)
        self._from_1904 = any(one.get("date1904") in _YES for one in under(self._root, "workbookPr"))
        self._styles = dict(enumerate(_styles(package.linked_xml(self._path, "styles"))))
        self._strings = [_text(one) for one in under(package.linked_xml(self._path, "sharedStrings"), "si")]
        self._cells = 0

    def sheets(self) -> Iterator[Sheet]:
        for about in under(self._root, "sheets/sheet"):
            sheet = Sheet(about.get("name", ""), about.get("state", "visible") == "visible")
            if sheet.visible:
                self._fill(sheet, self._package.target(self._path, link_of(about)))
            yield sheet

    def _fill(self, sheet: Sheet, path: str) -> None:
        white: list[tuple[int, int]] = []
        coloured, y = False, -1
        tags = ("{*}row", "{*}col", "{*}mergeCell", "{*}tablePart", "{*}conditionalFormatting")
        for _, element in etree.iterparse(self._package.open(path), tag=tags, resolve_entities=False):
            hidden = element.get("hidden") in _YES or element.get("ht", element.get("width")) == "0"
            if element.tag.endswith("row"):
                y = int(element.get("r", y + 2)) - 1
                sheet.hidden_rows.update([y] * hidden)
                white += self._row(sheet, y, element)
                element.clear()
            elif element.tag.endswith("col"):
                sheet.hidden_columns.update(
                    range(int(element.get("min")) - 1, min(int(element.get("max")), 2**14) * hidden)
                )
            elif element.tag.endswith("mergeCell"):
                (top, left), (bottom, right) = (_place(element.get("ref").split(":")[n]) for n in (0, -1))
                sheet.merged += [(range(top, bottom + 1), range(left, right + 1))] * (top <= bottom and left <= right)
            else:
                coloured = True  # the style of a table, or a rule, may put a colour behind white letters
        for y, x in () if coloured else white:
            sheet.left_out[marks.HIDDEN].append((y, x))
            del sheet.texts[y][x]
        for comment in under(self._package.linked_xml(path, "comments"), "commentList/comment"):
            sheet.left_out["comment"].append(_place(comment.get("ref")))
        for drawing in self._package.linked(path, "drawing"):
            sheet.drawn += Drawings(self._package, drawing).all_in(self._package.xml(drawing))

    def _row(self, sheet: Sheet, y: int, row: Element) -> Iterator[tuple[int, int]]:
        """Fills in the row, and gives its cells that are white on white."""
        x = -1
        for cell in row:
            x = _column(name.rstrip("0123456789")) if (name := cell.get("r")) else x + 1
            if not len(cell):
                continue
            style = self._styles.get(int(cell.get("s", 0)), _PLAIN)
            text, reason = self._shown(cell, style)
            if reason:
                sheet.left_out[reason].append((y, x))
            if text := " ".join(text.split()):
                sheet.texts[y][x] = text
                self._cells += 1
                if style.white_on_white:
                    yield y, x
        limits.check(self._cells, limits.CELLS, "cells")

    def _shown(self, cell: Element, style: _Style) -> tuple[str, str]:
        """What the cell displays, and why something in it is left out."""
        kind, last = cell.get("t", "n"), cell[-1]
        value = (last.text if last.tag.endswith("}v") else cell.findtext("{*}v")) or ""
        if kind == "inlineStr":
            text = _text(last)
        elif not value:
            return "", NO_VALUE if kind != "str" and cell.find("{*}f") is not None else ""
        elif kind == "n":
            text = _Text(displayed(float(value), style.code, from_1904=self._from_1904))
        elif kind == "s":
            text = self._strings[int(value)]
        else:
            text = _Text(str(value in _YES).upper() if kind == "b" else value.removesuffix("T00:00:00"))
        if style.struck and text.shown and not text.partly_struck:
            return "", marks.STRUCK
        if text.shown and not shows_text(style.code) and kind != "n":
            return "", marks.HIDDEN
        reason = (
            marks.STRUCK if text.partly_struck else marks.HIDDEN * (not text.shown and kind == "n" and value != "0")
        )
        return marks.in_font(text.shown, style.font), reason


def _styles(root: Element) -> Iterator[_Style]:
    codes = BUILT_IN | {int(one.get("numFmtId")): one.get("formatCode", "") for one in under(root, "numFmts/numFmt")}
    fonts = dict(enumerate(under(root, "fonts/font")))
    for style in under(root, "cellXfs/xf"):
        font: Element = fonts.get(int(style.get("fontId", 0)), style)
        colours = [dict(colour.items()) for colour in under(font, "color")]
        white = colours in ([{"rgb": "FFFFFFFF"}], [{"rgb": "00FFFFFF"}], [{"theme": "0"}])
        code = codes.get(int(style.get("numFmtId", 0)), "")
        yield _Style(code, value_at(font, "name"), is_on(font.find("{*}strike")), white and style.get("fillId") == "0")


def _text(string: Element) -> _Text:
    pieces, struck = [(string.findtext("{*}t") or "", 0)], False
    for run in string.iterfind("{*}r"):
        if is_on(run.find("{*}rPr/{*}strike")):
            struck = True
        else:
            text = marks.in_font(run.findtext("{*}t") or "", value_at(run, "rPr/rFont"))
            pieces.append((text, _SHIFTS.get(value_at(run, "rPr/vertAlign"), 0)))
    # Excel writes a line break or another control character as `_x000D_`.
    return _Text(re.sub(r"_x00[01][\dA-F]_", " ", marks.written(pieces)), struck)


def _place(name: str) -> tuple[int, int]:
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]) - 1, _column(letters)


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return int(sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters))) - 1)

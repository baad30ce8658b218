"""XLSX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from lxml import etree

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits, marks
from fsr_core.retrieval.readers.blocks import Content
from fsr_core.retrieval.readers.colours import WHITE
from fsr_core.retrieval.readers.office.cell_styles import CellStyle, CellValue
from fsr_core.retrieval.readers.office.conditions import is_met
from fsr_core.retrieval.readers.office.drawings import IN_FRONT, Drawings, is_hidden, large_pictures
from fsr_core.retrieval.readers.office.package import Element, Package, has, link_of, name_of, under
from fsr_core.retrieval.readers.office.palette import Palette
from fsr_core.retrieval.readers.office.sheets import Place, Sheet, area_of, column_of, content_of, place_of
from fsr_core.retrieval.readers.office.xlsx_styles import WorkbookStyles
from fsr_core.retrieval.readers.pictures import PICTURE

NO_VALUE = "formula with no saved value; open the workbook and save it again"
UNDECIDED = "a conditional format that cannot be worked out; read as if it did not apply"
_YES = ("1", "true")
_PLAIN = CellStyle()

_Cells = dict[Place, tuple[CellValue, CellStyle]]


def read_xlsx(data: bytes) -> Content:
    return content_of(_Workbook(Package(data)).sheets())


class _Workbook:
    def __init__(self, package: Package) -> None:
        self._package, self._path = package, package.main()
        if self._path.endswith(".bin"):
            raise UnreadableError("XLSB is not supported; save it as XLSX")
        self._root = package.xml(self._path)
        from_1904 = any(one.get("date1904") in _YES for one in under(self._root, "workbookPr"))
        self._palette = Palette(package.linked_xml(self._path, "theme"))
        self._styles = WorkbookStyles(package.linked_xml(self._path, "styles"), self._palette, from_1904=from_1904)
        self._strings = [
            self._text(one) for path in package.linked(self._path, "sharedStrings") for one in package.xml(path)
        ]
        self._count = 0

    def sheets(self) -> Iterator[Sheet]:
        for about in under(self._root, "sheets/sheet"):
            sheet = Sheet(about.get("name", ""), about.get("state", "visible") == "visible")
            if sheet.visible:
                path = self._package.target(self._path, link_of(about))
                self._fill(sheet, path)
                self._add_drawn(sheet, path)
            yield sheet

    def _fill(self, sheet: Sheet, path: str) -> None:
        cells: _Cells = {}
        rules: list[Element] = []
        y = -1
        tags = ("{*}row", "{*}col", "{*}mergeCell", "{*}cfRule")
        for _, element in etree.iterparse(self._package.open(path), tag=tags, resolve_entities=False):
            kind = name_of(element)
            hidden = element.get("hidden") in _YES or element.get("ht", element.get("width")) == "0"
            if kind == "row":
                y = int(element.get("r", y + 2)) - 1
                sheet.hidden_rows.update([y] * hidden)
                self._add_row(cells, sheet, y, element)
                element.clear()
            elif kind == "col" and hidden:
                sheet.hidden_columns.update(range(int(element.get("min")) - 1, min(int(element.get("max")), 2**14)))
            elif kind == "mergeCell":
                sheet.merged += filter(all, [area_of(element.get("ref"))])
            elif kind == "cfRule":
                rules.append(element)
        self._count += len(cells)
        for table in map(self._package.xml, self._package.linked(path, "table")):
            unfilled = cache(lambda style: replace(style, ground=None) if style.ground == WHITE else style)
            for place in _within(cells, [table.get("ref")]):  # the table's style may fill them
                cells[place] = cells[place][0], unfilled(cells[place][1])
        unchanged = dict(cells) if rules else cells
        for rule in sorted(rules, key=lambda rule: -int(rule.get("priority", 0))):
            # The first rule has the last word, and may set the later ones aside.
            cells |= self._applied(rule, unchanged if rule.get("stopIfTrue") in _YES else cells, sheet)
        for place, (value, style) in cells.items():
            sheet.put(place, value, style)

    def _add_row(self, cells: _Cells, sheet: Sheet, y: int, row: Element) -> None:
        x, styles = -1, self._styles.of_cells
        for cell in row:
            x = column_of(name.rstrip("0123456789")) if (name := cell.get("r")) else x + 1
            if len(cell) and (value := self._value(cell)) != "":
                cells[y, x] = value, styles.get(cell.get("s", "0"), _PLAIN)
            elif len(cell) and cell.get("t") != "str" and has(cell, "f"):
                sheet.left_out[NO_VALUE].append((y, x))
        limits.check(self._count + len(cells), limits.CELLS, "cells")

    def _value(self, cell: Element) -> CellValue:
        kind, last = cell.get("t", "n"), cell[-1]
        if kind == "inlineStr":
            return self._text(last)
        value = (last.text if last.tag.endswith("}v") else cell.findtext("{*}v")) or ""
        if not value:
            return ""
        if kind == "n":
            return float(value)
        if kind == "s":
            return self._strings[int(value)]
        return str(value in _YES).upper() if kind == "b" else value.removesuffix("T00:00:00")

    def _text(self, string: Element) -> CellValue:
        if len(string) == 1 and string[0].tag.endswith("}t"):
            return _unescaped(string[0].text)
        fonts = ((run, next(map(self._styles.font, under(run, "rPr")), None)) for run in (string, *under(string, "r")))
        return [(_unescaped(run.findtext("{*}t")), font) for run, font in fonts]

    def _applied(self, rule: Element, cells: _Cells, sheet: Sheet) -> _Cells:
        """The cells that meet its condition. Those for which that cannot be told are noted on the sheet."""
        found: _Cells = {}
        owner = rule.getparent()
        areas = owner.get("sqref", owner.findtext("{*}sqref") or "").split()
        first = min(((rows.start, columns.start) for rows, columns in map(area_of, areas)), default=(0, 0))
        changed = cache(lambda style: self._styles.changed(style, rule))
        for place in _within(cells, areas):
            value, style = cells[place]
            met = is_met(rule, place, first, lambda other: cells.get(other, ("",))[0])
            if met:
                found[place] = value, changed(style)
            elif met is None and changed(style).shown(value) != style.shown(value):
                sheet.left_out[UNDECIDED].append(place)
        return found

    def _add_drawn(self, sheet: Sheet, path: str) -> None:
        for comment in under(self._package.linked_xml(path, "comments"), "commentList/comment"):
            sheet.left_out["comment"].append(place_of(comment.get("ref")))
        for part in self._package.linked(path, "drawing"):
            root, drawings = self._package.xml(part), Drawings(self._package, part, self._palette)
            sheet.drawn += drawings.all_in(root)
            for anchor in under(root, "twoCellAnchor"):
                is_solid = any(map(drawings.is_solid, under(anchor, "sp")))
                if is_solid or not all(map(is_hidden, under(anchor, "pic"))):
                    _cover(sheet, anchor, is_solid=is_solid)
            sheet.unread += [*drawings.left_out, *{PICTURE for _ in large_pictures(self._package, part, root)}]


def _cover(sheet: Sheet, anchor: Element, *, is_solid: bool) -> None:
    """Cells that lie wholly under a solid shape are left out. A picture may let them show through."""
    (top, bottom), (left, right) = (_edges(anchor, axis) for axis in ("row", "col"))
    touched = [(y, x) for y, row in sheet.texts.items() if top - 1 < y < bottom for x in row if left - 1 < x < right]
    for y, x in touched:
        is_whole = top <= y <= bottom - 1 and left <= x <= right - 1
        if is_whole and is_solid:
            del sheet.texts[y][x]
            sheet.left_out[marks.HIDDEN].append((y, x))
        elif is_whole or is_solid:
            sheet.left_out[IN_FRONT].append((y, x))


def _edges(anchor: Element, axis: str) -> Iterator[float]:
    """The row or column at which it starts and ends, and a half more where that is inside the cell."""
    for corner in (*under(anchor, "from"), *under(anchor, "to")):
        yield int(corner.findtext(f"{{*}}{axis}")) + (int(corner.findtext(f"{{*}}{axis}Off")) > 0) / 2


def _within(cells: _Cells, areas: Sequence[str]) -> Iterator[Place]:
    for rows, columns in map(area_of, areas):
        if len(rows) * len(columns) < len(cells):
            yield from ((y, x) for y in rows for x in columns if (y, x) in cells)
        else:
            yield from [(y, x) for y, x in cells if y in rows and x in columns]


def _unescaped(text: str | None) -> str:
    """Excel writes a line break or another control character as `_x000D_`."""
    return re.sub(r"_x00[01][\dA-F]_", " ", text) if text and "_x" in text else text or ""

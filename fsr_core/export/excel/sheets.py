"""Plain sheets of an Excel workbook. Text is only ever written as text."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache
from typing import Any

import xlsxwriter

from fsr_core.export.tree import printable

Entry = str | int | float | date | None


class Sheets:
    def __init__(self, workbook: xlsxwriter.Workbook, right_to_left: bool) -> None:
        self._workbook, self._right_to_left = workbook, right_to_left
        self.look = cache(lambda **properties: workbook.add_format({"valign": "top", **properties}))

    def start(self, name: str, columns: Iterable[tuple[str, int]], title: str = "") -> tuple[Any, int]:
        """A sheet with its title and header, and the number of the first row below them."""
        sheet, top = self._workbook.add_worksheet(name), 2 if title else 0
        if self._right_to_left:
            sheet.right_to_left()
        if title:
            sheet.write_string(0, 0, printable(title), self.look(bold=True, quote_prefix=True))
        header = self.look(bold=True, font_color="white", bg_color="#10294b", text_wrap=True, quote_prefix=True)
        for n, (heading, width) in enumerate(columns):
            sheet.set_column(n, n, width)
            sheet.write_string(top, n, printable(heading), header)
        sheet.freeze_panes(top + 1, 0)
        return sheet, top + 1

    def add(self, name: str, columns: Iterable[tuple[str, int]], rows: Iterable[Sequence[Entry]]) -> None:
        sheet, top = self.start(name, columns)
        for y, row in enumerate(rows, top):
            for x, entry in enumerate(row):
                self.write(sheet, y, x, entry)

    def write(self, sheet: Any, y: int, x: int, entry: Entry, **look: Any) -> None:
        if isinstance(entry, date):
            sheet.write_datetime(y, x, entry, self.look(num_format="yyyy-mm-dd", align="left", **look))
        elif isinstance(entry, int | float):
            sheet.write_number(y, x, entry, self.look(align="left", **look))
        elif entry:
            # The prefix keeps `=1+1` text even when someone edits the cell.
            sheet.write_string(y, x, printable(entry), self.look(**{"text_wrap": True, "quote_prefix": True, **look}))


@contextmanager
def new_workbook(buffer: io.BytesIO, title: str, right_to_left: bool = False) -> Iterator[Sheets]:
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": printable(title)})
        yield Sheets(workbook, right_to_left)

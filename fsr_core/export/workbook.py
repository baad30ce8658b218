"""A report's claims, passages, sources and tables as XLSX. Text is only ever written as text."""

import io
from collections.abc import Iterable, Iterator, Sequence

import xlsxwriter

from fsr_core.citations.verdicts import STATE_NAMES
from fsr_core.export.amounts import Amount, read_amount
from fsr_core.export.chapters import Chapter, chapters_of, claim_words, remarks_on, spelled_out
from fsr_core.export.tree import Node, line_of, printable, tables_in
from fsr_core.report.composition import Report

Cell = str | int | Amount

_CLAIMS = {"Section": 24, "Claim": 80, "Check": 16, "Remark": 36, "Arithmetic": 36, "Passages": 16, "References": 12}
_PASSAGES = {"Passage": 10, "Reference": 11, "Source": 36, "Place": 14, "Heading": 24, "Text": 110}
_SOURCES = {
    "Reference": 11,
    "Source": 9,
    "Title": 60,
    "Publisher": 22,
    "Published": 12,
    "URL or file": 60,
    "Archived": 12,
}


def write(report: Report) -> bytes:
    buffer, chapters = io.BytesIO(), chapters_of(report)
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": printable(report.title)})
        sheets = _Sheets(workbook)
        sheets.add("Claims", _CLAIMS.items(), _claims(report, chapters))
        passages: list[list[Cell]] = [
            [item.id, one.number, one.source.title, item.passage.where, item.passage.heading, item.text]
            for one in report.references
            for item in one.evidence
        ]
        sheets.add("Passages", _PASSAGES.items(), passages)
        sources: list[list[Cell]] = [
            [number, s.id, s.title, s.publisher, s.published, s.url or s.filename, f"{s.archived:%Y-%m-%d}"]
            for number, s in ((one.number, one.source) for one in report.references)
        ]
        sheets.add("Sources", _SOURCES.items(), sources)
        tables = [(chapter, table) for chapter in chapters for table in tables_in(chapter.blocks)]
        for number, (chapter, table) in enumerate(tables, 1):
            sheets.add(f"Table {number}", *_table(chapter, table), title=table.caption or chapter.title)
    return buffer.getvalue()


def _claims(report: Report, chapters: Sequence[Chapter]) -> Iterator[list[Cell]]:
    for chapter in chapters:
        for verdict in chapter.statements:
            numbers = sorted({found[0] for found in map(report.resolve, verdict.claim.ids) if found})
            yield [
                chapter.title,
                claim_words(verdict.claim),
                STATE_NAMES[verdict.state],
                remarks_on(verdict),
                "\n".join(map(spelled_out, verdict.workings)),
                ", ".join(verdict.claim.ids),
                "".join(f"[{number}]" for number in numbers),
            ]


def _table(chapter: Chapter, table: Node) -> tuple[list[tuple[str, int]], list[list[Cell]]]:
    """`83.0 (+41%)` becomes a number, and what stands in the brackets goes to a column of its own."""
    header, *rows = table.children
    verdicts = {line_of(chapter.text, verdict.claim.start): verdict for verdict in chapter.verdicts}
    columns: list[tuple[str, int]] = []
    cells: list[list[Cell]] = []
    for n, top in enumerate(header.children):
        column = [row.children[n] for row in rows]
        # Among words, `5G` is a name.
        amounts = [
            cell.amount if cell.amount and (top.numeric or cell.amount.unit in ("", "%")) else None for cell in column
        ]
        columns.append((top.plain, 16 if top.numeric else 36))
        cells.append([amount or cell.plain for amount, cell in zip(amounts, column, strict=True)])
        asides = [amount.aside if amount else "" for amount in amounts]
        if any(asides):
            columns.append((f"({top.plain})", 14))
            cells.append([read_amount(aside) or aside for aside in asides])
    checks = [verdicts.get(row.lines.start) for row in rows]
    cells.append([STATE_NAMES[verdict.state] if verdict else "" for verdict in checks])
    cells.append([", ".join(verdict.claim.ids) if verdict else "" for verdict in checks])
    return [*columns, ("Check", 16), ("Passages", 18)], [list(row) for row in zip(*cells, strict=True)]


def _number_format(amount: Amount) -> str:
    """Shows the cell as the report has it. Its parts hold only letters and currency signs, so quoting is enough."""
    digits = ("#,##0" if amount.grouped else "0") + ("." + "0" * amount.decimals if amount.decimals else "")
    before, after = "~" * amount.about + amount.currency, f"{amount.scale} {amount.unit}".strip()
    return (f'"{before}"' if before else "") + digits + ("%" if after == "%" else f'" {after}"' if after else "")


class _Sheets:
    def __init__(self, workbook: xlsxwriter.Workbook) -> None:
        self._workbook = workbook
        self._header = workbook.add_format(
            {"bold": True, "font_color": "white", "bg_color": "#10294b", "text_wrap": True}
        )
        # The prefix keeps `=1+1` text even when someone edits the cell.
        self._text = workbook.add_format({"text_wrap": True, "valign": "top", "quote_prefix": True})
        self._whole = workbook.add_format({"valign": "top", "align": "left"})

    def add(
        self, name: str, columns: Iterable[tuple[str, int]], rows: Iterable[Sequence[Cell]], title: str = ""
    ) -> None:
        sheet, top = self._workbook.add_worksheet(name), 2 if title else 0
        if title:
            sheet.write_string(0, 0, title, self._workbook.add_format({"bold": True, "quote_prefix": True}))
        for n, (heading, width) in enumerate(columns):
            sheet.set_column(n, n, width)
            sheet.write_string(top, n, heading, self._header)
        sheet.freeze_panes(top + 1, 0)
        for y, row in enumerate(rows, top + 1):
            for x, cell in enumerate(row):
                if isinstance(cell, Amount):
                    look = self._workbook.add_format({"num_format": _number_format(cell), "valign": "top"})
                    percent = cell.unit == "%" and not cell.scale
                    sheet.write_number(
                        y, x, round(cell.value / 100, cell.decimals + 2) if percent else cell.value, look
                    )
                elif isinstance(cell, int):
                    sheet.write_number(y, x, cell, self._whole)
                elif cell:
                    sheet.write_string(y, x, printable(cell), self._text)

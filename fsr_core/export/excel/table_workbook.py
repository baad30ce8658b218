"""One evidence table as an Excel model, with a sheet that lists every cell's evidence."""

import io
import re
from collections.abc import Iterator
from itertools import count

from fsr_core.export.excel.model_sheets import ModelCell, ModelSheets, file_of, number_format, quotation
from fsr_core.export.excel.sheets import Entry, new_workbook
from fsr_core.tables.figures import CellFigure, figure_in
from fsr_core.tables.formulas import REFERENCE, referred_columns, value_of
from fsr_core.tables.spans import span_in
from fsr_core.tables.table_file import Cell, CellInput, Column
from fsr_core.tables.view import TableView
from fsr_core.text.units import PERCENT
from fsr_core.workspace.sources import Archive

_EVIDENCE = {"Row": 28, "Column": 28, "Status": 11, "Value": 20, "Period": 30, "Period end": 12, "Months": 9}
_EVIDENCE |= {"Basis": 36, "Arithmetic": 20, "Remark": 36, "File": 30, "Place": 12, "Passage": 10, "Quotation": 100}


def write(shown: TableView, archive: Archive) -> bytes:
    rows = [
        [
            ModelCell(row.name),
            *(_cell(shown, archive, *each) for each in zip(shown.columns, row.cells, shown.scales, strict=True)),
        ]
        for row in shown.rows
    ]
    notes = [f"{column.name}: {w}" for column, found in zip(shown.columns, shown.warnings, strict=True) for w in found]
    with new_workbook(buffer := io.BytesIO(), shown.title) as sheets:
        model = ModelSheets(sheets, archive.evidence)
        model.add("Table", [shown.title, *(column.name for column in shown.columns)], rows, notes=notes)
        model.add_inputs()
        sheets.add("Evidence", _EVIDENCE.items(), _evidence(shown, archive))
    return buffer.getvalue()


def _cell(shown: TableView, archive: Archive, column: Column, cell: Cell, scale: float) -> ModelCell:
    by = "entered by hand" if cell.by == "analyst" else ""
    remark = ". ".join(filter(None, [cell.status.capitalize(), by, cell.period, cell.basis.rstrip("."), cell.remark]))
    evidence = tuple(filter(None, map(archive.evidence, cell.passages))) if cell.value else ()
    doubtful = cell.status == "doubtful"
    if not (figure := figure_in(cell.value)):
        return ModelCell(
            cell.value, evidence=evidence, printed=(cell.value, cell.basis), remark=remark, doubtful=doubtful
        )
    formula, terms = cell.formula, tuple[CellInput | int, ...](cell.inputs)
    if cell.by == "formula":
        names, numbers = [other.name.casefold() for other in shown.columns], count()
        formula = REFERENCE.sub(lambda _: f"{{{next(numbers)}}}", column.question)
        formula, terms = _in_plain_signs(formula), tuple(names.index(name) + 1 for name in referred_columns(column))
    scale = scale if figure.scale >= 1 else 1 if figure.unit == PERCENT else figure.scale
    written = CellFigure(
        0, scale=scale if figure.scale >= 1 else figure.scale, unit=figure.unit, currency=figure.currency
    )
    decimals = figure.at(scale).decimals
    return ModelCell(
        cell.value,
        value_of(cell),
        scale,
        number_format(written.before, decimals, written.after),
        formula,
        terms,
        evidence,
        _printed(cell),
        remark,
        doubtful,
    )


def _in_plain_signs(formula: str) -> str:
    formula = re.sub(r"(?<=\d),(?=\d{3})", "", formula.translate(str.maketrans("×x÷−–", "**/--")))
    return re.sub(r"([\d.]+) ?%", r"(\1/100)", formula)


def _printed(cell: Cell) -> tuple[str, ...]:
    return (cell.arithmetic or cell.value,)


def _evidence(shown: TableView, archive: Archive) -> Iterator[list[Entry]]:
    for row in shown.rows:
        for column, cell in zip(shown.columns, row.cells, strict=True):
            span = span_in(cell.period)
            about: list[Entry] = [row.name, column.name, cell.status, cell.value, cell.period, span.last_day]
            about += [span.months or None, cell.basis, cell.arithmetic, cell.remark]
            cited = list(filter(None, map(archive.evidence, cell.passages))) if cell.value else []
            for item in cited:
                yield [*about, file_of(item), item.passage.where, item.id, quotation(item, _printed(cell))]
            if not cited:
                yield about

"""Tables as an Excel model: unrounded numbers, live formulas, and on each cell its file, page and quotation."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from math import copysign, isclose, log10
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from fsr_core.citations.rules.arithmetic import calculate
from fsr_core.export.excel.sheets import Entry, Sheets
from fsr_core.export.tree import printable
from fsr_core.tables.spans import span_in
from fsr_core.tables.table_file import CellInput
from fsr_core.text.periods import scan_periods
from fsr_core.text.quantities import read_cell
from fsr_core.text.sentences import sentences
from fsr_core.text.words import plain
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.tables import Table, join_row

_INPUTS = {"Value": 16, "Scale": 14, "File": 36, "Place": 14, "Passage": 10, "Quotation": 110}
_LONGEST_QUOTATION = 500
_INPUT_COLOUR = "#0000ff"
"""Modellers set what was typed in blue, and what is computed in black."""


@dataclass(frozen=True)
class ModelCell:
    text: str
    value: float | None = None
    """Unrounded and in full. The sheet holds it divided by `scale`."""
    scale: float = 1
    number_format: str = "General"
    formula: str = ""
    """Such as `{0} / {1}`, on the values of its terms."""
    terms: tuple[CellInput | int, ...] = ()
    """A figure in a passage, or the number of a column in its own row."""
    evidence: tuple[Evidence, ...] = ()
    printed: tuple[str, ...] = ()
    """What to look for in its passages, to quote them."""
    remark: str = ""
    doubtful: bool = False


@dataclass(frozen=True)
class _Term:
    address: str
    value: float
    scale: float


class ModelSheets:
    def __init__(self, sheets: Sheets, find: Callable[[str], Evidence | None]) -> None:
        self._sheets, self._find = sheets, find
        self._inputs: dict[tuple[str, float], tuple[CellInput, _Term]] = {}

    def add(
        self,
        name: str,
        header: Sequence[str],
        rows: Sequence[Sequence[ModelCell]],
        title: str = "",
        notes: Sequence[str] = (),
    ) -> None:
        widths = [20 if any(row[x].value is not None for row in rows) else 36 for x in range(len(header))]
        sheet, top = self._sheets.start(name, zip(header, widths, strict=True), title)
        placed = [(y, x, cell) for y, row in enumerate(rows, top) for x, cell in enumerate(row)]
        # An input that the table shows is referred to there, so that a change to it carries through.
        shown = {
            (item.id, f"{cell.value:.12g}"): _Term(xl_rowcol_to_cell(y, x), cell.value, cell.scale)
            for y, x, cell in placed
            if cell.value is not None and not cell.formula
            for item in cell.evidence
        }
        for y, x, cell in placed:
            terms = [
                _Term(xl_rowcol_to_cell(y, term), rows[y - top][term].value or 0, rows[y - top][term].scale)
                if isinstance(term, int)
                else shown.get((term.passage, f"{term.value:.12g}")) or self._input(term)
                for term in cell.terms
            ]
            self._write(sheet, y, x, cell, terms)
        for y, note in enumerate(notes, top + len(rows) + 1):
            self._sheets.write(sheet, y, 0, note, text_wrap=False, italic=True)

    def add_inputs(self) -> None:
        """The figures that formulas need and no table shows."""

        def row(one: CellInput, term: _Term) -> list[Entry]:
            item = self._find(one.passage)
            origin = [file_of(item), item.passage.where, item.id, quotation(item, [one.printed])] if item else []
            return [term.value / term.scale, term.scale, *origin]

        if self._inputs:
            self._sheets.add("Inputs", _INPUTS.items(), (row(*pair) for pair in self._inputs.values()))

    def _input(self, one: CellInput) -> _Term:
        printed = read_cell(plain(one.printed))
        scale = max(power_of_ten(one.value, printed.number), 1) if printed else 1
        term = _Term(f"Inputs!A{len(self._inputs) + 2}", one.value, scale)
        return self._inputs.setdefault((one.passage, one.value), (one, term))[1]

    def _write(self, sheet: Any, y: int, x: int, cell: ModelCell, terms: Sequence[_Term]) -> None:
        look = {"bg_color": "#fff2cc"} if cell.doubtful else {}
        if cell.value is None:
            self._sheets.write(sheet, y, x, day_in(cell.text) or cell.text, **look)
        elif formula := cell.formula and _formula(cell, terms):
            sheet.write_formula(
                y, x, formula, self._sheets.look(num_format=cell.number_format, **look), cell.value / cell.scale
            )
        else:
            look |= {"num_format": cell.number_format, "font_color": _INPUT_COLOUR}
            sheet.write_number(y, x, float(f"{cell.value / cell.scale:.15g}"), self._sheets.look(**look))
        if comment := "\n\n".join(filter(None, [cell.remark, *_origins(cell)])):
            height = min(60 + len(comment) // 3 + 18 * comment.count("\n"), 600)
            sheet.write_comment(y, x, printable(comment)[:8000], {"width": 460, "height": height, "author": ""})


def power_of_ten(value: float, shown: float) -> float:
    """The scale at which a value is shown as that number."""
    return 10.0 ** round(log10(abs(value / shown))) if value and shown else 1


def number_format(before: str, decimals: int, after: str, *, grouped: bool = True) -> str:
    digits = ("#,##0" if grouped else "0") + ("." + "0" * decimals) * bool(decimals)
    before, after = (re.sub(r'["\\]', "", printable(text)) for text in (before, after))
    return f'"{before}"' * bool(before) + digits + ("%" if after == "%" else f'"{after}"' * bool(after))


def day_in(text: str) -> date | None:
    """The date that a text is, if it is nothing else."""
    span = span_in(text) if len(text) < 30 else None
    is_bare = span and not span.months and not re.search(r"\w", scan_periods(plain(text))[1].replace("年", ""))
    return span.last_day if span and is_bare and span.year >= 1900 else None


def file_of(item: Evidence) -> str:
    return item.source.filename or item.source.url or item.source.title


def quotation(item: Evidence, printed: Sequence[str]) -> str:
    """The lines or sentences of a passage that hold these figures. Failing that, how it starts."""
    wanted = {_digits(figure) for text in printed for figure in re.findall(r"\d[\d.,]*\d|\d", text)}

    def holds(text: str) -> bool:
        return not wanted.isdisjoint(map(_digits, re.findall(r"\d[\d.,]*\d|\d", text)))

    if table := Table.parse(item.text):
        rows = [row for row in table.rows if holds(" ".join(row[1:]))]
        text = "\n".join([*table.lead[-2:], *map(join_row, [table.header, *rows])]) if rows else item.text
    else:
        text = " ".join(one.strip() for one in sentences(item.text) if holds(one)) or item.text
    return (
        text if len(text) <= 2 * _LONGEST_QUOTATION else f"{text[:_LONGEST_QUOTATION]} … {text[-_LONGEST_QUOTATION:]}"
    )


def _digits(figure: str) -> str:
    return re.sub(r"\D", "", figure)


def _origins(cell: ModelCell) -> Iterator[str]:
    for item in cell.evidence:
        place = ", ".join(filter(None, [file_of(item), item.passage.where, item.id]))
        yield f"{place}:\n{quotation(item, cell.printed or [cell.text])}"


def _formula(cell: ModelCell, terms: Sequence[_Term]) -> str:
    """The plainest that gives the cell's value. Empty when none does, as when the file was edited by hand."""
    wanted = (cell.value or 0) / cell.scale
    in_full = [f"(t{n} * {term.scale:.15g})" if term.scale != 1 else f"t{n}" for n, term in enumerate(terms)]
    for names in ([f"t{n}" for n in range(len(terms))], in_full):
        try:
            text = re.sub(r"\{(\d+)\}", partial(_nth, names), cell.formula)
            tree = ast.parse(text.replace("^", "**").strip(), mode="eval")
            result = calculate(re.sub(r"t(\d+)", partial(_nth, [f"({t.value / t.scale!r})" for t in terms]), text))
        except (ValueError, IndexError, SyntaxError):
            return ""
        factor = (1 / cell.scale if names is in_full else power_of_ten(wanted, result)) * copysign(
            1, result * wanted or 1
        )
        if isclose(result * factor, wanted, rel_tol=1e-9, abs_tol=1e-12) and (wanted or names is in_full):
            step = "" if factor == 1 else f" * {factor:.15g}" if abs(factor) >= 1 else f" / {1 / factor:.15g}"
            tidy = ast.unparse(ast.parse(f"({ast.unparse(tree)}){step}", mode="eval")).replace("**", "^")
            return "=" + re.sub(r"t(\d+)", partial(_nth, [term.address for term in terms]), tidy)
    return ""


def _nth(texts: Sequence[str], found: re.Match[str]) -> str:
    return texts[int(found[1])]

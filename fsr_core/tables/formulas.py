"""Columns that are computed from other columns. They are never stored, so they cannot be out of date."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from fsr_core.citations.rules import arithmetic
from fsr_core.errors import FsrError
from fsr_core.tables.figures import CellFigure, figure_in
from fsr_core.tables.spans import span_in
from fsr_core.tables.table_file import Cell, Column
from fsr_core.text.units import PERCENT, POINTS, RATIOS

REFERENCE = re.compile(r"\{([^{}]+)\}")
_STAND_IN = 7_000_001
"""Numbers from here on stand for columns while a formula's shape is read."""


def referred_columns(column: Column) -> list[str]:
    """The names that a formula refers to, as they are compared."""
    return [name.strip().casefold() for name in REFERENCE.findall(column.question)]


def check_formulas(columns: Sequence[Column]) -> None:
    """A formula refers only to columns on its left, so none can depend on itself."""
    for number, column in enumerate(columns):
        if column.kind != "formula":
            continue
        usable = {other.name.casefold() for other in columns[:number] if other.kind not in ("choice", "text")}
        if missing := [name for name in referred_columns(column) if name not in usable]:
            raise FsrError(f"“{column.name}” needs a column of figures named “{missing[0]}” on its left.")
        try:
            _shape(column.question)
        except ValueError as error:
            raise FsrError(f"The formula of “{column.name}” cannot be read: {error}.") from None


def value_of(cell: Cell) -> float | None:
    """Unrounded, and without a scale."""
    figure = figure_in(cell.value)
    return None if figure is None else figure.value if cell.unrounded is None else cell.unrounded


def computed(column: Column, row: Mapping[str, Cell]) -> Cell:
    """`row` holds the cells on its left, by their columns' names in lower case."""
    cells = [row.get(name, Cell()) for name in referred_columns(column)]
    figures = [figure for cell in cells if (figure := figure_in(cell.value))]
    if len(figures) < len(cells):
        return Cell(by="formula", remark="It needs a figure in each column that it is computed from.")
    values, written = iter(map(value_of, cells)), iter(figures)
    terms = (_as_a_term(cell, figure) for cell, figure in zip(cells, figures, strict=True))
    try:
        result = arithmetic.calculate(REFERENCE.sub(lambda _: f"({next(values)!r})", column.question))
    except ValueError as error:
        return Cell(by="formula", remark=f"It cannot be computed: {error}.")
    doubts = ["A figure that it is computed from is doubtful."] * any(cell.status == "doubtful" for cell in cells)
    if len({span_in(cell.period).months for cell in cells} - {0}) > 1:
        doubts.append("Its figures are for periods of different lengths.")
    if len({figure.currency for figure in figures} - {""}) > 1:
        doubts.append("Its figures are in different currencies.")
    if len({figure.unit for figure in figures if not figure.currency} - {"", *RATIOS}) > 1:
        doubts.append("Its figures are in different units, which are not converted.")
    try:
        units = _units(_shape(column.question), figures)
    except ValueError:
        units = Counter()
        doubts.append("It adds figures in different units.")
    return Cell(
        status="doubtful" if doubts else "derived",
        value=str(_result(result, units, figures, column)),
        period=cells[0].period,
        passages=tuple(dict.fromkeys(id for cell in cells for id in cell.passages)),
        basis=REFERENCE.sub(lambda _: str(next(written)), column.question),
        arithmetic=REFERENCE.sub(lambda _: next(terms), column.question),
        unrounded=result,
        remark=" ".join(doubts),
        by="formula",
    )


def _as_a_term(cell: Cell, figure: CellFigure) -> str:
    """For a citation, whose arithmetic is on the figures that the passages print."""
    digits = f"{figure.number:.{figure.decimals}f}"
    return f"({cell.arithmetic or digits})" if cell.arithmetic or figure.number < 0 else digits


@lru_cache(maxsize=256)
def _shape(expression: str) -> ast.expr:
    stand_ins = iter(range(_STAND_IN, _STAND_IN + len(expression)))
    tree = arithmetic.parse(REFERENCE.sub(lambda _: f"({next(stand_ins)})", expression))
    if any(isinstance(node, ast.Call | ast.Tuple | ast.FloorDiv) for node in ast.walk(tree)):
        raise ValueError("put + - * / or ^ between its parts")
    return tree


def _units(node: ast.expr, figures: Sequence[CellFigure]) -> Counter[str]:
    """Each unit with its power. Raises ValueError where unlike things are added."""
    match node:
        case ast.Constant(value=int() as number) if 0 <= number - _STAND_IN < len(figures):
            figure = figures[number - _STAND_IN]
            return Counter({figure.currency, figure.unit} - {"", *RATIOS})
        case ast.UnaryOp():
            return _units(node.operand, figures)
        case ast.BinOp():
            left, right = _units(node.left, figures), _units(node.right, figures)
            if isinstance(node.op, ast.Add | ast.Sub):
                if left and right and left != right:
                    raise ValueError("unlike units")
                return left or right
            left.update(right) if isinstance(node.op, ast.Mult) else left.subtract(right)
            return Counter({unit: power for unit, power in left.items() if power})
    return Counter()


def _result(value: float, units: Counter[str], figures: Sequence[CellFigure], column: Column) -> CellFigure:
    is_a_gap = REFERENCE.sub("", column.question).strip() == "-"
    if column.percent or all(figure.unit == PERCENT for figure in figures):
        return CellFigure(value * 100, 1, 0.01, POINTS if is_a_gap and figures[0].unit == PERCENT else PERCENT)
    like = next((figure for figure in figures if Counter({figure.currency, figure.unit} - {""}) == units), None)
    scale = like.scale if like and units and abs(value) >= like.scale else 1
    number = value / scale
    decimals = 0 if number == round(number) or abs(number) >= 1000 else 2 if abs(number) >= 1 else 4
    return CellFigure(number, decimals, scale, like.unit if like else "", like.currency if like else "")

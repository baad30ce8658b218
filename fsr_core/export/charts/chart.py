"""Which cells of a table make its chart."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fsr_core.citations.verdicts import Verdict
from fsr_core.export.amounts import Amount
from fsr_core.export.charts.grid import COMPARISON, Grid
from fsr_core.export.parsing import TABLE_LABEL
from fsr_core.export.tree import Node, line_of
from fsr_core.report.labels import labels_for

ChartKind = Literal["bar", "line"]
MOST_SERIES = 6
MOST_CATEGORIES = 40

_REQUEST = re.compile(r"(?i)(bar|line)\s*(?:[;；]\s*(?:rows?|columns?|series)\s*[:：](.*))?")


@dataclass(frozen=True)
class ChartSeries:
    name: str
    values: tuple[float | None, ...]
    decimals: int


@dataclass(frozen=True)
class Chart:
    kind: ChartKind
    categories: tuple[str, ...]
    series: tuple[ChartSeries, ...]
    unit: str
    title: str = ""
    note: str = ""
    """What the table has and the chart leaves out."""


def failing_lines(text: str, verdicts: Sequence[Verdict]) -> frozenset[int]:
    claims = [verdict.claim for verdict in verdicts if verdict.state == "failed"]
    return frozenset(n for c in claims for n in range(line_of(text, c.start), line_of(text, c.end) + 1))


def chart_of(table: Node, failing: frozenset[int] = frozenset()) -> Chart | None:
    """None when the table asks for no chart, or has no two figures of one kind to compare."""
    request = _REQUEST.fullmatch(table.text)
    if not request or table.children[0].lines.start in failing:
        return None
    grid = Grid.of(replace(table, children=tuple(row for row in table.children if row.lines.start not in failing)))
    if request[2]:
        grid = grid if _chosen(grid.names, request[2]) else grid.turned()
        chosen = _chosen(grid.names, request[2])
    else:
        chosen = [n for n, name in enumerate(grid.names) if not COMPARISON.search(name)] or [*range(len(grid.names))]
    grid = grid.with_series(chosen).of_periods()
    chart = _on_one_axis("line" if request[1].lower() == "line" else "bar", grid.of_like_periods())
    if chart is None:
        return None
    title = re.split(r"(?<=[a-z)]{2})\. |(?<=\))\. |。", TABLE_LABEL.sub("", table.caption, 1))[0]
    # What follows the unit, as in `($ millions; change in brackets)`, is about the table alone.
    title = re.sub(r"[;；][^()（）]*(?=[)）])", "", title)
    missing = _left_out(grid, chart)
    note = labels_for(table.language, "").not_drawn.format("; ".join(missing)) if missing else ""
    return replace(chart, title=title, note=note)


def _left_out(grid: Grid, chart: Chart) -> list[str]:
    """The series, categories and single cells that were asked for and have a figure, but are not drawn."""
    drawn = {
        (series.name, category)
        for series in chart.series
        for category, value in zip(chart.categories, series.values, strict=True)
        if value is not None
    }
    names, categories = ({pair[side] for pair in drawn} for side in (0, 1))
    missing = (
        name if name not in names else category if category not in categories else f"{name}, {category}"
        for name, row in zip(grid.names, grid.cells, strict=True)
        for category, cell in zip(grid.categories, row, strict=True)
        if cell and (name, category) not in drawn
    )
    return [*dict.fromkeys(filter(None, missing))]


def _on_one_axis(kind: ChartKind, grid: Grid) -> Chart | None:
    """The first figure sets the unit, and cells in any other are left out."""
    cells = [cell for row in grid.cells for cell in row if cell]
    for first in cells:
        bare = not (first.currency or first.scale or first.unit)
        first = next((cell for cell in cells if bare and cell.currency and not (cell.scale or cell.unit)), first)
        rows = [[cell if cell and _alike(cell, first) else None for cell in row] for row in grid.cells]
        drawn = [(name, row) for name, row in zip(grid.names, rows, strict=True) if sum(map(bool, row)) >= 2]
        if drawn := drawn[:MOST_SERIES]:
            break
    else:
        return None
    used = [n for n in range(len(grid.categories)) if any(row[n] for _, row in drawn)]
    used = list(range(used[0], used[-1] + 1)) if kind == "line" else used
    if len(used) > MOST_CATEGORIES:
        return None
    series = tuple(
        ChartSeries(
            name,
            tuple(cell.value * cell.factor / first.factor if (cell := row[n]) else None for n in used),
            max(max(cell.decimals + round(math.log10(first.factor / cell.factor)), 0) for cell in row if cell),
        )
        for name, row in drawn
    )
    # A bare figure among amounts of money may be a count, so the axis then names no currency.
    currency = first.currency if all(cell.currency for _, row in drawn for cell in row if cell) else ""
    unit = " ".join(filter(None, [currency, first.scale, first.unit]))
    return Chart(kind, tuple(grid.categories[n] for n in used), series, unit)


def _alike(cell: Amount, first: Amount) -> bool:
    """Accounts write `$` in their first and last rows only, so a wholly bare figure may stand among such."""
    currency = cell.currency == first.currency or not (cell.currency or cell.scale)
    return currency and cell.unit == first.unit and bool(cell.scale) == bool(first.scale)


def _chosen(names: Sequence[str], listed: str) -> list[int]:
    """Longest first, because a name may hold commas, and so another name."""

    def key(text: str) -> str:
        return "," + re.sub(r"[^\w,%]", "", re.sub("[，、]", ",", text.lower())) + ","

    listed, chosen = key(listed), []
    for n in sorted(range(len(names)), key=lambda n: -len(names[n])):
        if key(names[n]) in listed:
            listed = listed.replace(key(names[n]), ",", 1)
            chosen.append(n)
    return sorted(chosen)

"""A table's figures as series and categories, and which periods belong on one axis."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fsr_core.export.amounts import Amount, written_units
from fsr_core.export.tree import Node
from fsr_core.text.periods import named, scan_periods

COMPARISON = re.compile(r"(?i)\b(?:change|growth|vs|versus|[yq]o[yq])\b|Δ|[同环]比|变[化动]|增[长减速幅]")


@dataclass(frozen=True)
class Grid:
    names: list[str]
    categories: list[str]
    cells: list[list[Amount | None]]
    """A list for each series."""

    @staticmethod
    def of(table: Node) -> "Grid":
        """Periods make the categories, whichever way they run. Failing that, the rows do."""
        header, *rows = (row.children for row in table.children)
        grid = Grid(
            [row[0].plain for row in rows],
            [cell.plain for cell in header[1:]],
            [
                [
                    _with_unit(cell.amount, (row[0], top), header[0])
                    for cell, top in zip(row[1:], header[1:], strict=True)
                ]
                for row in rows
            ],
        )
        across = _run_in_time(grid.categories) or len(rows) == 1
        return grid if across else grid.turned()

    def turned(self) -> "Grid":
        return Grid(self.categories, self.names, [[row[n] for row in self.cells] for n in range(len(self.categories))])

    def with_series(self, places: Sequence[int]) -> "Grid":
        return Grid([self.names[n] for n in places], self.categories, [self.cells[n] for n in places])

    def with_categories(self, places: Sequence[int]) -> "Grid":
        return self.turned().with_series(places).turned()

    def of_periods(self) -> "Grid":
        """Where the categories are periods: only those, so no `Change` or `Total`."""
        kept = [n for n, category in enumerate(self.categories) if _is_period(category)]
        return (
            self.with_categories(kept)
            if _run_in_time(self.categories) and 2 * len(kept) >= len(self.categories)
            else self
        )

    def of_like_periods(self) -> "Grid":
        """Three months and nine share no axis. The commonest length is kept, or else the first, in order of time."""
        if not _run_in_time(self.categories) or not all(map(_is_period, self.categories)):
            return self
        lengths = [max(named(category, "span"), default=0) for category in self.categories]
        # A year that stands among years needs no words to say that it is twelve months.
        lengths = [length or 12 for length in lengths] if set(lengths) == {0, 12} else lengths
        usual = Counter(lengths).most_common(1)[0][0]
        kept = [n for n, length in enumerate(lengths) if length == usual]
        moments = {n: _moment(self.categories[n]) for n in kept}
        years = [moment[0] for moment in moments.values()]
        if all(years) and len(set(moments.values())) == len(kept) and len(set(map(len, moments.values()))) == 1:
            kept.sort(key=moments.__getitem__)
        elif years == sorted(years, reverse=True) and years[0] > years[-1] > 0:
            kept.reverse()
        return self.with_categories(kept)


def _run_in_time(labels: Sequence[str]) -> bool:
    """Whether they name one thing in several periods. `Sales (2031)` and `Debt (June 2031)` name two things."""
    words = [" ".join(re.findall(r"[^\W\d]+", scan_periods(label)[1].lower())) for label in labels if _is_period(label)]
    return len(words) >= 2 and ("" in words or len(set(words)) < len(words))


def _moment(label: str) -> tuple[int, ...]:
    """What a period is sorted by. A month says nothing about its place in a fiscal year."""
    fiscal = any(period.fiscal for period in scan_periods(label)[0])
    within = named(label, "quarter") or (set() if fiscal else named(label, "month"))
    return max(named(label, "year"), default=0), *sorted(within)[-1:]


def _with_unit(amount: Amount | None, labels: Sequence[Node], corner: Node) -> Amount | None:
    """A figure takes the unit that its row or column names, as in `Margin (%)`, or else the table's corner."""
    if amount is None or amount.unit or amount.scale:
        return amount
    for label in (" ".join(node.plain for node in labels), corner.plain):
        scale, currency = written_units(label)
        stated = amount.currency or currency
        if not stated and not scale and re.search(r"(?i)[%％]|\bper ?cent", label):
            return replace(amount, unit="%")
        if per_share := re.search(r"(?i)(?<!except )\bper.(?:\w+ ){0,2}share\b|\bEPS\b|每股", label):
            return replace(amount, currency=stated, unit="每股" if per_share[0] == "每股" else "per share")
        if currency or scale:
            money = re.search(r"(?:[美欧日港]?元|円|원)", label)
            return replace(amount, currency=stated, scale=scale, unit=money[0] if money else "")
    return amount


def _is_period(label: str) -> bool:
    return bool(scan_periods(label)[0]) and not COMPARISON.search(label)

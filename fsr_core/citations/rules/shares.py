"""Which two cells of a cited table a claim's share or margin is made of."""

from collections.abc import Iterator, Sequence

from fsr_core.citations.rules.dating import later_first, period
from fsr_core.citations.rules.facts import Fact
from fsr_core.citations.rules.phrases import direction, is_baseline, is_level, phrase
from fsr_core.citations.rules.words import NEGATION, VOCABULARY, pattern, stem_list, stems
from fsr_core.text.periods import Facet
from fsr_core.text.units import PERCENT, RATIOS

_SHARE = pattern("share")
_TOTAL_ROW, _MARGIN, _PROFIT, _BELOW_ZERO = map(pattern, ("total_row", "margin", "profit", "below_zero"))
_REVENUE = pattern(rf"^(?:(?:total|net)\ )*(?:{VOCABULARY['glossary']['revenue']})")
_FACETS: tuple[Facet, ...] = ("year", "quarter", "month", "span")


def shares(claimed: Fact, named: Sequence[list[Fact]], facts: Sequence[Fact]) -> Iterator[tuple[Fact, Fact, int]]:
    """A cell that the claim names, for the period that it names, with its whole and the way that its share went."""
    is_share = claimed.figure.role == "fraction" or _SHARE.search(claimed.words)
    is_change = direction(claimed) and not (is_level(claimed) or claimed.figure.sign)
    if claimed.unit != PERCENT or not is_share or is_change or NEGATION.search(phrase(claimed)):
        return
    cells = [fact for fact in facts if fact.position and fact.unit not in RATIOS]
    pairs = _margins(claimed, named, cells) if _MARGIN.search(claimed.words) else _wholes(claimed, named, cells)
    wholes = {part: whole for part, whole in pairs if whole.value > abs(part.value)}
    is_negative = claimed.figure.sign < 0 or bool(_BELOW_ZERO.search(phrase(claimed)))
    for part, whole in wholes.items():
        if _same_period(claimed, part) and is_negative == (part.value < 0):
            earlier = [f for f in wholes if f.line is part.line and later_first(part, f) == (part, f)]
            ways = {1 if part.value / whole.value > f.value / wholes[f].value else -1 for f in earlier}
            yield part, whole, sum(ways) if is_level(claimed) and not is_baseline(claimed) else 0


def _same_period(one: Fact, other: Fact) -> bool:
    return all(len({period(one, facet), period(other, facet)} - {None}) < 2 for facet in _FACETS)


def _column(cell: Fact, cells: Sequence[Fact]) -> list[Fact]:
    return [other for other in cells if (other.source, other.position) == (cell.source, cell.position)]


def _wholes(claimed: Fact, named: Sequence[list[Fact]], cells: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    """The whole is another column that the claim names, or else the total of its row or its column."""
    rows = [row for row in named if not _TOTAL_ROW.search(row[0].row)]
    fit = {f: len(stems(f.column) & stems(claimed.words)) for f in cells if len(rows) == 1 and f.line is rows[0]}
    for part in fit:
        beside = [f for f in fit if f is not part and fit[f] and _same_period(f, part)]
        beside = beside or [f for f in fit if f is not part and _TOTAL_ROW.search(f.column)]
        column = _column(part, cells)
        # A total is known by its label, or in any language by being the sum of the other rows.
        half = sum(f.value for f in column) / 2
        totals = [f for f in column if _TOTAL_ROW.search(f.row) or (column[2:] and abs(f.value - half) < half / 400)]
        is_dated = any(period(part, facet) for facet in _FACETS)
        wholes = beside if fit[part] and beside and not is_dated else totals * (fit[part] == max(fit.values()))
        yield part, max(wholes, key=lambda fact: fact.value, default=part)


def _margins(claimed: Fact, named: Sequence[list[Fact]], cells: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
    """The kind of profit that the claim names, over the revenue in its column or in its row."""
    for part in cells:
        label = part.row if _PROFIT.search(part.row) else part.column
        if _PROFIT.search(label) and stems(claimed.words).issuperset(stem_list(label)[:1]):
            column = _column(part, cells)
            if label == part.row and [f.row for f in column].count(label) == 1:
                wholes = [f for f in column if _REVENUE.search(f.row)]
            else:
                row = [f for f in part.line if f.position and any(f.line is each for each in named)]
                wholes = [f for f in row if _REVENUE.search(f.column) and _same_period(f, part)]
            yield part, max(wholes, key=lambda fact: fact.value, default=part)

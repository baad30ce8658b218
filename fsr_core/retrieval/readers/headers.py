"""Binds the levels of a table's header to its columns, from the bottom up, and stops at the first doubt."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fsr_core.retrieval.readers.cells import YEAR, TextCell, is_period, is_year
from fsr_core.retrieval.readers.lines import unwrap
from fsr_core.text.months import MONTH
from fsr_core.workspace.tables import Row

Tier = Sequence[TextCell]
Spans = list[Sequence[int]]
"""The columns under each cell of a level. The labels' column is 0."""

NAME_MOST = 200
_DAY = re.compile(rf"{MONTH} ?\d", re.I)


def bind(tiers: Sequence[Tier], width: int, columns: Sequence[TextCell] | None) -> tuple[Row, Sequence[Tier]]:
    """The header row, and the upper levels that could not be bound."""
    names = [""] * (width + 1)
    extents = list(columns or ())
    unbound = _periods_first(tiers if columns else _with_change_columns(tiers, width), width, columns)
    below: Spans = []
    while unbound:
        tier = unbound[-1]
        spans = _by_place(tier, names, extents, below) if columns else _by_count(tier, names, below)
        if spans is None:
            break
        for cell, span in zip(tier, spans, strict=True):
            if columns and len(span) == 1 and span[0]:
                old = extents[span[0] - 1]
                extents[span[0] - 1] = TextCell("", min(old.left, cell.left), max(old.right, cell.right))
            for n in span:
                names[n] = unwrap([cell.text, names[n]])
        below += spans
        unbound.pop()
    if not any(names[1:]) or (unbound and not all(names[1:])) or max(map(len, names)) > NAME_MOST:
        return (), tiers
    return tuple(names), unbound


def _periods_first(tiers: Sequence[Tier], width: int, columns: Sequence[TextCell] | None) -> list[Tier]:
    """Some tables print the periods under the names that repeat for each."""
    if len(tiers) > 1:
        *rest, above, last = tiers
        periods = [cell for cell in last if is_period(cell.text) and not (columns and cell.right < columns[0].left)]
        if 1 < len(periods) < width and _repeats(len(periods), ["", *(cell.text for cell in above[-width:])]):
            return [last, *rest, above]
    return list(tiers)


def _with_change_columns(tiers: Sequence[Tier], width: int) -> Sequence[Tier]:
    """Spells out, column by column, a header in which each period's years are followed by a "Percentage Change"."""
    if len(tiers) < 2 or not all(is_year(cell.text) for cell in tiers[-1]):
        return tiers
    *upper, years = tiers
    groups = width - len(years)
    if (
        groups < 1
        or len(years) % groups
        or any([is_period(c.text) for c in t] != [True, False] * groups for t in upper)
    ):
        return tiers
    size = len(years) // groups
    spread = [[cell for n in range(groups) for cell in (*[tier[2 * n]] * size, tier[2 * n + 1])] for tier in upper]
    return [*spread, [cell for n in range(groups) for cell in (*years[n * size : (n + 1) * size], TextCell("", 0, 0))]]


def _repeats(count: int, names: Sequence[str]) -> Spans | None:
    """Under "Three Months Ended" and "Nine Months Ended", the same names come twice."""
    size, rest = divmod(len(names) - 1, count)
    if rest or size < 2 or not all(names[1:]):
        return None
    spans: Spans = [range(1 + n * size, 1 + (n + 1) * size) for n in range(count)]
    shapes = {tuple(names[n] for n in span) for span in spans}
    return spans if len(shapes) == 1 else None


def _by_count(tier: Tier, names: Sequence[str], below: Spans) -> Spans | None:
    width = len(names) - 1
    if len(tier) in (width, width + 1):
        return [[n] for n in range(width + 1 - len(tier), width + 1)]
    years = [n for n, name in enumerate(names) if n and is_year(name)]
    if len(tier) == len(years) and all(_DAY.fullmatch(re.sub(r"(?<=\d)\d?,?$", "", cell.text)) for cell in tier):
        return [[n] for n in years]
    if len(tier) == 1:
        # "June 30," may be the first line of one column's name, so it covers all only if all are alike.
        alike = len({is_year(name) for name in names[1:]}) == 1 or not _DAY.match(tier[0].text)
        covers = is_period(tier[0].text) and alike and all(_lacks(tier[0].text, name) for name in names[1:])
        return _repeats(1, names) if covers else None
    groups = [span for span in below[-len(tier) :] if len(span) > 1]
    if len(groups) == len(tier) and sum(map(len, groups)) == width:
        return groups
    return _repeats(len(tier), names) if _may_span(tier) else None


def _may_span(tier: Tier) -> bool:
    """The same word over each group, as "Gross" over "Carrying Amount", is the start of one column's name."""
    return all(is_period(cell.text) for cell in tier) or len({cell.text for cell in tier}) == len(tier)


@lru_cache(maxsize=1024)
def _lacks(period: str, name: str) -> bool:
    """Whether a column's name can stand under a period without giving a second day or a second year."""
    return bool(name) and not any(re.search(part, period) and re.search(part, name) for part in (_DAY, YEAR))


def _by_place(tier: Tier, names: Sequence[str], columns: Sequence[TextCell], below: Spans) -> Spans | None:
    touched = [_touched(cell, columns) for cell in tier]
    taken = [n for span in touched for n in span if n]
    if not all(touched) or len(taken) != len(set(taken)):
        return None
    stubs = touched.count([0])
    repeated = _repeats(len(tier) - stubs, names) if len(tier) - stubs > 1 and _may_span(tier[stubs:]) else None
    if repeated and all(set(span) <= set(whole) for span, whole in zip(touched[stubs:], repeated, strict=True)):
        years = all(is_year(names[span[0]]) for span in touched[stubs:]) and _DAY.match(tier[-1].text)
        if not years:
            return [*touched[:stubs], *repeated]
    spans: Spans = []
    for cell, span in zip(tier, touched, strict=True):
        others = set(taken) - set(span) | {n for done in spans for n in done}
        wider = span[0] and names[span[0]]
        spans.append(_widened(cell, span, others, names, columns, below) if wider else span)
    return spans


def _widened(
    cell: TextCell,
    span: Sequence[int],
    others: set[int],
    names: Sequence[str],
    columns: Sequence[TextCell],
    below: Spans,
) -> Sequence[int]:
    """A cell above other names may cover more columns than it touches."""
    for group in below:  # what stands over part of a group stands over all of it
        if set(span) & set(group) and others.isdisjoint(group):
            span = range(min(span[0], group[0]), max(span[-1], group[-1]) + 1)
    period = is_period(cell.text)
    if period and all(is_year(names[n]) for n in span) and others.isdisjoint(years := _years(span, names)):
        return years
    column = columns[span[0] - 1]
    if not period and len(span) == 1 and column.left < cell.middle < column.right:
        return span
    fits = []
    for first in range(span[0], 0, -1):
        for last in range(span[-1], len(columns) + 1):
            under = range(first, last + 1)
            if not others.isdisjoint(under) or not all(_lacks(cell.text, names[n]) for n in under):
                break
            left, right = columns[first - 1].left, columns[last - 1].right
            if abs((left + right) / 2 - cell.middle) < (right - left) / len(under) * 0.3:
                fits.append(under)
    if not period and len(span) == 1:  # between two columns
        fits = [under for under in fits if len(under) > 1]
    return (max if period else min)(fits, key=len, default=span)


def _years(span: Sequence[int], names: Sequence[str]) -> Sequence[int]:
    """A day is the day of all the different years side by side, wherever over them it is set."""
    under = list(span)
    for side in (range(span[0] - 1, 0, -1), range(span[-1] + 1, len(names))):
        for n in side:
            if not is_year(names[n]) or names[n] in (names[k] for k in under):
                break
            under.append(n)
    return sorted(under)


def _touched(cell: TextCell, columns: Sequence[TextCell]) -> list[int]:
    """The columns that a cell stands over, or the one or two that it stands next to."""
    over = [
        n
        for n, column in enumerate(columns, 1)
        if min(cell.right, column.right) - max(cell.left, column.left)
        > 0.2 * min(cell.right - cell.left, column.right - column.left)
    ]
    if over:
        return over
    after = sum(column.middle < cell.middle for column in columns)
    if after == 0:
        pitch = columns[1].right - columns[0].right if len(columns) > 1 else 2 * (columns[0].right - columns[0].left)
        return [1] if cell.middle > columns[0].right - pitch else [0]
    if after == len(columns):
        return [after] if cell.left - columns[-1].right < (columns[-1].right - columns[-1].left) / 2 else []
    # Figures are set flush right, so the blank to their left is their own column's.
    return [after + 1]

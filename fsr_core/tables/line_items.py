"""A measure's figures, period by period, read from the sources' tables with no model. What is not plain is left out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from fsr_core.tables.figures import CellFigure, printed_figure
from fsr_core.tables.lines import TableLine, lines_like, lines_naming, lines_of
from fsr_core.tables.measures import asked_measure, standard_measure, terms_of
from fsr_core.tables.spans import Span, column_span, own_span, placed
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Archive, Evidence

_BELOW_ZERO = terms_of("loss used")
# Some accounts print an outlay in brackets and others do not, so its sign says nothing.
_OUTLAY = re.compile(r"(?i)\b(?:expenses?|costs?|paid|payments?|(?:re)?purchases?)\b")
_EITHER_WAY = re.compile(r"(?i)[(/]|\b(?:benefit|credit|gain|net|other|accrued|prepaid|and)\b")
_COUNTS = re.compile(r"(?i)\b(?:shares|number|employees|units)\b")
_EXCEPTS_COUNTS = re.compile(r"(?i)(?:except|shares in).*?(?<!per )(?<!per-)(?<!common )(?:share|number|thousand)")


@dataclass(frozen=True)
class LineItem:
    label: str
    figure: CellFigure
    span: Span
    evidence: tuple[Evidence, ...]
    arithmetic: str = ""
    """For a quarter that is the difference of two figures for the year to date."""

    @property
    def source(self) -> Source:
        return self.evidence[0].source

    @property
    def is_own(self) -> bool:
        """Whether it is for its source's own period, and not an earlier one that is shown beside that."""
        return self.span.ends == own_span(self.source.profile.period).ends

    @property
    def citation(self) -> str:
        return f"[{', '.join(item.id for item in self.evidence)}{f' = {self.arithmetic}' * bool(self.arithmetic)}]"


def line_items(archive: Archive, source: Source, measure: str, picked: Sequence[TableLine] = ()) -> list[LineItem]:
    """One for each period on which the lines that are plainly the measure agree. A picked line comes before a name."""
    lines = lines_of(archive, source.id)
    own_pick_first = sorted(picked, key=lambda line: line.evidence.source.id != source.id)
    by_pick = next(filter(None, (lines_like(lines, line) for line in own_pick_first)), None)
    by_period: defaultdict[tuple[int, int], list[LineItem]] = defaultdict(list)
    for line in by_pick or lines_naming(lines, measure):
        asked = line.label if by_pick else measure
        items = list(_items(line, asked))
        for item in _as_outlays(items) if _is_cost(line, asked) else items:
            by_period[item.span.ends, item.span.months].append(item)
    return [items[0] for items in by_period.values() if len({item.figure.value for item in items}) == 1]


def first_reported(items: Iterable[LineItem]) -> list[LineItem]:
    """One for each period, oldest first: from the report on that period, or else from the next one."""
    by_period: dict[tuple[int, int], LineItem] = {}
    for item in sorted(items, key=lambda item: (own_span(item.source.profile.period).ends, -item.source.number)):
        by_period.setdefault((item.span.ends, item.span.months), item)
    return [by_period[period] for period in sorted(by_period)]


def with_quarters(items: Sequence[LineItem]) -> list[LineItem]:
    """With each quarter that is not stated, where it is the difference of two figures for the same year to date."""
    by_period = {(item.span.ends, item.span.months): item for item in items}
    derived = [
        _difference(item, before)
        for (ends, months), item in by_period.items()
        if months > 3 and item.span.month and (ends, 3) not in by_period and item.span.quarter in (0, months // 3)
        if (before := by_period.get((ends - 3, months - 3))) and _adds_up(item, before)
    ]
    return sorted([*items, *derived], key=lambda item: (item.span.ends, item.span.months))


def _adds_up(item: LineItem, before: LineItem) -> bool:
    """Averages, rates and amounts a share do not. Of a line that the glossary lacks, only its statement tells."""
    one, other = item.figure, before.figure
    alike = (one.scale, one.unit, one.currency) == (other.scale, other.unit, other.currency)
    return alike and bool(one.currency) and (one.scale > 1 or bool(standard_measure(item.label)))


def _difference(item: LineItem, before: LineItem) -> LineItem:
    later, earlier = item.figure, before.figure
    decimals = max(later.decimals, earlier.decimals)
    arithmetic = f"{later.number:.{later.decimals}f} {'+' if earlier.number < 0 else '-'} "
    return LineItem(
        item.label,
        replace(later, number=round(later.number - earlier.number, decimals), decimals=decimals),
        replace(item.span, months=3, quarter=item.span.months // 3),
        (*item.evidence, *before.evidence),
        f"{arithmetic}{abs(earlier.number):.{earlier.decimals}f}",
    )


def _figure(line: TableLine, column: int, cell: str) -> CellFigure | None:
    """None where its scale is not certain."""
    figure = printed_figure(line.evidence, line.label, column, cell)
    if figure is None or figure.unit:
        return figure
    if _COUNTS.search(f"{line.group} {line.label}") and re.fullmatch(r"[\d,. ]+", cell):
        is_excepted = _EXCEPTS_COUNTS.search(" ".join([*line.table.lead, line.table.header[0]]))
        return None if is_excepted else replace(figure, currency="")
    if figure.scale == 1 and figure.decimals < 2 and line.among_scaled and (figure.currency or line.statement):
        return None
    return replace(figure, currency=line.currency) if figure.scale > 1 and not figure.currency else figure


def _is_cost(line: TableLine, measure: str) -> bool:
    standard = asked_measure(measure)
    return standard.cost if standard else bool(_OUTLAY.search(line.label) and not _EITHER_WAY.search(line.label))


def _as_outlays(items: Sequence[LineItem]) -> list[LineItem]:
    """As positive amounts. A line with both signs holds a credit, and nothing tells which figure that is."""
    if len({item.figure.number > 0 for item in items if item.figure.number}) > 1:
        return []
    return [replace(item, figure=replace(item.figure, number=abs(item.figure.number))) for item in items]


def _items(line: TableLine, measure: str) -> Iterator[LineItem]:
    table, own, standard = line.table, line.evidence.source.profile.period, asked_measure(measure)
    above = (table.header[0], line.group, *reversed(table.lead), line.evidence.passage.heading.rpartition(" › ")[2])
    is_balance = line.statement == "balance" or bool(standard and standard.statement == "balance")
    # "Net loss 120" is no net income of 120.
    says_its_sign = bool((terms_of(line.label) - terms_of(measure)) & _BELOW_ZERO)
    for column, (header, cell) in enumerate(zip(table.header[1:], line.cells[1:], strict=False), 1):
        span, figure = column_span(header, above, line.evidence.source.profile.subject), _figure(line, column, cell)
        if not (span and figure) or (standard and figure.unit) or (says_its_sign and figure.number > 0):
            continue
        is_bare, span = not (span.month or span.quarter or span.months), placed(span, own)
        if is_balance:
            span = replace(span, months=0)
        elif not span.months and own.months == 12 and line.statement:
            span = replace(span, months=12)
        # In a report on a quarter, a bare year could mean the quarter or the year to date.
        if (is_bare and own.months not in (None, 12)) or (
            line.statement and not (is_balance or span.months or is_bare)
        ):
            continue
        is_grouped = not standard and not terms_of(measure) <= terms_of(line.label)
        label = f"{line.group.rstrip(':')}: {line.label}" if is_grouped else line.label
        yield LineItem(label, figure, span, (line.evidence,))

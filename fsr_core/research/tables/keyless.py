"""A row filled with no model: only where a line of a table plainly has the label, and the period is clear."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from fsr_core.citations.gate import Gate
from fsr_core.research.tables.checking import checked
from fsr_core.research.tables.row_sources import RowTask
from fsr_core.retrieval.ranking import by_words
from fsr_core.retrieval.scope import SourceFilter, scope_of
from fsr_core.retrieval.search import words_to_find
from fsr_core.tables.line_items import LineItem, first_reported, line_items, with_quarters
from fsr_core.tables.lines import lines_naming, lines_of
from fsr_core.tables.measures import YEAR_EARLIER, asked_in
from fsr_core.tables.spans import Span, own_span, span_in
from fsr_core.tables.table_file import Cell, Column
from fsr_core.text.periods import named
from fsr_core.workspace.profiles.profile import PERIODIC
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

CLOSEST = 4
NOT_PLAIN = "No line of a table plainly has this label and period."
NEEDS_A_MODEL = "Only a model, or you, can answer this kind of question."
NOT_ITS_OWN = "No source is plainly about this subject alone."


def fill_row(workspace: Workspace, gate: Gate, task: RowTask) -> dict[str, Cell]:
    cells = {}
    for column in task.columns:
        if item := plain_answer(workspace, task, column):
            cell = checked(gate, _as_cell(item))[0]
        else:
            remark = NEEDS_A_MODEL if column.kind in ("choice", "text") else NOT_PLAIN if task.own else NOT_ITS_OWN
            closest = _closest(workspace, task, column)
            cell = Cell(passages=closest, remark=remark, searched=remark != NEEDS_A_MODEL, by="rules")
        cells[column.name] = task.signed(column, cell)
    return cells


def _as_cell(item: LineItem) -> Cell:
    return Cell(
        value=str(item.figure),
        period=str(item.span),
        basis=item.label,
        passages=tuple(evidence.id for evidence in item.evidence),
        arithmetic=item.arithmetic,
        by="rules",
    )


def plain_answer(workspace: Workspace, task: RowTask, column: Column) -> LineItem | None:
    asked = f"{task.row.subject}, {column.asks}"
    # The column's period comes before the row's. One that names two years asks for more than one figure.
    dated = column.asks if named(column.asks, "year") else asked
    if column.kind in ("choice", "text") or len(named(dated, "year")) > 1:
        return None
    archive, measure = workspace.sources, f"{task.part} {asked_in(column.asks, task.own)}".strip()
    picked = [
        line
        for pick in column.picked
        if not task.part
        if (source := pick.passage.partition(".")[0]) not in archive.struck()
        for line in lines_of(archive, source)
        if (line.evidence.id, line.number) == (pick.passage, pick.line)
    ]
    items = [item for source in task.own for item in line_items(archive, source, measure, picked)]
    if not (wanted := _wanted(span_in(dated), task.own, items)):
        return None
    # "The year's revenue" is not a quarter's, and "at the end of the year" is not at the end of one.
    if re.search(r"(?i)\byear\b", YEAR_EARLIER.sub("", column.asks)) and wanted.months not in (0, 12):
        return None
    back = bool(YEAR_EARLIER.search(column.asks))
    # An earlier figure is taken from the report that sets it beside the later one, in case it was restated.
    beside = {item.source for item in items if back and item.is_own and _is_for(item.span, wanted)}
    fitting = [item for item in with_quarters(first_reported(items)) if _is_for(item.span, wanted, back)]
    fitting = [item for item in items if item.source in beside and _is_for(item.span, wanted, back)] + fitting
    length = span_in(dated).months or 12 * (bool(span_in(dated).year) and not span_in(dated).month)
    return _of_length(fitting, length, wanted.months)


def _wanted(asked: Span, sources: Sequence[Source], items: Sequence[LineItem]) -> Span | None:
    """The period that is named, or else that of the newest report, or else the only one that there is."""
    if asked.year:
        return asked
    if asked.month or asked.quarter:
        return None
    reports = [s for s in sources if s.profile.period.end or s.profile.period.fiscal_year]
    reports = [source for source in reports if source.profile.kind in PERIODIC] or reports
    if reports:
        spans = [own_span(source.profile.period) for source in reports]
        return max(spans, key=lambda span: (span.ends, span.months == asked.months, span.months))
    spans = list({item.span for item in items})
    return spans[0] if len(spans) == 1 else None


def _is_for(span: Span, wanted: Span, years_back: int = 0) -> bool:
    if wanted.day and span.month:
        return span.ends == wanted.ends - 12 * years_back
    if wanted.month and span.month:
        return (span.year, span.month) == (wanted.year - years_back, wanted.month)
    at_the_same_point = (span.quarter or 4) == (wanted.quarter or 4)
    return at_the_same_point and span.fiscal_year == (wanted.fiscal_year or wanted.year) - years_back


def _of_length(items: Sequence[LineItem], asked: int, usual: int) -> LineItem | None:
    """A length that was asked for is a condition. Failing a report's own quarter, its year to date will do."""
    items = [item for item in items if asked or not item.arithmetic]
    to_date = [item for item in items if not asked and (usual < item.span.months < 12 or not usual)]
    only = to_date[0] if len({item.span.months for item in to_date}) == 1 else None
    return next((item for item in items if item.span.months in (0, asked or usual)), only)


def _closest(workspace: Workspace, task: RowTask, column: Column) -> tuple[str, ...]:
    """By their words alone: the model of meaning would take ten times as long as all the rest of a fill."""
    query = f"{task.row.subject} {column.asks}"
    scope = scope_of(workspace, query, SourceFilter(task.ids))
    measure, best = asked_in(column.asks, task.own), [s for s in scope.sources[:1] if s in task.own]
    naming = [line.evidence for s in best for line in lines_naming(lines_of(workspace.sources, s.id), measure)]
    rankings = (by_words(workspace, words_to_find(query, group), group.fits, CLOSEST) for group in scope.groups)
    by_turns = (match.evidence for matches in zip_longest(*rankings) for match in matches if match)
    return tuple(dict.fromkeys(item.id for item in (*naming, *by_turns)))[:CLOSEST]

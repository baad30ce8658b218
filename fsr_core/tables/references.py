"""A section refers to a table with one line. What stands in its place is an ordinary cited table, as of that moment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import CHART, TABLE_REFERENCE
from fsr_core.citations.verdicts import State, Verdict
from fsr_core.tables import store
from fsr_core.tables.likeness import by_warning
from fsr_core.tables.spans import span_in
from fsr_core.tables.table_file import Cell
from fsr_core.tables.view import TableView, view
from fsr_core.text.markdown import escape
from fsr_core.workspace.files import slug
from fsr_core.workspace.tables import Table
from fsr_core.workspace.workspace import Workspace

UNLIKE = "Note: not like for like. {}"
_BLANK = "–"
_WITH_ITS_CHART = re.compile(rf"{TABLE_REFERENCE.pattern}(?:\s*({CHART.pattern}))?")


@dataclass(frozen=True)
class _Rendering:
    markdown: str
    cells: dict[str, Sequence[Cell]]
    """Those that each line of the table shows."""


def reference_line(name: str) -> str:
    return f"<!-- table: {slug(name)} -->"


def briefing_text(workspace: Workspace, name: str) -> str:
    """For a model: the table with its citations and warnings, and the line that puts it into a section."""
    return f"{reference_line(name)}\n{_render(view(workspace, name), (), UNLIKE).markdown}"


def referred(workspace: Workspace, text: str) -> dict[str, str]:
    """What each reference in a section shows now, as Markdown."""
    return {found[1]: _rendering(workspace, found[1], UNLIKE).markdown for found in TABLE_REFERENCE.finditer(text)}


def with_tables(
    workspace: Workspace, text: str, verdicts: Sequence[Verdict], unlike: str = UNLIKE
) -> tuple[str, tuple[Verdict, ...]]:
    """The text with each table in place of its reference, and the verdicts on both. `unlike` words a warning."""
    for found in reversed(list(_WITH_ITS_CHART.finditer(text))):
        rendering, (start, end) = _rendering(workspace, found[1], unlike, found[2] or ""), found.span()
        before = "" if not start or text[:start].endswith("\n\n") else "\n"
        after = "" if text[end : end + 2] in ("", "\n", "\n\n") else "\n"
        inserted = f"{before}{rendering.markdown}{after}"
        verdicts = [verdict for verdict in verdicts if not start <= verdict.claim.start < end or rendering.markdown]
        grown = len(inserted) - (end - start)
        own = (_moved(verdict, start + len(before), start + len(before)) for verdict in _verdicts(workspace, rendering))
        others = (_moved(v, grown * (v.claim.start >= end), grown * (v.claim.end >= end)) for v in verdicts)
        text, verdicts = text[:start] + inserted + text[end:], sorted([*others, *own], key=lambda v: v.claim.start)
    return text, tuple(verdicts)


def state_of(cells: Sequence[Cell]) -> State:
    """How the least checked of them was checked."""
    if any(cell.status == "doubtful" for cell in cells):
        return "doubtful"
    by = {cell.by for cell in cells} - {"formula"}
    return "accepted" if "analyst" in by else "reviewed" if by == {"model"} else "figures"


def _rendering(workspace: Workspace, reference: str, unlike: str, chart: str = "") -> _Rendering:
    """Of a table that has been deleted, nothing."""
    name, *columns = (part.strip() for part in reference.split("|"))
    return (
        _render(view(workspace, name), columns, unlike, chart) if store.exists(workspace, name) else _Rendering("", {})
    )


def _render(shown: TableView, names: Sequence[str], unlike: str, chart: str = "") -> _Rendering:
    """A doubtful cell is not published, and a row with nothing to show is left blank."""
    wanted = {name.casefold() for name in names}
    numbers = [n for n, column in enumerate(shown.columns) if column.name.casefold() in wanted]
    numbers = numbers or list(range(len(shown.columns)))
    sound = [[cell if cell.status in ("found", "derived") else Cell() for cell in row.cells] for row in shown.rows]
    if not any(cells[n].value for cells in sound for n in numbers):
        return _Rendering("", {})

    def heading(number: int) -> str:
        periods = {cells[number].period for cells in sound if cells[number].value}
        lengths = {f"{months} months" * bool(months) for months in (span_in(period).months for period in periods)}
        period = next((shared.pop() for shared in (periods, lengths) if len(shared) == 1), "")
        return escape(shown.columns[number].name + f" ({period})" * bool(period))

    def cited(cell: Cell, number: int) -> str:
        return f"{escape(shown.value(cell, number))} {cell.citation}".strip() or _BLANK

    by_row = zip(shown.rows, sound, strict=True)
    rows = tuple((escape(row.name), *(cited(cells[n], n) for n in numbers)) for row, cells in by_row)
    table = str(Table((), ("", *map(heading, numbers)), rows))
    grouped = by_warning((shown.columns[number].name, shown.warnings[number]) for number in numbers)
    notes = " ".join(f"{', '.join(names)}: {warning.details}." for warning, names in grouped.items())
    blocks = [f"*{escape(shown.title)}*", table, chart, notes and f"*{escape(unlike.format(notes))}*"]
    by_line = zip(table.split("\n")[2:], sound, strict=True)
    return _Rendering(
        "\n\n".join(filter(None, blocks)),
        {line: [cells[n] for n in numbers if cells[n].value] for line, cells in by_line},
    )


def _verdicts(workspace: Workspace, rendering: _Rendering) -> list[Verdict]:
    """The gate finds the passages and workings. Each cell was judged alone when it was filled, and that stands."""

    def as_judged(verdict: Verdict) -> Verdict:
        cells = rendering.cells.get(verdict.claim.text)
        if not all(workspace.sources.intact(item.source) for item in verdict.evidence):
            return verdict
        state = state_of(cells) if cells else "interpretation"
        return replace(verdict, state=state, reason="", by_hand=state == "accepted")

    return list(map(as_judged, Gate(workspace).check_current(rendering.markdown)))


def _moved(verdict: Verdict, start: int, end: int) -> Verdict:
    return replace(
        verdict, claim=replace(verdict.claim, start=verdict.claim.start + start, end=verdict.claim.end + end)
    )

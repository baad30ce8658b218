"""Setting and removing the line under a section's table that asks for a chart of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fsr_core.citations.claims import LINE
from fsr_core.citations.markers import CHART, TABLE_REFERENCE
from fsr_core.errors import FsrError
from fsr_core.export.charts.chart import MOST_SERIES, ChartKind, chart_of
from fsr_core.export.charts.grid import Grid
from fsr_core.export.parsing import parse
from fsr_core.export.tree import tables_in
from fsr_core.tables.references import with_tables
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class ChartableTable:
    number: int
    """Its place among all the text's tables, from 1."""
    caption: str
    series: tuple[str, ...]
    kind: ChartKind | None
    """Of the chart that it has now."""
    charted: tuple[str, ...]


class SectionCharts:
    """Its tables include the evidence tables that the section only refers to."""

    def __init__(self, workspace: Workspace, text: str) -> None:
        references = (found[0] for found in TABLE_REFERENCE.finditer(text))
        # The reference stays in front of its table, which tells that table from a typed copy of it.
        self._shown = {one: f"{one}\n\n{with_tables(workspace, one, ())[0]}" for one in references}
        self._text = TABLE_REFERENCE.sub(lambda found: self._shown[found[0]], text)
        self._tables = tables_in(parse(self._text))

    def tables(self) -> list[ChartableTable]:
        found = []
        for number, table in enumerate(self._tables, 1):
            if names := [n for n in Grid.of(table).names if chart_of(replace(table, text=_request("bar", [n])))]:
                chart = chart_of(table)
                kind, charted = (chart.kind, tuple(series.name for series in chart.series)) if chart else (None, ())
                found.append(ChartableTable(number, table.caption, tuple(names), kind, charted))
        return found

    def with_chart(self, table_number: int, kind: ChartKind | None, series: Sequence[str] = ()) -> str:
        """The text with that table's chart set, or taken away. With no `series`, the first few alike are drawn."""
        if not 1 <= table_number <= len(self._tables):
            raise FsrError(f"This text has no table {table_number}.")
        table, lines = self._tables[table_number - 1], LINE.findall(self._text)
        own = "".join(lines[table.lines.start : table.lines.stop])
        own = re.sub(rf"[\s>]*{CHART.pattern}", "", own).rstrip() + "\n"
        if kind:
            chart = chart_of(replace(table, text=_request(kind, series)))
            if chart is None:
                raise FsrError("This table has no two figures of one unit, for periods of one length, to chart.")
            if series and len(chart.series) < len(set(series)):
                raise FsrError(f"A chart holds up to {MOST_SERIES} series, and all must have the same unit.")
            margin = re.split(r"[^ \t>]", lines[table.lines.start + 1])[0]
            own += f"{margin.rstrip()}\n{margin}<!-- chart: {_request(kind, series)} -->\n"
        rest = "".join(lines[table.lines.stop :])
        text = "".join(lines[: table.lines.start]) + own + "\n" * bool(re.match(r"[ \t]*[^\s>]", rest)) + rest
        for reference, shown in self._shown.items():
            if text.count(shown) < self._text.count(shown):
                raise FsrError("This table's note is too long for a chart to stand under it. Show fewer columns.")
            text = text.replace(shown, reference)
        return text


def _request(kind: ChartKind, series: Sequence[str]) -> str:
    # A full stop would end a sentence, and the gate would take the halves for claims.
    names = ", ".join(" ".join(re.sub(r"[<>\[\].!?。！？|]", " ", name).split()) for name in series)
    return f"{kind}; rows: {names}" if names else kind

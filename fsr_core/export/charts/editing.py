"""Charting a section's tables, among them the evidence tables that it only refers to."""

from collections.abc import Sequence

from fsr_core.citations.markers import TABLE_REFERENCE
from fsr_core.errors import FsrError
from fsr_core.export.charts.chart import ChartableTable, ChartKind, chartable_tables, with_chart
from fsr_core.tables.references import with_tables
from fsr_core.workspace.workspace import Workspace


class SectionCharts:
    def __init__(self, workspace: Workspace, text: str) -> None:
        references = [found[0] for found in TABLE_REFERENCE.finditer(text)]
        self._shown = [(reference, with_tables(workspace, reference, ())[0]) for reference in references]
        # The reference stays in front of its table, which tells that table from a typed copy of it.
        self._text = TABLE_REFERENCE.sub(lambda found: self._with_table(found[0]), text)

    def tables(self) -> list[ChartableTable]:
        return chartable_tables(self._text)

    def with_chart(self, table_number: int, kind: ChartKind | None, series: Sequence[str] = ()) -> str:
        """The section's text, which still only refers to its evidence tables."""
        text = with_chart(self._text, table_number, kind, series)
        for reference, _ in self._shown:
            if self._with_table(reference) not in text:
                raise FsrError("This table's note is too long for a chart to stand under it. Show fewer columns.")
            text = text.replace(self._with_table(reference), reference, 1)
        return text

    def _with_table(self, reference: str) -> str:
        return f"{reference}\n\n{dict(self._shown)[reference]}"

"""Passages as Markdown that the gate finds verbatim."""

from fsr_core.citations.report import escape
from fsr_core.workspace.sources import Evidence
from fsr_core.workspace.tables import Table


def quote(evidence: Evidence) -> str:
    if table := Table.parse(evidence.text):
        header = tuple(map(escape, table.header))
        rows = tuple(tuple(map(escape, row)) for row in table.rows)
        return f"{escape(' '.join(table.lead))} [{evidence.id}]\n\n{Table((), header, rows)}".lstrip()
    return f"> {escape(' '.join(evidence.text.split()))} [{evidence.id}]"

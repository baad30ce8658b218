"""Taking a purged source out of every table."""

import re
from collections.abc import Set

from fsr_core.citations.markers import source_of
from fsr_core.tables import store
from fsr_core.tables.table_file import Column, EvidenceTable, TableRow
from fsr_core.workspace.workspace import TABLES, Workspace


def forget(workspace: Workspace, source_ids: Set[str]) -> None:
    """Its rows go, and so does every cell that cites it, a correction too. So do earlier versions that name it."""

    def row_without(row: TableRow) -> TableRow:
        cells = {name: c for name, c in row.cells.items() if source_ids.isdisjoint(map(source_of, c.passages))}
        return row.model_copy(update={"cells": cells})

    def column_without(column: Column) -> Column:
        picked = tuple(line for line in column.picked if source_of(line.passage) not in source_ids)
        return column.model_copy(update={"picked": picked})

    def without(table: EvidenceTable) -> EvidenceTable:
        rows = tuple(row_without(row) for row in table.rows if not (row.sources and source_ids >= set(row.sources)))
        return table.model_copy(update={"rows": rows, "columns": tuple(map(column_without, table.columns))})

    for name in store.table_names(workspace):
        store.update(workspace, name, without)
    for version in workspace.files.path(f".fsr/versions/{TABLES}").glob("*/*"):
        if not source_ids.isdisjoint(re.findall(r"S\d+", version.read_text(encoding="utf-8"))):
            version.unlink()

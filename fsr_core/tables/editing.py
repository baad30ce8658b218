"""What the analyst can change about a table's rows and columns."""

from collections.abc import Callable, Collection, Sequence

from fsr_core.errors import FsrError
from fsr_core.tables import store
from fsr_core.tables.formulas import check_formulas
from fsr_core.tables.table_file import Cell, Column, EvidenceTable, PickedLine, TableRow
from fsr_core.workspace.workspace import Workspace


def each_source(workspace: Workspace) -> list[TableRow]:
    return [TableRow(sources=(source.id,)) for source in workspace.sources.live()]


def extend(
    workspace: Workspace,
    name: str,
    rows: Sequence[TableRow] = (),
    columns: Sequence[Column] = (),
    backbone: str | None = None,
    *,
    planned: bool = False,
) -> None:
    """Make the table, or add to it. A column with a name that is there already takes that one's place."""
    if not any(map(str.isalnum, name)):
        raise FsrError("The table needs a name.")
    if unknown := [id for row in rows for id in row.sources if not workspace.sources.get(id)]:
        raise FsrError(f"There is no source {unknown[0]}.")

    files = {source.filename: source.id for source in workspace.sources.live() if source.filename}
    rows = [TableRow(sources=(files[row.subject],)) if row.subject in files else row for row in rows]

    def identity(row: TableRow) -> tuple[str, ...]:
        return row.subject.casefold(), *map(workspace.sources.newest_version, row.sources)

    def extended(table: EvidenceTable) -> EvidenceTable:
        by_identity = {identity(row): row for row in table.rows}
        new_rows = {identity(row): row for row in rows if identity(row) not in by_identity}
        by_name = {column.name.casefold(): column for column in table.columns}
        for column in columns:
            earlier = by_name.get(column.name.casefold(), column)
            picked = earlier.picked if earlier.asks == column.asks else ()
            by_name[column.name.casefold()] = column.model_copy(update={"name": earlier.name, "picked": picked})
        table = EvidenceTable(
            title=table.title,
            backbone=backbone or table.backbone,
            planned=planned or table.planned,
            columns=tuple(by_name.values()),
            rows=(*table.rows, *new_rows.values()),
        )
        if not (table.rows and table.questions):
            raise FsrError("A table needs at least one row, and one column that is not a formula.")
        check_formulas(table.columns)
        return table

    store.update(workspace, name, extended)


def remove(workspace: Workspace, name: str, *, rows: Collection[str] = (), columns: Collection[str] = ()) -> None:
    """`rows` holds their keys, and `columns` their names."""

    def without(table: EvidenceTable) -> EvidenceTable:
        kept_columns = tuple(column for column in table.columns if column.name not in columns)
        check_formulas(kept_columns)
        kept_rows = tuple(
            row.model_copy(update={"cells": {key: cell for key, cell in row.cells.items() if key not in columns}})
            for row in table.rows
            if row.key not in rows
        )
        return table.model_copy(update={"rows": kept_rows, "columns": kept_columns})

    store.replace(workspace, name, without)


def pick(workspace: Workspace, name: str, column_name: str, line: PickedLine) -> None:
    """Have the next fill look for this line of a source's table in every row that no model or analyst has answered."""

    def with_pick(column: Column) -> Column:
        source = line.passage.partition(".")[0]
        others = (other for other in column.picked if other.passage.partition(".")[0] != source)
        return column.model_copy(update={"picked": (line, *others)}) if column.name == column_name else column

    store.update(workspace, name, lambda t: t.model_copy(update={"columns": tuple(map(with_pick, t.columns))}))


def undo_correction(workspace: Workspace, name: str, row: TableRow, column_name: str) -> None:
    """The cell is due again."""
    _clear(workspace, name, lambda current, column, _: (current.key, column) == (row.key, column_name))


def try_again(workspace: Workspace, name: str) -> None:
    """Make the cells due again that were tried, and are open or doubtful."""
    _clear(workspace, name, lambda _, __, cell: cell.status in ("open", "doubtful") and not cell.is_corrected)


def _clear(workspace: Workspace, name: str, goes: Callable[[TableRow, str, Cell], bool]) -> None:
    def cleared(row: TableRow) -> TableRow:
        return row.model_copy(update={"cells": {key: c for key, c in row.cells.items() if not goes(row, key, c)}})

    store.replace(workspace, name, lambda table: table.model_copy(update={"rows": tuple(map(cleared, table.rows))}))

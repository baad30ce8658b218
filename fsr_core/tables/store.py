"""The files under `tables/`. Every change starts from what the file holds at that moment."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from pydantic import ValidationError

from fsr_core.errors import FsrError
from fsr_core.settings import describe_invalid
from fsr_core.tables.table_file import Cell, EvidenceTable, TableRow
from fsr_core.workspace.files import slug
from fsr_core.workspace.workspace import TABLES, Workspace, table_path


def table_names(workspace: Workspace) -> list[str]:
    return sorted(path.stem for path in workspace.files.path(TABLES).glob("*.json") if path.stem == slug(path.stem))


def exists(workspace: Workspace, name: str) -> bool:
    return workspace.files.path(table_path(name)).is_file()


def stamp(workspace: Workspace, name: str) -> str:
    """Changes whenever the table does."""
    return workspace.files.read(table_path(name)).version


def load(workspace: Workspace, name: str) -> EvidenceTable:
    if not exists(workspace, name):
        known = ", ".join(table_names(workspace))
        raise FsrError(f"There is no table named {name}. " + (f"There are: {known}." if known else "Make one first."))
    return _parsed(workspace.files.read(table_path(name)).text, table_path(name))


def update(workspace: Workspace, name: str, change: Callable[[EvidenceTable], EvidenceTable]) -> None:
    """A table that does not exist yet starts empty, with `name` as its title."""

    def changed(text: str) -> str:
        table = _parsed(text, table_path(name)) if text else EvidenceTable(title=" ".join(name.split()))
        return _written(change(table))

    workspace.files.update(table_path(name), changed)


def replace(workspace: Workspace, name: str, change: Callable[[EvidenceTable], EvidenceTable]) -> None:
    """Like `update`, for a change that takes something away: the table as it was is kept as an earlier version."""
    seen = stamp(workspace, name)
    workspace.files.save(table_path(name), _written(change(load(workspace, name))), replaces=seen)


def save_cells(workspace: Workspace, name: str, cells: Mapping[str, Mapping[str, Cell]]) -> None:
    """By row key and column name. A correction is replaced only by another, and a cell with no place is dropped."""

    def with_cells(table: EvidenceTable) -> EvidenceTable:
        names = {column.name for column in table.columns}

        def merged(row: TableRow) -> TableRow:
            kept = {column for column, cell in row.cells.items() if cell.is_corrected}
            new = {c: one for c, one in cells[row.key].items() if c in names and (one.by == "analyst" or c not in kept)}
            return row.model_copy(update={"cells": row.cells | new})

        return table.model_copy(update={"rows": tuple(merged(row) if row.key in cells else row for row in table.rows)})

    if any(cells.values()) and exists(workspace, name):
        update(workspace, name, with_cells)


@lru_cache(maxsize=8)
def _parsed(text: str, path: str) -> EvidenceTable:
    try:
        return EvidenceTable.model_validate_json(text)
    except ValidationError as error:
        raise FsrError(f"{path} is damaged: {describe_invalid(error)}.") from None


def _written(table: EvidenceTable) -> str:
    return table.model_dump_json(indent=1, exclude_defaults=True) + "\n"

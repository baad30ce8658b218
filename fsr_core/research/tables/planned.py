"""A table that a run makes for itself, from a planner's rows and columns."""

from collections.abc import Sequence
from contextlib import suppress

from fsr_core.errors import AlreadyRunningError
from fsr_core.research.runs.run import Run
from fsr_core.research.tables.filling import fill_rows, holding
from fsr_core.research.tables.row_sources import due_rows
from fsr_core.settings import EXTRACTIVE
from fsr_core.tables import editing, store
from fsr_core.tables.definitions import parse_column, parse_row
from fsr_core.workspace.workspace import Workspace


def plan_table(workspace: Workspace, title: str, rows: Sequence[str], columns: Sequence[str]) -> None:
    """Make or extend a table, from lines as `fsr table` takes them. Raises FsrError, saying what to mend."""
    editing.extend(workspace, title, list(map(parse_row, rows)), list(map(parse_column, columns)), planned=True)


def fill_planned_tables(run: Run) -> None:
    """With the run's builder and budget. It does only what is due, so it can be called after every round."""
    for name in store.table_names(run.workspace):
        if (table := store.load(run.workspace, name)).planned:
            with suppress(AlreadyRunningError), holding(run.workspace, name):
                fill_rows(run, name, due_rows(run.workspace, table, with_model=run.settings.builder != EXTRACTIVE))

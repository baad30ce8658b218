"""The analyst's look at a cell, and their correction of it."""

from dataclasses import replace

from fsr_core.citations.gate import Gate
from fsr_core.citations.markers import named_ids
from fsr_core.citations.verdicts import Verdict
from fsr_core.errors import FsrError
from fsr_core.research.tables.checking import checked
from fsr_core.tables import store
from fsr_core.tables.figures import figure_in
from fsr_core.tables.references import state_of
from fsr_core.tables.table_file import Cell, Column, TableRow
from fsr_core.workspace.workspace import Workspace


def verdict_on(workspace: Workspace, cell: Cell) -> Verdict | None:
    """How the cell was checked, with its working. None when it has no value or cites nothing."""
    if not (cell.value and cell.passages):
        return None
    verdict = checked(Gate(workspace), cell.model_copy(update={"basis": ""}) if cell.by == "formula" else cell)[1]
    return replace(verdict, state=state_of([cell]), reason=cell.remark, by_hand=cell.by == "analyst")


def correct(
    workspace: Workspace, name: str, row: TableRow, column: Column, value: str, period: str = "", passages: str = ""
) -> None:
    """It is always saved, and no fill replaces it. It cites `passages` only if they bear it out."""
    value, period, ids = " ".join(value.split()), " ".join(period.split()), tuple(named_ids(passages.upper()))
    if not value:
        raise FsrError("The value is empty.")
    if column.kind in ("figure", "formula") and not figure_in(value):
        raise FsrError("This column holds figures. Write one with its unit, such as $1,250.5 million or 12%.")
    if unknown := [id for id in ids if not workspace.sources.evidence(id)]:
        raise FsrError(f"There is no passage {unknown[0]}.")
    cell, earlier = Cell(status="found", value=value, period=period, by="analyst"), row.cells.get(column.name, Cell())
    if (earlier.value, earlier.passages) == (value, ids):
        status = "derived" if earlier.arithmetic else "found"
        cell = earlier.model_copy(update={"status": status, "period": period, "remark": "", "by": "analyst"})
    elif ids:
        holds = checked(Gate(workspace), cited := cell.model_copy(update={"passages": ids}))[0].value
        cell = (
            cited
            if holds
            else cell.model_copy(update={"remark": f"It is not in {', '.join(ids)}, so it cites nothing."})
        )
    store.save_cells(workspace, name, {row.key: {column.name: cell.sealed()}})

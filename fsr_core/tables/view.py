"""A table as it is shown everywhere: with its formulas computed, and without what rests on a struck source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fsr_core.citations.markers import source_of
from fsr_core.tables import store
from fsr_core.tables.figures import figure_in, shared_scale
from fsr_core.tables.formulas import computed, referred_columns
from fsr_core.tables.likeness import Unlikeness, unlikenesses
from fsr_core.tables.table_file import Cell, Column, TableRow
from fsr_core.workspace.files import slug
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Archive
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class ShownRow:
    stored: TableRow
    name: str
    source: Source | None
    """For a row that has one source, its newest version."""
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class TableView:
    name: str
    title: str
    columns: tuple[Column, ...]
    rows: tuple[ShownRow, ...]
    warnings: tuple[tuple[Unlikeness, ...], ...]
    """For each column."""

    @cached_property
    def scales(self) -> list[float]:
        """A column's figures share one, so that they can be compared at a glance, sorted and summed."""
        columns = ((figure_in(row.cells[n].value) for row in self.rows) for n in range(len(self.columns)))
        return [shared_scale(filter(None, figures)) for figures in columns]

    def value(self, cell: Cell, column: int) -> str:
        """In its column's scale. The cell itself keeps the source's."""
        figure, scale = figure_in(cell.value), self.scales[column]
        return str(figure.at(scale)) if figure and figure.at(scale) != figure else cell.value

    @property
    def tally(self) -> str:
        """Such as `18 found, 2 open`."""
        counts = Counter(cell.status for row in self.rows for cell in row.cells)
        return ", ".join(f"{counts[s]} {s}" for s in ("found", "derived", "doubtful", "open") if counts[s]) or "empty"


def view(workspace: Workspace, name: str) -> TableView:
    table, archive = store.load(workspace, name), workspace.sources
    struck, not_live = archive.struck(), archive.not_live()
    stored = [row for row in table.rows if not row.sources or not struck.issuperset(row.sources)]
    sources = [archive.get(archive.newest_version(row.sources[0])) if len(row.sources) == 1 else None for row in stored]
    rows = []
    for row, row_name, source in zip(stored, _names(stored, sources), sources, strict=True):
        cells: dict[str, Cell] = {}
        for column in table.columns:
            cell = row.cells.get(column.name, Cell())
            if column.kind == "formula" and not cell.is_corrected:
                cells[column.name.casefold()] = computed(column, cells)
            else:
                cells[column.name.casefold()] = _as_it_stands(archive, cell, column, struck, not_live)
        rows.append(ShownRow(row, row_name, source, tuple(cells[column.name.casefold()] for column in table.columns)))
    warnings: dict[str, tuple[Unlikeness, ...]] = {}
    for number, column in enumerate(table.columns):
        # A share of things that are defined differently is no more alike than they are.
        inputs = referred_columns(column) if column.kind == "formula" else []
        inherited = (one for name in inputs for one in warnings.get(name, ()) if one.respect == "definition")
        own = unlikenesses({row.name: row.cells[number] for row in rows})
        warnings[column.name.casefold()] = tuple(dict.fromkeys([*own, *inherited]))
    return TableView(
        slug(name),
        table.title,
        table.columns,
        tuple(rows),
        tuple(warnings[column.name.casefold()] for column in table.columns),
    )


def _names(rows: Sequence[TableRow], sources: Sequence[Source | None]) -> list[str]:
    def short(row: TableRow, source: Source | None) -> str:
        if row.subject or not source:
            return row.subject or ", ".join(row.sources)
        profile = source.profile
        period = str(profile.period).partition(",")[0] if profile.period.fiscal_year else profile.year
        return f"{profile.short_name}, {period}" if period and (profile.subject or profile.authors) else source.title

    names = [short(row, source) for row, source in zip(rows, sources, strict=True)]
    uses = Counter(names)
    told_apart = (
        (source and source.filename) or ", ".join(row.sources) for row, source in zip(rows, sources, strict=True)
    )
    return [
        f"{name} ({more})" if uses[name] > 1 and more else name for name, more in zip(names, told_apart, strict=True)
    ]


def _as_it_stands(archive: Archive, cell: Cell, column: Column, struck: set[str], not_live: set[str]) -> Cell:
    """The stored cell stays as it is, so a strike can be undone."""
    standing = tuple(id for id in cell.passages if source_of(id) not in struck)
    if cell.by != "analyst" and cell.is_corrected:
        return Cell(status="found", value=cell.value, period=cell.period, by="analyst")
    if cell.by == "analyst" or cell.status == "open":
        return cell if standing == cell.passages else cell.model_copy(update={"passages": standing})
    if standing != cell.passages:
        return Cell(remark="Its source was struck.")
    if cell.asked != column.version:
        return Cell(remark="Its question has changed.")
    if any(archive.state(id).superseded_by for id in not_live.intersection(map(source_of, cell.passages))):
        return cell.model_copy(update={"status": "doubtful", "remark": "Its source has been replaced since."})
    return cell

"""Which sources a row is answered from, and which of its cells are due."""

from dataclasses import dataclass
from functools import cached_property

from fsr_core.citations.markers import source_of
from fsr_core.retrieval.scope import SourceFilter, scope_of
from fsr_core.retrieval.subjects import named_in, subjects_of
from fsr_core.tables.measures import asked_in
from fsr_core.tables.table_file import Cell, Column, EvidenceTable, TableRow
from fsr_core.text.periods import scan_periods
from fsr_core.text.words import search_words
from fsr_core.workspace.files import fingerprint
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class RowTask:
    row: TableRow
    columns: tuple[Column, ...]
    """Those that are due."""
    sources: tuple[Source, ...]
    """All that the row may be answered from."""
    own: tuple[Source, ...]
    """Those that are plainly the row's subject's own, and of no other subject."""

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(source.id for source in self.sources)

    @property
    def name(self) -> str:
        return self.row.subject or self.sources[0].title

    @cached_property
    def part(self) -> str:
        """What its subject says beyond whose sources these are, and when: `freight` in `Acme freight, 2031`."""
        known = {word for source in self.own for word in _title_words(source)}
        words = asked_in(self.row.subject, self.own).split()
        return " ".join(word for word in words if not known.issuperset(search_words(word)))

    def signed(self, column: Column, cell: Cell) -> Cell:
        """With what it answers and was read from, by which a later fill tells whether it is still current."""
        update = {"asked": column.version, "read": self.ids, "picks": _picks(column) if cell.by == "rules" else ""}
        return cell.model_copy(update=update).sealed()


def due_rows(workspace: Workspace, table: EvidenceTable, *, with_model: bool) -> list[RowTask]:
    live, tasks = {source.id: source for source in workspace.sources.live()}, []
    for row in table.rows:
        sources, own = _sources(workspace, row, live)
        ids = {source.id for source in sources}

        def is_due(column: Column, cell: Cell, ids: set[str] = ids) -> bool:
            if cell.is_corrected:
                return False
            if cell.status in ("open", "doubtful") and with_model and cell.by == "rules":
                return True
            # A source that is lost matters only if it is cited. One that is gained may hold a better answer.
            moved = not ids.issubset(cell.read) or not ids.issuperset(map(source_of, cell.passages))
            return moved or cell.asked != column.version or (cell.by == "rules" and cell.picks != _picks(column))

        columns = tuple(column for column in table.questions if is_due(column, row.cells.get(column.name, Cell())))
        if columns and sources:
            tasks.append(RowTask(row, columns, sources, own))
    return tasks


def _picks(column: Column) -> str:
    return fingerprint(*map(repr, column.picked)) if column.picked else ""


def _sources(
    workspace: Workspace, row: TableRow, live: dict[str, Source]
) -> tuple[tuple[Source, ...], tuple[Source, ...]]:
    if row.sources:
        sources = tuple(
            live[id] for id in dict.fromkeys(map(workspace.sources.newest_version, row.sources)) if id in live
        )
        if not row.subject:
            return sources, sources
    else:
        sources = tuple(live.values())
    subjects = subjects_of(sources)
    if named := named_in(row.subject, subjects, workspace.index):
        scope = scope_of(workspace, row.subject, SourceFilter([source.id for source in sources]))
        return scope.sources, tuple(next(iter(named)).sources) if len(named) == 1 else ()
    words = set(search_words(scan_periods(row.subject)[1]))
    titled = tuple(source for source in sources if words <= _title_words(source))
    return titled or sources, titled if len(subjects_of(titled)) < 2 else ()


def _title_words(source: Source) -> set[str]:
    profile = source.profile
    return set(search_words(" ".join([source.title, source.filename, profile.short_name, *profile.tickers])))

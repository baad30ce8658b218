"""Filling a table's due cells: what that will take, the work, and where it stands."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from math import ceil

from filelock import FileLock, Timeout

from fsr_core.backbones.prices import price
from fsr_core.errors import AlreadyRunningError, CapReachedError, FsrError, StoppedError
from fsr_core.research.runs.estimate import Estimate
from fsr_core.research.runs.metering import count_lost_calls
from fsr_core.research.runs.run import Run, open_backbones
from fsr_core.research.runs.status import Status
from fsr_core.research.tables import keyless
from fsr_core.research.tables.row_session import OPENING_TOKENS, OPENING_TOKENS_A_COLUMN, RowSession
from fsr_core.research.tables.row_sources import RowTask, due_rows
from fsr_core.settings import EXTRACTIVE, Credentials, Settings
from fsr_core.tables import store
from fsr_core.tables.table_file import Cell, EvidenceTable
from fsr_core.tables.view import view
from fsr_core.workspace.files import slug
from fsr_core.workspace.records import Outcome, TableMark
from fsr_core.workspace.workspace import Workspace

# A session reads its opening passages about twice, and the reviewer reads some of them again.
READINGS, TOKENS_OUT_A_CELL, ROW_SECONDS, CELL_SECONDS = 2.5, 100, 6, 1.2
KEYLESS_CELL_SECONDS = 0.05
_MOST_SAVES = 20
"""With no model. Each save writes the whole table, which takes longer than to fill a row of a large one."""


def settings_of(workspace: Workspace, table: EvidenceTable) -> Settings:
    """The table's own backbone does all of its work. Without one, the workspace's builder does."""
    backbone = table.backbone or workspace.settings.builder
    helper = None if table.backbone or backbone == EXTRACTIVE else workspace.settings.helper
    return workspace.settings.changed(builder=backbone, writer=backbone, helper=helper)


def due(workspace: Workspace, name: str) -> list[RowTask]:
    table = store.load(workspace, name)
    return due_rows(workspace, table, with_model=settings_of(workspace, table).builder != EXTRACTIVE)


def estimate_fill(settings: Settings, tasks: Sequence[RowTask]) -> Estimate:
    cells = sum(len(task.columns) for task in tasks)
    if settings.builder == EXTRACTIVE or not tasks:
        return Estimate(KEYLESS_CELL_SECONDS * cells, 0)
    tokens = READINGS * (OPENING_TOKENS * len(tasks) + OPENING_TOKENS_A_COLUMN * cells)
    seconds = ceil(len(tasks) / settings.workers) * (ROW_SECONDS + CELL_SECONDS * cells / len(tasks))
    return Estimate(seconds, price(settings.builder, int(tokens), TOKENS_OUT_A_CELL * cells))


def fill(workspace: Workspace, name: str, credentials: Credentials | None = None) -> TableMark:
    """Fill what is due, and say how that ended. It works while the research runs. Raises FsrError when it fails."""
    credentials, marks = credentials or Credentials.from_environment(), workspace.journal(TableMark)

    def end(outcome: Outcome, message: str) -> TableMark:
        marks.add(mark := TableMark(table=slug(name), state=outcome, message=message))
        return mark

    with holding(workspace, name):
        states = [mark.state for mark in _marks(workspace, name) if mark.state != "queued"]
        if states[-1:] == ["started"] and not workspace.is_running():
            count_lost_calls(workspace)
        marks.add(TableMark(table=slug(name), state="started"))
        try:
            settings = settings_of(workspace, store.load(workspace, name))
            run = Run(workspace, credentials, settings, heeds_stop=False, patient=True)
            open_backbones(run.settings, credentials)
            fill_rows(run, name, due(workspace, name))
            return end("done", f"Cells: {view(workspace, name).tally}.")
        except (StoppedError, KeyboardInterrupt):
            return end("stopped", "Stopped. Finished cells are kept.")
        except CapReachedError as cap:
            return end("cut_short", f"Cut short. {cap} Finished cells are kept. Raise the cap to fill the rest.")
        except FsrError as error:
            end("failed", str(error))
            raise


def fill_rows(run: Run, name: str, tasks: Sequence[RowTask]) -> None:
    """A model fills rows side by side, and each is saved as it finishes. The rules fill and save a few at a time."""
    workspace, asked = run.workspace, len(_marks(run.workspace, name))

    def save(filled: Sequence[tuple[RowTask, Mapping[str, Cell]]]) -> None:
        # A source that was purged meanwhile must not come back in a cell.
        struck = workspace.sources.struck()
        store.save_cells(
            workspace, name, {task.row.key: cells for task, cells in filled if struck.isdisjoint(task.ids)}
        )

    def session_for(task: RowTask) -> AbstractContextManager[str]:
        if any(mark.state == "stopped" for mark in _marks(workspace, name)[asked:]):
            raise StoppedError
        return run.session(f"table-{slug(name, 24)}-{task.row.key}", f"Filling the row of {task.name}")

    def by_model(task: RowTask) -> None:
        with session_for(task) as session:
            RowSession(run, task, session, lambda cells: save([(task, cells)])).fill()

    if run.settings.builder != EXTRACTIVE:
        run.in_parallel(by_model, tasks)
        return
    size = len(tasks) // _MOST_SAVES + 1
    for start in range(0, len(tasks), size):
        with session_for(tasks[start]):
            save([(task, keyless.fill_row(workspace, run.gate, task)) for task in tasks[start : start + size]])


def fill_status(workspace: Workspace, name: str) -> Status:
    try:
        with _lock(workspace, name).acquire(timeout=0.03, poll_interval=0.01):
            last = next(reversed(_marks(workspace, name)), None)
    except Timeout:
        return Status("running", "")
    if last is None:
        return Status("new", "")
    if last.state == "started":
        return Status("interrupted", "The fill was interrupted. Finished cells are kept.")
    return Status(last.state, last.message)


def stop_fill(workspace: Workspace, name: str) -> None:
    """No further row is started, in whichever process the table is being filled."""
    mark = TableMark(table=slug(name), state="stopped", message="Stopped. Finished cells are kept.")
    workspace.journal(TableMark).add(mark)


def _marks(workspace: Workspace, name: str) -> list[TableMark]:
    return [mark for mark in workspace.journal(TableMark).read() if mark.table == slug(name)]


def _lock(workspace: Workspace, name: str) -> FileLock:
    return FileLock(workspace.files.path(f".fsr/table-{slug(name)}.lock"))


@contextmanager
def holding(workspace: Workspace, name: str) -> Iterator[None]:
    """Only one process fills a table at a time. The system releases the lock if that one dies."""
    try:
        held = _lock(workspace, name).acquire(timeout=1)
    except Timeout:
        raise AlreadyRunningError(f"The table {name} is being filled by another process.") from None
    with held:
        yield

"""One task's research inside an experiment: the pipeline's own steps, on the experiment's budget."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fsr_core.research import pipeline
from fsr_core.research.building import rounds
from fsr_core.research.engines import Builder
from fsr_core.research.runs.metering import count_lost_calls
from fsr_core.research.runs.run import Run
from fsr_core.research.writing import length
from fsr_core.settings import Credentials
from fsr_core.workspace.files import naming
from fsr_core.workspace.journal import Journal
from fsr_core.workspace.notes import short_name
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.records import Spend, Stint
from fsr_core.workspace.reports import ReportRequest
from fsr_core.workspace.workspace import Workspace


class _SharedSpending(Journal[Spend]):
    """Each call goes on the experiment's bill as it is made, and so once, however often its workspace is copied."""

    def __init__(self, own: Journal[Spend], bill: Journal[Spend]) -> None:
        super().__init__(own.path, Spend)
        self._bill = bill

    def add(self, *records: Spend) -> None:
        self._bill.add(*records)
        super().add(*records)


class Trial(Run):
    """A run that spends from the batch's budget, and stops when the batch does."""

    kept_for_the_report = 0

    def __init__(self, workspace: Workspace, credentials: Credentials, batch: Run) -> None:
        workspace.spending = _SharedSpending(workspace.spending, batch.workspace.spending)
        super().__init__(workspace, credentials)
        self.budget, self._batch = batch.budget, batch
        count_lost_calls(workspace)

    def checkpoint(self) -> None:
        self._batch.checkpoint()
        super().checkpoint()


@contextmanager
def trial(workspace: Workspace, credentials: Credentials, batch: Run) -> Iterator[Run]:
    started, run = time.monotonic(), Trial(workspace, credentials, batch)
    with workspace.running(), closing(run.library.web):
        try:
            yield run
        finally:
            workspace.journal(Stint).add(Stint(seconds=time.monotonic() - started))


def build(run: Run, builder: Builder, most: int) -> None:
    """Up to `most` rounds in all, or fewer if the builder stops by itself. A later call carries on from there."""
    rounds.plan(run, builder)
    while len(run.workspace.rounds.read()) < most and pipeline.builder_goes_on(run.workspace):
        rounds.do_round(run, builder)


def snapshot(workspace: Workspace, folder: Path) -> None:
    """The copy appears whole or not at all."""
    partial = folder.with_name(f".{folder.name}.partial")
    with naming(folder, "write"):
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(workspace.root, partial, symlinks=True, ignore=shutil.ignore_patterns("*.lock", ".*.tmp"))
        partial.rename(folder)


def write(run: Run) -> None:
    pipeline.write(run, run.workspace.report())


def outline_one_section(run: Run, title: str, words: int | None = None) -> Section:
    """Give the report a single section on the whole request, with every note as its evidence, and no review."""
    workspace, report = run.workspace, run.workspace.report()
    notes = tuple(map(short_name, workspace.notes()))
    section = Section(title, workspace.topic, words or length.body_budget(run.settings.words), notes)
    outline = Outline(workspace.manifest.title, "", (section,))
    report.set_progress(reviewed=True)
    report.save_outline(outline, replaces=None)
    return outline.sections[0]


def instruct(run: Run, instructions: str) -> None:
    """Tell the writer alone, and not the builder."""
    request = ReportRequest(instructions=instructions).model_dump_json(indent=2)
    run.workspace.files.save(run.workspace.report().request_path, request, replaces=None)


def is_finished(workspace: Workspace) -> bool:
    return any(mark.state == "done" for mark in workspace.runs.read())

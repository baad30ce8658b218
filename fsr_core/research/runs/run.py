"""One execution of a workspace: what its sessions share, and how it starts and ends."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import TypeVar

from fsr_core.backbones.budget import Budget
from fsr_core.backbones.connect import Backbone, open_backbone
from fsr_core.backbones.model import Model
from fsr_core.citations.gate import Gate
from fsr_core.errors import CapReachedError, FsrError, PausedError, StoppedError
from fsr_core.research.runs.ledger import WorkspaceLedger
from fsr_core.research.runs.metering import MeteredModel, count_lost_calls
from fsr_core.retrieval.library import Library
from fsr_core.settings import EXTRACTIVE, Credentials, Settings
from fsr_core.workspace.records import Event, Outcome, Role, RunMark, Stage
from fsr_core.workspace.workspace import Workspace

Item = TypeVar("Item")
Value = TypeVar("Value")


def open_backbones(settings: Settings, credentials: Credentials) -> dict[str, Backbone]:
    """Raises FsrError for a missing key or endpoint, before any work is done."""
    specs = {settings.builder, settings.writer, settings.helper or EXTRACTIVE} - {EXTRACTIVE}
    return {spec: open_backbone(spec, credentials, settings.window) for spec in specs}


class Run:
    kept_for_the_report = 0.4
    """The share of the cap that the builder's rounds may not spend."""

    def __init__(
        self,
        workspace: Workspace,
        credentials: Credentials,
        settings: Settings | None = None,
        *,
        heeds_stop: bool = True,
        patient: bool = False,
    ) -> None:
        """Work beside a run does not heed Stop. Somebody waits for it, unless it is `patient` with a busy server."""
        self.workspace = workspace
        self.settings = settings or workspace.settings
        self.gate = Gate(workspace)
        self.library = Library(workspace, credentials, self.checkpoint)
        self.budget = Budget(self.settings.max_cost, self.settings.max_tokens, WorkspaceLedger(workspace))
        self._round = 0
        self._credentials = credentials
        self._backbones: dict[str, Backbone] = {}
        self._heeds_stop, self._watched = heeds_stop, not (heeds_stop or patient)
        self._abandoned = threading.Event()

    @property
    def round(self) -> int:
        """The builder round in progress, or 0."""
        return self._round

    @contextmanager
    def in_round(self, number: int) -> Iterator[None]:
        self._round = number
        try:
            yield
        finally:
            self._round = 0

    def model(self, role: Role) -> Model:
        """Without a helper of its own, the helper's work goes to the writer's backbone."""
        settings = self.settings
        spec = getattr(settings, role) or settings.writer
        if spec not in self._backbones:
            opened = open_backbone(spec, self._credentials, settings.window, settings.reasoning, watched=self._watched)
            self._backbones.setdefault(spec, opened)
        payer = role if getattr(self.settings, role) else "writer"
        held_back = self.kept_for_the_report if self.round and self.settings.writer != EXTRACTIVE else 0
        budget = replace(self.budget, held_back=held_back)
        return MeteredModel(self._backbones[spec], budget, self.checkpoint, self.workspace, payer, self.round)

    def checkpoint(self) -> None:
        """Raises once the run has to end. Anything that waits or loops calls this."""
        if self._abandoned.is_set() or (self._heeds_stop and self.workspace.stop_flag.exists()):
            raise StoppedError

    def stage(self, stage: Stage, text: str) -> None:
        self.checkpoint()
        self.workspace.events.add(Event(kind="stage", stage=stage, text=text, round=self.round))

    def doing(self, session: str, text: str) -> None:
        self.workspace.events.add(Event(kind="doing", session=session, text=" ".join(text.split()), round=self.round))

    @contextmanager
    def session(self, name: str, text: str) -> Iterator[str]:
        """Show a piece of work in the progress display for as long as it lasts."""
        self.checkpoint()
        self.doing(name, text)
        try:
            yield name
        finally:
            self.workspace.events.add(Event(kind="ended", session=name, text=text, round=self.round))

    def in_parallel(self, work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
        """A fault in one session ends the others. A cap does not: calls that are paid for get to finish."""
        with ThreadPoolExecutor(self.settings.workers) as pool:
            futures = [pool.submit(work, item) for item in items]
            try:
                for future in as_completed(futures):
                    with suppress(CapReachedError):
                        future.result()
            except BaseException:
                self._abandoned.set()
                raise
        return [future.result() for future in futures]


def execute(workspace: Workspace, credentials: Credentials, job: Callable[[Run], str]) -> RunMark:
    """Do a job under the run lock and record how it ended. A failure is recorded and raised as well.

    The job returns a line for the user. A run that ended early can be carried on by executing it again.
    """
    with workspace.running():
        marks = workspace.runs.read()
        if not marks or marks[-1].state != "queued":
            workspace.stop_flag.unlink(missing_ok=True)
        workspace.runs.add(RunMark(state="started"))
        try:
            open_backbones(workspace.settings, credentials)
            count_lost_calls(workspace)
            run = Run(workspace, credentials)
            with closing(run.library.web):
                return _end(workspace, "done", job(run))
        except PausedError as pause:
            return _end(workspace, "paused", str(pause))
        except (StoppedError, KeyboardInterrupt):
            return _end(workspace, "stopped", "Stopped. Resume to carry on from here.")
        except CapReachedError as cap:
            return _end(workspace, "cut_short", f"{cap} Resume with a higher cap to finish.")
        except Exception as error:
            # On a full disk the record cannot be written either, and the first error is the one to show.
            with suppress(FsrError):
                unexpected = f"An unexpected {type(error).__name__} ended the run."
                _end(workspace, "failed", str(error) if isinstance(error, FsrError) else unexpected)
            raise


def _end(workspace: Workspace, outcome: Outcome, message: str) -> RunMark:
    mark = RunMark(state=outcome, message=message)
    workspace.runs.add(mark)
    # A failure may name a server or a path, and the log is part of what gets shared.
    workspace.log("The run failed." if outcome == "failed" else message)
    workspace.stop_flag.unlink(missing_ok=True)
    return mark

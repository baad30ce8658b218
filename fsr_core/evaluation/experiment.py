"""An experiment: tasks, each researched in one or more ways (its arms), with one cap over all of it.

Its `batch/` is a workspace, whose settings every task starts from. That gives the experiment a run lock,
a stop flag, a status and one record of spending.
"""

import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from fsr_core.backbones.connect import open_backbone
from fsr_core.errors import AlreadyRunningError, FsrError
from fsr_core.evaluation.tasks import Task
from fsr_core.research.start import check_runnable
from fsr_core.research.updates.sources.purging import clear_caches
from fsr_core.settings import EXTRACTIVE, Credentials, Settings, home
from fsr_core.workspace.files import check_unused, fingerprint, naming, read_json, slug, write_atomically
from fsr_core.workspace.journal import Journal, Record
from fsr_core.workspace.workspace import MANIFEST, Workspace

Kind = Literal["sweep", "ablation", "comparison", "drb", "deepconsult", "browsecomp"]
KINDS: dict[Kind, str] = {
    "sweep": "Scaling sweep",
    "ablation": "Ablations",
    "comparison": "Comparison",
    "drb": "DeepResearch Bench",
    "deepconsult": "DeepConsult",
    "browsecomp": "Short answers",
}
FULL = "full"
PLAN = "experiment.json"
_BATCH = "batch"


class ExperimentPlan(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Kind
    arms: tuple[str, ...] = (FULL,)
    """A sweep's round counts in rising order, the ablations' names, or A and B."""
    judge: str | None = None
    documents: tuple[Path, ...] = ()
    tasks: tuple[Task, ...]


class TaskResult(Record):
    """One task under one arm. A later record replaces an earlier one."""

    task: str
    arm: str
    judge: str | None = None
    measures: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)
    error: str = ""


class Experiment:
    def __init__(self, root: Path) -> None:
        path = root.expanduser() / PLAN
        if not path.is_file():
            raise FsrError(f"{root} is not an experiment: it has no {PLAN}.")
        self.plan = read_json(path, ExperimentPlan, "Mend it.")
        self.workspace = Workspace(root / _BATCH)
        self.root = self.workspace.root.parent
        self.journal = Journal(self.workspace.files.path(".fsr/results.jsonl"), TaskResult)

    @classmethod
    def create(cls, root: Path, plan: ExperimentPlan, settings: Settings, credentials: Credentials) -> Self:
        """Everything is checked before anything is written or paid for."""
        root = root.expanduser()
        if (root / PLAN).exists():
            raise FsrError(f"{root} already holds an experiment. Use `fsr eval resume`, or name a new folder.")
        check_unused(root)
        check_runnable(settings, plan.documents, credentials)
        _check_judge(plan.judge, plan, credentials)
        first, more = " ".join(plan.tasks[0].question.split()), len(plan.tasks) - 1
        subject = f"{first[:70]}{'…' * (len(first) > 70)} and {more} more" if more else first
        Workspace.create(root / _BATCH, f"{KINDS[plan.kind]}: {subject}", settings)
        write_atomically(root / PLAN, plan.model_dump_json(indent=1))
        return cls(root)

    def change(self, credentials: Credentials, *, judge: str | None = None, **caps: Any) -> None:
        """New caps, or a judge, who scores the reports that exist. Other settings would make the arms unlike."""
        _check_judge(judge, self.plan, credentials)
        self.workspace.change(name=None, **caps)
        if judge:
            self.plan = self.plan.model_copy(update={"judge": judge})
            write_atomically(self.root / PLAN, self.plan.model_dump_json(indent=1))

    def delete(self) -> None:
        """For good, with its uploads and what the caches hold of it."""
        if self.workspace.is_running():
            raise AlreadyRunningError("This experiment is running. Stop it first.")
        for manifest in self.root.glob(f"tasks/*/*/{MANIFEST}"):
            clear_caches(Workspace(manifest.parent))
        with naming(self.root, "delete"):
            shutil.rmtree(self.root)
            for path in self.plan.documents:
                if path.is_relative_to(home() / "uploads"):
                    path.unlink(missing_ok=True)

    def folder(self, task: Task, arm: str) -> Path:
        return self.root / "tasks" / task.key / (f"rounds-{slug(arm)}" if arm.isdecimal() else slug(arm))

    def results(self) -> dict[tuple[str, str], TaskResult]:
        """By task key and arm. Scores by an earlier judge are left out, as they cannot be pooled with this one's."""
        return {(one.task, one.arm): one for one in self.journal.read() if one.judge == self.plan.judge}


def round_counts(text: str) -> tuple[str, ...]:
    """A sweep's arms, from a list such as `1,3,5`."""
    words = text.replace(",", " ").split()
    if not all(word.isdecimal() and 1 <= int(word) <= 100 for word in words) or len(set(map(int, words))) < 2:
        raise FsrError(f"A sweep needs two or more round counts from 1 to 100, such as 1,3,5, and not {text!r}.")
    return tuple(map(str, sorted(set(map(int, words)))))


def new_folder(owner: str, kind: Kind) -> Path:
    return _shelf(owner) / f"{kind}-{uuid.uuid4().hex[:8]}"


def experiments_of(owner: str) -> dict[str, Workspace]:
    """Each one's batch by its name, newest first, and without its plan, which may hold a hundred reference reports."""
    found = []
    for plan in _shelf(owner).glob(f"*/{PLAN}"):
        with suppress(FsrError):  # a damaged one must not hide the others
            found.append((plan.parent.name, Workspace(plan.parent / _BATCH)))
    return dict(sorted(found, key=lambda named: named[1].manifest.created, reverse=True))


def _shelf(owner: str) -> Path:
    return home() / "lab" / fingerprint(owner)


def _check_judge(judge: str | None, plan: ExperimentPlan, credentials: Credentials) -> None:
    if judge == EXTRACTIVE:
        raise FsrError("The judge must be a language model.")
    if judge and plan.kind == "browsecomp" and (unknown := [task for task in plan.tasks if not task.answer]):
        raise FsrError(f"Task {unknown[0].id} has no `answer` for the judge to compare ours with.")
    if judge:
        open_backbone(Settings.of(writer=judge).writer, credentials)

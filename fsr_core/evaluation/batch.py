"""Running an experiment: each task under each arm, then its scores. Resuming is running it again."""

import time
from pathlib import Path

from fsr_core.backbones.background import start
from fsr_core.errors import FsrError, logging_failure
from fsr_core.evaluation import articles, outputs, trials
from fsr_core.evaluation.ablations import ARMS
from fsr_core.evaluation.experiment import FULL, Experiment, ExperimentPlan, TaskResult
from fsr_core.evaluation.judge import Judge
from fsr_core.evaluation.prompts import prompt
from fsr_core.evaluation.recall import fact_recall
from fsr_core.evaluation.scores import Measures
from fsr_core.evaluation.summary import arm_name
from fsr_core.evaluation.tasks import Task
from fsr_core.report.composition import Report, compose
from fsr_core.research import pipeline
from fsr_core.research.runs.run import Run, execute
from fsr_core.research.updates.sources import intake
from fsr_core.settings import Credentials, Settings
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.workspace import MANIFEST, Workspace

ANSWER_WORDS = 80
SAME_FAULT = 3
"""Tasks that fail one after another with the same message share a cause, such as a wrong key."""


def run_experiment(experiment: Experiment, credentials: Credentials) -> RunMark:
    """Raises FsrError at the end if any task failed. Whatever is finished is written out, however it ends."""
    return execute(experiment.workspace, credentials, lambda run: _Batch(experiment, run, credentials).carry_on())


def start_experiment(experiment: Experiment, credentials: Credentials) -> None:
    """On a thread of this process, which outlives the page that asked. Returns once its status shows the run."""
    marks = experiment.workspace.runs.size()
    logged = logging_failure(f"Experiment {experiment.root.name}")(run_experiment)
    running = start(lambda: logged(experiment, credentials))
    while not running.done() and experiment.workspace.runs.size() == marks:
        time.sleep(0.01)


def create_comparison(
    root: Path, task: Task, pair: tuple[Workspace, Workspace], judge: str | None, caps: Settings, keys: Credentials
) -> Experiment:
    """It holds copies of the two researches, so that its scores stay those of the texts that it shows."""
    for workspace in pair:
        compose(workspace)
        if root.expanduser().resolve().is_relative_to(workspace.root):
            raise FsrError(f"{root} is inside one of the two researches. Name another folder.")
    experiment = Experiment.create(
        root, ExperimentPlan(kind="comparison", arms=("A", "B"), judge=judge, tasks=(task,)), caps, keys
    )
    for workspace, arm in zip(pair, experiment.plan.arms, strict=True):
        trials.snapshot(workspace, experiment.folder(task, arm))
    return experiment


class _Batch:
    def __init__(self, experiment: Experiment, run: Run, credentials: Credentials) -> None:
        self._experiment, self._plan, self._run, self._credentials = experiment, experiment.plan, run, credentials
        self._judge = Judge(run, self._plan.judge, credentials) if self._plan.judge else None
        self._results = experiment.results()

    def carry_on(self) -> str:
        tasks, faults = self._plan.tasks, list[str]()
        # Tasks that failed before come last, so that they cannot use up a cap or stop the rest again.
        failed = {result.task for result in self._results.values() if result.error}
        try:
            for number, task in enumerate(sorted(tasks, key=lambda task: task.key in failed), 1):
                faults.append(self._do(task, f"Task {number} of {len(tasks)}"))
                if faults[-1] and faults[-SAME_FAULT:] == [faults[-1]] * SAME_FAULT:
                    raise FsrError(f"{SAME_FAULT} tasks in a row failed alike, so the rest wait. {faults[-1]}")
        finally:
            outputs.write_outputs(self._experiment)
        if count := sum(map(bool, faults)):
            raise FsrError(f"{count} of {len(tasks)} tasks failed. Resume to try them again.")
        return "The experiment is finished."

    def _do(self, task: Task, place: str) -> str:
        """The first fault among the task's arms, if there was one."""
        fault = ""
        for arm in self._plan.arms:
            if (earlier := self._results.get((task.key, arm))) and not earlier.error:
                continue
            self._run.stage("gather", f"{place}: {arm_name(self._plan, arm)}")
            result = TaskResult(task=task.key, arm=arm, judge=self._plan.judge)
            try:
                result = result.model_copy(update={"measures": self._measures(task, arm)})
            except FsrError as error:
                result, fault = result.model_copy(update={"error": str(error)}), fault or str(error)
                self._run.workspace.notice(f"Task {task.id} failed.")
            self._results[task.key, arm] = result
            self._experiment.journal.add(result)
            # A later point would take the builder past this one's snapshot.
            if fault and self._plan.kind == "sweep":
                break
        return fault

    def _measures(self, task: Task, arm: str) -> Measures:
        plan, folder = self._plan, self._experiment.folder(task, arm)
        method = ARMS.get(arm, ARMS[FULL])
        if plan.kind != "comparison" and method.shares_builder and not folder.exists():
            built = self._built(task, int(arm) if plan.kind == "sweep" else self._run.settings.rounds)
            if before := self._same_point(task, arm, len(built.rounds.read())):
                return before
            trials.snapshot(built, folder)
        workspace = self._opened(task, folder, method.workers)
        if plan.kind != "comparison" and not trials.is_finished(workspace):
            with trials.trial(workspace, self._credentials, self._run) as run:
                self._read_documents(run)
                if plan.kind == "browsecomp":
                    trials.outline_one_section(run, "Answer", ANSWER_WORDS)
                    trials.instruct(run, prompt("short_answer"))
                method.work(run)
            workspace.change(rounds=len(workspace.rounds.read()) or workspace.settings.rounds)
            workspace.runs.add(RunMark(state="done", message="The report is ready."))
        report = compose(workspace)
        return self._scores(task, arm, workspace, report) | articles.measured(workspace, report)

    def _built(self, task: Task, rounds: int) -> Workspace:
        workspace = self._opened(task, self._experiment.folder(task, "builder"))
        with trials.trial(workspace, self._credentials, self._run) as run:
            self._read_documents(run)
            trials.build(run, pipeline.builder_for(run), rounds)
        return workspace

    def _same_point(self, task: Task, arm: str, rounds: int) -> Measures | None:
        """A builder that stopped by itself gives a higher budget the same report, which is not paid for again."""
        arms = self._plan.arms[: self._plan.arms.index(arm)] if self._plan.kind == "sweep" else ()
        before = self._results[task.key, arms[-1]].measures if arms else {}
        return before if before.get("rounds") == rounds else None

    def _opened(self, task: Task, folder: Path, workers: int | None = None) -> Workspace:
        settings = self._run.settings.changed(workers=workers or self._run.settings.workers)
        return Workspace(folder) if (folder / MANIFEST).exists() else Workspace.create(folder, task.question, settings)

    def _read_documents(self, run: Run) -> None:
        if not run.workspace.rounds.read():
            run.library.attach(self._plan.documents, lambda _: None)
            intake.read_what_was_given(run)

    def _scores(self, task: Task, arm: str, workspace: Workspace, report: Report) -> Measures:
        """Each score that the task gives the means for. With none, the judge's own mark."""
        kind, judge, text = self._plan.kind, self._judge, articles.body(report)
        found: Measures = {"recall": fact_recall(task.facts, text, by_figure=task.by_figure)} if task.facts else {}
        if judge is None:
            return found
        if kind == "browsecomp":
            return found | (judge.grade(task, text) if task.answer else {})
        if task.reference:
            reference = articles.uncited(task.reference)
            found |= judge.race(task, task.rubric, text) if task.rubric else judge.pairwise(task, text, reference)
        found = found or judge.quality(task, text)
        if kind == "comparison":
            other = Workspace(self._experiment.folder(task, "B" if arm == "A" else "A"))
            found |= judge.pairwise(task, text, articles.body(compose(other)))
        return found | (judge.fact(workspace, report) if kind == "drb" else {})

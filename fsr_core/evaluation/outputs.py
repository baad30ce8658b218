"""What an experiment leaves: every result, a sweep's charts, and answers as a benchmark's scripts take them."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from fsr_core.evaluation import articles
from fsr_core.evaluation.experiment import FULL, Experiment
from fsr_core.evaluation.summary import summarise
from fsr_core.evaluation.trials import is_finished
from fsr_core.export.charts.drawing import as_image, draw
from fsr_core.report.composition import compose
from fsr_core.workspace.files import write_atomically
from fsr_core.workspace.workspace import Workspace

OUTPUTS = "outputs"


def write_outputs(experiment: Experiment) -> None:
    charts = {f"{name}.svg": as_image(draw(curve.chart)) for name, curve in summarise(experiment).curves.items()}
    for name, text in {"results.csv": _results(experiment), **_answers(experiment), **charts}.items():
        write_atomically(experiment.root / OUTPUTS / name, text)


def _results(experiment: Experiment) -> str:
    plan, results = experiment.plan, experiment.results()
    names = list(dict.fromkeys(name for result in results.values() for name in result.measures))
    rows = (
        [task.id, arm, *(round(one.measures[name], 4) if name in one.measures else "" for name in names), one.error]
        for task in plan.tasks
        for arm in plan.arms
        if (one := results.get((task.key, arm)))
    )
    return _csv([["task", "arm", *names, "error"], *rows])


def _answers(experiment: Experiment) -> dict[str, str]:
    """Of every task whose report is written, scored or not."""
    kind = experiment.plan.kind
    if kind not in ("drb", "deepconsult", "browsecomp"):
        return {}
    folders = ((task, experiment.folder(task, FULL)) for task in experiment.plan.tasks)
    written = ((task, Workspace(folder)) for task, folder in folders if (folder / "report.md").exists())
    answers = [(task, articles.article(compose(one))) for task, one in written if is_finished(one)]
    if kind == "deepconsult":
        rows = ([task.question, task.reference, text] for task, text in answers)
        return {"answers.csv": _csv([["question", "baseline_answer", "candidate_answer"], *rows])}
    asked, answered = ("prompt", "article") if kind == "drb" else ("question", "response")
    lines = (json.dumps({"id": task.id, asked: task.question, answered: text}) for task, text in answers)
    return {"answers.jsonl": "".join(f"{line}\n" for line in lines)}


def _csv(rows: Iterable[Sequence[object]]) -> str:
    """A cell that a spreadsheet would run as a formula is marked as text."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()

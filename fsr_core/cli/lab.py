"""`fsr eval`."""

import sys
from argparse import Namespace
from pathlib import Path

from fsr_core.cli.display import EXIT_CODES, printable
from fsr_core.cli.options import given_settings, new_settings, own_credentials
from fsr_core.cli.progress import showing_progress
from fsr_core.errors import FsrError
from fsr_core.evaluation.ablations import ablation_arms
from fsr_core.evaluation.batch import create_comparison, run_experiment
from fsr_core.evaluation.experiment import FULL, PLAN, Experiment, ExperimentPlan, Kind, new_folder, round_counts
from fsr_core.evaluation.outputs import OUTPUTS
from fsr_core.evaluation.rows import GivenFile
from fsr_core.evaluation.summary import summarise, table, yield_curves
from fsr_core.evaluation.tasks import Task, find_task, one_task, read_tasks
from fsr_core.research.runs.status import total
from fsr_core.research.start import checked_documents
from fsr_core.settings import Credentials, Settings
from fsr_core.workspace.catalog import LOCAL_USER
from fsr_core.workspace.workspace import Workspace


def sweep(arguments: Namespace) -> int:
    if arguments.at and arguments.rounds:
        raise FsrError("Give --at or --rounds, and not both.")
    each = "1,2,3,5" if arguments.rounds is None else ",".join(map(str, range(1, min(arguments.rounds, 100) + 1)))
    arms = round_counts(arguments.at or each)
    return _start(arguments, "sweep", arms, _settings(arguments).changed(rounds=int(arms[-1])))


def ablate(arguments: Namespace) -> int:
    settings = _settings(arguments)
    return _start(arguments, "ablation", ablation_arms(arguments.arm, settings), settings)


def bench(arguments: Namespace) -> int:
    return _start(arguments, arguments.benchmark, (FULL,), _settings(arguments))


def compare(arguments: Namespace) -> int:
    a, b = map(Workspace, arguments.researches)
    task = find_task(GivenFile.at(arguments.tasks), a.topic) if arguments.tasks else one_task(a.topic)
    folder, credentials = arguments.out or new_folder(LOCAL_USER, "comparison"), own_credentials(arguments.base_url)
    caps = Settings.of(**given_settings(arguments))
    return _run(create_comparison(folder, task, (a, b), arguments.judge, caps, credentials), credentials)


def resume(arguments: Namespace) -> int:
    experiment, credentials = Experiment(arguments.folder), own_credentials(arguments.base_url)
    with experiment.workspace.running():
        experiment.change(credentials, judge=arguments.judge, **given_settings(arguments))
    return _run(experiment, credentials)


def show(arguments: Namespace) -> None:
    if (arguments.folder / PLAN).exists():
        _print_results(Experiment(arguments.folder))
        return
    curves, reading = yield_curves(Workspace(arguments.folder))
    if curves:
        rows = ([curve.measure.label, *map(curve.measure.text, curve.values)] for curve in curves)
        _print_table([["Round", *map(str, curves[0].rounds)], *rows])
    print(reading)


def _settings(arguments: Namespace) -> Settings:
    settings = new_settings(arguments, own_credentials(arguments.base_url))
    return settings.changed(web=False) if arguments.docs and arguments.web is None else settings


def _tasks(arguments: Namespace) -> list[Task]:
    def given(path: Path | None) -> GivenFile | None:
        return GivenFile.at(path) if path else None

    if file := given(arguments.tasks):
        references, criteria = given(arguments.references), given(arguments.criteria)
        return read_tasks(file, references=references, criteria=criteria, ids=arguments.ids, limit=arguments.limit)
    if arguments.references or arguments.criteria or arguments.ids or arguments.limit:
        raise FsrError("--references, --criteria, --id and --limit go with --tasks.")
    return [one_task(arguments.question)]


def _start(arguments: Namespace, kind: Kind, arms: tuple[str, ...], settings: Settings) -> int:
    documents = tuple(path.resolve() for path in checked_documents(arguments.docs))
    plan = ExperimentPlan(
        kind=kind, arms=arms, judge=arguments.judge, documents=documents, tasks=tuple(_tasks(arguments))
    )
    folder, credentials = arguments.out or new_folder(LOCAL_USER, kind), own_credentials(arguments.base_url)
    return _run(Experiment.create(folder, plan, settings, credentials), credentials)


def _run(experiment: Experiment, credentials: Credentials) -> int:
    print(f"Experiment: {experiment.root}", file=sys.stderr)
    try:
        with showing_progress(experiment.workspace):
            ending = run_experiment(experiment, credentials)
    finally:
        _print_results(experiment)
    print(ending.message)
    return EXIT_CODES.get(ending.state, 0)


def _print_results(experiment: Experiment) -> None:
    summary = summarise(experiment)
    if summary.columns:
        _print_table(table(summary.columns))
    lines = [*summary.remarks, *(f"Task {id} failed: {error}" for id, error in summary.failures)]
    if (spent := total(experiment.workspace.spending.read())).calls:
        lines.append(f"Spent in all: {spent}.")
    print(printable("\n".join([*lines, *map(str, sorted((experiment.root / OUTPUTS).glob("*")))])))


def _print_table(rows: list[list[str]]) -> None:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        print(label.ljust(first), *map(str.rjust, cells, widths), sep="  ")

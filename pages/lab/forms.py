"""Setting up an experiment, and starting it."""

from collections.abc import Callable
from pathlib import Path

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_for, hold_to_cap
from fsr_core.errors import AlreadyRunningError, FsrError
from fsr_core.evaluation.ablations import ARMS, ablation_arms
from fsr_core.evaluation.batch import create_comparison, start_experiment
from fsr_core.evaluation.experiment import (
    FULL,
    KINDS,
    Experiment,
    ExperimentPlan,
    Kind,
    experiments_of,
    new_folder,
    round_counts,
)
from fsr_core.evaluation.rows import GivenFile
from fsr_core.evaluation.tasks import Task, one_task, read_tasks
from fsr_core.settings import EXTRACTIVE, Credentials, Settings
from fsr_core.workspace.workspace import Workspace
from pages.widgets.access import viewer
from pages.widgets.backbone import backbone_input, known_backbones, what_leaves
from pages.widgets.caps import cap_inputs
from pages.widgets.markup import message, open_page, show
from pages.widgets.uploads import document_inputs

PURPOSES: dict[Kind, str] = {
    "sweep": "One research, with a report after each of the round counts that you choose.",
    "ablation": "The full method beside versions that each lack one of its parts.",
    "drb": "Upload its query.jsonl. RACE also takes its criteria and reference reports; FACT takes only a judge.",
    "deepconsult": "Upload its questions. A judge compares ours with a baseline_answer column, or reference reports.",
    "browsecomp": "Upload questions with their true answers, as BrowseComp has them. Each gets a short, cited answer.",
}


def new_experiment() -> None:
    credentials = credentials_for(viewer().name)
    kind = st.selectbox("Kind", list(PURPOSES), format_func=KINDS.__getitem__)
    show(h.p(".muted")[PURPOSES[kind]])
    left, right = st.columns(2, gap="medium")
    with left:
        tasks = _task_inputs(kind)
        with st.expander("Your own documents"):
            documents = document_inputs()
        web = st.toggle("Search the web", not documents)
    with right:
        backbone = backbone_input("Backbone", [*known_backbones(credentials), EXTRACTIVE]) or EXTRACTIVE
        judge = judge_input(credentials)
        with st.container(horizontal=True):
            counts = st.text_input("Round counts", "1, 2, 3, 5") if kind == "sweep" else ""
            rounds = 1 if kind == "sweep" else st.number_input("Rounds of research", 1, 100, Settings().rounds)
            words = st.number_input("Words, at most", 100, 50_000, Settings().words, 500, disabled=kind == "browsecomp")
        others = [name for name in ARMS if name != FULL]
        ablations = st.multiselect("Ablations", others, placeholder="All of them") if kind == "ablation" else []
        with st.container(horizontal=True):
            caps = cap_inputs(Settings())
    settings = Settings.of(builder=backbone, writer=backbone, rounds=rounds, words=words, web=web, **caps)
    leaves = what_leaves(settings.changed(helper=judge), credentials, documents=bool(documents))
    show(message(" ".join(["One cap covers every task and the judge.", *leaves])))
    if st.button("Start the experiment", type="primary", icon=":material/play_arrow:"):
        arms = ablation_arms(ablations, settings) if kind == "ablation" else (FULL,)
        if kind == "sweep":
            arms = round_counts(counts)
            settings = settings.changed(rounds=int(arms[-1]))
        with documents.stored() as paths:
            plan = ExperimentPlan(kind=kind, arms=arms, judge=judge, tasks=tuple(tasks()), documents=tuple(paths))
            _begin(kind, lambda folder: Experiment.create(folder, plan, settings, credentials))


def new_comparison(a: Workspace, b: Workspace) -> None:
    credentials = credentials_for(viewer().name)
    with st.container(horizontal=True):
        judge, caps = judge_input(credentials), cap_inputs(Settings())
    st.caption("Both reports go to the judge, who holds them to the topic of report A.")
    if st.button("Score both", type="primary", disabled=not judge):
        task, settings = one_task(a.topic), Settings.of(**caps)
        _begin("comparison", lambda folder: create_comparison(folder, task, (a, b), judge, settings, credentials))


def judge_input(credentials: Credentials, otherwise: str = "None") -> str | None:
    return backbone_input("Judge", known_backbones(credentials), optional=otherwise)


def launch(experiment: Experiment) -> None:
    _refuse_a_second()
    hold_to_cap(experiment.workspace)
    start_experiment(experiment, credentials_for(viewer().name))


def _begin(kind: Kind, create: Callable[[Path], Experiment]) -> None:
    _refuse_a_second()
    experiment = create(new_folder(viewer().name, kind))
    launch(experiment)
    open_page("lab", experiment=experiment.root.name)


def _refuse_a_second() -> None:
    """Experiments do not wait in the queue, so this is what keeps one user from taking the whole server."""
    if any(workspace.is_running() for workspace in experiments_of(viewer().name).values()):
        raise AlreadyRunningError("One of your experiments is running. Wait for it, or stop it.")


def _task_inputs(kind: Kind) -> Callable[[], list[Task]]:
    """The files are read when the experiment starts."""
    question = st.text_area("Question") if kind in ("sweep", "ablation") else None
    file = _upload("Tasks" if question is None else "Or a file of tasks, with gold facts if you have them")
    references = _upload("Reference reports") if kind in ("drb", "deepconsult") else None
    criteria = _upload("Criteria") if kind == "drb" else None
    limit = st.number_input("Only the first tasks", 1, None, None, placeholder="All") if file else None

    def tasks() -> list[Task]:
        if file and question:
            raise FsrError("Give a question or a file of tasks, and not both.")
        if file:
            return read_tasks(file, references=references, criteria=criteria, limit=limit)
        if question is None:
            raise FsrError("Upload the benchmark's tasks first.")
        return [one_task(question)]

    return tasks


def _upload(label: str) -> GivenFile | None:
    upload = st.file_uploader(label, help="JSON lines, CSV, or a .txt with one question a line. It may be gzipped.")
    return GivenFile(upload.name, upload.getvalue()) if upload else None

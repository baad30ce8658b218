"""One experiment: where it stands, what it found, and its reports."""

import htpy as h
import streamlit as st

from fsr_core.accounts.user_settings import credentials_for
from fsr_core.evaluation.experiment import Experiment
from fsr_core.evaluation.outputs import OUTPUTS
from fsr_core.evaluation.scores import pooled
from fsr_core.evaluation.summary import arm_name, summarise, table
from fsr_core.report.composition import compose
from fsr_core.research.runs.status import status, total
from fsr_core.workspace.workspace import Workspace
from pages.lab import figures, forms
from pages.widgets import guarded
from pages.widgets.access import viewer
from pages.widgets.caps import cap_inputs
from pages.widgets.markup import attempt, badge, confirmed, count, facts, open_page, plain, show, without_paths
from pages.widgets.status_line import STATES, heading, status_text

MOST_FAILURES = 20


def show_experiment(experiment: Experiment) -> None:
    _standing(experiment)
    summary = summarise(experiment)
    show(h.p[" ".join(summary.remarks)])
    figures.charts(list(summary.curves.values()))
    if summary.columns:
        figures.grid(table(summary.columns))
    if summary.failures:
        lines = [h.li[f"Task {id}: {without_paths(error)}"] for id, error in summary.failures[:MOST_FAILURES]]
        show(h.h3[f"{count(len(summary.failures), 'task')} failed"], h.ul[lines])
    with st.container(horizontal=True):
        for path in sorted((experiment.root / OUTPUTS).glob("[!.]*")):
            guarded.download_button(plain(path.name), path.read_bytes, path.name, icon=":material/download:")
    _reports(experiment)


def _standing(experiment: Experiment) -> None:
    workspace = experiment.workspace
    now, results = status(workspace), experiment.journal.size()
    running = now.state == "running"

    def standing() -> None:
        spent, settings = total(workspace.spending.read()), workspace.settings
        backbones = "" if experiment.plan.kind == "comparison" else ", ".join({settings.builder: 0, settings.writer: 0})
        text = status_text(workspace, now).removesuffix(".")
        line = facts(text, running and "You can close this tab", backbones, spent.calls and spent)
        show(heading(workspace, [badge(*STATES[now.state]), h.span(".muted")[line]]))

    with st.container(key="standing", horizontal=True, vertical_alignment="center", wrap=False):
        guarded.follow(
            lambda: (status(workspace), experiment.journal.size()), (now, results), going=running, draw=standing
        )
        if running:
            st.button("Stop", icon=":material/stop:", on_click=guarded.callback(workspace.stop_flag.touch))
        else:
            _actions(experiment, finished=now.state == "done")


def _actions(experiment: Experiment, *, finished: bool) -> None:
    credentials = credentials_for(viewer().name)
    label = "Score again" if finished else "Resume"
    with st.popover(label, type="secondary" if finished else "primary"), st.form("resume", border=False), attempt():
        judge = forms.judge_input(credentials, experiment.plan.judge or "None")
        caps = cap_inputs(experiment.workspace.settings)
        if st.form_submit_button("Carry on", type="primary"):
            experiment.change(credentials, judge=judge, **caps)
            forms.launch(experiment)
            st.rerun()
    if confirmed("Delete", "Delete for good", "Its reports and results are deleted for good."):
        experiment.delete()
        open_page("lab")


def _reports(experiment: Experiment) -> None:
    plan, results = experiment.plan, experiment.results()
    written = {
        task.key: finished
        for task in plan.tasks
        if (finished := [arm for arm in plan.arms if (one := results.get((task.key, arm))) and not one.error])
    }
    tasks = {task.key: task for task in plan.tasks if task.key in written}
    if not tasks:
        return
    show(h.h2["Reports"])
    key = next(iter(tasks))
    if len(plan.tasks) > 1:
        key = st.selectbox("Task", tasks, format_func=lambda key: f"{tasks[key].id}: {tasks[key].question[:140]}")
    # A point past the builder's own stop has no report of its own.
    arms = {arm_name(plan, arm): arm for arm in written[key] if experiment.folder(tasks[key], arm).exists()}
    names = list(arms)
    if len(names) > 2:
        left, right = st.columns(2, gap="medium")
        names = [left.selectbox("On the left", names), right.selectbox("On the right", names, len(names) - 1)]
    if len(plan.tasks) > 1:
        figures.grid(table({name: pooled([results[key, arms[name]].measures]) for name in names}))
    folders = [(name, experiment.folder(tasks[key], arms[name])) for name in names]
    figures.side_by_side([(name, compose(Workspace(folder))) for name, folder in folders])

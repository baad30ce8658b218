"""The lab: what more rounds buy, public benchmarks, ablations, and two reports side by side."""

import htpy as h
import streamlit as st

from fsr_core.evaluation.articles import measured
from fsr_core.evaluation.experiment import Experiment, experiments_of
from fsr_core.evaluation.summary import table, yield_curves
from fsr_core.jobs import listing
from fsr_core.report.composition import compose
from fsr_core.research.runs.status import status
from fsr_core.workspace.workspace import Workspace
from pages.lab import figures, forms
from pages.lab.experiment import show_experiment
from pages.widgets.access import viewer
from pages.widgets.markup import attempt, empty, show, when
from pages.widgets.shelf import shelf_row

EXPERIMENTS, NEW, YIELD, COMPARE = "Experiments", "New experiment", "Yield by round", "Compare reports"
who = viewer()


def experiments() -> None:
    own = experiments_of(who.name)
    if not own:
        empty("No experiment yet", f"Under “{NEW}”, a scaling sweep shows what each further round of research buys.")
    with st.container(key="rows"):
        for name, workspace in own.items():
            created = h.p(".muted")[when(workspace.manifest.created)]
            shelf_row(name, workspace.manifest.title, created, status(workspace).state, "lab", experiment=name)


def chosen_research(label: str, *, the_open_one: bool = True) -> Workspace | None:
    rows = {
        row.entry.id: row for row in listing.researches(who.name)[0] if row.summary.created and not row.entry.trashed
    }
    names = {id: f"{row.summary.title[:90]} ({when(at)})" for id, row in rows.items() if (at := row.summary.created)}
    open_now = st.query_params.get("research", "") if the_open_one else ""
    place = list(names).index(open_now) if open_now in names else None
    hint = "Choose a research" if rows else "You have no research yet"
    id = st.selectbox(label, names, place, names.__getitem__, placeholder=hint)
    return Workspace(rows[id].entry.folder) if id else None


def yields() -> None:
    if workspace := chosen_research("Research"):
        curves, reading = yield_curves(workspace)
        show(h.p[reading])
        figures.charts(curves)


def compare() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        a = chosen_research("Report A")
    with right:
        b = chosen_research("Report B", the_open_one=False)
    if a and b:
        reports = {"A": compose(a), "B": compose(b)}
        figures.grid(table({"A": measured(a, reports["A"]), "B": measured(b, reports["B"])}))
        with st.expander("Have a judge score them"), attempt():
            forms.new_comparison(a, b)
        figures.side_by_side(list(reports.items()))


with st.container(key="shelf"), attempt():
    if name := st.query_params.get("experiment"):
        st.page_link("pages/lab/page.py", label="Lab", icon=":material/arrow_back:")
        # Looked up among the viewer's own, so that no address leads to another's.
        if found := experiments_of(who.name).get(name):
            show_experiment(Experiment(found.root.parent))
        else:
            empty("This experiment cannot be opened", "It may have been deleted, or be someone else's.")
    else:
        show(h.h1["Lab"])
        views = {EXPERIMENTS: experiments, NEW: forms.new_experiment, YIELD: yields, COMPARE: compare}
        view = st.segmented_control(
            "View",
            views,
            default=EXPERIMENTS,
            required=True,
            key="show",
            bind="query-params",
            label_visibility="collapsed",
        )
        views[view]()

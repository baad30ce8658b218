"""One evidence table as a report of its own, so that it can leave in any format that a report can."""

from datetime import date

from fsr_core.citations.markers import cited_ids
from fsr_core.errors import FsrError
from fsr_core.report.composition import ComposedSection, Report, report_labels
from fsr_core.report.references import references_for
from fsr_core.tables import store
from fsr_core.tables.references import reference_line, with_tables
from fsr_core.workspace.outline import Section
from fsr_core.workspace.workspace import Workspace


def compose_table(workspace: Workspace, name: str) -> Report:
    title, labels = store.load(workspace, name).title, report_labels(workspace, workspace.report())
    text, verdicts = with_tables(workspace, reference_line(name), (), labels.unlike)
    if not text:
        raise FsrError(f"No cell of the table {name} is filled yet.")
    return Report(
        title=workspace.manifest.title,
        date=date.today(),
        labels=labels,
        notices=(),
        parts=(ComposedSection(Section(title), text, verdicts),),
        limits=(),
        limits_text="",
        references=references_for([*filter(None, map(workspace.sources.evidence, cited_ids(text)))]),
    )

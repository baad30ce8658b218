"""The books that code keeps around the writer's sessions."""

from collections.abc import Callable, Iterator

from fsr_core.citations.markers import cited_ids
from fsr_core.citations.verdicts import CheckedText
from fsr_core.errors import FsrError
from fsr_core.report.assembly import assemble
from fsr_core.research.agents.authors.writer import AgentWriter
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment, Writer
from fsr_core.research.extractive.writer import ExtractiveWriter
from fsr_core.research.runs.run import Run
from fsr_core.research.updates.out_of_date.standing import DueSection, Standing
from fsr_core.research.writing import length
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.notes import is_note
from fsr_core.workspace.reports import ReportFolder


def writer_for(run: Run) -> Writer:
    return ExtractiveWriter(run) if run.settings.writer == EXTRACTIVE else AgentWriter(run)


def outline(run: Run, report: ReportFolder, writer: Writer, *, stop_gap: bool = False) -> None:
    """Make the outline, unless there is one. A stop-gap's or a digest's gives way if the analyst has edited nothing."""
    workspace = run.workspace
    earlier, file = report.outline(), workspace.files.read(report.outline_path)
    sections = [report.section_path(section.id) for section in earlier.sections] if earlier else []
    again = report.progress().outline_again and not stop_gap
    if earlier and (not again or any(map(workspace.edited_by_hand, [report.outline_path, *sections]))):
        report.adopt_outline()
        if report.progress().notes_seen is None:
            report.see_notes(workspace.notes())
        return
    run.stage("outline", "Outlining the report")
    words, notes = length.body_budget(report.request().words or run.settings.words), workspace.notes()
    made = writer.outline(report, words) or ExtractiveWriter(run).outline(report, words)
    for path in [*workspace.files.markdown_files(f"{report.prefix}sections"), report.path]:
        workspace.files.remove(path)
    # In this order, a crash leaves an outline that is made again rather than a stop-gap's that stays.
    report.set_progress(reviewed=False, delivered=False, outline_again=True, shown_after=None, notes_seen={})
    report.see_notes(notes)
    workspace.save_as_engine(report.outline_path, str(length.fitted(made, words)), replaces=file.version)
    report.set_progress(outline_again=stop_gap)
    workspace.log(f"Outlined {len(made.sections)} sections.")


def batches(
    run: Run, report: ReportFolder, wanted: Callable[[DueSection], bool]
) -> Iterator[tuple[Standing, list[DueSection]]]:
    """What is out of date: body sections, then conclusions, then Key Takeaways.

    The files are looked at again after each batch, since it outdates the next, and the analyst may edit meanwhile.
    """
    tried: set[DueSection] = set()
    while True:
        standing = Standing(run.workspace, report)
        if not (due := [one for one in standing.due if wanted(one) and one not in tried]):
            return
        batch = [one for one in due if one.section.role == due[0].section.role]
        tried.update(batch)
        run.stage("write", f"Writing {len(batch)} section{'s' * (len(batch) > 1)}")
        yield standing, batch


def carry_out(run: Run, writer: Writer, assignment: Assignment) -> tuple[CheckedText, bool]:
    """A text and whether it is a digest. The extractive writer stands in for a model that cannot do the work."""
    if (text := writer.write(assignment)) is None:
        text = (writer := ExtractiveWriter(run)).write(assignment)
    return text, isinstance(writer, ExtractiveWriter)


def take_review_as_read(run: Run, report: ReportFolder) -> None:
    """The review has seen the whole report, so what it changed in the body does not outdate what sums the body up."""
    standing = Standing(run.workspace, report)
    for section in (section for section in standing.outline.sections if section.role != "body"):
        if (record := standing.records.get(section.id)) and record.basis.inputs is not None:
            others = {
                path: text
                for path, text in standing.inputs(section, standing.texts[section.id]).items()
                if not is_note(path)
            }
            inputs = record.basis.inputs | dict(zip(others, report.keep_inputs(others.values()), strict=True))
            report.mark(record.basis.model_copy(update={"inputs": inputs}), digest=record.digest)


def deliver(run: Run, report: ReportFolder, *, cut_short: bool = False) -> None:
    """From here on the report changes only by redrafts, unless it was cut short."""
    paths = run.workspace.files.markdown_files(f"{report.prefix}sections")
    if not any(cited_ids(run.gate.published(path)) for path in paths):
        raise FsrError(knowledge.why_no_evidence(run.workspace))
    report.set_progress(cut_short=cut_short)
    assemble(run.workspace, report.name)
    if not cut_short:
        report.set_progress(delivered=True, outline_again=False)

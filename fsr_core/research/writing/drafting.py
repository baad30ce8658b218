"""The writer's work on one report: the books that code keeps around each session."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from fsr_core.citations.markers import cited_ids
from fsr_core.errors import ConflictError, FsrError
from fsr_core.report.assembly import assemble
from fsr_core.research.agents.writer import AgentWriter
from fsr_core.research.building import knowledge
from fsr_core.research.engines import Assignment, Writer
from fsr_core.research.extractive.writer import ExtractiveWriter
from fsr_core.research.runs.run import Run
from fsr_core.research.writing import length
from fsr_core.settings import EXTRACTIVE
from fsr_core.workspace.outline import Section, SectionRole
from fsr_core.workspace.reports import DueSection, ReportFolder


def writer_for(run: Run) -> Writer:
    return ExtractiveWriter(run) if run.settings.writer == EXTRACTIVE else AgentWriter(run)


def outline(run: Run, report: ReportFolder, writer: Writer, *, again: bool = True) -> bool:
    """Make the outline, unless there is one. A stand-in's gives way to a new one if nothing was edited."""
    workspace = run.workspace
    earlier, file = report.outline(), workspace.files.read(report.outline_path)
    sections = [report.section_path(section.id) for section in earlier.sections] if earlier else []
    again = again and report.progress().outline_again
    if earlier and (not again or any(map(workspace.edited_by_hand, [report.outline_path, *sections]))):
        # Ids that a hand-written outline lacks are stored, so that its sections survive a later renaming.
        if not {section.id for section in earlier.sections} <= set(file.text.lower().split()):
            report.save_outline(earlier, replaces=file.version)
        return False
    run.stage("outline", "Outlining the report")
    words = length.body_budget(report.request().words or run.settings.words)
    made = writer.outline(report, words) or ExtractiveWriter(run).outline(report, words)
    for path in [*sections, report.path]:
        workspace.files.remove(path)
    report.set_progress(known_passages=knowledge.cited_passages(workspace), reviewed=False, outline_again=False)
    workspace.save_as_engine(report.outline_path, str(length.fitted(made, words)), replaces=file.version)
    workspace.log(f"Outlined {len(made.sections)} sections.")
    return True


def write_due_sections(
    run: Run, report: ReportFolder, writer: Writer, only: Sequence[DueSection] | None = None
) -> None:
    """Body sections side by side, then conclusions, then Key Takeaways. Each sees what came before."""
    tried: set[DueSection] = set()
    while due := [one for one in report.due() if one not in tried and (only is None or one in only)]:
        first = min((one.section.role for one in due), key=get_args(SectionRole).index)
        batch = [one for one in due if one.section.role == first]
        tried.update(batch)
        run.stage("write", f"Writing {len(batch)} section{'s' * (len(batch) > 1)}")
        run.in_parallel(partial(_write, run, report, writer), batch)


def finish(run: Run, report: ReportFolder, *, cut_short: bool = False) -> None:
    paths = run.workspace.files.markdown_files(f"{report.prefix}sections")
    if not any(cited_ids(run.gate.published(path)) for path in paths):
        raise FsrError(knowledge.why_no_evidence(run.workspace))
    report.set_progress(cut_short=cut_short)
    assemble(run.workspace, report.name)


def draft(run: Run, report: ReportFolder, writer: Writer, section: Section, why: str, session: str) -> tuple[str, bool]:
    """A text for a section, not yet saved, and whether it is a digest."""
    plan, due = report.outline(), {one.section.id for one in report.due()}
    if plan is None:
        raise FsrError(f"{report.outline_path} was emptied during the run. Resume to have a new one made.")
    texts = {s: run.gate.published(report.section_path(s.id)) for s in plan.sections}
    written = tuple((s, text) for s, text in texts.items() if text.strip() and s.id not in {*due, section.id})
    return carry_out(run, writer, Assignment(report, plan, section, session, why, texts.get(section, ""), written))


def carry_out(run: Run, writer: Writer, assignment: Assignment) -> tuple[str, bool]:
    """A text and whether it is a digest. The extractive writer stands in for a model that cannot do the work."""
    if (text := writer.write(assignment)) is None:
        text = (writer := ExtractiveWriter(run)).write(assignment)
    return length.trimmed(text, assignment.section.words), isinstance(writer, ExtractiveWriter)


def is_worse(run: Run, report: ReportFolder, section: Section, text: str, digest: bool) -> bool:
    """Whether a redraft would replace a cited text with nothing, or written analysis with a digest."""
    path = report.section_path(section.id)
    falls_back = digest and run.settings.writer != EXTRACTIVE and path not in report.digest_paths()
    return bool(cited_ids(run.gate.published(path))) and (falls_back or not cited_ids(text))


def _write(run: Run, report: ReportFolder, writer: Writer, due: DueSection) -> None:
    workspace, section = run.workspace, due.section
    version = report.section(section.id).version
    with run.session(f"{report.name}-section-{section.id}".lstrip("-"), section.title) as session:
        text, digest = draft(run, report, writer, section, due.instruction, session)
        if due.instruction and is_worse(run, report, section, text, digest):
            workspace.notice(f"The writer could not redo “{section.title}”, so it stays as it was.")
            return
        try:
            withheld = run.gate.admit(report.section_path(section.id), text, replaces=version)
            workspace.log(f"Wrote “{section.title}”" + (f", withholding {len(withheld)}." if withheld else "."))
        except ConflictError:
            workspace.notice(f"You edited “{section.title}” meanwhile. The writer's text is in its versions.")
        report.mark_written(section, digest=digest)

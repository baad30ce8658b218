"""Bringing a research up to date. It ends in a redline, and no report changes until the analyst accepts."""

from fsr_core.citations.changes import Changes
from fsr_core.citations.claims import remove_claims
from fsr_core.citations.markers import cited_ids, source_of
from fsr_core.report.composition import compose
from fsr_core.research.building import knowledge, late_sources
from fsr_core.research.runs.run import Run, execute
from fsr_core.research.updates import redline, redrafting, rereading
from fsr_core.settings import Credentials
from fsr_core.workspace.outline import Section
from fsr_core.workspace.records import RefreshMark, RunMark
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.workspace import Workspace

NOTHING_NEW = "Nothing has changed that bears on the report."


def refresh(workspace: Workspace, credentials: Credentials | None = None) -> RunMark:
    """Raises NoReportError when there is nothing to bring up to date."""
    compose(workspace)
    return execute(workspace, credentials or Credentials.from_environment(), bring_up_to_date)


def is_unfinished(workspace: Workspace) -> bool:
    return any(not mark.finished for mark in workspace.journal(RefreshMark).read()[-1:])


def bring_up_to_date(run: Run) -> str:
    workspace, archive = run.workspace, run.workspace.sources
    marks = workspace.journal(RefreshMark)
    marks.add(RefreshMark(finished=False))
    texts = [report.section(section.id).text for report, section in _sections(workspace)]
    cited = {source_of(id) for id in (*knowledge.cited_passages(workspace), *cited_ids("\n".join(texts)))}
    run.stage("refresh", "Reading the cited sources again")
    unchecked = rereading.read_pages_again(run, cited) + rereading.read_documents_again(run)
    if run.settings.web:
        run.stage("refresh", "Searching for what is new")
        unchecked += rereading.search_again(run)
    versions = {state.superseded_by for state in archive.states().values()}
    late_sources.file_new_sources(run, [source for source in archive.live() if source.id not in versions])
    for note in workspace.notes():
        _update_note(run, note)

    run.stage("write", "Redrafting the sections that are affected")
    run.in_parallel(lambda place: redrafting.propose(run, *place, versions), _sections(workspace))
    uncovered, *_ = (_mark_known(workspace, report) for report in workspace.reports())
    summary = _summary(len(redline.pending(workspace)), uncovered, unchecked)
    redline.write_changes(workspace, summary)
    marks.add(RefreshMark(finished=True))
    return summary


def _mark_known(workspace: Workspace, report: ReportFolder) -> bool:
    """Whether notes that no section draws on have new evidence. That stays new, for the next run to place."""
    sections = (section for folder, section in _sections(workspace) if folder.name == report.name)
    drawn_on = [note for section in sections for note in knowledge.notes_for(workspace, section)]
    known = {*report.progress().known_passages, *knowledge.cited_passages(workspace, drawn_on)}
    report.set_progress(known_passages=sorted(known))
    return not known.issuperset(knowledge.cited_passages(workspace))


def _summary(redrafts: int, uncovered: bool, unchecked: int) -> str:
    lines = [f"{redrafts} section{' has' if redrafts == 1 else 's have'} a redraft to accept or reject."] * bool(
        redrafts
    )
    lines += ["There is new evidence that no section covers. Resume the research to write it in."] * uncovered
    if unchecked:
        return " ".join(
            [*(lines or ["No change was found."]), f"Sources or searches that could not be checked: {unchecked}."]
        )
    return " ".join(lines) or NOTHING_NEW


def _sections(workspace: Workspace) -> list[tuple[ReportFolder, Section]]:
    outlines = ((report, report.outline()) for report in workspace.reports())
    return [
        (report, s) for report, outline in outlines if outline for s in outline.sections if report.section(s.id).text
    ]


def _update_note(run: Run, path: str) -> None:
    """What rests on a changed passage gives way to the passage as it now reads."""
    note, changes = run.workspace.files.read(path), Changes(run.workspace.sources)
    passages = filter(None, map(run.workspace.sources.evidence, cited_ids(note.text)))
    if found := {change.was: change.now for change in filter(None, map(changes.of_passage, passages))}:
        stale = [verdict.claim for verdict in run.gate.check(note.text) if found.keys() & set(verdict.evidence)]
        text = late_sources.with_quotations(remove_claims(note.text, stale), list(filter(None, found.values())))
        run.gate.admit(path, text, replaces=note.version)

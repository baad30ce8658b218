"""Striking a source, undoing that, and purging one for good."""

import shutil
from dataclasses import dataclass

from fsr_core.citations.claims import Claim, claims_citing, remove_claims
from fsr_core.errors import FsrError, NoReportError
from fsr_core.report.assembly import assemble, with_passage_ids
from fsr_core.research.updates.redline import CHANGES
from fsr_core.retrieval import documents
from fsr_core.workspace.files import read_text, write_atomically
from fsr_core.workspace.journals import TRANSCRIPTS, purge_journals
from fsr_core.workspace.outline import Section
from fsr_core.workspace.purged import Purged
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace

STRUCK = "The analyst struck source {}, and what rested on it has been taken out. Make the section whole without it."
RESTORED = "Source {} may be used again. Work in what it adds."


@dataclass(frozen=True)
class Reliance:
    """The claims of one note or section that cite a source."""

    path: str
    claims: tuple[Claim, ...]
    report: ReportFolder | None = None
    section: Section | None = None


def resting_on(workspace: Workspace, source_id: str) -> list[Reliance]:
    places: list[tuple[str, ReportFolder | None, Section | None]] = [(note, None, None) for note in workspace.notes()]
    for report in workspace.reports():
        outline = report.outline()
        places += ((report.section_path(s.id), report, s) for s in (outline.sections if outline else ()))
    ids = [version.id for version in workspace.sources.versions(source_id)]
    found = ((place, claims_citing(workspace.files.read(place[0]).text, ids)) for place in places)
    return [Reliance(path, claims, report, section) for (path, report, section), claims in found if claims]


def strike(workspace: Workspace, source_id: str) -> None:
    """Its claims leave every report at once, and their sections are rewritten in the next run."""
    source = _source(workspace, source_id)
    for reliance in resting_on(workspace, source.id):
        if reliance.report and reliance.section:
            reliance.report.reopen(reliance.section.id, STRUCK.format(source.id))
    for version in workspace.sources.versions(source.id):
        workspace.sources.set_state(version.id, struck=True)
    _settle(workspace, f"Struck {source.id}, {source.title}.")


def unstrike(workspace: Workspace, source_id: str) -> None:
    """Sections that were not rewritten yet are as they were. The others are reopened."""
    source = _source(workspace, source_id)
    if workspace.sources.state(source.id).purged:
        raise FsrError(f"{source.id} was purged, which cannot be undone.")
    struck = STRUCK.format(source.id)
    for report in workspace.reports():
        waiting = {due.section.id for due in report.due() if struck in due.instruction}
        for section_id in report.reopened_for(struck):
            report.withdraw(section_id, struck)
            if section_id not in waiting:
                report.reopen(section_id, RESTORED.format(source.id))
    for version in workspace.sources.versions(source.id):
        workspace.sources.set_state(version.id, struck=False)
    _settle(workspace, f"Restored {source.id}, {source.title}.")


def purge(workspace: Workspace, source_id: str) -> None:
    """Strike it, and delete its text from everywhere that a copy or a quotation of it is kept."""
    source = _source(workspace, source_id)
    with workspace.running():
        strike(workspace, source.id)
        for version in workspace.sources.versions(source.id):
            _erase(workspace, version)
        # Redlines and transcripts quote claims without their citations, so they go whole.
        workspace.files.remove(CHANGES)
        for folder in map(workspace.files.path, [f".fsr/versions/{CHANGES}", TRANSCRIPTS]):
            if folder.exists():
                shutil.rmtree(folder)
        workspace.index.drop()
        workspace.log(f"Purged {source.id}.")


def _erase(workspace: Workspace, source: Source) -> None:
    workspace.sources.purge(source)
    with workspace.files.locked():
        for path in workspace.root.rglob("*.md"):
            if path.is_file() and path.parent != workspace.root / "sources":
                text = read_text(path)
                if (kept := _without(text, source)) != text:
                    write_atomically(path, kept)
    purge_journals(workspace.files, Purged([source]))
    documents.forget(source.original_sha256)


def _without(text: str, source: Source) -> str:
    """An earlier `report.md` that cited it is kept with plain citations, since claims are found by those."""
    if f"{source.path}#p" in text:
        text = with_passage_ids(text)
    return remove_claims(text, claims) if (claims := claims_citing(text, [source.id])) else text


def _source(workspace: Workspace, source_id: str) -> Source:
    """Its newest version, which stands for them all."""
    source = workspace.sources.get(workspace.sources.newest_version(source_id.strip().upper()))
    if source is None:
        raise FsrError(f"There is no source {source_id}. Sources have ids such as S12.")
    return source


def _settle(workspace: Workspace, line: str) -> None:
    workspace.log(line)
    for report in workspace.reports():
        try:
            assemble(workspace, report.name)
        except NoReportError:
            workspace.files.remove(report.path)

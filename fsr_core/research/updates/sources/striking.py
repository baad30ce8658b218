"""Striking a source, and undoing that. The files keep what rests on it, and the reports no longer show it."""

from dataclasses import dataclass

from fsr_core.citations.claims import Claim, claims_citing
from fsr_core.errors import FsrError
from fsr_core.report.assembly import assemble_or_remove
from fsr_core.workspace.outline import Section
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import Workspace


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
    """Its claims leave every report at once, and their sections are out of date."""
    _set_struck(workspace, source_named(workspace, source_id), struck=True)


def unstrike(workspace: Workspace, source_id: str) -> None:
    """Its claims are back at once where their section was not redrafted, and with the next redraft elsewhere."""
    source = source_named(workspace, source_id)
    if workspace.sources.state(source.id).purged:
        raise FsrError(f"{source.id} was purged, which cannot be undone.")
    _set_struck(workspace, source, struck=False)


def source_named(workspace: Workspace, source_id: str) -> Source:
    """Its newest version, which stands for them all."""
    source = workspace.sources.get(workspace.sources.newest_version(source_id.strip().upper()))
    if source is None:
        raise FsrError(f"There is no source {source_id}. Sources have ids such as S12.")
    return source


def _set_struck(workspace: Workspace, source: Source, *, struck: bool) -> None:
    workspace.sources.finish_replacing()
    for version in workspace.sources.versions(source.id):
        workspace.sources.set_state(version.id, struck=struck)
    workspace.log(f"{'Struck' if struck else 'Restored'} {source.id}, {source.title}.")
    for report in workspace.reports():
        assemble_or_remove(workspace, report.name)

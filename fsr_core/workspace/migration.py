"""Bringing a format 1 workspace to format 2. It adds records, and changes no source, note, section or report."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fsr_core.errors import FsrError
from fsr_core.workspace.files import Folder, naming, now, version_of, write_atomically
from fsr_core.workspace.journal import is_half_written
from fsr_core.workspace.notes import NOTES, named_notes
from fsr_core.workspace.outline import ROLES, Outline, Section
from fsr_core.workspace.record_files import journal
from fsr_core.workspace.records import Event, RefreshMark, RoundStart, RunMark, SourcesSeen
from fsr_core.workspace.report_records import Basis, Proposal, SectionMark
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.sources import Archive
from fsr_core.workspace.text_records import EngineClaims

# Format 1 told these apart by their wording. Format 2 derives what they stood for.
_STRUCK = re.compile(r"The analyst struck source (S\d+)")
_CUT_SHORT = "Write this section in full: a cap cut the last run short."


def to_format_2(folder: Folder) -> None:
    """Each step can be repeated, so a crash in the middle does no harm."""
    _set_aside_torn_lines(folder)
    archive = Archive(folder)
    for source in (source for source in archive.all() if not archive.state(source.id).purged):
        archive.set_profile(source.id, source.profile)
    for id, state in {state["id"]: state for state in _raw(folder, "source_states")}.items():
        if state.get("gone"):
            archive.set_missing(id, True)
    if gathered := [event.round for event in journal(folder, Event).read() if event.stage == "gather"]:
        journal(folder, RoundStart).add(RoundStart(number=max(gathered)))
    if any(mark.state == "done" for mark in journal(folder, RunMark).read()[-1:]):
        journal(folder, SourcesSeen).add(SourcesSeen(up_to=archive.last_number()))
    for name in ["", *(path.parent.name for path in folder.root.glob("reports/*/request.json"))]:
        report = ReportFolder(folder, name)
        old = [mark for mark in _raw(folder, "reports") if mark["path"] == report.path and "delivered" not in mark]
        try:
            outline = report.outline()
        except FsrError:  # it is named when it is used
            continue
        if outline and old:
            _ReportMigration(folder, archive, report, outline, old[-1]).migrate()


class _ReportMigration:
    """A section counts as written from its notes as they stand, less the evidence that format 1 knew to be new."""

    def __init__(
        self, folder: Folder, archive: Archive, report: ReportFolder, outline: Outline, progress: dict[str, Any]
    ) -> None:
        self._folder, self._report, self._outline, self._progress = folder, report, outline, progress
        self._struck, self._last_source = archive.struck(), archive.last_number()
        self._notes = {note: folder.read(note).text for note in folder.markdown_files(NOTES)}
        known = set(progress["known_passages"])
        self._known = {note: _known_part(text, known, self._struck) for note, text in self._notes.items()}
        self._waiting = _waiting_proposals(folder, report)

    def migrate(self) -> None:
        folder, report, progress = self._folder, self._report, self._progress
        written = [section for section in self._outline.sections if report.section(section.id).text]
        if not report.records():
            journal(folder, SectionMark).add(*(mark for section in written for mark in self._marks(section)))
        waiting = (section for section in written if section.id in self._waiting)
        journal(folder, Proposal).add(*map(self._proposal, waiting))
        is_paused = any(mark.state == "paused" for mark in journal(folder, RunMark).read()[-1:])
        report.set_progress(
            delivered=progress["reviewed"] and not progress["cut_short"],
            outline_again=progress["outline_again"] or (progress["cut_short"] and not progress["known_passages"]),
            shown_after=len(_raw(folder, "rounds")) if is_paused else None,
            notes_seen={note: version_of(text) for note, text in self._notes.items() if self._known[note] == text},
        )

    def _marks(self, section: Section) -> Iterator[SectionMark]:
        path = self._report.section_path(section.id)
        written, asked = _written_and_asked([mark for mark in _raw(self._folder, "sections") if mark["path"] == path])
        is_refreshing = any(not mark.finished for mark in journal(self._folder, RefreshMark).read()[-1:])
        still_cited = {found[1] for text in asked if (found := _STRUCK.match(text))}
        then = {
            "brief": written.get("brief", section.brief),
            "written_without": tuple(sorted(self._struck - still_cited)),
            "last_source": 0 if is_refreshing or section.id in self._waiting else self._last_source,
        }
        basis = self._basis(section, self._known, {}).model_copy(update=then)
        yield SectionMark(path=path, basis=basis, digest=written.get("digest", False), stop_gap=_CUT_SHORT in asked)
        standing = (text for text in asked if text != _CUT_SHORT and not _STRUCK.match(text))
        yield from (SectionMark(path=path, reopened=text) for text in standing)

    def _proposal(self, section: Section) -> Proposal:
        basis = self._basis(section, self._notes, {id: one.draft for id, one in self._waiting.items()})
        is_digest = self._report.section_path(section.id) in self._report.digest_paths()
        return self._waiting[section.id].model_copy(update={"at": now(), "basis": basis, "digest": is_digest})

    def _basis(self, section: Section, notes: dict[str, str], drafts: dict[str, str]) -> Basis:
        report, rank = self._report, ROLES.index(section.role)
        texts = {note: notes[note] for note in (named_notes(section, notes) if section.evidence or rank else notes)}
        earlier = (other.id for other in self._outline.sections if ROLES.index(other.role) < rank)
        texts |= {report.section_path(id): text for id in earlier if (text := drafts.get(id, report.section(id).text))}
        return Basis(
            section=section.id,
            brief=section.brief,
            instructions=len(report.instructions(section.id)),
            inputs=dict(zip(texts, report.keep_inputs(texts.values()), strict=True)),
            struck=tuple(sorted(self._struck)),
            last_source=self._last_source,
        )


def _waiting_proposals(folder: Folder, report: ReportFolder) -> dict[str, Proposal]:
    """By section. In format 1 a proposal lapsed when an engine saved its section."""
    saved = {one.path: one.at for one in journal(folder, EngineClaims).read() if one.saved}
    latest = {one.section: one for one in journal(folder, Proposal).read() if one.report == report.name}
    pending = {id: one for id, one in latest.items() if one.state == "pending"}
    return {id: one for id, one in pending.items() if saved.get(report.section_path(id), one.at) <= one.at}


def _written_and_asked(marks: list[dict[str, Any]]) -> tuple[dict[str, Any], list[str]]:
    """A section's last writing, and the instructions that have come since and were not withdrawn."""
    written, asked = dict[str, Any](), dict[str, bool]()
    for mark in marks:
        if mark.get("reopened"):
            asked[mark["reopened"]] = not mark.get("withdrawn")
        else:
            written, asked = mark, {}
    return written, [text for text, stands in asked.items() if stands]


def _known_part(note: str, known: set[str], struck: set[str]) -> str:
    def is_known(block: str) -> bool:
        return all(
            f"{source}.{number}" in known or source in struck
            for source, number in re.findall(r"\b(S\d+)\.(\d+)", block)
        )

    return "\n\n".join(filter(is_known, note.split("\n\n")))


def _set_aside_torn_lines(folder: Folder) -> None:
    """Format 1 left what a crash had half written in the middle of a journal. It is kept beside it, and named."""
    for path in sorted(folder.path(".fsr").rglob("*.jsonl")):
        with naming(path, "read"):
            lines = path.read_bytes().splitlines()
        if torn := [line for line in lines if line.strip() and is_half_written(line)]:
            write_atomically(path.with_suffix(".torn"), b"\n".join(torn))
            write_atomically(path, b"".join(line + b"\n" for line in lines if line not in torn))
            text = f"Lines of {folder.name_of(path)} that cannot be read were moved to {path.stem}.torn beside it."
            journal(folder, Event).add(Event(kind="notice", text=text))


def _raw(folder: Folder, name: str) -> list[dict[str, Any]]:
    """With the fields that format 2 no longer has."""
    return [json.loads(line) for line in folder.read(f".fsr/{name}.jsonl").text.split("\n") if line.strip()]

"""Bringing a format 1 workspace to format 2. It adds records, and changes no source, note, section or report."""

import json
import re
from contextlib import suppress
from typing import Any

from fsr_core.errors import FsrError
from fsr_core.workspace.files import Folder, naming, write_atomically
from fsr_core.workspace.journal import is_half_written
from fsr_core.workspace.journals import journal
from fsr_core.workspace.notes import NOTES, named_notes
from fsr_core.workspace.outline import ROLES, Section
from fsr_core.workspace.records import Event, RefreshMark, RoundStart, RunMark
from fsr_core.workspace.report_records import Basis, Proposal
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
    for id, state in {state["id"]: state for state in _raw(folder, "source_states")}.items():
        if state.get("gone"):
            archive.set_missing(id, True)
    if gathered := [event.round for event in journal(folder, Event).read() if event.stage == "gather"]:
        journal(folder, RoundStart).add(RoundStart(number=max(gathered)))
    for name in ["", *(path.parent.name for path in folder.root.glob("reports/*/request.json"))]:
        _migrate_report(folder, archive, ReportFolder(folder, name))


def _migrate_report(folder: Folder, archive: Archive, report: ReportFolder) -> None:
    """A section counts as written from its notes as they stand, less the evidence that format 1 knew to be new."""
    outline = None
    with suppress(FsrError):  # an outline that does not read is named when it is used
        outline = report.outline()
    old = (mark for mark in _raw(folder, "reports") if mark["path"] == report.path and "delivered" not in mark)
    progress = next(reversed(list(old)), None)
    if outline is None or progress is None:
        return
    struck, notes = archive.struck(), {note: folder.read(note).text for note in folder.markdown_files(NOTES)}
    known = {note: _known_part(text, set(progress["known_passages"]), struck) for note, text in notes.items()}
    is_refreshing = any(not mark.finished for mark in journal(folder, RefreshMark).read()[-1:])
    latest = {one.section: one for one in journal(folder, Proposal).read() if one.report == report.name}
    marks, sections = _raw(folder, "sections"), outline.sections

    def basis(section: Section, notes: dict[str, str], drafts: dict[str, str], **fields: Any) -> Basis:
        earlier = (one.id for one in sections if ROLES.index(one.role) < ROLES.index(section.role))
        texts = {
            note: notes[note]
            for note in (named_notes(section, notes) if section.evidence or section.role != "body" else notes)
        }
        texts |= {report.section_path(id): text for id in earlier if (text := drafts.get(id, report.section(id).text))}
        inputs = dict(zip(texts, report.keep_inputs(texts.values()), strict=True))
        fields = {"brief": section.brief, "last_source": archive.last_number(), "struck": sorted(struck), **fields}
        return Basis(section=section.id, instructions=len(report.instructions(section.id)), inputs=inputs, **fields)

    drafts: dict[str, str] = {}
    for section in sorted(sections, key=lambda section: ROLES.index(section.role)):
        path = report.section_path(section.id)
        own = [mark for mark in marks if mark["path"] == path]
        if not report.section(section.id).text or any(mark.get("basis") for mark in own):
            continue
        written, asked = _written_and_asked(own)
        saves = (one.at for one in journal(folder, EngineClaims).read() if one.path == path and one.saved)
        proposal = latest.get(section.id)
        waits = proposal and proposal.state == "pending" and all(at < proposal.at for at in saves)
        unmet = {found[1] for text in asked if (found := _STRUCK.match(text))}
        then = basis(
            section,
            known,
            {},
            brief=written.get("brief", section.brief),
            written_without=sorted(struck - unmet),
            **({"last_source": 0} if waits or is_refreshing else {}),
        )
        report.mark(then, digest=written.get("digest", False), stop_gap=_CUT_SHORT in asked)
        for text in (text for text in asked if text != _CUT_SHORT and not _STRUCK.match(text)):
            report.reopen(section.id, text)
        if waits and proposal:
            drafts[section.id] = proposal.draft
            fields = proposal.model_dump(exclude={"at", "basis", "digest"})
            journal(folder, Proposal).add(
                Proposal(**fields, basis=basis(section, notes, drafts), digest=path in report.digest_paths())
            )
    is_paused = any(mark.state == "paused" for mark in journal(folder, RunMark).read()[-1:])
    report.set_progress(
        delivered=progress["reviewed"] and not progress["cut_short"],
        outline_again=progress["outline_again"] or (progress["cut_short"] and not progress["known_passages"]),
        shown_after=len(_raw(folder, "rounds")) if is_paused or marks else None,
    )
    report.see_notes(note for note in notes if known[note] == notes[note])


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

"""One report's files: its outline, its sections and the assembled `report.md`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from fsr_core.errors import FsrError
from fsr_core.workspace.files import ABSENT, Folder, Text, read_json, version_of, write_atomically
from fsr_core.workspace.outline import Outline, Section, parse_outline
from fsr_core.workspace.record_files import journal
from fsr_core.workspace.report_records import Basis, ReportMark, SectionMark

INPUTS = ".fsr/inputs"
"""The texts that sections were written from, each named by its version."""


class ReportRequest(BaseModel):
    """How a further report differs from the main one. Empty fields are as in the research's settings."""

    instructions: str = ""
    language: str = ""
    words: int | None = None


@dataclass(frozen=True)
class SectionRecord:
    """The latest that is known of how a section came about."""

    at: datetime
    basis: Basis
    digest: bool
    stop_gap: bool


class ReportFolder:
    def __init__(self, folder: Folder, name: str) -> None:
        self._folder = folder
        self._marks = journal(folder, SectionMark)
        self._progress = journal(folder, ReportMark)
        self.name = name
        """Empty for the main report."""
        self.prefix = f"reports/{name}/" if name else ""
        self.outline_path = f"{self.prefix}outline.md"
        self.path = f"{self.prefix}report.md"
        self.request_path = f"{self.prefix}request.json"

    def request(self) -> ReportRequest:
        return read_json(self._folder.path(self.request_path), ReportRequest)

    def outline(self) -> Outline | None:
        text = self._folder.read(self.outline_path).text
        if not text.strip():
            return None
        outline = parse_outline(text)
        if not outline.sections:
            raise FsrError(f"{self.outline_path} has no section. Start each with a line such as '## Market size'.")
        return outline

    def save_outline(self, outline: Outline, *, replaces: str | None) -> None:
        if not outline.sections or not all(section.title for section in outline.sections):
            raise FsrError("An outline needs at least one section, and every section needs a title.")
        self._folder.save(self.outline_path, str(outline), replaces=replaces)
        self.adopt_outline()

    def adopt_outline(self) -> None:
        """Store the ids that a hand-written outline lacks, so that its sections survive a later renaming.

        The text of a section that has left it goes among the earlier versions, where no new section inherits it.
        """
        file, outline = self._folder.read(self.outline_path), self.outline()
        if outline:
            if not {section.id for section in outline.sections} <= set(re.findall(r"(?i)id\W+([\w-]+)", file.text)):
                self._folder.save(self.outline_path, str(outline), replaces=file.version)
            paths = {self.section_path(section.id) for section in outline.sections}
            for path in set(self._folder.markdown_files(f"{self.prefix}sections")) - paths:
                self._folder.remove(path)

    def restore_outline(self, text: str, *, replaces: str) -> None:
        """Go back to an earlier outline. A section that returns with it gets the text that it had."""
        self._folder.save(self.outline_path, text, replaces=replaces)
        self.adopt_outline()
        for path in (self.section_path(section.id) for section in parse_outline(text).sections):
            if self._folder.read(path).version == ABSENT and (versions := self._folder.versions(path)):
                self._folder.save(path, self._folder.read(versions[0].path).text, replaces=ABSENT)

    def awaits_a_look(self, rounds_done: int) -> bool:
        """Whether nothing is written yet, and the outline has not been shown since the last round."""
        return self.progress().shown_after != rounds_done and not self._folder.markdown_files(f"{self.prefix}sections")

    def section_path(self, id: str) -> str:
        return f"{self.prefix}sections/{id}.md"

    def section(self, id: str) -> Text:
        """Its text, without the heading, which the outline holds."""
        return self._folder.read(self.section_path(id))

    def progress(self) -> ReportMark:
        return next(
            (mark for mark in reversed(self._progress.read()) if mark.path == self.path), ReportMark(path=self.path)
        )

    def set_progress(self, **changes: Any) -> None:
        self._progress.add(ReportMark(**{**self.progress().model_dump(exclude={"at"}), **changes}))

    def see_notes(self, notes: Iterable[str]) -> None:
        seen = {note: self._folder.read(note).version for note in notes}
        self.set_progress(notes_seen=(self.progress().notes_seen or {}) | seen)

    def mark(self, basis: Basis, *, digest: bool, stop_gap: bool = False) -> None:
        self._marks.add(
            SectionMark(path=self.section_path(basis.section), basis=basis, digest=digest, stop_gap=stop_gap)
        )

    def mark_written(self, section: Section, *, digest: bool) -> None:
        """For a text that was not written from notes."""
        basis = Basis(section=section.id, brief=section.brief, instructions=len(self.instructions(section.id)))
        self.mark(basis, digest=digest)

    def records(self) -> dict[str, SectionRecord]:
        """By section id."""
        marks = (mark for mark in self._marks.read() if mark.path.startswith(f"{self.prefix}sections/"))
        return {m.basis.section: SectionRecord(m.at, m.basis, m.digest, m.stop_gap) for m in marks if m.basis}

    def keep_inputs(self, texts: Iterable[str]) -> list[str]:
        """Returns their versions."""
        versions = []
        for text in texts:
            versions.append(version_of(text))
            if not (self._folder.root / (name := f"{INPUTS}/{versions[-1]}.md")).exists():
                write_atomically(self._folder.path(name), text)
        return versions

    def kept_input(self, version: str) -> str:
        return self._folder.read(f"{INPUTS}/{version}.md").text

    def digest_paths(self) -> set[str]:
        """The sections that the extractive engine wrote last."""
        written = {mark.path: mark.digest for mark in self._marks.read() if not mark.reopened}
        return {path for path, digest in written.items() if digest}

    def reopen(self, id: str, instruction: str) -> None:
        """Have the next run write this section again. The text stays until then."""
        self._marks.add(SectionMark(path=self.section_path(id), reopened=instruction))

    def instructions(self, id: str) -> tuple[str, ...]:
        """All that it has ever been reopened with."""
        path = self.section_path(id)
        return tuple(mark.reopened for mark in self._marks.read() if mark.reopened and mark.path == path)

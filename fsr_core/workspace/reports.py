"""One report's files: its outline, its sections and the assembled `report.md`."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from pydantic import BaseModel, ValidationError

from fsr_core.errors import FsrError
from fsr_core.workspace.files import ABSENT, Folder, Text
from fsr_core.workspace.journals import journal
from fsr_core.workspace.outline import Outline, Section, parse_outline
from fsr_core.workspace.text_records import ReportMark, SectionMark


class ReportRequest(BaseModel):
    """How a further report differs from the main one. Empty fields are as in the research's settings."""

    instructions: str = ""
    language: str = ""
    words: int | None = None


@dataclass(frozen=True)
class DueSection:
    section: Section
    instruction: str
    """Why it was reopened. Empty when it is unwritten or its outline entry changed."""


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
        try:
            return ReportRequest.model_validate_json(self._folder.read(self.request_path).text or "{}")
        except ValidationError:
            raise FsrError(f"{self.request_path} is damaged. Mend or delete it.") from None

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

    def mark_written(self, section: Section, *, digest: bool) -> None:
        self._marks.add(SectionMark(path=self.section_path(section.id), brief=section.brief, digest=digest))

    def digest_paths(self) -> set[str]:
        """The sections that the extractive engine wrote last."""
        written = {mark.path: mark.digest for mark in self._marks.read() if not mark.reopened}
        return {path for path, digest in written.items() if digest}

    def reopen(self, id: str, instruction: str) -> None:
        """Have the next run write this section again. The text stays until then."""
        self._marks.add(SectionMark(path=self.section_path(id), reopened=instruction))

    def withdraw(self, id: str, instruction: str) -> None:
        """Take back one `reopen`."""
        self._marks.add(SectionMark(path=self.section_path(id), reopened=instruction, withdrawn=True))

    def reopened_for(self, instruction: str) -> list[str]:
        """Ids of the sections that were reopened with it, whether or not they have been rewritten since."""
        latest = {mark.path: mark for mark in self._marks.read() if mark.reopened == instruction}
        paths = (path for path, mark in latest.items() if not mark.withdrawn)
        return [PurePosixPath(path).stem for path in paths if path == self.section_path(PurePosixPath(path).stem)]

    def due(self) -> list[DueSection]:
        """The sections that the writer has to write, in the outline's order."""
        outline, marks = self.outline(), self._marks.read()
        due = []
        for section in outline.sections if outline else ():
            brief, instructions = section.brief, dict[str, bool]()
            for mark in (mark for mark in marks if mark.path == self.section_path(section.id)):
                if mark.reopened:
                    instructions[mark.reopened] = not mark.withdrawn
                else:
                    brief, instructions = mark.brief, {}
            instruction = "\n".join(text for text, stands in instructions.items() if stands)
            if instruction or brief != section.brief or self.section(section.id).version == ABSENT:
                due.append(DueSection(section, instruction))
        return due

"""New names for the notes, folders and sections that were named after a source which is being purged."""

import re
from dataclasses import replace
from typing import Any

from fsr_core.workspace.files import fingerprint, slug
from fsr_core.workspace.journal import Record
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.purged import Purged
from fsr_core.workspace.workspace import Workspace

_FIXED_NAMES = {NOTES, "answers", "sections", "reports", "tables", "report", "outline", "index", "changes"}
_NAMING_FIELDS = {"path", "section", "brief", "inputs", "notes_seen", "asked_for", "evidence"}


class Renaming:
    """A new name follows from the old one alone, so that a purge which is cut off can be repeated."""

    def __init__(self, workspace: Workspace, purged: Purged) -> None:
        tops = [NOTES, *(f"{report.prefix}sections" for report in workspace.reports())]
        folders = [workspace.files.path(f"{inside}{top}") for top in tops for inside in ("", ".fsr/versions/")]
        self._paths = [path for folder in folders for path in folder.rglob("*")]
        outlines = filter(None, (report.outline() for report in workspace.reports()))
        sections = [section for outline in outlines for section in outline.sections]
        names = {path.name.removesuffix(".md") for path in self._paths if not path.name.endswith("Z.md")}
        names |= {section.id for section in sections} | {todo.folder for todo in workspace.todos.all()}
        self._new = {
            name: f"{slug(left)}-{fingerprint(name)[:4]}"
            for name in names - _FIXED_NAMES - {report.name for report in workspace.reports()}
            if (left := purged.blacked_out(name)) != name
        }
        old = "|".join(map(re.escape, sorted(self._new, key=len, reverse=True))) or "(?!)"
        self._old = re.compile(rf"(?<![\w.-])(?:{old})(?![\w-])")
        # A section is not out of date just because its notes have new names.
        self._briefs = {s.brief: replace(s, evidence=tuple(map(self.in_text, s.evidence))).brief for s in sections}

    def in_text(self, text: str) -> str:
        return self._old.sub(lambda found: self._new[found[0]], text)

    def in_record(self, record: Record) -> Record:
        return record.model_validate(self._renamed(record.model_dump())) if self._new else record

    def move_files(self) -> None:
        for path in sorted(self._paths, key=lambda path: -len(path.parts)):
            if (new := self._new.get(name := path.name.removesuffix(".md"))) and path.exists():
                path.rename(path.with_name(new + path.name.removeprefix(name)))

    def _renamed(self, value: Any, *, is_name: bool = False) -> Any:
        if isinstance(value, dict) and is_name:
            return {self.in_text(path): version for path, version in value.items()}
        if isinstance(value, dict):
            return {field: self._renamed(own, is_name=field in _NAMING_FIELDS) for field, own in value.items()}
        if isinstance(value, tuple):
            return tuple(self._renamed(item, is_name=is_name) for item in value)
        return self._briefs.get(value) or self.in_text(value) if is_name and value else value

"""The tools that write notes. What passes the gate is saved at once, so a session that dies loses nothing sound."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from pydantic import BaseModel, Field

from fsr_core.citations.gate import keeps_a_citation
from fsr_core.citations.markers import cited_ids
from fsr_core.errors import ConflictError, ToolError
from fsr_core.react.tools import Finished
from fsr_core.research.agents.attribution import attributed
from fsr_core.research.agents.drafts import Draft, Edit
from fsr_core.research.agents.mending import mend
from fsr_core.research.building.knowledge import short_name
from fsr_core.research.runs.run import Run
from fsr_core.workspace.files import slug
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.records import Conflict


class Disagreement(BaseModel):
    subject: str = Field(description="What two sources disagree on, without figures")
    passages: list[str]
    resolution: str = ""


class Notebook:
    def __init__(self, run: Run, session: str, folder: str) -> None:
        self._run, self._session, self._folder = run, session, folder
        self._drafts: dict[str, Draft] = {}
        self._versions: dict[str, str] = {}
        self._unseen_error = False

    def write_note(self, name: str, text: str) -> str:
        """Save a new note in your folder, under a short descriptive name."""
        path, text = self._path(name), self._with_citations(text)
        current = self._run.workspace.files.read(path)
        if current.text and path not in self._drafts:
            # A note from an earlier session is never overwritten unseen.
            text = f"{current.text.rstrip()}\n\n{'#' if text.startswith('# ') else ''}{text}"
        self._versions.setdefault(path, current.version)
        self._drafts[path] = Draft(self._run.gate, text)
        return self._save(path)

    def take_reply(self, text: str) -> Finished | None:
        """A small model sends its note as a plain reply. If that is the folder's first note, it ends the session."""
        if self._run.workspace.notes(self._folder) or not cited_ids(text := self._with_citations(text)):
            return None
        self.write_note("findings", text)
        return Finished() if self._run.workspace.notes(self._folder) else None

    def edit_note(self, name: str, edits: list[Edit]) -> str:
        """Mend, insert or delete text in a note of yours."""
        path = self._path(name)
        self._unseen_error = True
        if path not in self._drafts:
            current = self._run.workspace.files.read(path)
            if not current.text:
                raise ToolError(f"You have no note {name}.")
            self._drafts[path], self._versions[path] = Draft(self._run.gate, current.text), current.version
        self._drafts[path].edit(edits)
        self._unseen_error = False
        return self._save(path)

    def close(self, conflicts: Sequence[Disagreement]) -> None:
        """Refuses once after each write that saved nothing, so that the model gets to see why."""
        if self._unseen_error:
            self._unseen_error = False
            raise ToolError("Not finished, since your last write failed. Put it right, and finish in the same turn.")
        for conflict in conflicts:
            ids = [
                id for id in cited_ids(f"[{', '.join(conflict.passages)}]") if self._run.workspace.sources.evidence(id)
            ]
            if len(ids) > 1 and not self._run.gate.objection(f"{conflict.subject} [{', '.join(ids)}]"):
                record = Conflict(subject=conflict.subject, passages=tuple(ids), resolution=conflict.resolution)
                self._run.workspace.conflicts.add(record)

    def mend(self) -> None:
        """After the session, whose history would make one more turn dear."""
        for path, draft in list(self._drafts.items()):
            before = draft.text
            mend(self._run, "builder", self._session, draft)
            if draft.text != before:
                with suppress(ToolError):  # The analyst has changed the note meanwhile, and their text stands.
                    self._save(path)

    def _with_citations(self, text: str) -> str:
        return text if cited_ids(text) else attributed(self._run, text) or text

    def _save(self, path: str) -> str:
        draft, gate = self._drafts[path], self._run.gate
        self._run.doing(self._session, f"Writing {short_name(path)}")
        problems = draft.problems()
        if not keeps_a_citation(path, draft.checked):
            self._unseen_error = True
            return f"Not saved: no cited statement in it passes.\n{problems}"
        try:
            gate.admit(path, draft.text, replaces=self._versions[path], checked=draft.checked)
        except ConflictError:
            del self._drafts[path], self._versions[path]
            self._unseen_error = True
            raise ToolError("Not saved: the analyst has just changed this note. Read it, then edit it.") from None
        self._versions[path] = self._run.workspace.files.read(path).version
        return f"Saved {short_name(path)}" + (
            f" without these, until they are mended:\n{problems}" if problems else "."
        )

    def _path(self, name: str) -> str:
        given = PurePosixPath(name.replace("\\", "/"))
        if ".." in given.parts or given.is_absolute():
            raise ToolError("Give a name, not a path: notes go in your own folder.")
        return f"{NOTES}/{self._folder}/{slug(given.name.removesuffix('.md'), 64)}.md"

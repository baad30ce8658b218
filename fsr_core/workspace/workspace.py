"""One research: a folder of files that are the whole truth about it."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field

from fsr_core.errors import AlreadyRunningError, FsrError
from fsr_core.settings import Settings, cache_folder
from fsr_core.workspace import records
from fsr_core.workspace.files import (
    ABSENT,
    Folder,
    check_unused,
    fingerprint,
    holding,
    now,
    read_json,
    slug,
    version_of,
    write_atomically,
)
from fsr_core.workspace.index import Index
from fsr_core.workspace.journal import Journal, R
from fsr_core.workspace.migration import to_format_2
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.record_files import TRANSCRIPTS, journal
from fsr_core.workspace.reports import ReportFolder
from fsr_core.workspace.sources import Archive
from fsr_core.workspace.text_records import EngineWrite
from fsr_core.workspace.todos import Todos

FORMAT = 2
MANIFEST = "research.json"
TABLES = "tables"
STEERING = "steering.md"
WorkspaceKind = Literal["research", "collection"]


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])
    kind: WorkspaceKind = "research"
    """A collection has sources and no report. Its topic is its name."""
    topic: str
    name: str = ""
    created: datetime = Field(default_factory=now)
    settings: Settings

    @property
    def title(self) -> str:
        return self.name or " ".join(self.topic.split())


class Workspace:
    def __init__(self, root: Path | str) -> None:
        """Open an existing workspace. Opening changes nothing in it, except to migrate an earlier format."""
        self.files = Folder(Path(root).expanduser())
        self.root = self.files.root
        self.manifest = _read_manifest(self.root / MANIFEST)
        if self.manifest.format < FORMAT and os.access(self.root, os.W_OK):
            self._migrate()
        self.sources = Archive(self.files)
        self.todos = Todos(self.files)
        self.index = Index(self.files, self.sources)
        self.findings_cache = cache_folder() / "findings" / fingerprint(str(self.root))
        self.runs = self.journal(records.RunMark)
        self.events = self.journal(records.Event)
        self.spending = self.journal(records.Spend)
        self.rounds = self.journal(records.Round)
        self.queries = self.journal(records.Query)
        self.gaps = self.journal(records.Gap)
        self.conflicts = self.journal(records.Conflict)
        self._engine_writes = self.journal(EngineWrite)

    @classmethod
    def create(
        cls, root: Path | str, topic: str, settings: Settings | None = None, *, kind: WorkspaceKind = "research"
    ) -> Self:
        root = Path(root).expanduser()
        manifest = Manifest(kind=kind, topic=topic.strip(), settings=settings or Settings())
        if not any(character.isalnum() for character in manifest.topic):
            raise FsrError("The topic is empty. Say what to research.")
        if (root / MANIFEST).exists():
            raise FsrError(f"{root} already holds a research. Carry on with `fsr resume`, or name a new folder.")
        check_unused(root)
        Folder(root).save(MANIFEST, manifest.model_dump_json(indent=2) + "\n", replaces=ABSENT)
        return cls(root)

    @property
    def topic(self) -> str:
        return self.manifest.topic

    @property
    def settings(self) -> Settings:
        return self.manifest.settings

    def change(self, *, name: str | None = None, **settings: Any) -> None:
        """Rename the research or change its settings."""

        def changed(_: str) -> str:
            current = _read_manifest(self.root / MANIFEST)
            update = {"name": current.name if name is None else name.strip()}
            self.manifest = current.model_copy(update={**update, "settings": current.settings.changed(**settings)})
            return self.manifest.model_dump_json(indent=2) + "\n"

        self.files.update(MANIFEST, changed)

    def drop_caches(self) -> None:
        """What the cache folder holds of this workspace's text. It is rebuilt when it is needed."""
        self.index.drop()
        shutil.rmtree(self.findings_cache, ignore_errors=True)

    def journal(self, kind: type[R]) -> Journal[R]:
        """The one that `record_files.py` declares for this kind of record."""
        return journal(self.files, kind)

    def transcript(self, session: str) -> Journal[records.TranscriptStep]:
        return Journal(self.files.path(f"{TRANSCRIPTS}/{slug(session, 64)}.jsonl"), records.TranscriptStep)

    def notes(self, folder: str = "") -> list[str]:
        """Paths, relative to the workspace, of the notes in one folder of the knowledge base, or of all."""
        return self.files.markdown_files(f"{NOTES}/{folder}")

    def report(self, name: str = "") -> ReportFolder:
        return ReportFolder(self.files, slug(name) if name else "")

    def reports(self) -> list[ReportFolder]:
        """The main report, then any further ones."""
        further = sorted(path.parent.name for path in self.root.glob("reports/*/request.json"))
        return [self.report(name) for name in ["", *further]]

    def log(self, line: str) -> None:
        entry = f"- {now():%Y-%m-%d %H:%M} {' '.join(line.split())}\n"
        self.files.update("log.md", lambda text: (text.rstrip() + "\n" if text.strip() else "# Log\n\n") + entry)

    def latest_events(self) -> list[records.Event]:
        """Those since the latest run started."""
        started = [mark.at for mark in self.runs.read() if mark.state == "started"][-1:]
        return [event for event in self.events.read() if all(event.at >= moment for moment in started)]

    def notice(self, text: str) -> None:
        """Tell the analyst something, once a run, in the progress display and the log."""
        if not any(event.kind == "notice" and event.text == text for event in self.latest_events()):
            self.events.add(records.Event(kind="notice", text=text))
            self.log(text)

    def save_as_engine(self, name: str, text: str, *, replaces: str | None) -> None:
        """Save what code or a model wrote. A plain `files.save` counts as the analyst's edit."""
        self._engine_writes.add(EngineWrite(path=name, version=version_of(text)))
        self.files.save(name, text, replaces=replaces)

    def edited_by_hand(self, name: str) -> bool:
        version = self.files.read(name).version
        return version != ABSENT and not any(
            w.path == name and w.version == version for w in self._engine_writes.read()
        )

    def open_gaps(self) -> list[records.Gap]:
        latest = {(gap.kind, gap.subject): gap for gap in self.gaps.read()}
        return [gap for gap in latest.values() if not gap.closed]

    def close_gaps(self, is_closed: Callable[[records.Gap], bool]) -> None:
        self.gaps.add(*(gap.model_copy(update={"closed": True}) for gap in self.open_gaps() if is_closed(gap)))

    def known_conflicts(self) -> list[records.Conflict]:
        return list({frozenset(conflict.passages): conflict for conflict in self.conflicts.read()}.values())

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold the run lock, which the system releases if the process dies."""
        try:
            # `is_running` holds the lock for an instant, so wait a little before giving up.
            held = self._run_lock().acquire(timeout=1)
        except Timeout:
            raise AlreadyRunningError(f"{self.root} is being run by another process. Stop that one first.") from None
        with held:
            yield

    def is_running(self) -> bool:
        try:
            with self._run_lock().acquire(timeout=0.03, poll_interval=0.01):
                return False
        except Timeout:
            return True

    @property
    def stop_flag(self) -> Path:
        """A run on any machine ends soon after this file appears."""
        return self.root / ".fsr/stop"

    def _migrate(self) -> None:
        with holding(self.files.path(".fsr/migration.lock")):
            self.manifest = _read_manifest(self.root / MANIFEST)
            if self.manifest.format < FORMAT:
                to_format_2(self.files)
                self.manifest = self.manifest.model_copy(update={"format": FORMAT})
                write_atomically(self.root / MANIFEST, self.manifest.model_dump_json(indent=2) + "\n")

    def _run_lock(self) -> FileLock:
        return FileLock(self.files.path(".fsr/run.lock"))


def table_path(name: str) -> str:
    return f"{TABLES}/{slug(name)}.json"


def _read_manifest(path: Path) -> Manifest:
    if not path.is_file():
        raise FsrError(f"{path.parent} is not a research workspace: it has no {MANIFEST}.")
    if isinstance(format := read_json(path, dict[str, Any], "Mend it.").get("format"), int) and format > FORMAT:
        raise FsrError(f"{path} has format {format}, from a newer FS-Researcher. Upgrade to open it.")
    return read_json(path, Manifest, "Mend it.")

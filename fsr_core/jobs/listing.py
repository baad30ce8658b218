"""The list of researches: what each is called, where it stands and what it has cost."""

import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel

from fsr_core.errors import FsrError
from fsr_core.jobs.list_cache import cached, stamp_of
from fsr_core.research.runs.status import State, status, total
from fsr_core.workspace import catalog
from fsr_core.workspace.catalog import LOCAL_USER, Entry
from fsr_core.workspace.files import naming
from fsr_core.workspace.outline import parse_outline
from fsr_core.workspace.workspace import MANIFEST, Workspace, WorkspaceKind

SOURCES = "sources"
_SUMMED_UP = (MANIFEST, SOURCES, "outline.md", ".fsr/runs.jsonl", ".fsr/usage.jsonl", ".fsr/source_states.jsonl")


class ResearchSummary(BaseModel):
    title: str
    kind: WorkspaceKind = "research"
    topic: str = ""
    created: datetime | None = None
    state: State | None = None
    """None for a workspace that does not open. `message` then says why."""
    message: str = ""
    sources: int = 0
    cost: float | None = None


@dataclass(frozen=True)
class Row:
    entry: Entry
    summary: ResearchSummary
    found_in: str = ""
    """The note or report that a search matched, or SOURCES, when the title and topic did not."""


def researches(user: str) -> tuple[list[Row], list[str]]:
    """Those that the user may see, newest first, and the entries that could not be read."""
    entries, problems = catalog.entries()
    rows = cached(lambda db: _rows(db, [entry for entry in entries if entry.is_visible_to(user)]))
    rows.sort(key=lambda row: row.summary.created.timestamp() if row.summary.created else 0, reverse=True)
    return _told_apart(rows), problems if user == LOCAL_USER else []


def title_of(workspace: Workspace) -> str:
    """The name that it was given, or else its report's title, or else its topic."""
    outline = parse_outline(workspace.files.read(workspace.report().outline_path).text)
    return workspace.manifest.name or outline.title or workspace.manifest.title


def _told_apart(newest_first: list[Row]) -> list[Row]:
    """A later research with the same title gets a number."""
    seen, rows = Counter[tuple[str, bool]](), []
    for row in reversed(newest_first):
        seen[same := (row.summary.title, row.entry.trashed)] += 1
        title = f"{row.summary.title} ({seen[same]})" if seen[same] > 1 else row.summary.title
        rows.append(Row(row.entry, row.summary.model_copy(update={"title": title})))
    return rows[::-1]


def _rows(db: sqlite3.Connection, entries: list[Entry]) -> list[Row]:
    known = {id: (stamp, summary) for id, stamp, summary in db.execute("select * from summaries")}
    rows, stale = [], {}
    for entry in entries:
        folder = str(entry.folder)
        stamp = " ".join(ResearchSummary.model_fields) + " ".join(stamp_of(f"{folder}/{name}") for name in _SUMMED_UP)
        seen, text = known.get(entry.id, ("", ""))
        if seen == stamp:
            rows.append(Row(entry, ResearchSummary.model_validate_json(text)))
        else:
            stale[entry] = stamp
    # Side by side, because telling that a run is alive means waiting a moment for its lock.
    with ThreadPoolExecutor(32) as pool:
        for entry, summary in zip(stale, pool.map(_summary, stale), strict=True):
            rows.append(Row(entry, summary))
            # A run's death changes no file, so a summary that depends on it is not kept.
            if summary.state not in ("running", "interrupted", None):
                kept = [entry.id, stale[entry], summary.model_dump_json()]
                db.execute("replace into summaries values (?, ?, ?)", kept)
    return rows


def _summary(entry: Entry) -> ResearchSummary:
    try:
        with naming(entry.folder, "read"):
            workspace = Workspace(entry.folder)
            now = status(workspace)
            return ResearchSummary(
                title=title_of(workspace),
                kind=workspace.manifest.kind,
                topic=workspace.topic,
                created=workspace.manifest.created,
                state=now.state,
                message=now.message,
                sources=len(workspace.sources.live()),
                cost=total(workspace.spending.read()).cost,
            )
    except FsrError as error:
        return ResearchSummary(title=entry.path.name, message=str(error))

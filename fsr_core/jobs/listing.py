"""The list of researches and the search across them. Both are cached in SQLite and rebuilt from the files."""

import os
import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel

from fsr_core.errors import FsrError
from fsr_core.research.runs.status import State, status, total
from fsr_core.settings import cache_folder, home
from fsr_core.text.words import search_words, with_bigrams
from fsr_core.workspace import catalog
from fsr_core.workspace.catalog import LOCAL_USER, Entry
from fsr_core.workspace.files import fingerprint, naming, read_text
from fsr_core.workspace.outline import parse_outline
from fsr_core.workspace.workspace import MANIFEST, NOTES, Workspace, WorkspaceKind

T = TypeVar("T")
SOURCES = "sources"
_SUMMED_UP = (MANIFEST, SOURCES, "outline.md", ".fsr/runs.jsonl", ".fsr/usage.jsonl", ".fsr/source_states.jsonl")
_SCHEMA = """
create table if not exists summaries (id text primary key, stamp text, summary text);
create table if not exists files (id integer primary key, research text, name text, stamp text);
create index if not exists files_by_research on files (research);
create virtual table if not exists terms using fts5(body, tokenize='porter unicode61');
"""
_one_at_a_time = threading.Lock()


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
    rows = _cached(lambda db: _rows(db, [entry for entry in entries if entry.is_visible_to(user)]))
    rows.sort(key=lambda row: row.summary.created.timestamp() if row.summary.created else 0, reverse=True)
    return _told_apart(rows), problems if user == LOCAL_USER else []


def title_of(workspace: Workspace) -> str:
    """The name that it was given, or else its report's title, or else its topic."""
    outline = parse_outline(workspace.files.read(workspace.report().outline_path).text)
    return workspace.manifest.name or outline.title or workspace.manifest.title


def search(rows: Sequence[Row], query: str) -> list[Row]:
    """Those with every word in their title and topic, then in one note, one report or their sources' titles."""
    typed, words = query.casefold().split(), search_words(query)[:50]
    named = [row for row in rows if all(w in f"{row.summary.title} {row.summary.topic}".casefold() for w in typed)]
    others = {row.entry.id: row for row in rows} | {row.entry.id: None for row in named}

    def matches(db: sqlite3.Connection) -> list[tuple[str, str]]:
        for row in rows:
            _index(db, row.entry)
        sql = "select research, name from terms join files on files.id = terms.rowid where terms match ? order by rank"
        # The last word may be half typed.
        return db.execute(sql, [" ".join(f'"{word}"' for word in words) + "*"]).fetchall()

    for id, name in _cached(matches) if words else []:
        if row := others.pop(id, None):
            named.append(Row(row.entry, row.summary, name))
    return named


def excerpt(row: Row, query: str) -> str:
    """The words around a match in `found_in`."""
    try:
        text = _searched_text(row.entry, row.found_in)
    except FsrError:
        return ""
    text = " ".join(re.sub(r"\[S\d[^\]]*\]|\[+\d+\]+\([^)]*\)|[#*|>\\]|-{3,}", " ", text).split())
    # Without its ending, a word also finds the forms that the index takes for it.
    stems = sorted((word[: max(len(word) - 2, 4)] for word in search_words(query)), key=len, reverse=True)
    at = next((found.start() for stem in stems if (found := re.search(re.escape(stem), text, re.IGNORECASE))), 0)
    start = text.find(" ", at - 60, at) + 1 or at - 30 if at > 60 else 0
    return "…" * (start > 0) + text[start : start + 200] + "…" * (len(text) > start + 200)


def forget(entry: Entry) -> None:
    def delete(db: sqlite3.Connection) -> None:
        db.execute("delete from terms where rowid in (select id from files where research = ?)", [entry.id])
        db.execute("delete from files where research = ?", [entry.id])
        db.execute("delete from summaries where id = ?", [entry.id])

    _cached(delete)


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
        stamp = " ".join(_stamp(f"{folder}/{name}") for name in _SUMMED_UP)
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


def _index(db: sqlite3.Connection, entry: Entry) -> None:
    folder = str(entry.folder)
    stamps = {name: _stamp(f"{folder}/{name}") for name in _searched_files(folder)}
    # A source's title never changes, so the folder's date stands for them all.
    stamps[SOURCES] = _stamp(f"{folder}/{SOURCES}")
    for id, name, stamp in db.execute("select id, name, stamp from files where research = ?", [entry.id]).fetchall():
        if stamps.get(name) == stamp:
            del stamps[name]
        else:
            db.execute("delete from terms where rowid = ?", [id])
            db.execute("delete from files where id = ?", [id])
    for name, stamp in stamps.items():
        id = db.execute("insert into files values (null, ?, ?, ?)", [entry.id, name, stamp]).lastrowid
        with suppress(FsrError):
            text = with_bigrams(_searched_text(entry, name))
            db.execute("insert into terms (rowid, body) values (?, ?)", [id, text])


def _searched_files(folder: str) -> Iterator[str]:
    yield "report.md"
    for top, wanted in ((NOTES, ".md"), ("reports", "report.md")):
        for directory, _, names in os.walk(f"{folder}/{top}"):
            inside = directory[len(folder) + 1 :].replace(os.sep, "/")
            yield from (f"{inside}/{name}" for name in names if name.endswith(wanted))


def _searched_text(entry: Entry, name: str) -> str:
    if name == SOURCES:
        return " · ".join(source.title for source in Workspace(entry.folder).sources.all())
    return read_text(entry.folder / name)


def _stamp(path: str) -> str:
    try:
        stat = os.stat(path)  # noqa: PTH116 (thousands a search, and Path costs more than stat)
    except OSError:
        return "-"
    return f"{stat.st_mtime_ns}:{stat.st_size}"


def _cached(use: Callable[[sqlite3.Connection], T]) -> T:
    """Use the cache in one transaction. A damaged one is made anew.

    Not through sqlite-utils, whose import loads pandas: this is the first page, and that would add a second to it.
    """
    path = cache_folder() / "lists" / f"{fingerprint(str(home()), _SCHEMA, *ResearchSummary.model_fields)}.db"

    def attempt() -> T:
        with closing(sqlite3.connect(path, timeout=60)) as db, db:
            db.executescript(f"pragma synchronous = off; {_SCHEMA}")
            return use(db)

    with _one_at_a_time, naming(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with suppress(sqlite3.DatabaseError):
            return attempt()
        path.unlink(missing_ok=True)
        try:
            return attempt()
        except sqlite3.DatabaseError as error:
            raise FsrError(f"Could not rebuild the list of researches in {path}: {error}.") from error

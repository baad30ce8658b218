"""Searching across researches: their titles, notes, reports and the titles of their sources."""

import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress

from fsr_core.errors import FsrError
from fsr_core.jobs.list_cache import cached, stamp_of
from fsr_core.jobs.listing import SOURCES, Row
from fsr_core.text.words import search_words, with_bigrams
from fsr_core.workspace.catalog import Entry
from fsr_core.workspace.files import read_text
from fsr_core.workspace.notes import NOTES
from fsr_core.workspace.workspace import Workspace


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

    for id, name in cached(matches) if words else []:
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


def _index(db: sqlite3.Connection, entry: Entry) -> None:
    folder = str(entry.folder)
    stamps = {name: stamp_of(f"{folder}/{name}") for name in _searched_files(folder)}
    # A source's title never changes, so the folder's date stands for them all.
    stamps[SOURCES] = stamp_of(f"{folder}/{SOURCES}")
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

"""The full-text index over sources and notes. It lives in the cache folder and is rebuilt from the files."""

import os
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from fsr_core.errors import FsrError
from fsr_core.settings import cache_folder
from fsr_core.text.words import CJK, search_words, with_bigrams
from fsr_core.workspace.files import Folder, fingerprint, naming
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.sources import Archive, Evidence

if TYPE_CHECKING:
    from sqlite_utils import Database

_SCHEMA = """
create table if not exists files (key text primary key, stamp text, first integer, last integer);
create table if not exists entries (id integer primary key, key, number, text, place, heading);
create virtual table if not exists terms using fts5(context, body, tokenize='porter unicode61');
"""


@dataclass(frozen=True)
class Match:
    evidence: Evidence
    score: float
    """BM25; higher is better."""


class Index:
    def __init__(self, folder: Folder, archive: Archive) -> None:
        self._folder = folder
        self._archive = archive
        self.path = cache_folder() / "indexes" / f"{fingerprint(str(folder.root), _SCHEMA)}.db"

    def passages(
        self, query: str, limit: int = 50, *, sources: Collection[str] | None = None, every_word: bool = False
    ) -> list[Match]:
        """The best passages of live sources, or of the given ones. A source's title counts towards its passages."""
        ids, test = (self._archive.not_live(), "not in") if sources is None else (sources, "in")
        where = f"number > 0 and key {test} (select value from json_each(?))"
        rows = self._search(query, every_word, limit, where, "[" + ",".join(f'"{id}"' for id in ids) + "]")
        return [
            Match(Evidence(source, number, Passage(text, place, heading)), score)
            for key, number, text, place, heading, score in rows
            if (source := self._archive.get(key))
        ]

    def notes(self, query: str, limit: int = 20, *, every_word: bool = False) -> list[str]:
        """Paths of the best notes."""
        return [row[0] for row in self._search(query, every_word, limit, "number = ?", 0)]

    def sync(self) -> None:
        """Index what is new or changed. Every search does this first."""
        self._use(lambda db: [])

    def drop(self) -> None:
        with naming(self.path, "remove"):
            for path in self.path.parent.glob(f"{self.path.name}*"):
                path.unlink(missing_ok=True)

    def _search(self, query: str, every_word: bool, limit: int, where: str, value: object) -> list[Any]:
        words = dict.fromkeys(search_words(query)[:200])
        # A lone Chinese character is the start of the pairs that were indexed.
        phrases = [f'"{word}"' + ("*" if re.fullmatch(f"[{CJK}]", word) else "") for word in words]
        sql = f"""select key, number, text, place, heading, -bm25(terms, 0.6, 1) as score
            from terms join entries on entries.id = terms.rowid
            where terms match ? and {where} order by score desc, entries.id limit ?"""
        match = (" AND " if every_word else " OR ").join(phrases)
        return self._use(lambda db: db.execute(sql, [match, value, limit]).fetchall()) if words else []

    def _use(self, read: Callable[["Database"], list[Any]]) -> list[Any]:
        with suppress(sqlite3.DatabaseError):
            return self._read_synced(read)
        self.drop()
        try:
            return self._read_synced(read)
        except sqlite3.DatabaseError as error:
            raise FsrError(f"Could not rebuild the search index {self.path}: {error}.") from error

    def _read_synced(self, read: Callable[["Database"], list[Any]]) -> list[Any]:
        from sqlite_utils import Database

        with naming(self.path, "open"):
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(Database(sqlite3.connect(self.path, timeout=60), execute_plugins=False)) as db:
            with FileLock(self.path.with_suffix(".lock")).acquire(poll_interval=0.005):
                db.execute("pragma journal_mode = wal")
                db.execute("pragma synchronous = off")
                db.executescript(_SCHEMA)
                self._sync(db)
            return read(db)

    def _sync(self, db: "Database") -> None:
        stamps = dict(self._stamps())
        known = {key: rest for key, *rest in db.execute("select key, stamp, first, last from files")}
        with db.atomic():
            for key, (stamp, first, last) in known.items():
                if stamps.get(key) == stamp:
                    del stamps[key]
                    continue
                db.execute("delete from entries where id between ? and ?", [first, last])
                db.execute("delete from terms where rowid between ? and ?", [first, last])
                db.execute("delete from files where key = ?", [key])
            last = db.execute("select coalesce(max(id), 0) from entries").fetchone()[0]
            for key, stamp in stamps.items():
                rows = list(enumerate(self._entries(key), last + 1))
                db.conn.executemany(
                    "insert into entries values (?, ?, ?, ?, ?, ?)",
                    [(id, key, number, p.text, p.where, p.heading) for id, (number, _, p) in rows],
                )
                db.conn.executemany(
                    "insert into terms (rowid, context, body) values (?, ?, ?)",
                    [(id, with_bigrams(f"{title} {p.heading}"), with_bigrams(p.text)) for id, (_, title, p) in rows],
                )
                db.execute("insert into files values (?, ?, ?, ?)", [key, stamp, last + 1, last + len(rows)])
                last += len(rows)

    def _stamps(self) -> Iterator[tuple[str, str]]:
        """A source is keyed by its id and a note by its path."""
        root = str(self._folder.root)
        files = {source.id: source.path for source in self._archive.all()}
        for key, name in (files | {name: name for name in self._folder.markdown_files("knowledge_base")}).items():
            with suppress(FileNotFoundError):
                stat = os.stat(f"{root}/{name}")  # noqa: PTH116 (thousands a search, and Path costs more than stat)
                yield key, f"{stat.st_mtime_ns} {stat.st_size}"

    def _entries(self, key: str) -> list[tuple[int, str, Passage]]:
        if "/" in key:
            return [(0, key.removeprefix("knowledge_base/"), Passage(self._folder.read(key).text))]
        return [(e.number, f"{e.source.title} {e.source.filename}", e.passage) for e in self._archive.passages(key)]

"""The full-text index over sources and notes. It lives in the cache folder and is rebuilt from the files."""

import json
import os
import re
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from fsr_core.errors import FsrError
from fsr_core.settings import cache_folder
from fsr_core.text.words import CJK, FUNCTION_WORDS, any_of, with_bigrams
from fsr_core.workspace.files import Folder, fingerprint, naming
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.sources import Archive, Evidence

if TYPE_CHECKING:
    from sqlite_utils import Database

_SCHEMA = """
create table if not exists files (key text primary key, stamp text, first integer, last integer);
create table if not exists entries (id integer primary key, key, number, text, place, heading);
create virtual table if not exists terms using fts5(context, body, tokenize='porter unicode61');
"""
_VERSION = 2
"""Of `_indexed`. Each file's stamp holds it, so that an older index is rebuilt in place and none is left behind."""
_GROUPING = re.compile(r"(?<=\d)[,.'’\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_ABBREVIATION = re.compile(rf"\b{any_of(word.upper() for word in FUNCTION_WORDS if 1 < len(word) < 4)}\b")
_MOST_WORDS = 200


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
        ids = [source.id for source in self._archive.live()] if sources is None else list(sources)
        own = "from files where key in (select value from json_each(:ids))"
        # A file's entries lie together, so the bounds spare FTS5 the rest of a large library.
        where = (
            f"terms.rowid between (select min(first) {own}) and (select max(last) {own}) and key in (select key {own})"
        )
        rows = self._search(_expression(query, every_word), where, limit, ids)
        by_id = {id: self._archive.get(id) for id in {row[0] for row in rows}}
        return [
            Match(Evidence(source, number, Passage(text, place, heading)), score)
            for key, number, text, place, heading, score in rows
            if (source := by_id[key])
        ]

    def notes(self, query: str, limit: int = 20, *, every_word: bool = False) -> list[str]:
        """Paths of the best notes."""
        return [row[0] for row in self._search(_expression(query, every_word), "number = 0", limit)]

    def mentions(self, *names: str) -> dict[str, int]:
        """For each source, how many of its passages hold one of these names, or stand under it."""
        match = " OR ".join(f'"{" ".join(words)}"' for words in map(_words, names) if words)
        sql = """select key, count(*) from terms join entries on entries.id = terms.rowid
            where terms match ? and number > 0 group by key"""
        return dict(self._use(lambda db: db.execute(sql, [match]).fetchall())) if match else {}

    def sync(self) -> None:
        """Index what is new or changed. A search does this first, unless the sources that it reads are current."""
        self._use(lambda db: [])

    def drop(self) -> None:
        with naming(self.path, "remove"):
            for path in self.path.parent.glob(f"{self.path.name}*"):
                path.unlink(missing_ok=True)

    def _search(self, match: str, where: str, limit: int, ids: Sequence[str] = ()) -> list[Any]:
        sql = f"""select key, number, text, place, heading, score from entries join (
                select id, -bm25(terms, 0.6, 1) as score from terms join entries on entries.id = terms.rowid
                where terms match :match and {where} order by score desc, id limit :limit
            ) using (id) order by score desc, id"""
        values = {"match": match, "limit": limit, "ids": json.dumps(ids)}
        return self._use(lambda db: db.execute(sql, values).fetchall(), ids) if match else []

    def _use(self, read: Callable[["Database"], list[Any]], ids: Sequence[str] = ()) -> list[Any]:
        """With `ids`, the index need only be current for those sources. A damaged index is rebuilt."""
        with suppress(sqlite3.DatabaseError):
            return self._read_synced(read, ids)
        self.drop()
        try:
            return self._read_synced(read, ids)
        except sqlite3.DatabaseError as error:
            raise FsrError(f"Could not rebuild the search index {self.path}: {error}.") from error

    def _read_synced(self, read: Callable[["Database"], list[Any]], ids: Sequence[str]) -> list[Any]:
        from sqlite_utils import Database

        with naming(self.path, "open"):
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(Database(sqlite3.connect(self.path, timeout=60), execute_plugins=False)) as db:
            with FileLock(self.path.with_suffix(".lock")).acquire(poll_interval=0.005):
                db.execute("pragma journal_mode = wal")
                db.execute("pragma synchronous = off")
                db.executescript(_SCHEMA)
                if not (ids and self._is_current(db, ids)):
                    self._sync(db)
            return read(db)

    def _is_current(self, db: "Database", ids: Sequence[str]) -> bool:
        known = db.execute(
            "select files.key, stamp from files join json_each(?) on files.key = value", [json.dumps(ids)]
        )
        return set(known) == set(self._stamps(filter(None, map(self._archive.get, ids))))

    def _sync(self, db: "Database") -> None:
        stamps = dict(self._stamps(self._archive.all(), self._folder.markdown_files("knowledge_base")))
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
                    [(id, _indexed(f"{title} {p.heading}"), _indexed(p.text)) for id, (_, title, p) in rows],
                )
                db.execute("insert into files values (?, ?, ?, ?)", [key, stamp, last + 1, last + len(rows)])
                last += len(rows)

    def _stamps(self, sources: Iterable[Source], notes: Iterable[str] = ()) -> Iterator[tuple[str, str]]:
        """A source is keyed by its id and a note by its path."""
        root = str(self._folder.root)
        files = [(source.id, source.path, source.title) for source in sources]
        for key, name, title in files + [(name, name, "") for name in notes]:
            with suppress(FileNotFoundError):
                stat = os.stat(f"{root}/{name}")  # noqa: PTH116 (thousands a search, and Path costs more than stat)
                yield key, f"{_VERSION} {stat.st_mtime_ns} {stat.st_size} {zlib.crc32(title.encode())}"

    def _entries(self, key: str) -> list[tuple[int, str, Passage]]:
        if "/" in key:
            return [(0, key.removeprefix("knowledge_base/"), Passage(self._folder.read(key).text))]
        return [(e.number, f"{e.source.title} {e.source.filename}", e.passage) for e in self._archive.passages(key)]


def _indexed(text: str) -> str:
    """39,669 is one word, as 39669 is, and IT is another word than "it"."""
    return with_bigrams(_ABBREVIATION.sub(r"\g<0>0", _GROUPING.sub("", text)))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _indexed(text).lower())[:_MOST_WORDS]


def _expression(query: str, every_word: bool) -> str:
    """Its words, and for more weight each two that follow one another, as in "net income" and "cost of sales"."""
    words = _words(query)
    places = [n for n, word in enumerate(words) if word not in FUNCTION_WORDS] or range(len(words))
    # A lone Chinese character is the start of the pairs that were indexed.
    singles = [f'"{words[n]}"' + "*" * bool(re.fullmatch(f"[{CJK}]", words[n])) for n in places]
    pairs = [f'"{" ".join(words[n : m + 1])}"' for n, m in pairwise(places) if m - n <= 2]
    return " AND ".join(singles) if every_word else " OR ".join(dict.fromkeys(singles + pairs))

"""The SQLite file behind the list of researches and its search. It is rebuilt from the workspaces."""

import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from fsr_core.errors import FsrError
from fsr_core.settings import cache_folder, home
from fsr_core.workspace.files import fingerprint, naming

T = TypeVar("T")
_SCHEMA = """
create table if not exists summaries (id text primary key, stamp text, summary text);
create table if not exists files (id integer primary key, research text, name text, stamp text);
create index if not exists files_by_research on files (research);
create virtual table if not exists terms using fts5(body, tokenize='porter unicode61');
"""
_one_at_a_time = threading.Lock()


def cached(use: Callable[[sqlite3.Connection], T]) -> T:
    """Use the cache in one transaction. A damaged one is made anew.

    Not through sqlite-utils, whose import loads pandas: this is the first page, and that would add a second to it.
    """
    path = cache_folder() / "lists" / f"{fingerprint(str(home()), _SCHEMA)}.db"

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


def forget(research: str) -> None:
    def delete(db: sqlite3.Connection) -> None:
        db.execute("delete from terms where rowid in (select id from files where research = ?)", [research])
        db.execute("delete from files where research = ?", [research])
        db.execute("delete from summaries where id = ?", [research])

    cached(delete)


def stamp_of(path: str) -> str:
    try:
        stat = os.stat(path)  # noqa: PTH116 (thousands a search, and Path costs more than stat)
    except OSError:
        return "-"
    return f"{stat.st_mtime_ns}:{stat.st_size}"

"""The folder `sources/`: each source's file, original and profile. A file is read once, until it changes."""

import os
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from fsr_core.errors import FsrError
from fsr_core.workspace import source_file
from fsr_core.workspace.files import Folder, naming, read_text, write_atomically
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.profiles.store import Profiles
from fsr_core.workspace.source_file import Source

Body = tuple[tuple[Passage, ...], str]
"""A source's passages, and the hash that they have now."""


class SourceDirectory:
    def __init__(self, folder: Folder) -> None:
        self.profiles = Profiles(folder)
        self._folder, self._directory = folder, folder.path("sources")
        self._lock = threading.RLock()
        self._by_file: dict[str, Source | None] = {}
        self._by_id: dict[str, Source] = {}
        self._profiled: dict[str, Source] = {}
        self._highest = 0

    def listed(self) -> list[Source]:
        """Without their profiles, which take longer."""
        with self._lock, suppress(FileNotFoundError):
            for name in sorted(set(os.listdir(self._directory)).difference(self._by_file)):  # noqa: PTH208
                if found := re.fullmatch(r"S(\d+)-.*\.md", name):
                    path, self._highest = self._directory / name, max(self._highest, int(found[1]))
                    source = None if path.is_symlink() else _read_front(path, path.stat().st_mtime_ns)
                    self._by_file[name] = source
                    if source:
                        self._by_id[source.id] = source
        return list(self._by_id.values())

    def unreadable(self) -> list[str]:
        return [f"sources/{name}" for name, source in self._by_file.items() if source is None]

    def get(self, id: str) -> Source | None:
        if id not in self._by_id:
            self.listed()
        return self.with_profile(source) if (source := self._by_id.get(id)) else None

    def with_profile(self, source: Source) -> Source:
        """One that has no saved profile is given what its own text says."""
        profile, known = self.profiles.get(source.id) or self.derived_profile(source), self._profiled.get(source.id)
        if known is None or known.profile is not profile:
            known = self._profiled[source.id] = source.model_copy(update={"profile": profile})
        return known

    def derived_profile(self, source: Source) -> Profile:
        return _derived(source, path := self._folder.root / source.path, path.stat().st_size if path.exists() else 0)

    def body(self, source: Source) -> Body:
        return _body(source, self._folder.root / source.path)

    def document(self, source: Source) -> Document:
        return _document(source, self._folder.root / source.path)

    def original(self, source: Source) -> bytes:
        with naming(path := self._folder.path(source.original_path), "read"):
            return path.read_bytes() if path.exists() else b""

    def next_id(self) -> str:
        """Never one that was given out before, even if its file has been deleted: claims may still cite it."""
        given = re.match(r"S(\d+)", self._folder.read(".fsr/last_source").text)
        id = f"S{max(self._highest, int(given[1]) if given else 0) + 1}"
        with naming(path := self._folder.path(".fsr/last_source"), "write"):
            path.write_text(id, encoding="utf-8")
        return id

    def write(self, source: Source, passages: Sequence[Passage], original: bytes) -> None:
        """Its own file comes last, since that makes it a source."""
        self.profiles.save(source.id, source.profile)
        if original:
            write_atomically(self._folder.path(source.original_path), original)
        write_atomically(self._folder.path(source.path), source_file.render(source, passages))

    def erase(self, blank: Source) -> None:
        """Leave only this of the source with its id. What a crash has left of unfinished sources goes too."""
        with self._lock:
            others = {source.id for source in self.listed()} - {blank.id}
            for path in [*self._directory.glob("originals/S*"), *self._directory.glob("profiles/S*")]:
                if path.name.partition(".")[0] not in others:
                    path.unlink()
            write_atomically(self._folder.path(blank.path), source_file.render(blank, []))
            for path in set(self._directory.glob(f"{blank.id}-*.md")) - {self._folder.root / blank.path}:
                path.unlink()
            self._by_file, self._by_id, self._profiled = {}, {}, {}


def derive_profile(document: Document, filename: str) -> Profile:
    # Its patterns take a tenth of a second to load, which a workspace with saved profiles never needs.
    from fsr_core.workspace.profiles.derivation import derive

    return derive(document, filename)


def _body(source: Source, path: Path) -> Body:
    try:
        stat = path.stat()
        return _read_body(path, source.archived_title, stat.st_mtime_ns, stat.st_size)
    except (OSError, FsrError, ValueError, TypeError):
        return (), ""


def _document(source: Source, path: Path) -> Document:
    passages = _body(source, path)[0]
    return Document(
        source.archived_title, source.format, passages, source.archived_publisher, source.archived_date, source.unread
    )


@lru_cache(maxsize=20_000)
def _derived(source: Source, path: Path, _size: int) -> Profile:
    return derive_profile(_document(source, path), source.filename)


@lru_cache(maxsize=20_000)
def _read_front(path: Path, _modified: int) -> Source | None:
    try:
        with path.open(encoding="utf-8-sig") as file:
            file.readline()
            return source_file.parse_front(list(takewhile(lambda line: line.strip() != "---", file)))
    except ValueError:
        return None


@lru_cache(maxsize=2500)
def _read_body(path: Path, title: str, _modified: int, _size: int) -> Body:
    passages = source_file.parse_passages(read_text(path))
    return passages, source_file.text_hash(title, passages)

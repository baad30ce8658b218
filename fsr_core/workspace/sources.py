"""The archive: every source that a research has read."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from fsr_core.errors import FsrError
from fsr_core.workspace import source_file
from fsr_core.workspace.files import Folder, naming, now, read_text, write_atomically
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.profiles.store import Profiles
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.source_states import SourceStates

_NUMBERED = re.compile(r"S(\d+)")


@dataclass(frozen=True)
class Evidence:
    """An archived passage under its id, such as `S12.4`."""

    source: Source
    number: int
    passage: Passage

    @property
    def id(self) -> str:
        return f"{self.source.id}.{self.number}"

    @property
    def text(self) -> str:
        return self.passage.text


class Archive(SourceStates):
    def __init__(self, folder: Folder) -> None:
        super().__init__(folder)
        self._folder = folder
        self._directory = folder.path("sources")
        self._profiles = Profiles(folder)
        self._profiled: dict[str, Source] = {}
        self._by_file: dict[str, Source | None] = {}
        self._by_id: dict[str, Source] = {}

    def add(
        self,
        document: Document,
        *,
        origin: str,
        url: str = "",
        filename: str = "",
        original: bytes = b"",
        profile: Profile | None = None,
        replaces: Source | None = None,
    ) -> Source:
        """Archive a document. One whose title and text are already here is that source, under one more origin.

        With `replaces` it is a new version of that source, unless it reads the same.
        """
        passages = [source_file.tidy(passage) for passage in document.passages if passage.text.strip()]
        title = " ".join(document.title.encode(errors="replace").decode().split())
        if profile is None:
            profile = _derive(replace(document, title=title, passages=tuple(passages)), filename)
            title = profile.title
        sha256 = source_file.text_hash(title, passages)
        with self._lock, self._folder.locked():
            self._scan()
            first = replaces.number if replaces else 0
            alike = (s for s in self._by_id.values() if s.sha256 == sha256 and s.number >= first)
            states = ((one, self.state(one.id)) for one in alike)
            if same := next((one for one, state in states if not (state.superseded_by or state.purged)), None):
                self.add_origin(same, origin)
                if replaces and replaces.id != same.id:
                    self._supersede(replaces.id, same.id)
                return self._with_profile(same)
            source = Source(
                id=self._next_id(),
                title=title,
                url=url,
                filename=filename,
                origin=origin,
                format=document.format,
                publisher=document.publisher,
                published=document.published,
                archived=now().replace(microsecond=0),
                passages=len(passages),
                unread=document.unread,
                sha256=sha256,
                original_sha256=hashlib.sha256(original).hexdigest() if original else "",
                profile=profile,
            )
            if replaces:
                self.set_state(source.id, replaces=replaces.id)
            self._profiles.save(source.id, profile)
            if original:
                write_atomically(self._folder.path(source.original_path), original)
            write_atomically(self._folder.path(source.path), source_file.render(source, passages))
            if replaces:
                self._supersede(replaces.id, source.id)
        return source

    def finish_replacing(self) -> None:
        """Mark the earlier version wherever a crash came between archiving a new one and that."""
        latest: dict[str, str] = {}
        for source in self.live():
            earlier = latest.get(source.origin, "")
            earlier = self.state(source.id).replaces or ("" if self.state(earlier).other_origins else earlier)
            if earlier and not self.state(earlier).superseded_by:
                self._supersede(earlier, source.id)
            latest[source.origin] = source.id

    def last_number(self) -> int:
        with self._lock:
            self._scan()
            return max((source.number for source in self._by_id.values()), default=0)

    def copy(self, other: "Archive", source: Source, *, origin: str, replaces: Source | None = None) -> Source:
        """Archive a source of another workspace, with its original and what the analyst has said about it."""
        document = _document(source, other._body(source)[0])
        stored = other._folder.path(source.original_path)
        with naming(stored, "read"):
            original = stored.read_bytes() if stored.exists() else b""
        copy = self.add(
            document,
            origin=origin,
            url=source.url,
            filename=source.filename,
            original=original,
            profile=source.profile,
            replaces=replaces,
        )
        state = other.state(source.id)
        if state.type or state.reliability:
            self.set_state(copy.id, type=state.type, reliability=state.reliability)
        return copy

    def set_profile(self, id: str, profile: Profile) -> None:
        """Only the analyst replaces what the analyst has said."""
        with self._lock, self._folder.locked():
            saved = self._profiles.get(id)
            if profile.by == "analyst" or not saved or saved.by != "analyst":
                self._profiles.save(id, profile)

    def purge(self, source: Source) -> None:
        """Delete its text, title and original. Its id, origin and hashes stay, so that it is not read again unasked."""
        kept = source.model_dump(include={"id", "origin", "format", "archived", "sha256", "original_sha256"})
        blank = Source(**kept, title="Purged", passages=0)
        with self._lock, self._folder.locked():
            self._scan()
            # Also what a crash has left of sources whose own file was never written.
            for path in [*self._directory.glob("originals/S*"), *self._directory.glob("profiles/S*")]:
                if (id := path.name.partition(".")[0]) == source.id or id not in self._by_id:
                    path.unlink()
            write_atomically(self._folder.path(blank.path), source_file.render(blank, []))
            for path in set(self._directory.glob(f"{source.id}-*.md")) - {self._folder.root / blank.path}:
                path.unlink()
            self._by_file, self._by_id, self._profiled = {}, {}, {}
        self.set_state(source.id, purged=True, type="")

    def all(self) -> list[Source]:
        with self._lock:
            self._scan()
            return sorted(map(self._with_profile, self._by_id.values()), key=lambda source: source.number)

    def live(self) -> list[Source]:
        """Those that may be retrieved: not struck, purged or superseded."""
        gone = self.not_live()
        return [source for source in self.all() if source.id not in gone]

    def versions(self, id: str) -> list[Source]:
        """Every version of a source, oldest first."""
        newest = self.newest_version(id)
        return [source for source in self.all() if self.newest_version(source.id) == newest]

    def get(self, id: str) -> Source | None:
        with self._lock:
            if id not in self._by_id:
                self._scan()
            return self._with_profile(self._by_id[id]) if id in self._by_id else None

    def origins(self) -> dict[str, Source]:
        """The newest version of what was read from each origin."""
        states = self.states()
        return {
            origin: source
            for source in self.all()
            for origin in (source.origin, *(states[source.id].other_origins if source.id in states else ()))
        }

    def passages(self, id: str) -> list[Evidence]:
        source = self.get(id)
        if source is None:
            return []
        return [Evidence(source, number, passage) for number, passage in enumerate(self._body(source)[0], 1)]

    def evidence(self, passage_id: str) -> Evidence | None:
        found = re.fullmatch(r"(S\d+)\.([1-9]\d{0,8})", passage_id)
        source = self.get(found[1]) if found else None
        if not found or source is None:
            return None
        passages, number = self._body(source)[0], int(found[2])
        return Evidence(source, number, passages[number - 1]) if number <= len(passages) else None

    def intact(self, source: Source) -> bool:
        """Whether the archived text still has the hash that it was archived with."""
        return self._body(source)[1] == source.sha256

    def damaged(self) -> list[str]:
        """Files whose front matter or text is no longer what was archived."""
        changed = [s.path for s in self.all() if not self.state(s.id).purged and not self.intact(s)]
        return changed + [f"sources/{name}" for name, source in self._by_file.items() if source is None]

    def _supersede(self, earlier: str, later: str) -> None:
        state = self.state(earlier)
        self.set_state(later, type=state.type, reliability=state.reliability, copy_of="")
        if (old := self.get(earlier)) and (new := self.get(later)) and old.profile.by == "analyst":
            signs = _derive(_document(old, self._body(old)[0]), old.filename)
            corrected = {name: value for name, value in old.profile if value != getattr(signs, name)}
            self._profiles.save(later, new.profile.model_copy(update=corrected))
        self.set_state(earlier, superseded_by=later, missing=False)

    def _with_profile(self, source: Source) -> Source:
        """One that has no saved profile is given what its own signs say."""
        profile = self._profiles.get(source.id)
        if profile is None:
            path = self._folder.root / source.path
            profile = _derived(source, path, path.stat().st_size if path.exists() else 0)
        if source.id not in self._profiled or self._profiled[source.id].profile is not profile:
            self._profiled[source.id] = source.model_copy(update={"profile": profile})
        return self._profiled[source.id]

    def _next_id(self) -> str:
        """Never one that was given out before, even if its file has been deleted: claims may still cite it."""
        given = self._folder.path(".fsr/last_source")
        names = [*self._by_file, *([read_text(given)] if given.exists() else [])]
        id = f"S{max((int(found[1]) for name in names if (found := _NUMBERED.match(name))), default=0) + 1}"
        with naming(given, "write"):
            given.write_text(id, encoding="utf-8")
        return id

    def _scan(self) -> None:
        with suppress(FileNotFoundError), os.scandir(self._directory) as entries:
            for entry in entries:
                if entry.name not in self._by_file and re.fullmatch(r"S\d+-.*\.md", entry.name):
                    source = None if entry.is_symlink() else _read_front(entry.path, entry.stat().st_mtime_ns)
                    self._by_file[entry.name] = source
                    if source:
                        self._by_id[source.id] = source

    def _body(self, source: Source) -> tuple[tuple[Passage, ...], str]:
        return _body(source, self._folder.root / source.path)


def _body(source: Source, path: Path) -> tuple[tuple[Passage, ...], str]:
    try:
        stat = path.stat()
        return _read_body(path, source.archived_title, stat.st_mtime_ns, stat.st_size)
    except (OSError, FsrError, ValueError, TypeError):
        return (), ""


def _document(source: Source, passages: tuple[Passage, ...]) -> Document:
    return Document(
        source.archived_title, source.format, passages, source.archived_publisher, source.archived_date, source.unread
    )


def _derive(document: Document, filename: str) -> Profile:
    # Its patterns take a tenth of a second to load, which a workspace with saved profiles never needs.
    from fsr_core.workspace.profiles.derivation import derive

    return derive(document, filename)


@lru_cache(maxsize=20_000)
def _derived(source: Source, path: Path, _size: int) -> Profile:
    return _derive(_document(source, _body(source, path)[0]), source.filename)


@lru_cache(maxsize=20_000)
def _read_front(path: str, _modified: int) -> Source | None:
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            file.readline()
            return source_file.parse_front(list(takewhile(lambda line: line.strip() != "---", file)))
    except ValueError:
        return None


@lru_cache(maxsize=2500)
def _read_body(path: Path, title: str, _modified: int, _size: int) -> tuple[tuple[Passage, ...], str]:
    passages = source_file.parse_passages(read_text(path))
    return passages, source_file.text_hash(title, passages)

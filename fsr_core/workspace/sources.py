"""The archive: every source that a research has read."""

import hashlib
import re
from dataclasses import dataclass, replace

from fsr_core.workspace import source_file
from fsr_core.workspace.files import Folder, now
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.source_directory import SourceDirectory, derive_profile
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.source_states import SourceStates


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
        self._directory = SourceDirectory(folder)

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
            profile = derive_profile(replace(document, title=title, passages=tuple(passages)), filename)
            title = profile.title
        sha256 = source_file.text_hash(title, passages)
        with self._lock, self._folder.locked():
            first = replaces.number if replaces else 0
            alike = (s for s in self._directory.listed() if s.sha256 == sha256 and s.number >= first)
            states = ((one, self.state(one.id)) for one in alike)
            if same := next((one for one, state in states if not (state.superseded_by or state.purged)), None):
                self.add_origin(same, origin)
                if replaces and replaces.id != same.id:
                    self._supersede(replaces.id, same.id)
                return self._directory.with_profile(same)
            source = Source(
                id=self._directory.next_id(),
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
            self._directory.write(source, passages, original)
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
        return max((source.number for source in self._directory.listed()), default=0)

    def copy(self, other: "Archive", source: Source, *, origin: str, replaces: Source | None = None) -> Source:
        """Archive a source of another workspace, with its original and what the analyst has said about it."""
        copy = self.add(
            other._directory.document(source),
            origin=origin,
            url=source.url,
            filename=source.filename,
            original=other._directory.original(source),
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
            saved = self._directory.profiles.get(id)
            if profile.by == "analyst" or not saved or saved.by != "analyst":
                self._directory.profiles.save(id, profile)

    def purge(self, source: Source) -> None:
        """Delete its text, title and original. Its id, origin and hashes stay, so that it is not read again unasked."""
        kept = source.model_dump(include={"id", "origin", "format", "archived", "sha256", "original_sha256"})
        with self._lock, self._folder.locked():
            self._directory.erase(Source(**kept, title="Purged", passages=0))
        self.set_state(source.id, purged=True, type="")

    def all(self) -> list[Source]:
        return sorted(map(self._directory.with_profile, self._directory.listed()), key=lambda source: source.number)

    def live(self) -> list[Source]:
        """Those that may be retrieved: not struck, purged or superseded."""
        gone = self.not_live()
        return [source for source in self.all() if source.id not in gone]

    def versions(self, id: str) -> list[Source]:
        """Every version of a source, oldest first."""
        newest = self.newest_version(id)
        return [source for source in self.all() if self.newest_version(source.id) == newest]

    def get(self, id: str) -> Source | None:
        return self._directory.get(id)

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
        return [Evidence(source, number, passage) for number, passage in enumerate(self._directory.body(source)[0], 1)]

    def evidence(self, passage_id: str) -> Evidence | None:
        found = re.fullmatch(r"(S\d+)\.([1-9]\d{0,8})", passage_id)
        source = self.get(found[1]) if found else None
        if not found or source is None:
            return None
        passages, number = self._directory.body(source)[0], int(found[2])
        return Evidence(source, number, passages[number - 1]) if number <= len(passages) else None

    def intact(self, source: Source) -> bool:
        """Whether the archived text still has the hash that it was archived with."""
        return self._directory.body(source)[1] == source.sha256

    def damaged(self) -> list[str]:
        """Files whose front matter or text is no longer what was archived."""
        changed = [s.path for s in self.all() if not self.state(s.id).purged and not self.intact(s)]
        return changed + self._directory.unreadable()

    def _supersede(self, earlier: str, later: str) -> None:
        state = self.state(earlier)
        self.set_state(later, type=state.type, reliability=state.reliability, copy_of="")
        if (old := self.get(earlier)) and (new := self.get(later)) and old.profile.by == "analyst":
            derived = self._directory.derived_profile(old)
            corrected = {name: value for name, value in old.profile if value != getattr(derived, name)}
            self._directory.profiles.save(later, new.profile.model_copy(update=corrected))
        self.set_state(earlier, superseded_by=later, missing=False)

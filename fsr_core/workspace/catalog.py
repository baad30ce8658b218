"""What this installation knows about each research and keeps out of its workspace, which gets shared."""

import json
import uuid
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from fsr_core.errors import FsrError
from fsr_core.settings import home
from fsr_core.workspace.files import fingerprint, holding, naming, read_text, slug, write_atomically
from fsr_core.workspace.workspace import Workspace

LOCAL_USER = "local"
"""The owner of everything when there is no login."""


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    """Names the research in URLs and job records."""
    path: Path
    """Relative to the data folder when it is inside it, so that each machine may mount that folder anywhere."""
    owner: str = LOCAL_USER
    readers: tuple[str, ...] = ()
    documents: tuple[Path, ...] = ()
    """Attached files and folders, stored like `path`."""
    base_url: str | None = None
    """The `--base-url` that it was started with."""
    trashed: bool = False

    @property
    def folder(self) -> Path:
        return home() / self.path

    @property
    def document_paths(self) -> list[Path]:
        return [home() / path for path in self.documents]

    def is_visible_to(self, user: str) -> bool:
        return user == self.owner or (user in self.readers and not self.trashed)


def new_folder(topic: str) -> Path:
    """Where a research goes when the user names no folder."""
    return home() / "researches" / f"{slug(topic, 40)}-{uuid.uuid4().hex[:6]}"


def entry_of(workspace: Workspace) -> Entry:
    """Its entry, or a blank one when this installation has not run it."""
    path = _portable(workspace.root)
    # The manifest's id alone would let a copied or imported workspace pass for its original.
    id = fingerprint(workspace.manifest.id, path.as_posix())[:12]
    return find(id) or Entry(id=id, path=path)


def register(workspace: Workspace, **changes: Any) -> Entry:
    """List a research, and change the given fields of its entry."""
    return change(entry_of(workspace), **changes)


def change(entry: Entry, **changes: Any) -> Entry:
    """The same for a research whose workspace need not open."""
    if "documents" in changes:
        changes["documents"] = tuple(dict.fromkeys(_portable(Path(path)) for path in changes["documents"]))
    with holding(home() / "catalog" / ".lock"):
        listed = find(entry.id)
        # A folder that was emptied and used again no longer belongs to its earlier research, or to its readers.
        for earlier in () if listed else entries()[0]:
            if earlier.path == entry.path:
                remove(earlier)
        entry = Entry(**{**(listed or entry).model_dump(), **changes})
        # pydantic's own JSON refuses a path whose name is not in UTF-8.
        write_atomically(entry_file(entry.id), json.dumps(entry.model_dump(), indent=2, default=str), mode=0o600)
    return entry


def remove(entry: Entry) -> None:
    with naming(entry_file(entry.id), "remove"):
        entry_file(entry.id).unlink(missing_ok=True)


def find(id: str) -> Entry | None:
    path = entry_file(id)
    return _read(path) if path.is_file() else None


def entries() -> tuple[list[Entry], list[str]]:
    """Every entry that can be read, and what is wrong with each of the others."""
    found, problems = [], []
    for path in (home() / "catalog").glob("*.json"):
        try:
            found.append(_read(path))
        except FsrError as error:
            problems.append(str(error))
    return found, problems


def entry_file(id: str) -> Path:
    return home() / "catalog" / f"{slug(id)}.json"


def _read(path: Path) -> Entry:
    try:
        return Entry.model_validate(json.loads(read_text(path)))
    except ValueError:
        raise FsrError(f"{path} is damaged. Mend or delete it.") from None


def _portable(path: Path) -> Path:
    path, base = path.expanduser().resolve(), home().resolve()
    return path.relative_to(base) if path.is_relative_to(base) else path

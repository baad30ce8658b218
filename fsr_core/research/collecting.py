"""Collections: workspaces with sources and no report, to search, ask and start researches from."""

from collections.abc import Sequence
from pathlib import Path

from fsr_core.errors import FsrError
from fsr_core.research.start import checked_documents
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.workspace import MANIFEST, Workspace


def create_collection(
    name: str, settings: Settings | None = None, *, folder: Path | str | None = None, owner: str = catalog.LOCAL_USER
) -> Workspace:
    """An empty one. `settings` name the models that answer its questions and fill its tables."""
    if not any(map(str.isalnum, name)):
        raise FsrError("The collection needs a name.")
    settings = (settings or Settings()).changed(web=False)
    workspace = Workspace.create(folder or catalog.new_folder(name), name, settings, kind="collection")
    catalog.register(workspace, owner=owner)
    return workspace


def open_collection(folder: Path) -> Workspace | None:
    """None when the folder holds no workspace yet."""
    if not (folder / MANIFEST).exists():
        return None
    workspace = Workspace(folder)
    if workspace.manifest.kind != "collection":
        raise FsrError(f"{folder} holds a research. Add documents to it with `fsr resume` and --docs.")
    return workspace


def add_documents(collection: Workspace, documents: Sequence[Path | str]) -> None:
    """Attach files and folders. The collection's next run reads them."""
    paths = checked_documents(documents)
    if inside := [path for path in paths if path.expanduser().resolve().is_relative_to(collection.root)]:
        raise FsrError(f"{inside[0]} is part of the collection itself.")
    catalog.register(collection, documents=[*catalog.entry_of(collection).document_paths, *paths])


def part_of(collection: Workspace, source_ids: Sequence[str]) -> list[Path]:
    """What to attach to a research so that it starts from these sources. With none named, from all, and later ones."""
    chosen = [source for source in collection.sources.live() if source.id in source_ids]
    return [collection.root / source.path for source in chosen] if source_ids else [collection.root]


def summary(workspace: Workspace, last_before: int) -> str:
    """`last_before` is the number of the last source before this reading."""
    unread = sum(gap.kind == "unread" for gap in workspace.open_gaps())
    added = workspace.sources.last_number() - last_before
    counts = f"Sources: {len(workspace.sources.live())}. Added last time: {added}."
    return f"{counts} Left out, in whole or in part: {unread}." if unread else counts

"""A collection's sources, copied into another workspace without being read again."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from fsr_core.errors import FsrError
from fsr_core.workspace.catalog import LOCAL_USER, entry_of
from fsr_core.workspace.source_file import Source
from fsr_core.workspace.workspace import MANIFEST, Workspace

ORIGIN = "collection:"
"""How the origin of a source starts that was taken from a collection."""


def collection_at(path: Path) -> Workspace | None:
    """The collection that a path names as a whole, by its folder, or in part, by the file of one of its sources."""
    path = path.expanduser()
    root = path.parent.parent if path.parent.name == "sources" and path.suffix == ".md" else path
    if not (root / MANIFEST).is_file():
        return None
    try:
        workspace = Workspace(root)
    except FsrError:
        return None  # a folder of documents may hold a file of that name
    return workspace if workspace.manifest.kind == "collection" else None


def named_sources(paths: Sequence[Path]) -> Iterator[tuple[Workspace, Source]]:
    """The newest version of each live source that the paths name. Other paths are passed over."""
    for path in paths:
        if collection := collection_at(path):
            whole = path.suffix != ".md" or path.expanduser().is_dir()
            wanted = collection.sources.newest_version(path.name.partition("-")[0])
            yield from ((collection, source) for source in collection.sources.live() if whole or source.id == wanted)


def take(workspace: Workspace, paths: Sequence[Path], progress: Callable[[str], None]) -> None:
    """Copy what is new in the collections that the paths name. A newer version there supersedes the copy here."""
    known, owner = workspace.sources.origins(), entry_of(workspace).owner
    for collection, source in named_sources(paths):
        if owner != LOCAL_USER and not entry_of(collection).is_visible_to(owner):
            workspace.notice("A collection is no longer shared with you, so nothing new is taken from it.")
            continue
        origin = f"{ORIGIN}{collection.manifest.id}/{collection.sources.versions(source.id)[0].id}"
        earlier = known.get(origin)
        if earlier and (earlier.sha256 == source.sha256 or earlier.id in workspace.sources.struck()):
            continue
        if not collection.sources.intact(source):
            workspace.notice(f"Skipped {source.filename or source.title}: its text in the collection was altered.")
            continue
        progress(f"Taking {source.filename or source.title} from {collection.manifest.title}")
        workspace.sources.copy(collection.sources, source, origin=origin, replaces=earlier)

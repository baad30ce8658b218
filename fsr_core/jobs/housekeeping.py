"""What an owner can do with a research as a whole: share, trash, delete, or bring one in."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from fsr_core.accounts import user_settings
from fsr_core.accounts.login import Login
from fsr_core.errors import AlreadyRunningError, FsrError
from fsr_core.jobs import list_cache, queue
from fsr_core.settings import home
from fsr_core.workspace import catalog
from fsr_core.workspace.catalog import Entry
from fsr_core.workspace.files import naming
from fsr_core.workspace.workspace import Workspace


def import_zip(data: bytes, name: str, owner: str) -> Entry:
    from fsr_core.export.bundle import import_workspace

    workspace = import_workspace(data, catalog.new_folder(Path(name).stem))
    user_settings.hold_to_cap(workspace)  # questions to the knowledge base spend too, and do not pass the queue
    return catalog.register(workspace, owner=owner)


def share(entry: Entry, addresses: str) -> Entry:
    """Let these people, and nobody else, read it."""
    login = Login.from_environment()
    readers = dict.fromkeys(re.findall(r"[^\s,;]+", addresses.lower()))
    for reader in readers:
        if not (login and login.allows(reader)):
            raise FsrError(f"{reader} is not the e-mail address of someone who may sign in here.")
    return catalog.change(entry, readers=tuple(reader for reader in readers if reader != entry.owner))


def trash(entry: Entry) -> Entry:
    """Stop it and hide it, from its readers too. No file is touched."""
    with suppress(FsrError):  # a workspace that does not open can be trashed as well
        queue.stop(entry)
    return catalog.change(entry, trashed=True)


def restore(entry: Entry) -> Entry:
    return catalog.change(entry, trashed=False)


def is_ours_to_delete(entry: Entry) -> bool:
    """A folder that the user named may hold other work of theirs, so it is only ever taken off the list."""
    return entry.path.parent == Path("researches")


def delete(entry: Entry) -> None:
    """For good, with its uploads and what the caches hold of it."""
    from fsr_core.research.updates.sources.purging import clear_caches

    workspace = None
    with suppress(FsrError):
        workspace = Workspace(entry.folder)
    if workspace:
        if workspace.is_running():
            raise AlreadyRunningError("This research is still running. Try again when it has stopped.")
        clear_caches(workspace)
    with naming(entry.folder, "delete"):
        if is_ours_to_delete(entry):
            in_use = {path for other in catalog.entries()[0] if other.id != entry.id for path in other.documents}
            for path in set(entry.documents) - in_use:
                if path.is_relative_to("uploads") and (home() / path).is_file():
                    (home() / path).unlink()
            if entry.folder.exists():
                shutil.rmtree(entry.folder)
    list_cache.forget(entry.id)
    catalog.remove(entry)

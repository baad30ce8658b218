"""A table's place in the queue. Filling does only what is due, so a job that is delivered twice does no harm."""

import logging
import uuid
from contextlib import suppress

from fsr_core.accounts import user_settings
from fsr_core.errors import AlreadyRunningError, FsrError
from fsr_core.workspace import catalog
from fsr_core.workspace.records import TableMark
from fsr_core.workspace.workspace import Workspace


def issue(workspace: Workspace, name: str) -> str:
    user_settings.hold_to_cap(workspace)
    workspace.journal(TableMark).add(TableMark(table=name, state="queued"))
    return f"{uuid.uuid4().hex}:{name}"


def redeem(id: str, ticket: str) -> None:
    """Fill the table if that is still wanted. How it ends is recorded in the workspace."""
    from fsr_core.research.tables import filling

    name = ticket.partition(":")[2]
    try:
        if (entry := catalog.find(id)) and not entry.trashed:
            workspace = Workspace(entry.folder)
            if filling.fill_status(workspace, name).state in ("queued", "interrupted"):
                with suppress(AlreadyRunningError):
                    filling.fill(workspace, name, user_settings.credentials_of(entry))
    except FsrError as error:
        logging.getLogger(__name__).warning("A table of %s was not filled: %s", id, error)
    except Exception:
        logging.getLogger(__name__).exception("A table of %s was not filled", id)

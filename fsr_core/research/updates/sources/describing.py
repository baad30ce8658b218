"""The analyst corrects what a source is."""

from typing import Any

from pydantic import ValidationError

from fsr_core.errors import FsrError
from fsr_core.report.assembly import assemble_or_remove
from fsr_core.settings import describe_invalid
from fsr_core.text.dates import date_of
from fsr_core.workspace.profiles.derivation import formal_title
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.workspace import Workspace


def correct_profile(workspace: Workspace, source_id: str, **fields: Any) -> Profile:
    """Change some fields of a source's profile. The reports' references follow at once."""
    source = workspace.sources.get(source_id)
    if source is None or workspace.sources.state(source_id).purged:
        raise FsrError(f"There is no source {source_id}.")
    old = source.profile
    try:
        new = Profile.model_validate({**old.model_dump(), **fields, "by": "analyst"})
    except ValidationError as error:
        raise FsrError(f"Not saved: {describe_invalid(error)}.") from None
    if new.published and not date_of(f"{new.published}-01-01"):
        raise FsrError(f"Not saved: {new.published} is not a date.")
    # A title that was made from the other fields is made again, and so is one that the analyst has emptied.
    title = " ".join(new.title.split())
    if not title or title == old.title == formal_title(old):
        title = formal_title(new) if new.subject and new.kind else title or source.archived_title
    workspace.sources.set_profile(source_id, new := new.model_copy(update={"title": title}))
    for report in workspace.reports():
        if workspace.files.read(report.path).text:
            assemble_or_remove(workspace, report.name)
    return new

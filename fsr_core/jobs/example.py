"""The finished example that comes with the package. `docs/pack_example.py` makes it from a real run."""

from importlib.resources import files

from fsr_core.accounts.user_settings import credentials_for
from fsr_core.jobs import housekeeping
from fsr_core.workspace.catalog import Entry
from fsr_core.workspace.workspace import Workspace

PACKED = files("fsr_core") / "research" / "sample" / "example.zip"


def open_copy(owner: str) -> Entry:
    """A copy of the user's own. What they ask of it later goes to their model, or to none."""
    entry = housekeeping.import_zip(PACKED.read_bytes(), "example", owner)
    backbone = credentials_for(owner).default_backbone()
    Workspace(entry.folder).change(builder=backbone, writer=backbone, helper=None)
    return entry

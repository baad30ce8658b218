"""A research on a small fictional library, which runs with no key and no network."""

import shutil
from pathlib import Path

from fsr_core.research.start import create_research
from fsr_core.settings import Credentials, Settings, home
from fsr_core.workspace.workspace import Workspace

LIBRARY = Path(__file__).with_name("library")
TOPIC = (
    "Electric ferries in Veldmark: How fast has the market grown? Which operators lead the market? "
    "How do running costs compare with diesel? What are the main risks?"
)


def create_sample(owner: str) -> Workspace:
    """The sample research, ready to run."""
    # A copy in the data folder stays valid after an upgrade, and for a worker on another machine.
    library = shutil.copytree(LIBRARY, home() / "sample", dirs_exist_ok=True)
    settings = Settings(web=False, words=1500)
    workspace = create_research(TOPIC, settings, documents=[library], credentials=Credentials(), owner=owner)
    workspace.change(name="Electric ferries in Veldmark (fictional sample)")
    return workspace

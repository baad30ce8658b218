"""Where a user's own templates and house style are kept."""

from pathlib import Path

from fsr_core.settings import home
from fsr_core.workspace.files import fingerprint


def folder_of(user: str) -> Path:
    return home() / "accounts" / fingerprint(user)

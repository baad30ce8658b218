"""From the command line's options to settings and credentials."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.errors import FsrError
from fsr_core.settings import Credentials, Settings
from fsr_core.workspace.catalog import Entry, entry_of
from fsr_core.workspace.workspace import Workspace


def given_settings(arguments: Namespace) -> dict[str, Any]:
    """The settings that were named. An option has its setting's name, apart from the few that are mapped here."""
    options = vars(arguments)
    given = {name: options[name] for name in Settings.model_fields if options.get(name) is not None}
    if options.get("backbone") is not None:
        given = {"builder": arguments.backbone, "writer": arguments.backbone, **given}
    if options.get("stop_after"):
        given["pauses"] = (arguments.stop_after,)
    return given


def new_settings(arguments: Namespace, credentials: Credentials) -> Settings:
    default = credentials.default_backbone()
    given = given_settings(arguments)
    # Whoever names a model for one role, such as a local one, has not asked for a hosted one in the other.
    default = given.get("writer") or given.get("builder") or default
    specs = [*given.values(), vars(arguments).get("judge")]
    if arguments.base_url and not any(str(spec).startswith("compatible:") for spec in specs):
        raise FsrError("--base-url is for a compatible:MODEL backbone. Name one with --backbone.")
    given = {"search": credentials.default_search(), **given}
    return Settings.of(**{"builder": default, "writer": default, "seed_urls": arguments.url, **given})


def own_credentials(base_url: str | None = None) -> Credentials:
    """The environment's keys and those saved on the settings page."""
    return credentials_of(Entry(id="", path=Path(), base_url=base_url))


def credentials_in(workspace: Workspace, base_url: str | None = None) -> Credentials:
    """Its owner's, with this `--base-url` or else the one that it was started with."""
    entry = entry_of(workspace)
    return credentials_of(entry.model_copy(update={"base_url": base_url or entry.base_url}))

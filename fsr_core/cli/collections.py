"""`fsr collect`."""

from argparse import Namespace

from fsr_core.accounts.user_settings import credentials_of
from fsr_core.cli.display import EXIT_CODES
from fsr_core.cli.options import given_settings, new_settings, own_credentials
from fsr_core.cli.progress import showing_progress
from fsr_core.research import collecting
from fsr_core.research.pipeline import research
from fsr_core.research.start import checked_documents
from fsr_core.workspace import catalog


def collect(arguments: Namespace) -> int:
    folder = arguments.workspace
    checked_documents(arguments.paths)
    collection = collecting.open_collection(folder) or collecting.create_collection(
        arguments.name or folder.name, new_settings(arguments, own_credentials(arguments.base_url)), folder=folder
    )
    collecting.add_documents(collection, arguments.paths)
    collection.change(name=arguments.name, **given_settings(arguments))
    entry = catalog.register(collection, base_url=arguments.base_url or catalog.entry_of(collection).base_url)
    with showing_progress(collection):
        ending = research(collection, credentials_of(entry))
    print(f"{ending.message}\n{collection.root}")
    return EXIT_CODES.get(ending.state, 0)

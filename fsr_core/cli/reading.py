"""`fsr read`."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from fsr_core.cli.display import printable
from fsr_core.cli.shared_options import path
from fsr_core.errors import FsrError
from fsr_core.retrieval.documents import name_of, read_files
from fsr_core.settings import Settings
from fsr_core.workspace.passages import Document
from fsr_core.workspace.profiles.derivation import derive


def read(arguments: Namespace) -> None:
    file = None if "://" in arguments.source else path(arguments.source)
    document = _open(file) if file else _fetch(arguments.source)
    blocks, heading = [f"# {derive(document, name_of(file) if file else '').title}"], document.title
    for passage in document.passages:
        if passage.heading not in (heading, ""):
            blocks.append(f"## {passage.heading}")
        heading = passage.heading
        blocks.append(passage.text)
    blocks += (f"[Not read: {part}]" for part in document.unread)
    print(printable("\n\n".join(blocks)))


def _open(file: Path) -> Document:
    attached = next(read_files([file]))
    if attached.document is None:
        raise FsrError(f"{file} could not be read: {attached.problem}")
    return attached.document


def _fetch(url: str) -> Document:
    from fsr_core.cli.options import own_credentials
    from fsr_core.retrieval.web.client import Web

    with closing(Web(Settings(), own_credentials())) as web:
        return web.read(url).document

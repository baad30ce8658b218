"""The commands that read a file in or write one out."""

from argparse import Namespace
from pathlib import Path

from fsr_core.accounts.house_styles import house_style_of
from fsr_core.cli.display import printable
from fsr_core.cli.parser import path
from fsr_core.errors import FsrError
from fsr_core.export.house_style import HouseStyle
from fsr_core.workspace import catalog
from fsr_core.workspace.files import naming, write_atomically
from fsr_core.workspace.passages import Document
from fsr_core.workspace.workspace import Workspace


def read(arguments: Namespace) -> None:
    from fsr_core.retrieval.documents import name_of
    from fsr_core.workspace.profiles.derivation import derive

    document = _fetch(arguments.source) if "://" in arguments.source else _open(path(arguments.source))
    title = derive(document, "" if "://" in arguments.source else name_of(Path(arguments.source))).title
    blocks, heading = [f"# {title}"], document.title
    for passage in document.passages:
        if passage.heading not in (heading, ""):
            blocks.append(f"## {passage.heading}")
        heading = passage.heading
        blocks.append(passage.text)
    blocks += (f"[Not read: {part}]" for part in document.unread)
    print(printable("\n\n".join(blocks)))


def export(arguments: Namespace) -> None:
    from fsr_core.export import formats
    from fsr_core.retrieval.attachments import file_origin

    workspace, output = Workspace(arguments.workspace), arguments.output
    if output.resolve().is_relative_to(workspace.root) and output.suffix.lower() == ".md" and output.exists():
        raise FsrError(f"{output} is one of the workspace's own files. Choose another name.")
    if output.exists() and file_origin(output) in workspace.sources.origins():
        raise FsrError(f"{output} is one of this research's sources. Choose another name.")
    style, extension = _house_style(arguments, catalog.entry_of(workspace).owner), output.suffix.lower().lstrip(".")
    if arguments.table:
        write_atomically(output, formats.export_table(workspace, extension, arguments.table, style))
    else:
        write_atomically(output, formats.export(workspace, extension, arguments.report, style))
    print(output)


def import_zip(arguments: Namespace) -> None:
    from fsr_core.export.bundle import import_workspace

    with naming(arguments.zip, "read"):
        data = arguments.zip.read_bytes()
    workspace = import_workspace(data, arguments.workspace or catalog.new_folder(arguments.zip.stem))
    catalog.register(workspace)
    print(workspace.root)


def _house_style(arguments: Namespace, owner: str) -> HouseStyle:
    """The one that the owner has saved, with the options in place of its values."""
    given = {name: value for name in HouseStyle.model_fields if (value := getattr(arguments, name)) is not None}
    if "template" in given and arguments.output.suffix.lower() != ".docx":
        raise FsrError("A Word template only shapes a .docx file. For a PDF, use --logo, --colour and --paper.")
    for name, file in given.items():
        if isinstance(file, Path):
            with naming(file, "read"):
                if file.resolve() == arguments.output.resolve():
                    raise FsrError(f"{file} is the {name} itself. Choose another name for the export.")
                given[name] = file.read_bytes()
    return (HouseStyle() if arguments.plain else house_style_of(owner)).changed(**given)


def _open(file: Path) -> Document:
    from fsr_core.retrieval.documents import read_files

    attached = next(read_files([file]))
    if attached.document is None:
        raise FsrError(f"{file} could not be read: {attached.problem}")
    return attached.document


def _fetch(url: str) -> Document:
    from contextlib import closing

    from fsr_core.cli.options import own_credentials
    from fsr_core.retrieval.web.client import Web
    from fsr_core.settings import Settings

    with closing(Web(Settings(), own_credentials())) as web:
        return web.read(url).document

"""`fsr export` and `fsr import`."""

from argparse import Namespace
from pathlib import Path

from fsr_core.accounts.report_styles import house_style_of
from fsr_core.errors import FsrError
from fsr_core.export import formats
from fsr_core.export.house_style import HouseStyle
from fsr_core.workspace import catalog
from fsr_core.workspace.files import naming, write_atomically
from fsr_core.workspace.workspace import Workspace


def export(arguments: Namespace) -> None:
    workspace, output = Workspace(arguments.workspace), arguments.output
    if output.resolve().is_relative_to(workspace.root) and output.suffix.lower() == ".md" and output.exists():
        raise FsrError(f"{output} is one of the workspace's own files. Choose another name.")
    if output.exists():
        from fsr_core.retrieval.attachments import file_origin

        if file_origin(output) in workspace.sources.origins():
            raise FsrError(f"{output} is one of this research's sources. Choose another name.")
    style, extension = _house_style(arguments, catalog.entry_of(workspace).owner), output.suffix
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

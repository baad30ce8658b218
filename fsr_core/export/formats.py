"""The formats that a research is exported in. Each writer is imported when it is first used."""

from dataclasses import dataclass
from importlib import import_module

from fsr_core.errors import FsrError
from fsr_core.export.house_style import HouseStyle
from fsr_core.workspace.workspace import Workspace


@dataclass(frozen=True)
class Format:
    label: str
    mime: str
    module: str
    """Its `write` takes the report, or for the zip the workspace."""
    styled: bool = False
    """Whether its `write` also takes the house style."""


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS = {
    "pdf": Format("PDF", "application/pdf", "pdf", styled=True),
    "docx": Format("Word", f"{_OFFICE}.wordprocessingml.document", "word.package", styled=True),
    "md": Format("Markdown", "text/markdown", "markdown"),
    "html": Format("Evidence pack", "text/html", "evidence_pack"),
    "xlsx": Format("Excel", f"{_OFFICE}.spreadsheetml.sheet", "excel.report_workbook"),
    "zip": Format("Workspace", "application/zip", "bundle"),
}


def export(workspace: Workspace, extension: str, name: str = "", style: HouseStyle | None = None) -> bytes:
    """The main report, or the further one called `name`. The zip holds them all, and needs none."""
    from fsr_core.report.composition import compose

    extension = _known(extension)
    return _write(extension, workspace if extension == "zip" else compose(workspace, name), style)


def export_table(workspace: Workspace, extension: str, name: str, style: HouseStyle | None = None) -> bytes:
    """One evidence table: as an Excel model, or in another format as a short report with its references."""
    from fsr_core.export.excel import table_workbook
    from fsr_core.report.table_report import compose_table
    from fsr_core.tables.view import view

    if (extension := _known(extension)) == "zip":
        raise FsrError("A zip holds the whole workspace, with every table. Leave out the table's name.")
    if extension == "xlsx":
        return table_workbook.write(view(workspace, name), workspace.sources)
    return _write(extension, compose_table(workspace, name), style)


def _known(extension: str) -> str:
    if (extension := extension.lower().removeprefix(".")) not in FORMATS:
        raise FsrError(f"{extension!r} is no export format. End the file's name in one of: {', '.join(FORMATS)}.")
    return extension


def _write(extension: str, subject: object, style: HouseStyle | None) -> bytes:
    write = import_module(f"{__package__}.{FORMATS[extension].module}").write
    data: bytes = write(subject, style or HouseStyle()) if FORMATS[extension].styled else write(subject)
    return data

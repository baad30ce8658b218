"""The analyst's own documents."""

import uuid
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fsr_core.settings import home
from fsr_core.workspace.files import slug, write_atomically
from pages.widgets.access import viewer


@dataclass(frozen=True)
class Documents:
    uploads: list[UploadedFile]
    folder: str

    def __bool__(self) -> bool:
        return bool(self.uploads or self.folder)

    def store(self) -> list[Path]:
        """Their paths, with the uploads written to disk."""
        root, paths = home() / "uploads" / uuid.uuid4().hex, []
        for number, upload in enumerate(self.uploads, 1):
            name = PureWindowsPath(upload.name)
            suffix = f".{slug(name.suffix, 8)}" if name.suffix else ""
            # A folder each, as two uploads may share a name.
            paths.append(root / str(number) / f"{slug(name.stem, 60)}{suffix}")
            write_atomically(paths[-1], upload.getvalue())
        return [*paths, Path(self.folder)] if self.folder else paths


def document_inputs() -> Documents:
    uploads = st.file_uploader(
        "Your documents", accept_multiple_files=True, help="PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown or text."
    )
    # Only the person at the machine may point at its files.
    folder = "" if viewer().signed_in else st.text_input("Or a folder on this computer", placeholder="~/filings")
    return Documents(uploads, folder.strip().strip('"'))


def lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))

"""The analyst's own documents."""

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fsr_core.errors import FsrError
from fsr_core.settings import home
from fsr_core.workspace.files import slug, write_atomically
from pages.widgets.access import viewer


@dataclass(frozen=True)
class Documents:
    uploads: list[UploadedFile]
    folder: str
    paths: tuple[Path, ...] = ()
    """Files and folders that are on disk already."""

    def __bool__(self) -> bool:
        return bool(self.uploads or self.folder or self.paths)

    @contextmanager
    def stored(self) -> Iterator[list[Path]]:
        """Their paths, with the uploads written to disk. They are deleted again if the request is refused."""
        root = home() / "uploads" / uuid.uuid4().hex
        # A folder each, as two uploads may share a name.
        paths = [root / str(number) / _safe_name(upload.name) for number, upload in enumerate(self.uploads, 1)]
        try:
            for path, upload in zip(paths, self.uploads, strict=True):
                write_atomically(path, upload.getvalue())
            yield [*self.paths, *paths, *[Path(self.folder)] * bool(self.folder)]
        except FsrError:
            shutil.rmtree(root, ignore_errors=True)
            raise


def document_inputs(key: str | None = None, folder_options: dict[str, Any] | None = None) -> Documents:
    formats = "PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown or text."
    uploads = st.file_uploader("Your documents", accept_multiple_files=True, help=formats, key=key)
    folder = ""
    # Only the person at the machine may point at its files.
    if not viewer().signed_in:
        folder = st.text_input("Or a folder on this computer", placeholder="~/filings", **folder_options or {}) or ""
    return Documents(uploads, folder.strip().strip('"'))


def lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


def _safe_name(name: str) -> str:
    """References show it, so a plain one is kept as it is. Windows reserves some of four letters or fewer."""
    path = PureWindowsPath(name)
    stem = path.stem if re.fullmatch(r"\w[\w (),-]{3,57}[\w)]", path.stem) else slug(path.stem, 58)
    return f"{stem}.{slug(path.suffix, 8)}" if path.suffix else stem

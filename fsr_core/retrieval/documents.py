"""Attached files and folders: finding them, and parsing each file once however many researches use it."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from fsr_core import settings
from fsr_core.errors import FsrError, UnreadableError
from fsr_core.retrieval import readers
from fsr_core.retrieval.collected import collection_at
from fsr_core.retrieval.readers import limits
from fsr_core.retrieval.readers.pdf import ocr
from fsr_core.workspace.passages import Document

# Hidden files, Office's lock files, and what Windows hides by attribute.
_NOT_A_DOCUMENT = re.compile(r"(?i)\.|~\$|(thumbs\.db|desktop\.ini)$")


@dataclass(frozen=True)
class Attached:
    path: Path
    original: bytes
    document: Document | None
    problem: str
    """Why there is no document."""


class _Parsed(BaseModel):
    how: str
    document: Document


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The files that `paths` name or hold, each once. A collection's are left out, since they are read already."""
    found: dict[Path, Path] = {}
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise FsrError(f"no such file or folder: {path}")
        if not (path.is_dir() or path.is_file()):
            raise FsrError(f"not a file or a folder: {path}")
        if collection_at(path):
            continue
        for file in _walk(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read_files(files: Sequence[Path]) -> Iterator[Attached]:
    """One file at a time, in order. A file that cannot be read comes with its problem, and the rest go on."""
    for path in files:
        original, document, problem = b"", None, ""
        try:
            limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
            original = path.read_bytes()
            document = readers.named(_parse(original, readers.suffix_of(path.name)), path.name)
        except OSError as error:
            problem = f"it could not be opened ({error.strerror})"
        except UnreadableError as error:
            problem = str(error)
        yield Attached(path, original, document, problem)


def forget(sha256_of_original: str) -> None:
    """Deletes the cached text of a file, as when its source is purged."""
    _entry(sha256_of_original).unlink(missing_ok=True)


def _walk(folder: Path) -> Iterator[Path]:
    inside = folder.resolve()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and not collection_at(Path(parent, name))
        )
        files = (Path(parent, name) for name in sorted(names) if not _NOT_A_DOCUMENT.match(name))
        yield from (file for file in files if file.is_file() and file.resolve().is_relative_to(inside))


def _entry(sha256: str) -> Path:
    return settings.cache_folder() / "documents" / f"{Path(sha256).name}.json"


def _parse(original: bytes, suffix: str) -> Document:
    entry = _entry(hashlib.sha256(original).hexdigest())
    how = f"{readers.VERSION} {suffix} {'with' if ocr.installed() else 'without'} OCR"
    with suppress(OSError, ValidationError):
        parsed = _Parsed.model_validate_json(entry.read_bytes())
        if parsed.how == how:
            return parsed.document
    document = readers.parse(original, suffix)
    # The cache only saves time: an entry that is half written is parsed again, and a full disk loses no document.
    with suppress(OSError):
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry.write_bytes(_Parsed(how=how, document=document).model_dump_json().encode())
    return document

"""Attached files and folders: finding them, and parsing each file once however many researches use it."""

import hashlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from fsr_core import settings
from fsr_core.errors import FsrError, UnreadableError
from fsr_core.retrieval import readers
from fsr_core.workspace.passages import Document


@dataclass(frozen=True)
class Attached:
    path: Path
    original: bytes
    document: Document | None
    problem: str
    """Why there is no document."""


class _Parsed(BaseModel):
    version: int
    name: str
    document: Document


def find_files(paths: Sequence[Path]) -> list[Path]:
    """The files that `paths` name or hold, each once."""
    found: dict[Path, Path] = {}
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise FsrError(f"no such file or folder: {path}")
        for file in _walk(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read_files(files: Sequence[Path]) -> Iterator[Attached]:
    for path in files:
        try:
            original = path.read_bytes()
            yield Attached(path, original, _parse(original, path.name), "")
        except OSError as error:
            yield Attached(path, b"", None, error.strerror or str(error))
        except UnreadableError as error:
            yield Attached(path, b"", None, str(error))


def forget(sha256_of_original: str) -> None:
    _entry(sha256_of_original).unlink(missing_ok=True)


def _walk(folder: Path) -> Iterator[Path]:
    inside = folder.resolve()
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (file for file in files if file.is_file() and file.resolve().is_relative_to(inside))


def _entry(sha256: str) -> Path:
    return settings.cache_folder() / "documents" / f"{sha256}.json"


def _parse(original: bytes, name: str) -> Document:
    entry = _entry(hashlib.sha256(original).hexdigest())
    with suppress(OSError, ValidationError):
        parsed = _Parsed.model_validate_json(entry.read_bytes())
        if (parsed.version, parsed.name) == (readers.VERSION, name):
            return parsed.document
    document = readers.read(original, name)
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=entry.parent, delete=False) as file:
        file.write(_Parsed(version=readers.VERSION, name=name, document=document).model_dump_json().encode())
    Path(file.name).replace(entry)
    return document

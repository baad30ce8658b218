"""Attached files and folders: finding them, and parsing each file once however many researches use it."""

import hashlib
import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG

from pydantic import BaseModel, ValidationError

from fsr_core import settings
from fsr_core.errors import FsrError, UnreadableError
from fsr_core.retrieval import parsers, readers
from fsr_core.retrieval.collected import collection_at
from fsr_core.retrieval.readers import limits
from fsr_core.workspace.passages import Document

# Hidden files, Office's lock files, and what Windows hides by attribute.
_NOT_A_DOCUMENT = re.compile(r"(?i)\.|~\$|(thumbs\.db|desktop\.ini)$")
_BATCH = parsers.WORKERS * 4

Skipped = Callable[[Path, str], None]
"""Told of each part of a folder that is passed over, and why."""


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


def find_files(paths: Sequence[Path], skipped: Skipped = lambda path, reason: None) -> list[Path]:
    """The files that `paths` name or hold, each once. A collection's are left out, since they are read already."""
    found: dict[Path, Path] = {}
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise FsrError(f"no such file or folder: {path}")
        if not (path.is_dir() or path.is_file()):
            raise FsrError(f"not a file or a folder: {path}")
        if os.access(path, os.X_OK if path.is_dir() else os.F_OK) and collection_at(path):
            continue
        for file in _walk(path, skipped) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read_files(files: Sequence[Path]) -> Iterator[Attached]:
    """In order, and a few ahead. A file that cannot be read comes with its problem, and the rest go on."""
    pool = ThreadPoolExecutor(parsers.WORKERS)
    ahead: deque[Future[Attached]] = deque()
    try:
        for end in reversed(range(len(files), 0, -_BATCH)):
            batch = files[max(end - _BATCH, 0) : end]
            # The largest first, so that no core waits long for another at the end.
            started = {path: pool.submit(_read, path) for path in sorted(batch, key=_size, reverse=True)}
            while ahead:
                yield ahead.popleft().result()
            ahead += map(started.__getitem__, batch)
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def name_of(path: Path) -> str:
    """A file's name as text. One from an older system may be in Latin-1, which Python keeps as broken characters."""
    return re.sub("[\udc80-\udcff]+", lambda found: os.fsencode(found[0]).decode("cp1252", "replace"), path.name)


def forget(sha256_of_original: str) -> None:
    """Deletes the cached text of a file, as when its source is purged."""
    _entry(sha256_of_original).unlink(missing_ok=True)


def _walk(folder: Path, skipped: Skipped) -> Iterator[Path]:
    inside = folder.resolve()

    def unopened(error: OSError) -> None:
        skipped(Path(error.filename), _not_opened(error))

    for parent, folders, names in os.walk(folder, onerror=unopened):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in (*names, *folders) if not _NOT_A_DOCUMENT.match(name)):
            path = Path(parent, name)
            try:
                if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(inside):
                    skipped(path, "it is a link that leads out of the folder; attach what it points to")
                elif name in folders and collection_at(path):
                    folders.remove(name)
                elif S_ISREG(path.stat().st_mode):
                    yield path
            except OSError as error:
                unopened(error)
                if name in folders:
                    folders.remove(name)


def _not_opened(error: OSError) -> str:
    return f"it could not be opened ({error.strerror})"


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _read(path: Path) -> Attached:
    original, document, problem = b"", None, ""
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
        original = path.read_bytes()
        document = readers.named(_parse(original, readers.suffix_of(name_of(path))), name_of(path))
    except OSError as error:
        problem = _not_opened(error)
    except UnreadableError as error:
        problem = str(error)
    return Attached(path, original, document, problem)


def _entry(sha256: str) -> Path:
    return settings.cache_folder() / "documents" / f"{Path(sha256).name}.json"


def _parse(original: bytes, suffix: str) -> Document:
    entry = _entry(hashlib.sha256(original).hexdigest())
    how = f"{readers.VERSION} {suffix} {'with' if limits.ocr_installed() else 'without'} OCR"
    with suppress(OSError, ValidationError):
        parsed = _Parsed.model_validate_json(entry.read_bytes())
        if parsed.how == how:
            return parsed.document
    document = parsers.parse(original, suffix)
    # The cache only saves time: an entry that is half written is parsed again, and a full disk loses no document.
    with suppress(OSError):
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        entry.write_bytes(_Parsed(how=how, document=document).model_dump_json().encode())
    return document

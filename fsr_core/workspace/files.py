"""Reading and writing the text files of a workspace so that no work is lost."""

import hashlib
import os
import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from fsr_core.errors import ConflictError, FsrError
from fsr_core.settings import describe_invalid

ABSENT = ""
"""The version of a file that does not exist."""
_STAMP = "%Y%m%dT%H%M%S%fZ"
Value = TypeVar("Value")


def now() -> datetime:
    return datetime.now(UTC)


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def version_of(text: str) -> str:
    return fingerprint(re.sub(r"\r\n?", "\n", text))


def slug(text: str, limit: int = 48) -> str:
    """A file name that every system accepts, in any script."""
    name = "-".join(re.findall(r"[^\W_]+", text.lower()))[:limit].strip("-") or "untitled"
    return f"{name}-1" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name) else name


@contextmanager
def naming(path: Path, verb: str) -> Iterator[None]:
    """Turn the system's complaint, such as a full disk, into one line that names the file."""
    try:
        yield
    except OSError as error:
        raise FsrError(f"Could not {verb} {path}: {error.strerror or error}.") from error
    except UnicodeDecodeError:
        raise FsrError(f"Could not {verb} {path}: it is not UTF-8. Save it again as UTF-8.") from None


def write_atomically(path: Path, data: str | bytes, mode: int = 0o666) -> None:
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    with naming(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data.encode(errors="replace") if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            _replace(scratch, path)
        finally:
            scratch.unlink(missing_ok=True)


def _replace(scratch: Path, path: Path) -> None:
    """Windows refuses while anyone has the file open, such as a page that is reading it or a virus scanner."""
    for wait in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1):
        with suppress(PermissionError):
            scratch.replace(path)
            return
        time.sleep(wait)
    scratch.replace(path)


@contextmanager
def holding(path: Path) -> Iterator[None]:
    """A lock against other threads and processes, which the system releases if the process dies."""
    lock = FileLock(path)
    with naming(path, "lock"):
        lock.acquire(poll_interval=0.002)
    try:
        yield
    finally:
        lock.release()


def read_text(path: Path) -> str:
    with naming(path, "read"):
        return path.read_text(encoding="utf-8-sig")


def read_json(path: Path, kind: type[Value], advice: str = "Mend or delete it.") -> Value:
    """A file that is missing or empty reads as `{}`."""
    try:
        return TypeAdapter(kind).validate_json((path.is_file() and read_text(path)) or "{}")
    except ValidationError as error:
        raise FsrError(f"{path} is damaged: {describe_invalid(error)}. {advice}") from None


def check_unused(folder: Path) -> None:
    """Hidden files, such as `.git`, do not count."""
    with naming(folder, "use"):
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise FsrError(f"{folder} holds something else. Name an empty or new folder.")


@dataclass(frozen=True)
class Text:
    text: str
    version: str


@dataclass(frozen=True)
class EarlierVersion:
    replaced: datetime
    path: str
    """Where it can be read, relative to the workspace."""


class Folder:
    """The files under one root, by relative path. No path leads out of it."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def path(self, name: str) -> Path:
        path = (self.root / name.replace("\0", "")).resolve()
        if not path.is_relative_to(self.root):
            raise FsrError(f"{name} is outside the workspace.")
        return path

    def read(self, name: str) -> Text:
        path = self.path(name)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an over-long name)
            return Text("", ABSENT)
        text = read_text(path)
        return Text(text, version_of(text))

    def save(self, name: str, text: str, *, replaces: str | None) -> str:
        """Write a file, keep what it held as an earlier version, and return the new version.

        `replaces` is the version that the caller last saw, or None for whatever is there. If the file has moved
        on, it stays as it is and the refused text is kept among the earlier versions.
        """
        with self.locked():
            current = self.read(name)
            if current.version != version_of(text):
                if replaces not in (None, current.version):
                    self._keep(name, text)
                    raise ConflictError(f"{name} was changed meanwhile. Your text is among its earlier versions.")
                if current.text.strip():
                    self._keep(name, current.text)
                write_atomically(self.path(name), text)
        return version_of(text)

    def update(self, name: str, change: Callable[[str], str]) -> None:
        """Change a control file in place, starting from whatever the analyst last left in it."""
        with self.locked():
            write_atomically(self.path(name), change(self.read(name).text))

    def remove(self, name: str) -> None:
        with self.locked(), naming(self.path(name), "remove"):
            if text := self.read(name).text:
                self._keep(name, text)
            self.path(name).unlink(missing_ok=True)

    def versions(self, name: str) -> list[EarlierVersion]:
        """Newest first."""
        return [
            EarlierVersion(datetime.strptime(path.stem, _STAMP).replace(tzinfo=UTC), self.name_of(path))
            for path in sorted(self._versions_folder(name).glob("*Z.md"), reverse=True)
        ]

    def markdown_files(self, folder: str) -> list[str]:
        found = self.path(folder).rglob("*.md")
        return sorted(self.name_of(path) for path in found if path.is_file() and not path.is_symlink())

    def name_of(self, path: Path) -> str:
        return path.as_posix().removeprefix(f"{self.root.as_posix()}/")

    def locked(self) -> AbstractContextManager[None]:
        """Held for one read-then-write, against other threads and processes."""
        return holding(self.path(".fsr/save.lock"))

    def _versions_folder(self, name: str) -> Path:
        return self.path(f".fsr/versions/{self.name_of(self.path(name))}")

    def _keep(self, name: str, text: str) -> None:
        write_atomically(self._versions_folder(name) / f"{now().strftime(_STAMP)}.md", text)

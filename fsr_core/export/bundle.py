"""A whole workspace as a zip, and the safe way to make a workspace of one."""

import io
import os
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from fsr_core.errors import FsrError
from fsr_core.export.redaction import Redaction
from fsr_core.workspace.files import naming
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.workspace import MANIFEST, Workspace

MOST_FILES = 200_000
MOST_BYTES = 4 * 2**30
MOST_GROWTH = 100
"""How many times its own size a zip may unpack to, once that is more than `ALWAYS_ALLOWED`."""
ALWAYS_ALLOWED = 64 * 2**20

# Empty, only dots, or what Windows reads as a drive, a stream or a device, or changes.
_UNSAFE_PART = re.compile(r'(?is)|.*[\0-\x1f<>:"|?*].*|.*[. ]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?')
_EARLIEST = datetime(1980, 1, 2, tzinfo=UTC)


def write(workspace: Workspace) -> bytes:
    buffer, redaction = io.BytesIO(), Redaction(workspace)
    reports = dict(_current_reports(workspace))
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, path in _files(workspace):
            # A run may remove a file while the folder is being read.
            with naming(path, "read"), suppress(FileNotFoundError):
                modified = max(datetime.fromtimestamp(path.stat().st_mtime, UTC), _EARLIEST)
                entry = zipfile.ZipInfo(name, modified.timetuple()[:6])
                entry.external_attr = (stat.S_IFREG | 0o644) << 16
                archive.writestr(
                    entry, redaction.apply(name, reports.get(name) or path.read_bytes()), zipfile.ZIP_DEFLATED, 1
                )
    return buffer.getvalue()


def import_workspace(data: bytes, folder: Path) -> Workspace:
    """Unpack a zip into a new or empty folder. When this fails, nothing of it is left."""
    with naming(folder, "import into"):
        if folder.exists() and any(folder.iterdir()):
            raise FsrError(f"{folder} holds something else. Name an empty or new folder.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".import-", dir=folder.parent) as scratch:
            staged = Path(scratch).resolve() / "workspace"
            _unpack(data, staged)
            try:
                _come_to_rest(Workspace(staged))
            except FsrError as error:
                raise FsrError(str(error).replace(f"{staged}{os.sep}", "The zip's ")) from None
            if folder.exists():
                folder.rmdir()
            staged.rename(folder)
    return Workspace(folder)


def _current_reports(workspace: Workspace) -> Iterator[tuple[str, bytes]]:
    """Each `report.md` as it would be assembled now, like any other download. An edited one goes as it is."""
    from fsr_core.report.assembly import render  # it loads the citation rules, which an import does not need

    for report in workspace.reports():
        with suppress(FsrError):
            if not workspace.edited_by_hand(report.path):
                yield report.path, render(workspace, report.name).encode()


def _belongs(name: str) -> bool:
    """Not locks, the stop flag, hidden files such as `.env` and `.git`, or an export saved beside the report."""
    parts = name.removeprefix(".fsr/").split("/")
    if name == ".fsr/stop" or name.endswith(".lock") or any(part.startswith(".") for part in parts):
        return False
    return "/" in name or name == MANIFEST or name.endswith(".md")


def _files(workspace: Workspace) -> Iterator[tuple[str, Path]]:
    for directory, folders, names in os.walk(workspace.root):
        folders[:] = sorted(name for name in folders if name == ".fsr" or not name.startswith("."))
        for path in (Path(directory, name) for name in sorted(names)):
            if _belongs(name := workspace.files.name_of(path)) and path.is_file() and not path.is_symlink():
                yield name, path


def _unpack(data: bytes, folder: Path) -> None:
    try:
        # macOS writes names in UTF-8 without saying so.
        with zipfile.ZipFile(io.BytesIO(data), metadata_encoding="utf-8") as archive:
            _check_size(archive.infolist(), len(data))
            for name, entry in _entries(archive.infolist()):
                modified = datetime(*entry.date_time, tzinfo=UTC).timestamp()
                path = folder / name
                path.parent.mkdir(parents=True, exist_ok=True)
                # zipfile reads no more than the size that an entry declares.
                with archive.open(entry) as packed, path.open("xb") as file:
                    shutil.copyfileobj(packed, file)
                # A report is dated by its sections' files.
                os.utime(path, (modified, modified))
    except UnicodeDecodeError:
        raise FsrError("The names in this zip are not UTF-8. Make it again with `fsr export`.") from None
    except UnicodeEncodeError:
        raise FsrError("This system's locale cannot write the zip's file names. Set PYTHONUTF8=1.") from None
    except (FileExistsError, NotADirectoryError):
        raise FsrError("This zip holds two entries under one name.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise FsrError("This file is not a zip, or it is damaged. Export the research again.") from None


def _check_size(entries: list[zipfile.ZipInfo], packed: int) -> None:
    size, limit = sum(entry.file_size for entry in entries), min(max(MOST_GROWTH * packed, ALWAYS_ALLOWED), MOST_BYTES)
    if size > limit:
        raise FsrError(f"This zip would unpack to {size >> 20:,} MB, and the limit for it is {limit >> 20:,} MB.")
    if len(entries) > MOST_FILES:
        raise FsrError(f"This zip holds {len(entries):,} files, and the limit is {MOST_FILES:,}.")


def _entries(entries: list[zipfile.ZipInfo]) -> list[tuple[str, zipfile.ZipInfo]]:
    """The workspace's files by their names in it. It may stand in a folder, as when people zip it themselves."""
    named = [(entry.filename.replace("\\", "/").removeprefix("./"), entry) for entry in entries]
    named = [(name, entry) for name, entry in named if name and not name.endswith("/")]
    for name, entry in named:
        if any(map(_UNSAFE_PART.fullmatch, name.split("/"))):
            raise FsrError(f"This zip holds an unsafe path: {name[:100]!r}.")
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
            raise FsrError(f"This zip holds a link or a special file: {name[:100]!r}.")
        # Other methods unpack without a bound on memory.
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FsrError("This zip is encrypted or unusually compressed. Make it again with `fsr export`.")
    roots = [name.removesuffix(MANIFEST) for name, _ in named if name.rpartition("/")[2] == MANIFEST]
    if len(roots) != 1:
        raise FsrError(f"This zip is not one exported research: it holds {len(roots) or 'no'} {MANIFEST}.")
    inside = [(name.removeprefix(roots[0]), entry) for name, entry in named if name.startswith(roots[0])]
    return [(name, entry) for name, entry in inside if _belongs(name)]


def _come_to_rest(workspace: Workspace) -> None:
    marks = workspace.runs.read()
    if marks and marks[-1].state in ("queued", "started"):
        workspace.runs.add(RunMark(state="stopped", message="Imported in the middle of a run. Resume to carry on."))

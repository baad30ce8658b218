"""Append-only files of JSON lines, which a run and the dashboard can both write."""

import codecs
import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fsr_core.errors import FsrError
from fsr_core.workspace.files import holding, naming, now, write_atomically


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    at: datetime = Field(default_factory=now)


R = TypeVar("R", bound=Record)


class Journal(Generic[R]):
    """It parses each line once, however often the file is read while it grows."""

    def __init__(self, path: Path, kind: type[R]) -> None:
        self.path = path
        self._kind = kind
        self._lock = path.with_name("journals.lock")
        self._reading = threading.Lock()
        self._stamp, self._data, self._records = (0, 0, 0), b"", list[R]()

    def add(self, *records: R) -> None:
        if not records:
            return
        with holding(self._lock), naming(self.path, "write"), self.path.open("a+b") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            if file.read(1) not in (b"", b"\n"):
                file.seek(0)
                last = _last_line(data := file.read())
                # What a crash left half written goes, so that it never stands between two records.
                file.truncate(len(data) - len(last)) if is_half_written(last) else file.write(b"\n")
            file.write(_lines(*records))

    def read(self) -> list[R]:
        """Every record, oldest first. Only a half-written last line is skipped; any other damage is an error."""
        with self._reading, naming(self.path, "read"), suppress(FileNotFoundError):
            stat = self.path.stat()
            if (stamp := (stat.st_ino, stat.st_size, stat.st_mtime_ns)) != self._stamp:
                self._parse(self.path.read_bytes())
                self._stamp = stamp
            return list(self._records)
        return []

    def rewrite(self, change: Callable[[R], R | None]) -> None:
        """Replace each record, or drop it where `change` gives None."""
        if self.path.exists():
            with holding(self._lock):
                write_atomically(self.path, _lines(*filter(None, map(change, self.read()))))

    def size(self) -> int:
        """Grows with every record, so a reader can tell that nothing is new."""
        return self.path.stat().st_size if self.path.exists() else 0

    def _parse(self, data: bytes) -> None:
        if is_half_written(last := _last_line(data)):
            data = data.removesuffix(last)
        known = self._data if data.startswith(self._data) else b""
        records = list(self._records) if known else []
        for number, line in enumerate(data[len(known) :].splitlines(), 1):
            try:
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    records.append(self._kind.model_validate_json(line))
            except ValidationError:
                number += len(known.splitlines())
                raise FsrError(f"Line {number} of {self.path} is damaged. Mend or delete that line.") from None
        self._data, self._records = data, records


def is_half_written(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return True
    return False


def _last_line(data: bytes) -> bytes:
    return data[max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 :]


def _lines(*records: Record) -> bytes:
    return "".join(f"{record.model_dump_json()}\n" for record in records).encode()

"""Append-only files of JSON lines, which a run and the dashboard can both write."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fsr_core.workspace.files import naming, now


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)

    at: datetime = Field(default_factory=now)


R = TypeVar("R", bound=Record)


class Journal(Generic[R]):
    def __init__(self, path: Path, kind: type[R]) -> None:
        self.path = path
        self._kind = kind

    def add(self, *records: R) -> None:
        if not records:
            return
        lines = "".join(f"{record.model_dump_json()}\n" for record in records).encode()
        with naming(self.path, "write"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a+b") as file:
                file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
                # A line that a crash left half written must not swallow the next one.
                file.write(lines if file.read(1) in (b"", b"\n") else b"\n" + lines)

    def read(self) -> list[R]:
        """Every whole record, oldest first."""
        records = []
        with naming(self.path, "read"), suppress(FileNotFoundError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValidationError):
                    records.append(self._kind.model_validate_json(line))
        return records

    def size(self) -> int:
        """Grows with every record, so a reader can tell that nothing is new."""
        return self.path.stat().st_size if self.path.exists() else 0

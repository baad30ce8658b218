"""The rows of a file that the user supplies: JSON lines, CSV or plain lines, gzipped or not."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError

from fsr_core.errors import FsrError
from fsr_core.settings import describe_invalid
from fsr_core.workspace.files import naming

Row = TypeVar("Row", bound=BaseModel)
_LARGEST_CELL = 2**30  # a cell may hold a whole report


@dataclass(frozen=True)
class GivenFile:
    """From the disk or from an upload."""

    name: str
    data: bytes

    @classmethod
    def at(cls, path: Path) -> Self:
        with naming(path, "read"):
            return cls(str(path), path.expanduser().read_bytes())

    def rows(self, kind: type[Row]) -> dict[int, Row]:
        """By the line on which each starts. A line of a `.txt` file is a row's `question`."""
        suffix, text, rows = PurePath(self.name.lower().removesuffix(".gz")).suffix, self._text(), {}
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        tabular = suffix in (".csv", ".tsv") and lines
        for number, row in self._records(text, lines[0][1]) if tabular else lines:
            try:
                if isinstance(row, str) and suffix != ".txt":
                    rows[number] = kind.model_validate_json(row)
                else:
                    rows[number] = kind.model_validate({"question": row} if isinstance(row, str) else row)
            except ValidationError as error:
                is_json = error.errors()[0]["type"] in ("json_invalid", "model_type")
                advice = "this is not one whole JSON object. Give one a line, or a .csv or .txt file"
                raise self.fault(number, advice if is_json else describe_invalid(error)) from None
        if not rows:
            raise FsrError(f"{self.name} has no rows.")
        return rows

    def fault(self, line: int, problem: str) -> FsrError:
        return FsrError(f"{self.name}, line {line}: {problem}.")

    def _text(self) -> str:
        try:
            data = gzip.decompress(self.data) if self.data.startswith(b"\x1f\x8b") else self.data
            return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
        except (OSError, EOFError, zlib.error):
            raise FsrError(f"{self.name} is a damaged or incomplete gzip file.") from None
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise self.fault(line, "this is not UTF-8. Save the file again as UTF-8") from None

    def _records(self, text: str, first_line: str) -> Iterator[tuple[int, dict[str, str]]]:
        csv.field_size_limit(_LARGEST_CELL)
        delimiter = max(",;\t", key=first_line.count)
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        header: list[str] = []
        line = 1
        try:
            for cells in reader:
                if not header and any(map(str.strip, cells)):
                    header = ["_".join(cell.lower().split()) for cell in cells]
                    if not {"question", "prompt", "query", "problem"} & set(header):
                        raise self.fault(line, "the first row must name the columns, one of them `question`")
                elif any(map(str.strip, cells[len(header) :])):
                    raise self.fault(line, "it has more cells than the header. Put a cell with a comma in quotes")
                elif any(map(str.strip, cells)):
                    yield line, {name: cell for name, cell in zip(header, cells, strict=False) if cell.strip()}
                line = reader.line_num + 1
        except csv.Error:
            raise self.fault(line, "a quotation mark is not closed, or stands inside a quoted cell alone") from None

"""The one way that a table is written in a passage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

Row = tuple[str, ...]


def split_row(line: str) -> Row:
    """The cells of one line of a pipe table."""
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return tuple(cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner))


def join_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"


@dataclass(frozen=True)
class Table:
    lead: tuple[str, ...]
    """Caption, unit line and any header lines that are not bound to columns."""
    header: Row
    rows: tuple[Row, ...]

    @classmethod
    def parse(cls, text: str) -> Self | None:
        lines = text.split("\n")
        rule = next((n for n, line in enumerate(lines) if n and line.startswith("|---")), None)
        if rule is None:
            return None
        rows = tuple(split_row(line) for line in lines[rule + 1 :] if line.strip())
        return cls(tuple(line for line in lines[: rule - 1] if line.strip()), split_row(lines[rule - 1]), rows)

    def __str__(self) -> str:
        width = max(map(len, (self.header, *self.rows)))
        header, *rows = (join_row(row + ("",) * (width - len(row))) for row in (self.header, *self.rows))
        return "\n".join([*self.lead, header, "|---" * width + "|", *rows])

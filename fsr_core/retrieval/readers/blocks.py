"""What each reader finds in its format, before it is split into passages."""

from collections.abc import Sequence
from dataclasses import dataclass

from fsr_core.workspace.tables import Table


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class NumberedTable:
    """A table of a sheet, with the sheet's own number for each body row."""

    table: Table
    numbers: Sequence[int]


Block = Heading | Paragraph | Table | NumberedTable


@dataclass(frozen=True)
class Part:
    """A page, slide or sheet; or the whole of a document that has none."""

    blocks: Sequence[Block]
    where: str = ""


@dataclass(frozen=True)
class Content:
    parts: Sequence[Part]
    title: str = ""
    publisher: str = ""
    published: str = ""
    unread: tuple[str, ...] = ()

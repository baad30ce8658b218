"""What a reader makes of a file or a page, before it is archived."""

import re
from dataclasses import dataclass
from typing import Literal

Format = Literal["pdf", "html", "markdown", "text", "docx", "pptx", "xlsx", "xls", "csv"]


@dataclass(frozen=True)
class Passage:
    """The unit that is cited: a few whole sentences, or some rows of a table.

    `text` is plain text, not Markdown. A table is its caption and unit line, one a line, then a pipe table
    (header row, `|---|` row, body rows) in which a cell's own `|` is written `\\|`. Where the header could not
    be bound to columns, its lines stand above the table and the header row's cells are empty.
    """

    text: str
    where: str = ""
    """`page 4`, `pages 4-5`, `slide 2` or `sheet Sales, rows 2-9`."""
    heading: str = ""
    """The nearest heading above it."""

    @property
    def is_table(self) -> bool:
        return "\n|---" in self.text

    @property
    def pages(self) -> tuple[int, ...]:
        """Two where it runs over a page break."""
        found = re.fullmatch(r"pages? (\d+)(?:-(\d+))?", self.where)
        return tuple(int(number) for number in found.groups() if number) if found else ()

    @property
    def page(self) -> int | None:
        """Where it starts."""
        return next(iter(self.pages), None)


@dataclass(frozen=True)
class Document:
    title: str
    format: Format
    passages: tuple[Passage, ...]
    publisher: str = ""
    published: str = ""
    """An ISO date, or empty when the document does not say."""
    unread: tuple[str, ...] = ()
    """Parts that were left out or could not be read, such as `page 3 (scanned)`."""
    authors: tuple[str, ...] = ()
    doi: str = ""

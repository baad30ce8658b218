"""A parsed text. Its nodes can hold no HTML, image or link that is not http(s)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, get_args

from fsr_core.citations.markers import Citation
from fsr_core.export.amounts import Amount, is_blank, read_amount
from fsr_core.text.direction import is_right_to_left

Block = Literal["paragraph", "caption", "note", "heading", "blockquote", "bullet_list", "ordered_list", "list_item"]
Inline = Literal["text", "strong", "em", "s", "code_inline", "link", "hardbreak", "citation"]
Kind = Block | Inline | Literal["fence", "hr", "table", "row", "cell"]

NEWLINE = re.compile(r"\r\n?|\n")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Node:
    kind: Kind
    children: tuple["Node", ...] = ()
    """A table's first row is its header, and all its rows are equally long."""
    text: str = ""
    """A text's words, a link's URL, a heading's number, or what a table's chart line asks for."""
    level: int = 0
    """A heading's depth, or an ordered list's first number."""
    lines: range = range(0)
    """Where a block stands in the text. A table's lines include its notes and its chart line."""
    caption: str = ""
    language: str = ""
    """Of the text that a table stands in."""
    citation: Citation | None = None
    amount: Amount | None = None
    numeric: bool = False
    """Whether a cell stands in a column of figures."""

    @property
    def plain(self) -> str:
        """The words, without citations."""
        return " ".join(self._words().split())

    @property
    def has_direction(self) -> bool:
        """A list's items keep to one side, and a span follows its paragraph."""
        return self.kind not in (*get_args(Inline), "list_item", "row", "hr")

    def is_right_to_left(self, around: bool) -> bool:
        """`around` is the direction that it stands in. A figure is left to right, or its sign would change sides."""
        words = " ".join(node.text for node in self.walk() if node.kind == "text")
        return is_right_to_left(words, default=around and not (self.kind == "cell" and words))

    def without_links(self) -> "Node":
        """For inside a link, which can hold no other."""
        children = [child.without_links() for child in self.children]
        flat = (part for child in children for part in (child.children if child.kind == "link" else [child]))
        return replace(self, children=tuple(flat))

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def _words(self) -> str:
        if self.kind in ("text", "hardbreak"):
            return self.text or " "
        return "".join(child._words() for child in self.children)


def printable(text: str) -> str:
    """Without the control characters that XML and PDF cannot hold."""
    return _UNPRINTABLE.sub("", text)


def tables_in(nodes: Sequence[Node]) -> list[Node]:
    return [node for block in nodes for node in block.walk() if node.kind == "table"]


def line_of(text: str, offset: int) -> int:
    return len(NEWLINE.findall(text, 0, offset))


def table_of(rows: Sequence[Node], *, decimal_comma: bool = False) -> Node:
    """A table with short rows filled up, amounts read, and its columns of figures marked."""
    columns, grid = [], list(zip_longest(*(row.children for row in rows), fillvalue=Node("cell")))
    for n, (top, *below) in enumerate(grid):
        cells = [top, *(replace(cell, amount=read_amount(cell.plain, decimal_comma=decimal_comma)) for cell in below)]
        figures = [bool(cell.amount or read_amount(cell.plain)) for cell in cells[1:] if not is_blank(cell.plain)]
        numeric = (n > 0 or len(grid) == 1) and 2 * sum(figures) >= max(len(figures), 1)
        columns.append([replace(cell, numeric=numeric) for cell in cells])
    return Node("table", tuple(replace(row, children=tuple(c[n] for c in columns)) for n, row in enumerate(rows)))

"""A table on paper: how wide its columns are, whether its page is turned, and where its citations stand."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from fsr_core.export.amounts import is_blank
from fsr_core.export.chapters import Chapter
from fsr_core.export.charts.drawing import TEXT_SIZE, text_width
from fsr_core.export.tree import Node
from fsr_core.text.words import CJK

TYPE_SIZE = 9
"""Of a table that has room. This and every width here is in points."""
_PADDING, _MARKER, _PROSE, _LONG_LINE = 11, 34, 64, 330


@dataclass(frozen=True)
class Columns:
    words: tuple[float, ...]
    """Below this a word or a figure breaks. It allows for bold type, and for a wider font than ours."""
    least: tuple[float, ...]
    """What each needs to be read: its longest word, a figure on one line, or a few words of prose."""
    wanted: tuple[float, ...]

    @staticmethod
    def of(table: Node) -> "Columns":
        unbroken, least, wanted = [], [], []
        for column in zip(*(row.children for row in table.children), strict=True):
            texts = [_width(cell.plain) for cell in column]
            markers = [_MARKER * any(node.citation for node in cell.walk()) for cell in column]
            words = [
                word for cell in column for word in re.findall(rf"[{CJK}]{{1,3}}|[^\s{CJK}-]{{1,31}}-?", cell.plain)
            ]
            cells = [
                text if cell.numeric and re.search(r"\d", cell.plain) else min(text, _PROSE)
                for cell, text in zip(column[1:], texts[1:], strict=True)
            ]
            unbroken.append(1.3 * max(map(_width, words), default=0) + _PADDING)
            least.append(max([*map(_width, words), *(min(cell, 1.5 * _PROSE) for cell in cells), *markers]) + _PADDING)
            longest = max(text + marker for text, marker in zip(texts, markers, strict=True))
            wanted.append(max(min(longest, _LONG_LINE) + _PADDING, least[-1]))
        return Columns(tuple(unbroken), tuple(least), tuple(wanted))

    def fits(self, room: float) -> bool:
        return sum(self.least) <= room

    def type_size(self, room: float) -> float:
        return TYPE_SIZE * min(room / sum(self.least), 1)

    def shares(self, room: float) -> list[float]:
        """Each column gets what it needs, and the rest goes by how much text it has."""
        lows, highs = (self.least, self.wanted) if self.fits(room) else (self.words, self.least)
        spare = max(0, min(1, (room - sum(lows)) / max(sum(highs) - sum(lows), 1)))
        widths = [low + max(high - low, 0) * spare for low, high in zip(lows, highs, strict=True)]
        return [width / sum(widths) for width in widths]


@dataclass(frozen=True)
class Stretch:
    """Blocks that follow each other on pages of one kind. A chapter's heading goes with its first stretch."""

    turned: bool
    blocks: list[Node]


def stretches(chapter: Chapter, room: float) -> list[Stretch]:
    """A table too wide for `room` gets a turned page, with the headings and caption above it and the note below."""
    blocks = [_cited_by_row(block) if block.kind == "table" else block for block in chapter.blocks]
    turned = [b.kind == "table" and not chapter.takeaways and not Columns.of(b).fits(room) for b in blocks]
    for n in reversed(range(len(blocks) - 1)):
        if blocks[n].kind in ("heading", "caption"):
            turned[n] = turned[n + 1]
    for n in range(1, len(blocks)):
        if blocks[n].kind == "note":
            turned[n] = turned[n - 1]
    runs = groupby(zip(turned, blocks, strict=True), lambda pair: pair[0])
    return [Stretch(turns, [block for _, block in run]) for turns, run in runs] or [Stretch(False, [])]


def _cited_by_row(table: Node) -> Node:
    """When every cell of a row cites the same passages, its label cites them once."""

    def ids(cell: Node) -> frozenset[str]:
        return frozenset(id for node in cell.children if node.citation for id in node.citation.ids)

    def tidied(row: Node) -> Node:
        label, *cells = row.children
        filled = [cell for cell in cells if not is_blank(cell.plain) or ids(cell)]
        if len(filled) < 2 or len({ids(cell) for cell in filled}) > 1:
            return row
        citations = [node for node in filled[0].children if node.citation]
        bare = (replace(cell, children=tuple(node for node in cell.children if not node.citation)) for cell in cells)
        return replace(row, children=(replace(label, children=(*label.children, *citations)), *bare))

    return replace(table, children=tuple(map(tidied, table.children)))


def _width(text: str) -> float:
    return text_width(text) * TYPE_SIZE / TEXT_SIZE

"""A chapter may say once what all of its tables count: "Tabular dollars are in millions"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsr_core.retrieval.readers.blocks import Block, Heading, Paragraph, Part
from fsr_core.retrieval.readers.cells import gives_scale, is_unit
from fsr_core.text.sentences import sentences
from fsr_core.workspace.tables import Table

_FOR_ALL = re.compile(r"(?i)\btabular\b|\ball (?:\w+ )?(?:amounts|figures)\b|\bunless (?:otherwise \w+|\w+ otherwise)")
_MONEY_WORD = re.compile(r"(?i)dollars|euros|pounds|amounts|[$€£]|except")
_SCALE_WORD = re.compile(r"(?i)thousand|[mb]illion|\b(?:mio|mrd|bn|000s?)\b|[千万亿億]")
_CHAPTER = re.compile(
    r"(?i)(?:(?:item|part|chapter|appendix) [\dIVX]{1,4}[A-Z]?\b[^,]{0,150}|exhibit [\w.()]+|signatures?)$"
)


def with_declared_scales(parts: Sequence[Part]) -> Iterator[Part]:
    """Its words are repeated above each table of money that names no scale, until the chapter ends."""
    declared = ""
    for part in parts:
        blocks = list(part.blocks)
        declared = declared if part.where.startswith("page") else ""
        for n, block in enumerate(blocks):
            if isinstance(block, Heading | Paragraph):
                declared = _declared(block, blocks[n + 1 : n + 3]) or ("" if _CHAPTER.match(block.text) else declared)
            elif declared and isinstance(block, Table) and _needs_scale(block):
                blocks[n] = replace(block, lead=(declared, *block.lead))
        yield replace(part, blocks=blocks)


def _declared(block: Heading | Paragraph, below: Sequence[Block]) -> str:
    if not gives_scale(block.text):
        return ""
    if is_unit(block.text):  # with text under it, where a table's own would have the table
        heads_text = len(below) == 2 and all(isinstance(one, Heading | Paragraph) for one in below)
        return block.text if heads_text and block.text.startswith("(") and _MONEY_WORD.search(block.text) else ""
    found = (text.strip() for text in sentences(block.text) if gives_scale(text)) if _FOR_ALL.search(block.text) else ()
    return next((text for text in found if _FOR_ALL.search(text) and len(text) < 200), "")


def _needs_scale(table: Table) -> bool:
    cells = [cell for row in table.rows for cell in row]
    if any(_SCALE_WORD.search(text) for text in (*table.lead, *table.header, *cells)):
        return False
    return any(re.match(r"\(?[$€£¥]\(?[\d,]+\)?$", cell) for cell in cells)

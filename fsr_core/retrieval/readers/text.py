"""Plain text."""

import re
from collections.abc import Sequence

from fsr_core.retrieval.readers.blocks import Block, Content, Paragraph, Part
from fsr_core.retrieval.readers.cells import TextCell, cells_of
from fsr_core.retrieval.readers.layout import blocks_of
from fsr_core.retrieval.readers.lines import RULE, Line

_LONGEST_ROW = 500


def read_text(text: str) -> Content:
    return Content([Part(blocks_of_text(text))])


def blocks_of_paragraphs(texts: Sequence[str]) -> list[Block]:
    """Where there are no line breaks, the markup has already said what is a paragraph and what is not."""
    if any("\n" in text for text in texts):
        return blocks_of_text("\n\n".join(texts))
    return [Paragraph(" ".join(text.split())) for text in texts]


def blocks_of_text(text: str) -> list[Block]:
    lines = []
    for number, line in enumerate(line for line in text.splitlines() if not RULE.fullmatch(line)):
        if len(line) > _LONGEST_ROW and line.strip():
            lines.append(Line([TextCell(" ".join(line.split()), 0, len(line))], number))
        elif words := [TextCell(word[0], *word.span()) for word in re.finditer(r"\S+", line.replace("\t", "  "))]:
            lines.append(Line(cells_of(words, gap=1), number))
    return blocks_of(lines)

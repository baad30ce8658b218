"""Lines, from a PDF page or from plain text, into headings, paragraphs and tables."""

import re

from fsr_core.retrieval.readers.blocks import Block, Paragraph
from fsr_core.workspace.tables import Table

_FIGURE = r"(?:\$ *)?\(?-?[\d,.]*\d\)?(?: ?%)?|—"
_ROW = re.compile(rf"^(.*?[^\d\s$])((?: +(?:{_FIGURE})){{2,}}) *$")


def blocks_of_text(text: str) -> list[Block]:
    blocks: list[Block] = []
    for chunk in re.split(r"\n\s*\n", text):
        prose: list[str] = []
        rows: list[tuple[str, ...]] = []
        for line in [*chunk.splitlines(), ""]:
            if found := _ROW.match(line):
                rows.append((found[1], *(cell.replace(" ", "") for cell in re.findall(_FIGURE, found[2]))))
                continue
            if rows:
                lead = [line for line in prose[-6:] if len(line) < 120]
                blocks += [Paragraph(" ".join(prose)), Table(tuple(lead), (), tuple(rows))]
                prose, rows = [], []
            prose.append(line)
        blocks.append(Paragraph(" ".join(prose)))
    return [block for block in blocks if not isinstance(block, Paragraph) or block.text.strip()]

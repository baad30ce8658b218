"""Blocks into passages: a few whole sentences, or whole rows under their caption, unit line and header."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby

from fsr_core.retrieval.readers.blocks import Block, Heading, NumberedTable, Paragraph, Part
from fsr_core.retrieval.readers.captions import captioned
from fsr_core.retrieval.readers.declared_scales import with_declared_scales
from fsr_core.retrieval.readers.lines import CONTENTS, names_section
from fsr_core.retrieval.readers.table_passages import table_passages
from fsr_core.text.sentences import sentences
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.tables import Table

PROSE_ENOUGH = 300
PROSE_MOST = 700
PROSE_SCRAP = 120
HEADING_MOST = 240


def split(parts: Sequence[Part], title: str = "") -> Iterator[Passage]:
    heading = ""
    unused: list[str] = []  # headings with nothing under them yet, which must not be lost
    open_headings: list[Heading] = []
    parts = captioned([replace(part, blocks=list(map(_promoted, part.blocks))) for part in parts])
    parts = list(with_declared_scales(parts))
    for part in parts:
        for kind, group in groupby(part.blocks, type):
            blocks = list(group)
            texts = [" ".join(block.text.split()) for block in blocks if isinstance(block, Heading | Paragraph)]
            if kind is Heading:
                unused += texts
                open_headings = reduce(_opened, (b for b in blocks if isinstance(b, Heading)), open_headings)
                continue
            if unused:
                path = [text for text in unused[:-1] if text != title] + unused[-1:]
                if len(path) > 3 or len(heading := " › ".join(path)) > HEADING_MOST:
                    yield from (Passage(text, part.where) for text in _prose(path))
                    heading = path[-1][:HEADING_MOST]
                above = [" ".join(one.text.split()) for one in open_headings if one.level > 1]
                whole = " › ".join([*(text for text in above if text not in (*unused, title)), heading])
                heading, unused = whole if len(whole) <= HEADING_MOST else heading, []
            passages = [Passage(text, part.where, heading) for text in _prose(texts)]
            if isinstance(blocks[-1], Paragraph) and blocks[-1].runs_over and (page := passages[-1].page):
                passages[-1] = replace(passages[-1], where=f"pages {page}-{page + 1}")
            yield from passages
            for block in blocks:
                if isinstance(block, Table | NumberedTable):
                    yield from table_passages(block, part.where, heading)
        if unused and (part is parts[-1] or all(isinstance(block, Heading) for block in part.blocks)):
            yield from (Passage(text, part.where, unused[-1][:HEADING_MOST]) for text in _prose(unused))
            heading, unused = unused[-1][:HEADING_MOST], []
        if CONTENTS.fullmatch(heading.rpartition(" › ")[2]):
            heading = ""  # it heads its own page, and not the text that follows


def _opened(open_headings: list[Heading], new: Heading) -> list[Heading]:
    """A heading closes those of its own level and below. One with no level closes all."""
    return [*(one for one in open_headings if 0 < one.level < new.level), new]


def _promoted(block: Block) -> Block:
    """Many documents set a numbered section's name as a plain paragraph."""
    return Heading(block.text) if isinstance(block, Paragraph) and names_section(block.text) else block


def _prose(paragraphs: Sequence[str]) -> list[str]:
    """Short paragraphs share a passage, one a line."""
    texts: list[str] = []
    for paragraph in filter(None, paragraphs):
        first, *rest = _pieces(paragraph)
        if texts and _belong_together(len(texts[-1]), len(first)):
            # A line that starts with a bar could pass for the rule of a table.
            texts[-1] += (" " if first.startswith("|") else "\n") + first
        else:
            texts.append(first)
        texts += rest
    return texts


def _belong_together(above: int, below: int) -> bool:
    if min(above, below) < PROSE_SCRAP and above < PROSE_MOST - PROSE_SCRAP:
        return above + below < PROSE_MOST + PROSE_SCRAP
    return above < PROSE_ENOUGH and above + below < PROSE_MOST


def _pieces(paragraph: str) -> list[str]:
    """One paragraph in runs of whole sentences, of about equal length."""
    if len(paragraph) <= PROSE_MOST:
        return [paragraph]
    share = len(paragraph) / (len(paragraph) // (PROSE_MOST - PROSE_SCRAP) + 1)
    pieces = [""]
    for sentence in sentences(paragraph):
        size = len(pieces[-1])
        if size >= PROSE_SCRAP and (size + len(sentence) / 2 > share or size + len(sentence) > PROSE_MOST):
            pieces.append("")
        pieces[-1] += sentence
    if len(pieces) > 1 and len(pieces[-1]) < PROSE_SCRAP:
        pieces[-2:] = [pieces[-2] + pieces[-1]]
    return [piece.strip() for piece in pieces]

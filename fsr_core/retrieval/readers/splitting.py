"""Blocks into passages: a few whole sentences, or whole rows under their caption, unit line and header."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import sentencex

from fsr_core.retrieval.readers.blocks import Block, Heading, NumberedTable, Paragraph, Part
from fsr_core.retrieval.readers.cells import is_unit
from fsr_core.retrieval.readers.lines import ends_sentence
from fsr_core.retrieval.readers.table_passages import table_passages
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.tables import Table

PROSE_ENOUGH = 300
PROSE_MOST = 700
PROSE_SCRAP = 120
SENTENCE_MOST = 2000
HEADING_MOST = 240
CAPTION_MOST = 400

_NUMBERED = re.compile(r"(?:Table|TABLE|Exhibit|Tabelle|Tableau|Tabla|表|표) ?[\dIVX]")
_CAPTION = re.compile(r"[:：]$|\b(?:following tables?|tables? below)\b|下表", re.I)


def split(parts: Sequence[Part], title: str = "") -> Iterator[Passage]:
    heading = ""
    unused: list[str] = []  # headings with nothing under them yet, which must not be lost
    for part in parts:
        for kind, group in groupby(_captioned(part.blocks), type):
            blocks = list(group)
            texts = [" ".join(block.text.split()) for block in blocks if isinstance(block, Heading | Paragraph)]
            if kind is Heading:
                unused += texts
                continue
            if unused:
                path = [text for text in unused[:-1] if text != title] + unused[-1:]
                if len(path) > 3 or len(heading := " › ".join(path)) > HEADING_MOST:
                    yield from (Passage(text, part.where) for text in _prose(path))
                    heading = path[-1][:HEADING_MOST]
                unused = []
            yield from (Passage(text, part.where, heading) for text in _prose(texts))
            for block in blocks:
                if isinstance(block, Table | NumberedTable):
                    yield from table_passages(block, part.where, heading)
        if unused and (part is parts[-1] or all(isinstance(block, Heading) for block in part.blocks)):
            yield from (Passage(text, part.where, unused[-1][:HEADING_MOST]) for text in _prose(unused))
            heading, unused = unused[-1][:HEADING_MOST], []


def sentences(text: str) -> list[str]:
    """The sentences of a paragraph, each with the space that follows it."""
    # sentencex keeps a full stop after one Latin letter inside a sentence; the full-width marks are never in doubt.
    found = (piece for one in sentencex.segment("en", text) for piece in re.split(r"(?<=[。！？])(?=\w)", one))
    return [piece for sentence in found for piece in _bounded(sentence)]


def _bounded(sentence: str) -> list[str]:
    """Text with no sentence marks, such as a transcript, is cut between words."""
    if len(sentence) <= SENTENCE_MOST:
        return [sentence]
    return textwrap.wrap(sentence, PROSE_MOST, drop_whitespace=False, break_on_hyphens=False)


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


def _captioned(blocks: Sequence[Block]) -> list[Block]:
    """Each table takes the unit lines right above it, and the heading or the sentence that introduces it."""
    found: list[Block] = []
    shared: tuple[str, ...] = ()
    for block in blocks:
        if isinstance(block, Table):
            lead = block.lead
            while found and isinstance(above := found[-1], Heading | Paragraph) and is_unit(above.text):
                lead = (above.text, *lead)
                found.pop()
            last = found[-1] if found else None
            if isinstance(last, Table) and len(last.header) == len(block.header) and not any(map(is_unit, lead)):
                caption = shared  # the same table again, for another period
            else:
                caption = _caption(last) if isinstance(last, Heading | Paragraph) else ()
                shared = (*caption, *filter(is_unit, lead))
            if isinstance(last, Paragraph) and caption == (last.text,):
                found.pop()
            block = replace(block, lead=(*caption, *lead))
        found.append(block)
    return found


def _caption(above: Heading | Paragraph) -> tuple[str, ...]:
    if isinstance(above, Heading) or (len(above.text) < 120 and not ends_sentence(above.text)):
        return (above.text[:CAPTION_MOST],)
    if _NUMBERED.match(above.text):
        return (above.text if len(above.text) <= CAPTION_MOST else "".join(sentences(above.text)[:2]).strip(),)
    last = (sentence.strip() for sentence in reversed(sentences(above.text)[-3:]))
    return tuple(text for text in last if _CAPTION.search(text) and len(text) <= CAPTION_MOST)[:1]

"""Blocks into passages: a few whole sentences, or whole rows under their caption, unit line and header."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import sentencex

from fsr_core.retrieval.readers.blocks import Block, Heading, NumberedTable, Paragraph, Part
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.tables import Row, Table, join_row

PROSE_ENOUGH = 300
PROSE_MOST = 700
PROSE_SCRAP = 120
SENTENCE_MOST = 2000
TABLE_MOST = 900
ROWS_LEAST = 400
HEADING_MOST = 240
CAPTION_MOST = 400

_CAPTION = re.compile(
    r"[:：]$|^(table|exhibit|schedule|tabelle|tableau|tabla|表|표)\s*[\dIVX]|\b(following table|table below)", re.I
)
_UNITS = re.compile(r"^\(.*\)$|^.{0,25}\bin (thousands|millions|billions)\b|^[(（]?(单位|單位|単位|단위)", re.I)


def split(parts: Sequence[Part], title: str = "") -> Iterator[Passage]:
    heading = ""
    unused: list[str] = []  # headings with nothing under them yet, which must not be lost
    for part in parts:
        above: list[Block] = []
        for kind, group in groupby(part.blocks, type):
            blocks = list(group)
            texts = [block.text for block in blocks if isinstance(block, Heading | Paragraph)]
            if kind is Heading:
                unused += texts
                above = blocks
                continue
            if unused:
                path = [text for text in unused[:-1] if text != title] + unused[-1:]
                if len(heading := " › ".join(path)) > HEADING_MOST:
                    yield from (Passage(text, part.where) for text in _prose(path))
                    heading = textwrap.shorten(path[-1], HEADING_MOST, placeholder="…")
                unused = []
            yield from (Passage(text, part.where, heading) for text in _prose(texts))
            for block in blocks:
                if isinstance(block, Table | NumberedTable):
                    yield from _table(block, _caption(above), part.where, heading)
                    above = []
            above = [*above, *blocks] if texts else []
    if unused:
        yield from (Passage(text, parts[-1].where, heading) for text in _prose(unused))


def sentences(text: str) -> list[str]:
    """The sentences of a paragraph, each with the space that follows it."""
    # sentencex keeps a full stop after one Latin letter inside a sentence; the full-width marks are never in doubt.
    found = (piece for one in sentencex.segment("en", text) for piece in re.split(r"(?<=[。！？])(?=\w)", one))
    return [piece for sentence in found for piece in _bounded(sentence)]


def is_unit_line(text: str) -> bool:
    return len(text) < 160 and bool(_UNITS.search(text))


def _bounded(sentence: str) -> list[str]:
    """Text with no sentence marks, such as a transcript, is cut between words."""
    if len(sentence) <= SENTENCE_MOST:
        return [sentence]
    return textwrap.wrap(sentence, PROSE_MOST, drop_whitespace=False, break_on_hyphens=False)


def _prose(paragraphs: Sequence[str]) -> list[str]:
    texts: list[str] = []
    for paragraph in filter(None, (" ".join(text.split()) for text in paragraphs)):
        # A line that starts with a bar could pass for the rule of a table.
        joint = " " if paragraph.startswith("|") else "\n"
        for piece in _pieces(paragraph):
            last = texts[-1] if texts else ""
            room = PROSE_MOST + PROSE_SCRAP * (min(len(last), len(piece)) < PROSE_SCRAP)
            if last and (len(last) < PROSE_ENOUGH or len(piece) < PROSE_SCRAP) and len(last) + len(piece) < room and joint:
                texts[-1] += joint + piece
            else:
                texts.append(piece)
            joint = ""
    return texts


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


def _caption(above: Sequence[Block]) -> tuple[str, ...]:
    """What introduces a table: the unit lines right above it, and the heading or the sentence above those."""
    lead: list[str] = []
    for block in reversed(above[-4:]):
        assert isinstance(block, Heading | Paragraph)
        if not is_unit_line(block.text):
            if isinstance(block, Heading):
                lead.append(block.text)
            else:
                last = (sentence.strip() for sentence in reversed(sentences(block.text)[-3:]))
                lead += [text for text in last if _CAPTION.search(text) and len(text) <= CAPTION_MOST][:1]
            break
        lead.append(block.text)
    return tuple(reversed(lead))


def _table(block: Table | NumberedTable, caption: tuple[str, ...], where: str, heading: str) -> Iterator[Passage]:
    table = block.table if isinstance(block, NumberedTable) else block
    lead = dict.fromkeys(" ".join(line.split()).lstrip("| ") for line in (*caption, *table.lead))
    table = replace(table, lead=tuple(filter(None, lead)))
    room = max(TABLE_MOST - len(str(replace(table, rows=()))), ROWS_LEAST)
    for run in _runs(table.rows, room):
        place = where
        if isinstance(block, NumberedTable):
            first, last = block.numbers[run[0]], block.numbers[run[-1]]
            place = ", ".join(filter(None, [where, f"rows {first}-{last}" if last > first else f"row {first}"]))
        yield Passage(str(replace(table, rows=tuple(table.rows[n] for n in run))), place, heading)


def _runs(rows: Sequence[Row], room: int) -> Iterator[list[int]]:
    """Row numbers for each passage. A group that does not fit is continued under its label."""
    run: list[int] = []
    size = 0
    for labels, members in _groups(rows):
        lengths = [len(join_row(rows[n])) + 1 for n in (*labels, *members)]
        if run and size + sum(lengths) > room and (sum(lengths) <= room or size > room / 2):
            yield run
            run, size = [], 0
        label_size = sum(lengths[: len(labels)])
        run += labels
        size += label_size
        for n, length in zip(members, lengths[len(labels) :], strict=True):
            if size + length > room and n != members[0]:
                yield run
                run, size = list(labels), label_size
            run.append(n)
            size += length
    if run:
        yield run


def _groups(rows: Sequence[Row]) -> Iterator[tuple[list[int], list[int]]]:
    """Labels such as "Net sales:" with the rows that they cover, which end at a total or the next label."""
    labels: list[int] = []
    members: list[int] = []
    for n, row in enumerate(rows):
        is_label = len(row) > 1 and not any(row[1:])
        if (is_label and members) or (is_label and len(labels) == 3):
            yield labels, members
            labels, members = [], []
        (labels if is_label else members).append(n)
        if members and (not labels or row[0].lower().startswith(("total", "net cash", "合计"))):
            yield labels, members
            labels, members = [], []
    if labels:
        yield labels, members

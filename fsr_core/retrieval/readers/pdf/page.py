"""The lines of one page of a PDF, with their places."""

import re
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np
import pypdfium2
from pypdfium2 import raw

from fsr_core.retrieval.readers.lines import RULE, Line
from fsr_core.retrieval.readers.marks import HIDDEN, STRUCK
from fsr_core.retrieval.readers.pdf import direction, unseen
from fsr_core.retrieval.readers.pdf.annotations import annotations_of
from fsr_core.retrieval.readers.pdf.drawing import Box, Drawing, Rules
from fsr_core.retrieval.readers.pdf.glyphs import GlyphRun, Glyphs
from fsr_core.retrieval.readers.pdf.order import in_reading_order
from fsr_core.retrieval.readers.pdf.tick_boxes import tick_boxes
from fsr_core.retrieval.readers.pdf.typeset import lines_of
from fsr_core.retrieval.readers.pictures import is_large

_GARBLED = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_FIELD_HEIGHT = 12
_CAPTION_MOST = 120
"""So many letters may be no more than a stamp on a scan, or the labels on a picture."""


class PageContent(NamedTuple):
    lines: list[Line]
    left_out: Sequence[str] = ()
    """The reasons why something on it is not read."""
    pictures: Sequence[int] = ()
    """The large ones that are no backdrop to text, each by the number of its bytes."""
    looks_scanned: bool = False


def read_page(page: pypdfium2.PdfPage) -> PageContent:
    with closing(page.get_textpage()) as characters:
        glyphs = Glyphs(characters)
        if len(_GARBLED.findall(glyphs.unusual)) > len(glyphs.text) / 3:  # fonts that do not say what they draw
            return PageContent([], looks_scanned=True)
        drawing, added = Drawing(page), annotations_of(page)
        rules = Rules(glyphs, drawing.rules + added.strikes)
        left_out = {STRUCK: unseen.struck(page, glyphs, rules), HIDDEN: unseen.hidden(page, glyphs, drawing)}
        # A form's own boxes are drawn too.
        drawn = () if added.values or not drawing.squares else tick_boxes(page, glyphs, drawing.squares)
        values = [_value(glyphs, text, box) for text, box in (*added.values, *drawn)]
        lines = lines_of(glyphs, glyphs.runs(left_out[STRUCK], left_out[HIDDEN]), values, rules)
    lines = [line for line in lines if line.text[0].isalnum() or not RULE.fullmatch(line.text)]
    if direction.RIGHT_TO_LEFT.search(glyphs.unusual):
        lines = direction.in_order(lines)
    return PageContent(
        in_reading_order(lines),
        [reason for reason, mask in left_out.items() if unseen.is_worded(glyphs.letters(mask))],
        [size for box, size in drawing.pictures if _is_own_picture(box, glyphs)],
        _looks_scanned(page, lines, drawing),
    )


def _is_own_picture(box: Box, glyphs: Glyphs) -> bool:
    (a, b, c, d), (left, top, right, bottom) = box, glyphs.boxes
    return is_large(c - a, b - d) and ((a < left) & (right < c) & (d < bottom) & (top < b)).sum() <= _CAPTION_MOST


def _looks_scanned(page: pypdfium2.PdfPage, lines: list[Line], drawing: Drawing) -> bool:
    if not lines:
        return bool(drawing.pictures or raw.FPDFPage_CountObjects(page) > 10)
    return drawing.is_mostly_picture(page) and sum(len(line.text) for line in lines) <= _CAPTION_MOST


def _value(glyphs: Glyphs, text: str, box: Box) -> GlyphRun:
    """On the first line of its field."""
    left, top, right, bottom = glyphs.turned(np.array([box], np.float32).T).ravel().tolist()
    return GlyphRun(text, left, right, top + min((bottom - top) / 2, _FIELD_HEIGHT) + _FIELD_HEIGHT / 4, _FIELD_HEIGHT)

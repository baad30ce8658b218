"""The lines of one page of a PDF, with their places."""

import re
from contextlib import closing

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

_GARBLED = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_FIELD_HEIGHT = 12


def read_page(page: pypdfium2.PdfPage) -> tuple[list[Line], list[str]]:
    """Its lines, and the kinds of text that were left out."""
    with closing(page.get_textpage()) as characters:
        glyphs = Glyphs(characters)
        if len(_GARBLED.findall(glyphs.text)) > len(glyphs.text) / 3:  # fonts that do not say which letters they draw
            return [], []
        drawing, added = Drawing(page), annotations_of(page)
        rules = Rules(glyphs, drawing.rules + added.strikes)
        struck = unseen.struck(page, glyphs, rules)
        hidden = unseen.hidden(page, glyphs, drawing.suspects)
        # A form's own boxes are drawn too.
        drawn = () if added.values or not drawing.squares else tick_boxes(page, glyphs, drawing.squares)
        values = [_value(glyphs, text, box) for text, box in (*added.values, *drawn)]
        lines = lines_of(glyphs, glyphs.runs(struck | hidden), values, rules)
    lines = [line for line in lines if not RULE.fullmatch(line.text)]
    if direction.RIGHT_TO_LEFT.search(glyphs.text):
        lines = direction.in_order(lines)
    left_out = {STRUCK: struck, HIDDEN: hidden}
    worded = (kind for kind, mask in left_out.items() if any(chr(code).isalnum() for code in glyphs.codes[mask]))
    return in_reading_order(lines), list(worded)


def looks_scanned(page: pypdfium2.PdfPage, lines: list[Line]) -> bool:
    """Whether the page shows more than its text, which may be no more than a stamp or a page number."""
    letters = sum(len(line.text) for line in lines)
    if letters > 120:
        return False
    area = page.get_width() * page.get_height()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    pictured = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    if lines:
        return bool(pictured > area * 0.5)
    return bool(pictured > 0 or raw.FPDFPage_CountObjects(page) > 10)


def _value(glyphs: Glyphs, text: str, box: Box) -> GlyphRun:
    """On the first line of its field."""
    left, top, right, bottom = glyphs.turned(np.array([box], np.float32))[0].tolist()
    return GlyphRun(text, left, right, top + min((bottom - top) / 2, _FIELD_HEIGHT) + _FIELD_HEIGHT / 4, _FIELD_HEIGHT)

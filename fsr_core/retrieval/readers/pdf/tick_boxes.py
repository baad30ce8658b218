"""Boxes to tick that are drawn and not typed, as on a form that was printed to PDF."""

from collections.abc import Iterator

import numpy as np
import pypdfium2

from fsr_core.retrieval.readers.marks import TICKED, UNTICKED
from fsr_core.retrieval.readers.pdf.drawing import Box
from fsr_core.retrieval.readers.pdf.glyphs import Glyphs
from fsr_core.retrieval.readers.pdf.unseen import greys_in

_CONTRAST = 60
_DARK = 200


def tick_boxes(page: pypdfium2.PdfPage, glyphs: Glyphs, squares: list[Box]) -> Iterator[tuple[str, Box]]:
    """A small square with four dark sides, just before a word.

    One that is all of one colour is a bullet or the key to a chart, and one without sides is a table's spacer.
    """
    left, top, right, bottom = glyphs.boxes
    boxes: list[Box] = []
    for a, b, c, d in squares:
        level = (bottom < (b + d) / 2) & ((b + d) / 2 < top)
        label = glyphs.letters(level & (c <= left + 1) & (left < c + (c - a) * 1.5))
        known = any(abs(a - box[0]) < 4 and abs(b - box[1]) < 4 for box in boxes)
        holds_text = (level & (left < c - 1) & (a + 1 < right)).any()
        if label[:1].isalpha() and not known and not holds_text:
            boxes.append((a, b, c, d))
    for box, seen in zip(boxes, greys_in(page, boxes), strict=True):
        rim = min(seen.shape) // 4
        if rim < 2:
            continue
        across, down, inside = seen[:, rim:-rim], seen[rim:-rim].T, seen[rim:-rim, rim:-rim]
        if all(side.min(axis=0).max() < _DARK for side in (across[:rim], across[-rim:], down[:rim], down[-rim:])):
            if np.ptp(inside) > _CONTRAST:
                yield TICKED, box
            elif inside.min() > _DARK:
                yield UNTICKED, box

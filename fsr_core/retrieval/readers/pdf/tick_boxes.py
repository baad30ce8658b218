"""Boxes to tick that are drawn and not typed, as on a form that was printed to PDF."""

from collections.abc import Iterator

import numpy as np
import pypdfium2

from fsr_core.retrieval.readers.marks import TICKED, UNTICKED
from fsr_core.retrieval.readers.pdf.drawing import Box
from fsr_core.retrieval.readers.pdf.glyphs import Glyphs
from fsr_core.retrieval.readers.pdf.unseen import greys_in

_CONTRAST = 60


def tick_boxes(page: pypdfium2.PdfPage, glyphs: Glyphs, squares: list[Box]) -> Iterator[tuple[str, Box]]:
    """A small square just before some words. One that is all of one colour is a bullet, or the key to a chart."""
    left, top, right, bottom = glyphs.boxes[glyphs.inked].T
    boxes: list[Box] = []
    for a, b, c, d in squares:
        level = (bottom < (b + d) / 2) & ((b + d) / 2 < top)
        labelled = (level & (c <= left + 1) & (left < c + (c - a) * 1.5)).any()
        known = any(abs(a - box[0]) < 4 and abs(b - box[1]) < 4 for box in boxes)
        if labelled and not known and not (level & (left < c - 1) & (a + 1 < right)).any():
            boxes.append((a, b, c, d))
    for box, seen in zip(boxes, greys_in(page, boxes), strict=True):
        inside = seen[len(seen) // 4 : -len(seen) // 4, len(seen) // 4 : -len(seen) // 4]
        if inside.size and np.ptp(inside) > _CONTRAST:
            yield TICKED, box
        elif inside.size and inside.min() > 225 and seen.min() < inside.min() - _CONTRAST:
            yield UNTICKED, box

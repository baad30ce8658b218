"""Scanned pages, read by the optional `ocr` extra."""

import threading
from functools import cache
from typing import Any

from fsr_core.retrieval.readers.cells import TextCell
from fsr_core.retrieval.readers.lines import Line, levels

INSTALL = 'pip install "fs-researcher[ocr]"'
_ENGINE = threading.Lock()


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})


def recognise(image: Any, scale: float) -> list[Line]:
    """The lines of a page's picture, which has `scale` pixels a point."""
    with _ENGINE:
        result = _engine()(image)
    if not result.txts:
        return []
    heights = sorted(float(box[3][1] - box[0][1]) / scale for box in result.boxes)
    usual = heights[len(heights) // 2]
    pieces = []
    for box, text in zip(result.boxes / scale, result.txts, strict=True):
        height, middle = float(box[3][1] - box[0][1]), float(box[:, 1].mean())
        # Boxes are too rough for small differences in height to mean anything.
        height = height if height > usual * 1.35 else usual
        if text.strip():
            pieces.append(
                Line([TextCell(text.strip(), float(box[0][0]), float(box[1][0]))], middle - height / 2, height)
            )
    return [line for column in _columns(pieces) for line in levels(column)]


def _columns(pieces: list[Line]) -> list[list[Line]]:
    """Two columns where both halves of the page are prose and little crosses the middle."""
    long = [piece for piece in pieces if len(piece.text) > 30]
    middle = (min((p.left for p in long), default=0) + max((p.right for p in long), default=0)) / 2
    if min(sum(p.right < middle for p in long), sum(p.left > middle for p in long)) <= max(len(long) / 3, 4):
        return [pieces]
    return [[p for p in pieces if p.left <= middle], [p for p in pieces if p.left > middle]]

"""What a page draws besides its letters: rules, and whatever may hide text."""

import ctypes
from bisect import bisect_left

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from fsr_core.retrieval.readers.pdf import bulk
from fsr_core.retrieval.readers.pdf.glyphs import Boxes, Glyphs

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in the page's own coordinates."""

_RULE_MOST = 2.5


class Drawing:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.rules: list[Box] = []
        self.suspects: list[Box] = []
        """Where text may not show: it is white or has no ink, or something dark is filled there."""
        self.squares: list[Box] = []
        """Of about the size of a letter."""
        objects = bulk.members("FPDFPage_GetObject", page.raw, raw.FPDFPage_CountObjects(page))
        self._add(objects, pypdfium2.PdfMatrix())

    def _add(self, objects: bulk.Objects, matrix: pypdfium2.PdfMatrix) -> None:
        # Most objects are text, often a letter each, and only text has a mode.
        modes = bulk.numbers("FPDFTextObj_GetTextRenderMode", objects)
        is_text = modes != raw.FPDF_TEXTRENDERMODE_UNKNOWN
        self._add_faint(objects[is_text], modes[is_text], matrix)
        others = objects[~is_text]
        kinds = bulk.numbers("FPDFPageObj_GetType", others)
        self._add_paths(others[kinds == raw.FPDF_PAGEOBJ_PATH], matrix)
        for pointer in others[kinds == raw.FPDF_PAGEOBJ_FORM]:
            group, own = ctypes.cast(pointer, raw.FPDF_PAGEOBJECT), raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(group, own)
            inner = bulk.members("FPDFFormObj_GetObject", group, raw.FPDFFormObj_CountObjects(group))
            self._add(inner, pypdfium2.PdfMatrix.from_raw(own).multiply(matrix))

    def _add_faint(self, texts: bulk.Objects, modes: NDArray[np.int32], matrix: pypdfium2.PdfMatrix) -> None:
        red, green, blue, alpha = bulk.outputs("FPDFPageObj_GetFillColor", texts, 4, np.uint32).T
        white = (red > 240) & (green > 240) & (blue > 240)
        faint = white | (alpha < 15) | (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        if faint.any():
            self.suspects += _boxes(texts[faint], matrix).tolist()

    def _add_paths(self, paths: bulk.Objects, matrix: pypdfium2.PdfMatrix) -> None:
        if not len(paths):
            return
        boxes = _boxes(paths, matrix)
        left, top, right, bottom = boxes.T
        thin = np.minimum(right - left, top - bottom) < _RULE_MOST
        self.squares += boxes[
            (abs(right - left - top + bottom) < 1) & (right - left > 6) & (right - left < 18)
        ].tolist()
        areas = np.flatnonzero(~thin)
        areas = areas[bulk.outputs("FPDFPath_GetDrawMode", paths[areas], 2, np.int32)[:, 0] > 0]  # filled
        colours = bulk.outputs("FPDFPageObj_GetFillColor", paths[areas], 4, np.uint32)
        self.suspects += boxes[areas[colours[:, :3].max(axis=1) < 40]].tolist()
        self.rules += boxes[thin].tolist()


def _boxes(objects: bulk.Objects, matrix: pypdfium2.PdfMatrix) -> Boxes:
    boxes = bulk.outputs("FPDFPageObj_GetBounds", objects, 4, np.float32)
    if matrix != pypdfium2.PdfMatrix():
        boxes = np.array([matrix.on_rect(*box) for box in boxes.tolist()], np.float32).reshape(-1, 4)
    return boxes[:, [0, 3, 2, 1]]


class Rules:
    """The lines that run the way the text does, from the top down."""

    def __init__(self, glyphs: Glyphs, boxes: list[Box]) -> None:
        left, top, right, bottom = glyphs.turned(np.array(boxes, np.float32).reshape(-1, 4)).T
        level = right - left > np.maximum(bottom - top, 1.5)
        found = np.column_stack([np.round((top + bottom) * 2) / 4, left, right])[level]
        self._rules: list[list[float]] = sorted(found.tolist())
        self._heights = [rule[0] for rule in self._rules]
        self.levels = sorted(set(self._heights))

    def between(self, top: float, bottom: float) -> list[tuple[float, float]]:
        """Where each starts and ends. A line is often drawn in pieces."""
        spans: list[tuple[float, float]] = []
        rules = self._rules[bisect_left(self._heights, top) : bisect_left(self._heights, bottom)]
        for start, end in sorted([rule[1:] for rule in rules]):
            if spans and start < spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(spans[-1][1], end)
            else:
                spans.append((start, end))
        return spans

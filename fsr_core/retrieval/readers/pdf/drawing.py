"""What a page draws besides its letters: rules, and whatever may hide text."""

import ctypes
from bisect import bisect_left

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from pypdfium2 import raw

from fsr_core.retrieval.readers.colours import BLACK, WHITE, Colour, is_alike
from fsr_core.retrieval.readers.pdf import bulk
from fsr_core.retrieval.readers.pdf.glyphs import Boxes, Glyphs

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in the page's own coordinates."""

_RULE_MOST = 2.5


class Drawing:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.rules: list[Box] = []
        self.suspects: list[Box] = []
        """Where text may not show: it has no ink or the colour of a background, or something is filled over it."""
        self.squares: list[Box] = []
        """Of about the size of a letter."""
        self.pictures: list[tuple[Box, int]] = []
        """Each with the number of its bytes, by which it is known again."""
        self._inks: set[Colour] = {BLACK}
        objects = bulk.members("FPDFPage_GetObject", page.raw, raw.FPDFPage_CountObjects(page))
        self._add(objects, None)

    def _add(self, objects: bulk.Objects, matrix: pypdfium2.PdfMatrix | None) -> None:
        # Most objects are text, often a letter each, and only text has a mode.
        modes = bulk.numbers("FPDFTextObj_GetTextRenderMode", objects)
        is_text = modes != raw.FPDF_TEXTRENDERMODE_UNKNOWN
        texts, others = objects[is_text], (~is_text).nonzero()[0]
        self._add_faint(texts, modes[is_text], matrix)
        kinds = bulk.numbers("FPDFPageObj_GetType", objects[others])
        if len(paths := others[kinds == raw.FPDF_PAGEOBJ_PATH]):
            self._add_paths(objects[paths], texts, is_text.cumsum()[paths], matrix)
        if len(images := objects[others[kinds == raw.FPDF_PAGEOBJ_IMAGE]]):
            sizes = (raw.FPDFImageObj_GetImageDataRaw(ctypes.cast(one, raw.FPDF_PAGEOBJECT), None, 0) for one in images)
            self.pictures += zip(_boxes(images, matrix).T.tolist(), sizes, strict=True)
        for pointer in objects[others[kinds == raw.FPDF_PAGEOBJ_FORM]]:
            group, own = ctypes.cast(pointer, raw.FPDF_PAGEOBJECT), raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(group, own)
            inner = bulk.members("FPDFFormObj_GetObject", group, raw.FPDFFormObj_CountObjects(group))
            self._add(inner, pypdfium2.PdfMatrix.from_raw(own).multiply(matrix or pypdfium2.PdfMatrix()))

    def _add_faint(self, texts: bulk.Objects, modes: NDArray[np.int32], matrix: pypdfium2.PdfMatrix | None) -> None:
        fills = bulk.outputs("FPDFPageObj_GetFillColor", texts, 4, np.int32).astype(np.uint8).view(np.uint32).ravel()
        faint = modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        for fill in {*fills[:1], *fills[1:][fills[1:] != fills[:-1]]}:
            *ink, alpha = fill.tobytes()
            self._inks.add(tuple(ink))
            if alpha < 15 or is_alike(ink, WHITE):
                faint |= fills == fill
        if faint.any():
            self.suspects += _boxes(texts[faint], matrix).T.tolist()

    def _add_paths(
        self, paths: bulk.Objects, texts: bulk.Objects, earlier: NDArray[np.intp], matrix: pypdfium2.PdfMatrix | None
    ) -> None:
        """`earlier` says how many of the texts are drawn before each path."""
        left, top, right, bottom = boxes = _boxes(paths, matrix)
        width, height = right - left, top - bottom
        thin = np.minimum(width, height) < _RULE_MOST
        self.rules += boxes[:, thin].T.tolist()
        self.squares += boxes[:, (abs(width - height) < 1) & (width > 6) & (width < 18)].T.tolist()
        areas = (~thin).nonzero()[0]
        areas = areas[bulk.outputs("FPDFPath_GetDrawMode", paths[areas], 2, np.int32)[:, 0] > 0]  # filled
        if not len(areas):
            return
        grounds = list(map(tuple, bulk.outputs("FPDFPageObj_GetFillColor", paths[areas], 4, np.int32)[:, :3].tolist()))
        inked = {ground for ground in set(grounds) if any(is_alike(ground, ink) for ink in self._inks)}
        suspect = np.array([ground in inked for ground in grounds])
        if count := earlier[areas].max():
            a, b, c, d = boxes[:, areas, None]
            left, top, right, bottom = _boxes(texts[:count], matrix)
            under = (top < b + 2) & (d - 2 < bottom) & (left + 1 < c) & (a < right - 1)
            suspect |= (under & (np.arange(count) < earlier[areas, None])).any(axis=1)
        self.suspects += boxes[:, areas[suspect]].T.tolist()


def _boxes(objects: bulk.Objects, matrix: pypdfium2.PdfMatrix | None) -> Boxes:
    boxes = bulk.outputs("FPDFPageObj_GetBounds", objects, 4, np.float32)
    if matrix:
        boxes = np.array([matrix.on_rect(*box) for box in boxes.tolist()], np.float32).reshape(-1, 4)
    return boxes.T[[0, 3, 2, 1]]


class Rules:
    """The lines that run the way the text does, from the top down."""

    def __init__(self, glyphs: Glyphs, boxes: list[Box]) -> None:
        left, top, right, bottom = glyphs.turned(np.array(boxes, np.float32).reshape(-1, 4).T)
        level = right - left > np.maximum(bottom - top, 1.5)
        heights = np.rint((top + bottom) * 2) / 4
        order = level.nonzero()[0][heights[level].argsort()]
        self._heights: list[float] = heights[order].tolist()
        self._spans: list[tuple[float, float]] = list(zip(left[order].tolist(), right[order].tolist(), strict=True))
        self.levels = sorted(set(self._heights))

    def between(self, top: float, bottom: float) -> list[tuple[float, float]]:
        """Where each starts and ends. A line is often drawn in pieces."""
        spans: list[tuple[float, float]] = []
        for start, end in sorted(self._spans[bisect_left(self._heights, top) : bisect_left(self._heights, bottom)]):
            if spans and start < spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(spans[-1][1], end)
            else:
                spans.append((start, end))
        return spans
